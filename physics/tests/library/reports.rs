//! What the game is told, and doors that wait to shut.

use asheron_physics::glam::Vec3;
use asheron_physics::{Handle, Object, Report, State, Transient, World};

use crate::support::*;

/// Moves a monster, at 2 m/s north, into one that is going 1 m/s east.
fn bump(mover_flags: State, other_flags: State) -> (World, [Handle; 2], Listener) {
    let mut world = field();
    let mover = monster(1, at(12.0, 12.0));
    let other = flagged(monster(2, at(12.0, 14.0)), other_flags);
    let handles = [mover, other].map(|object| world.enter_world(&object).unwrap());
    let listener = Listener::to(&mut world);
    world.object_mut(handles[1]).unwrap().set_velocity(Vec3::X);

    // Landing is a hit on the environment: it would end a missile's flight, and it keeps the next
    // hit from being reported until a clear move has been made.
    let mut mover = world.object_mut(handles[0]).unwrap();
    mover.move_to(at(12.0, 12.4)).unwrap();
    let mut ready = mover.get().state();
    ready.state |= mover_flags;
    mover.set_state(&ready);
    mover.set_velocity(Vec3::Y * 2.0);
    mover.move_to(at(12.0, 13.4)).unwrap();
    drop(mover);
    (world, handles, listener)
}

/// Who was told what, without the details.
fn gist(listener: &Listener, [mover, _]: [Handle; 2]) -> Vec<(&'static str, &'static str)> {
    let of = |(to, report)| {
        let what = match report {
            Report::Environment { .. } => "environment",
            Report::Object { .. } => "object",
            Report::Attack { .. } => "attack",
            Report::CollisionEnd { .. } => "end",
            _ => return None,
        };
        Some((if to == mover { "mover" } else { "other" }, what))
    };
    listener.take().into_iter().filter_map(of).collect()
}

#[test]
fn both_objects_are_told_the_mover_s_velocity_less_the_other_s() {
    let (_, [mover, other], listener) = bump(State::empty(), State::ETHEREAL);
    let reports = listener.take();
    assert_eq!(reports.len(), 2);
    for (told, (expected_to, expected_other)) in
        reports.iter().zip([(mover, other), (other, mover)])
    {
        let &(
            to,
            Report::Object {
                other,
                velocity,
                in_contact,
                ..
            },
        ) = told
        else {
            panic!("{told:?} is not of an object");
        };
        assert_eq!((to, other, in_contact), (expected_to, expected_other, true));
        assert_eq!(velocity, Vec3::new(-1.0, 2.0, 0.0));
    }
}

#[test]
fn the_flags_decide_who_is_told_what() {
    let none = State::empty();
    for (mover_flags, other_flags, expected) in [
        (none, none, &[("mover", "object"), ("other", "object")][..]),
        (none, State::IGNORE_COLLISIONS, &[("other", "object")]),
        (State::IGNORE_COLLISIONS, none, &[("mover", "object")]),
        (
            none,
            State::REPORT_COLLISIONS_AS_ENVIRONMENT,
            &[("mover", "environment")],
        ),
        (
            State::MISSILE,
            none,
            &[("mover", "attack"), ("other", "object")],
        ),
    ] {
        let (world, handles, listener) = bump(mover_flags, other_flags);
        assert_eq!(
            gist(&listener, handles),
            expected,
            "{mover_flags:?}, {other_flags:?}"
        );
        assert!(!state(&world, handles[0]).state.contains(State::MISSILE));
    }
}

#[test]
fn a_collision_ends_after_a_second_or_at_once_with_what_is_ethereal() {
    let both = [("mover", "end"), ("other", "end")];
    for (other_flags, still_on, over, expected) in [
        (State::empty(), 1.0, 1.001, &both[..]),
        (State::ETHEREAL, 0.0, 0.001, &both),
        (State::REPORT_COLLISIONS_AS_ENVIRONMENT, 1.0, 1.001, &[]),
    ] {
        let (mut world, handles, listener) = bump(State::empty(), other_flags);
        listener.take();
        for (time, y, expected) in [(still_on, 12.0, &[][..]), (over, 11.0, expected)] {
            world.set_time(time);
            let mut mover = world.object_mut(handles[0]).unwrap();
            let mut away = mover.get().state();
            away.position = at(5.0, y);
            mover.set_state(&away);
            mover.move_to(at(4.0, y)).unwrap().unwrap();
            drop(mover);
            assert_eq!(
                gist(&listener, handles),
                expected,
                "{other_flags:?} at {time}"
            );
        }
    }
}

#[test]
fn a_collision_with_what_has_gone_ends_for_the_mover_alone() {
    let (mut world, handles, listener) = bump(State::empty(), State::empty());
    world.remove_object(handles[1]);
    listener.take();
    world.object_mut(handles[0]).unwrap().teleport_hook();
    assert_eq!(gist(&listener, handles), [("mover", "end")]);
}

/// `check_collision` sweeps whatever is in the door's cells against the door, scenery apart.
#[test]
fn set_ethereal_keeps_a_door_open_until_the_doorway_is_clear() {
    let mut world = field();
    let mut door = Object::new(1, WALL, at(12.0, 12.0));
    door.state = Some(State::ETHEREAL | State::HAS_PHYSICS_BSP);
    let door = world.add_object(&door).unwrap();
    world
        .add_object(&Object::scenery(POST, at(12.0, 12.5)))
        .unwrap();
    let player = world.enter_world(&monster(2, at(10.2, 12.5))).unwrap();
    world.set_player(Some(player));

    assert!(!world.object_mut(door).unwrap().set_ethereal(false));
    run(&mut world, 3);
    let waiting = state(&world, door);
    assert!(waiting.state.contains(State::ETHEREAL));
    assert!(waiting.transient_state.contains(Transient::CHECK_ETHEREAL));

    world
        .object_mut(player)
        .unwrap()
        .move_to(at(10.2, 11.0))
        .unwrap();
    run(&mut world, 1);
    let shut = state(&world, door);
    assert!(!shut.state.contains(State::ETHEREAL));
    assert!(!shut.transient_state.contains(Transient::CHECK_ETHEREAL));
    assert!(world.object_mut(door).unwrap().set_ethereal(true));
}
