//! The viewer's sweep, which alone clips perfectly.

use asheron_physics::glam::Vec3;
use asheron_physics::{Object, Position, World};

use crate::support::*;

const PIVOT: Vec3 = Vec3::new(0.0, 0.0, 1.5);

fn camera_of(world: &mut World, player: Position, sought: Position) -> Position {
    let player = world.add_object(&Object::new(1, HUMAN, player)).unwrap();
    let mut player = world.object_mut(player).unwrap();
    player.sweep_camera(PIVOT, sought).unwrap().unwrap()
}

fn camera_past(obstacle: &Object) -> Vec3 {
    let mut world = field();
    world.add_object(obstacle).unwrap();
    camera_of(&mut world, at(12.0, 12.0), above(12.0, 17.0, 1.5)).origin
}

/// The step from Y = 14.7 to 15 touches a face at 15.1 a third of the way along. That spot is clear,
/// and every bisection beyond it is blocked.
#[test]
fn adjust_to_plane_backs_out_to_the_touch() {
    let camera = camera_past(&Object::scenery(WALL, at(12.0, 15.1)));
    assert_near(camera, Vec3::new(12.0, 14.8, 21.5));
}

/// A sphere that starts within its radius of the plane has a touch time of 1, so only the bisection
/// runs. The wall's corner is 0.25 m to the side of the path, so the ball first meets it
/// √(0.3² − 0.25²) = 0.166 m short of the face, at Y = 14.734: 0.114 of the way along the step.
/// Halving 0 to 1 until under 0.02 is left ends with 7/64 as the last clear time.
#[test]
fn adjust_to_plane_bisects_where_the_plane_is_no_guide() {
    let camera = camera_past(&Object::scenery(WALL, at(14.25, 14.9)));
    assert_near(camera, Vec3::new(12.0, 14.7 + 0.3 * 7.0 / 64.0, 21.5));
}

/// Sixteen steps of 0.3 m and a last one of 0.2 m.
#[test]
fn the_camera_passes_through_creatures_and_ends_where_it_was_sent() {
    let camera = camera_past(&monster(2, above(12.0, 15.0, 1.0)));
    assert_near(camera, Vec3::new(12.0, 17.0, 21.5));
}

#[test]
fn the_camera_stops_a_radius_above_the_terrain() {
    let camera = camera_of(
        &mut field(),
        above(12.0, 12.0, 0.1),
        above(12.0, 12.0, -3.0),
    );
    assert_near(camera.origin, Vec3::new(12.0, 12.0, 20.3));
}

#[test]
fn the_camera_takes_the_room_that_it_ends_in() {
    let mut world = World::new(&with_rooms(shapes(), corridor()));
    let sought = Position::new(SOUTH_ROOM, Vec3::new(102.0, 106.0, 22.0));
    let camera = camera_of(&mut world, inside(SOUTH_ROOM, 102.0), sought);
    assert_eq!(camera.cell, NORTH_ROOM);
    assert_near(camera.origin, sought.origin);
}
