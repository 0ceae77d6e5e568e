//! `MoveOrTeleport`, following and the constraint.

use asheron_physics::glam::Vec3;
use asheron_physics::{Handle, Position, ServerUpdate, World};

use crate::support::*;

/// A monster at (12, 12) that knows how far off the player is.
fn watched_from(player_x: f32, teleport_timestamp: u16) -> (World, Handle) {
    let mut world = field();
    let player = world.enter_world(&monster(1, at(player_x, 12.0))).unwrap();
    world.set_player(Some(player));
    let mut other = monster(2, at(12.0, 12.0));
    other.teleport_timestamp = teleport_timestamp;
    let other = world.enter_world(&other).unwrap();
    run(&mut world, 1);
    (world, other)
}

fn send(world: &mut World, to: Handle, update: ServerUpdate) -> bool {
    world
        .object_mut(to)
        .unwrap()
        .move_or_teleport(update)
        .unwrap()
}

fn in_the_air(position: Position, teleport_timestamp: u16) -> ServerUpdate {
    let mut update = ServerUpdate::new(position, teleport_timestamp);
    update.in_contact = false;
    update
}

/// Counts over 0x7FFF apart compare the other way round. Only a teleport is taken in mid-air.
#[test]
fn move_or_teleport_compares_wrapping_counts() {
    for (known, sent, is_teleport) in [
        (5, 6, true),
        (5, 5, false),
        (5, 4, false),
        (0xFFFF, 0, true),
        (0, 0xFFFF, false),
        (0, 0x7FFF, true),
        (0, 0x8000, false),
        (0x8000, 0, true),
    ] {
        let (mut world, other) = watched_from(5.0, known);
        assert_eq!(
            send(&mut world, other, in_the_air(at(12.0, 20.0), sent)),
            is_teleport
        );
        let y = if is_teleport { 20.0 } else { 12.0 };
        assert_near(origin(&world, other), at(12.0, y).origin);
    }
}

/// With no weenie's run rate a glide goes at 2 × 4 m/s, which is 0.32 m a tick.
#[test]
fn move_or_teleport_glides_under_96_m_from_the_player_and_jumps_from_there_on() {
    for (player_x, at_once, after_a_tick) in [(107.9, 12.0, 12.32), (108.0, 20.0, 20.0)] {
        let (mut world, other) = watched_from(player_x, 0);
        assert!(send(
            &mut world,
            other,
            ServerUpdate::new(at(12.0, 20.0), 0)
        ));
        assert_near(origin(&world, other), at(12.0, at_once).origin);
        run(&mut world, 1);
        assert_near(origin(&world, other), at(12.0, after_a_tick).origin);
    }
}

#[test]
fn move_or_teleport_drops_a_glide_when_it_jumps() {
    let (mut world, other) = watched_from(108.0, 0);
    world
        .object_mut(other)
        .unwrap()
        .interpolate_to(at(20.0, 12.0), false);
    assert!(send(
        &mut world,
        other,
        ServerUpdate::new(at(13.0, 14.0), 0)
    ));
    run(&mut world, 3);
    assert_near(origin(&world, other), at(13.0, 14.0).origin);
}

#[test]
fn move_or_teleport_brings_a_lost_object_back_even_in_mid_air() {
    let (mut world, other) = watched_from(5.0, 0);
    assert!(send(
        &mut world,
        other,
        ServerUpdate::new(at(-50.0, 12.0), 1)
    ));
    assert!(world.object(other).unwrap().is_lost());
    assert!(send(
        &mut world,
        other,
        in_the_air(above(12.0, 12.0, 5.0), 1)
    ));
    assert!(!world.object(other).unwrap().is_lost());
    assert_near(origin(&world, other), Vec3::new(12.0, 12.0, 25.0));
}

/// It stops 0.3 m more than the two radii short of where the target now is.
#[test]
fn get_sticky_object_id_names_a_moving_target_for_a_second() {
    let (mut world, other) = watched_from(5.0, 0);
    let target = world.find(1).unwrap();
    assert_eq!(world.object(other).unwrap().stuck_to(), None);
    world.object_mut(other).unwrap().stick_to(1);
    assert!(send(
        &mut world,
        target,
        ServerUpdate::new(at(12.0, 18.0), 1)
    ));
    run(&mut world, 24);
    assert_eq!(world.object(other).unwrap().stuck_to(), Some(1));
    assert_near(origin(&world, other), at(12.0, 16.7).origin);
    run(&mut world, 2);
    assert_eq!(world.object(other).unwrap().stuck_to(), None);
}
