//! Entering and leaving the world, scatter, and placement by force.

use asheron_physics::glam::{Vec2, Vec3};
use asheron_physics::{
    CellId, Error, Object, PlaceFlags, Position, Report, Scatter, Transient, Weenie, World,
};

use crate::support::*;

#[derive(Debug)]
struct Corpse;

impl Weenie for Corpse {
    fn is_placed_by_force(&self) -> bool {
        true
    }
}

#[test]
fn enter_world_stands_an_object_on_the_floor_awake_and_up_to_date() {
    let mut world = field();
    world.set_time(7.0);
    let mut position = above(30.0, 12.0, 0.3);
    position.cell = CellId(FIELD.0 | 0x40);
    let handle = world.enter_world(&Object::new(1, BALL, position)).unwrap();
    let state = state(&world, handle);
    assert_eq!(state.position.cell, CellId(FIELD.0 | 9));
    assert_near(state.position.origin, at(30.0, 12.0).origin);
    assert_eq!(state.transient_state.bits(), 0x83);
    assert_eq!(state.update_time, 7.0);
}

/// The rings are 0.5 m apart. All of the first overlaps, and the second starts due north.
#[test]
fn enter_world_at_a_taken_spot_slides_to_the_first_free_one() {
    let mut world = field();
    world.enter_world(&monster(1, at(12.0, 12.0))).unwrap();
    let second = world.enter_world(&monster(2, at(12.0, 12.0))).unwrap();
    assert_near(origin(&world, second), at(12.0, 13.0).origin);
}

#[test]
fn enter_world_fails_with_no_room_within_4_m() {
    let mut world = field();
    let mut tower = Object::scenery(POST, at(12.0, 12.0));
    tower.scale = 4.0;
    world.add_object(&tower).unwrap();
    assert_eq!(
        world.enter_world(&monster(1, at(12.0, 12.0))),
        Err(Error::NoRoom)
    );
    assert_eq!((world.objects().count(), world.find(1)), (1, None));
}

/// `SetPosition` succeeds and puts it to sleep; `enter_world` then wakes it regardless.
#[test]
fn enter_world_in_a_missing_cell_leaves_an_object_lost() {
    let mut world = field();
    let handle = world.enter_world(&monster(1, at(-12.0, 12.0))).unwrap();
    assert!(world.object(handle).unwrap().is_lost());
    assert_eq!(state(&world, handle).transient_state, Transient::ACTIVE);
    assert_eq!(world.take_missing_cells(), [CellId(0xA8B4_0039)]);
    assert_eq!(world.take_missing_cells(), []);
}

#[test]
fn leave_world_ends_collisions_then_leaves_the_cells_and_the_ground() {
    let mut world = field();
    let other = world.enter_world(&monster(1, at(12.0, 14.0))).unwrap();
    let leaver = world.enter_world(&monster(2, at(12.0, 12.0))).unwrap();
    world
        .object_mut(leaver)
        .unwrap()
        .move_to(at(12.0, 14.0))
        .unwrap();
    let listener = Listener::to(&mut world);
    assert!(world.remove_object(leaver));
    let reports = listener.take();
    assert!(
        matches!(
            reports[..],
            [
                (first, Report::CollisionEnd { id: 1, .. }),
                (second, Report::CollisionEnd { id: 2, .. }),
                (third, Report::LeaveGround),
            ] if [first, second, third] == [leaver, other, leaver]
        ),
        "{reports:?}"
    );
    assert_eq!(world.objects_in(at(12.0, 12.0).cell), [other]);
    assert!(!world.remove_object(leaver));
}

