//! Snapshots of several movers, and of lists that a mover reorders.

use asheron_physics::{Handle, Object, World};

use crate::support::*;

/// Two movers, which their cell lists ahead of three posts.
fn movers_then_posts() -> (World, [Handle; 2]) {
    let mut world = field();
    let movers = [1, 2].map(|id| {
        let mover = monster(id, at(20.0, 3.0 * id as f32));
        world.enter_world(&mover).unwrap()
    });
    for y in [6.0, 12.0, 18.0] {
        let post = Object::scenery(POST, at(6.0, y));
        world.add_object(&post).unwrap();
    }
    (world, movers)
}

fn lists(world: &World) -> [Vec<Handle>; 2] {
    [20.0, 30.0].map(|x| world.objects_in(at(x, 3.0).cell).to_vec())
}

fn move_next_door(world: &mut World, mover: Handle) {
    let to = at(30.0, origin(world, mover).y);
    world.object_mut(mover).unwrap().move_to(to).unwrap();
}

#[test]
fn going_back_restores_the_order_of_the_objects_that_stood_still() {
    let (mut world, [mover, _]) = movers_then_posts();
    let (snapshot, before) = (world.snapshot(mover).unwrap(), lists(&world));
    move_next_door(&mut world, mover);
    assert_ne!(lists(&world)[0], before[0][1..]);
    assert!(world.restore(&snapshot));
    assert_eq!(lists(&world), before);
}

#[test]
fn going_forward_restores_the_order_in_a_cell_that_the_movers_have_left() {
    let (mut world, movers) = movers_then_posts();
    let scope = world.snapshot_scope(&movers);
    let (start, before) = (world.snapshot_of(&scope).unwrap(), lists(&world));
    for mover in movers.into_iter().rev() {
        move_next_door(&mut world, mover);
    }
    let (end, after) = (world.snapshot_of(&scope).unwrap(), lists(&world));
    assert_eq!(after[1], [movers[1], movers[0]]);
    assert_ne!(after[0], before[0][2..]);
    for (snapshot, expected) in [(start, before), (end, after)] {
        assert!(world.restore(&snapshot));
        assert_eq!(lists(&world), expected);
    }
}

#[test]
fn objects_that_came_or_went_since_stay_as_they_are() {
    let (mut world, [mover, gone]) = movers_then_posts();
    let snapshot = world.snapshot(mover).unwrap();
    world.remove_object(gone);
    let late = Object::scenery(POST, at(12.0, 12.0));
    let late = world.add_object(&late).unwrap();
    let before = lists(&world);
    assert!(world.restore(&snapshot));
    assert_eq!(lists(&world), before);
    assert!(before[0].contains(&late) && !before[0].contains(&gone));
}