/// Shadows are worked out again only when the cell changes.
#[test]
fn force_into_cell_needs_no_room() {
    let mut world = field();
    let post = world
        .add_object(&Object::scenery(POST, at(12.0, 12.0)))
        .unwrap();
    let in_the_post = above(12.0, 12.0, 0.25);
    let corpse = Object::creature(1, BALL, in_the_post, Corpse);
    let corpse = world.enter_world(&corpse).unwrap();
    assert_eq!(state(&world, corpse).position, in_the_post);

    let (west, east) = (at(12.0, 12.0).cell, at(36.0, 12.0).cell);
    for (x, in_the_east) in [(23.9, &[][..]), (24.1, &[corpse])] {
        let mut object = world.object_mut(corpse).unwrap();
        object
            .set_position(at(x, 12.0), PlaceFlags::empty())
            .unwrap();
        drop(object);
        assert_eq!(state(&world, corpse).position, at(x, 12.0));
        assert_eq!(world.objects_in(west), [post, corpse]);
        assert_eq!(world.objects_in(east), in_the_east);
    }
}

const REACH: Vec2 = Vec2::new(6.0, 0.5);

/// Scatters a ball about a spot of a field that has a post at (12, 12).
fn scatter(spot: Position, flags: PlaceFlags, tries: u8, seed: u64) -> Result<Vec3, Error> {
    let mut world = field();
    world.add_object(&Object::scenery(POST, at(12.0, 12.0)))?;
    let handle = world.add_object(&Object::new(1, BALL, at(2.0, 2.0)))?;
    let mut ball = world.object_mut(handle).unwrap();
    let scatter = Scatter {
        reach: REACH,
        tries,
        seed,
    };
    ball.scatter_to(spot, flags, scatter)?;
    Ok(ball.get().position().origin - spot.origin)
}

#[test]
fn set_scatter_position_internal_rolls_each_axis_within_its_reach() {
    let roll = |seed| scatter(at(50.0, 50.0), PlaceFlags::RANDOM_SCATTER, 1, seed).unwrap();
    let offsets: Vec<Vec2> = (0..100).map(|seed| roll(seed).truncate() / REACH).collect();
    let least = offsets.iter().copied().reduce(Vec2::min).unwrap();
    let most = offsets.iter().copied().reduce(Vec2::max).unwrap();
    assert!(least.abs_diff_eq(Vec2::splat(-0.9), 0.1), "{least}");
    assert!(most.abs_diff_eq(Vec2::splat(0.9), 0.1), "{most}");
    assert_eq!(roll(3), roll(3));
    assert_eq!(
        scatter(at(50.0, 50.0), PlaceFlags::RANDOM_SCATTER, 0, 0),
        Err(Error::NoRoom)
    );
}

#[test]
fn scatter_is_tried_only_when_the_spot_itself_fails() {
    assert_near(
        scatter(at(50.0, 50.0), PlaceFlags::SCATTER, 20, 0).unwrap(),
        Vec3::ZERO,
    );
    assert_eq!(
        scatter(at(12.0, 12.0), PlaceFlags::empty(), 20, 0),
        Err(Error::NoRoom)
    );
    for seed in 0..20 {
        let offset = scatter(at(12.0, 12.0), PlaceFlags::SCATTER, 20, seed).unwrap();
        assert!(offset.length() > 1.499, "{offset} is in the post");
    }
}

#[test]
fn a_failed_placement_that_was_reported_is_a_collision() {
    let mut world = field();
    world.enter_world(&monster(1, at(12.0, 12.0))).unwrap();
    let mover = world.enter_world(&monster(2, at(2.0, 2.0))).unwrap();
    let mut mover = world.object_mut(mover).unwrap();
    let mut place = || mover.set_position(at(12.0, 12.0), PlaceFlags::empty());
    assert_eq!(place(), Err(Error::Collided));
    assert_eq!(place(), Err(Error::NoRoom), "a collision is reported once");
}

#[test]
fn a_position_in_the_wrong_room_is_found_by_the_stab_list() {
    for sees_north in [true, false] {
        let mut rooms = corridor();
        rooms[0].stab_list.retain(|_| sees_north);
        let mut world = World::new(&with_rooms(shapes(), rooms));
        let handle = world
            .enter_world(&monster(1, inside(SOUTH_ROOM, 106.0)))
            .unwrap();
        let object = world.object(handle).unwrap();
        assert_eq!(object.is_lost(), !sees_north);
        assert_eq!(object.position().cell == NORTH_ROOM, sees_north);
    }
}
