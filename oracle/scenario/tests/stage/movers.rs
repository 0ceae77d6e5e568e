//! Keys, several things that move on one stage, and the places of its objects.

use asheron_physics::{State as Bits, Transient};
use asheron_scenario::{Frame, Hex, MotionCommand, Stage, State};

use crate::{load, stage};

/// The mover's state after each frame, and those of the others.
fn play(stage: &mut Stage, frames: &[Frame]) -> Vec<(State, Vec<(Hex, State)>)> {
    let step = |frame| {
        stage.play(frame).unwrap();
        (stage.state(), stage.others().collect())
    };
    frames.iter().map(step).collect()
}

fn whole(stem: &str) -> Vec<(State, Vec<(Hex, State)>)> {
    let (mut stage, scenario) = stage(stem);
    play(&mut stage, &scenario.frames)
}

fn north(state: &State) -> f32 {
    state.position.origin.unwrap()[1]
}

fn has(state: &State, bits: Bits) -> bool {
    state.state.unwrap().0 & bits.bits() != 0
}

#[test]
fn a_snapshot_replays_the_same_bits_for_all_that_moves() {
    for (name, split) in [
        ("crowd", 0),
        ("crowd", 17),
        ("door-shuts", 12),
        ("missile", 9),
    ] {
        let (mut stage, scenario) = stage(&format!("objects/{name}"));
        let (before, after) = scenario.frames.split_at(split);
        play(&mut stage, before);
        let snapshot = stage.snapshot();
        // As text, so that the sign of zero counts.
        let rest = |stage: &mut Stage| format!("{:?} {:?}", play(stage, after), stage.snapshot());
        let first = rest(&mut stage);
        stage.restore(&snapshot);
        assert!(rest(&mut stage) == first, "{name}");
    }
}

#[test]
fn the_order_of_update_is_by_bucket_and_the_newest_first() {
    let (mut scenario, world) = load("objects/crowd");
    scenario.updated.clear();
    // The first and the third share bucket 0, and the mover is in bucket 1.
    let order = [
        0x8000_0101,
        0x8000_0000,
        0x5000_0001,
        0x8000_0005,
        0x8000_0011,
        0x8000_0042,
    ];
    assert_eq!(scenario.update_order(&world), order.map(Hex));
}

#[test]
fn a_crowd_walks_and_is_in_the_way() {
    let (mut scenario, world) = load("objects/crowd");
    let with_it = whole("objects/crowd");
    let [first, last] = [with_it.first(), with_it.last()].map(Option::unwrap);
    for ((_, then), (_, now)) in first.1.iter().zip(&last.1) {
        assert_ne!(then.position.origin, now.position.origin);
    }
    (scenario.objects, scenario.updated) = Default::default();
    (scenario.frames.iter_mut()).for_each(|it| it.commands.retain(|it| it.object.is_none()));
    let mut alone = Stage::new(&Stage::geometry(&world).unwrap(), &world, &scenario).unwrap();
    let end = play(&mut alone, &scenario.frames).pop().unwrap().0;
    assert!(north(&end) > north(&last.0) + 1.0);
}

#[test]
fn a_door_blocks_where_its_animation_has_it() {
    let frames = whole("objects/door-opens");
    // Its near face is at 82.4, and the mover's radius is 0.48.
    assert!((81.8..81.93).contains(&north(&frames[23].0)));
    assert!(north(&frames.last().unwrap().0) > 83.5);
}

#[test]
fn a_door_that_shuts_on_the_mover_stays_ethereal_until_it_is_clear() {
    let frames = whole("objects/door-shuts");
    let door = |frame: usize| &frames[frame].1[0].1;
    assert!(has(door(21), Bits::ETHEREAL) && door(21).has(Transient::CHECK_ETHEREAL));
    assert!(!has(door(33), Bits::ETHEREAL));
    assert!(north(&frames.last().unwrap().0) > 83.0, "it cannot go back");
}

#[test]
fn one_missile_misses_a_moving_target_and_one_hits() {
    let (_, others) = whole("objects/missile").pop().unwrap();
    let [_, missed, hit] = [0, 1, 2].map(|it| others[it].1);
    assert!(has(&missed, Bits::MISSILE) && north(&missed) > 90.0);
    assert!(!has(&hit, Bits::MISSILE) && north(&hit) < 86.0);
}

#[test]
fn hiding_an_object_has_others_ignore_it() {
    let (mut stage, scenario) = stage("objects/server-states");
    let (id, mut frame) = (scenario.objects[0].id, Frame::lasting(0.04));
    let mut set = |bits: Bits| {
        frame.commands = vec![
            MotionCommand::SetState {
                state: Hex(bits.bits()),
            }
            .to(id),
        ];
        stage.play(&frame).unwrap();
        Bits::from_bits_retain(stage.others().next().unwrap().1.state.unwrap().0)
    };
    assert_eq!(
        set(Bits::HIDDEN | Bits::REPORT_COLLISIONS),
        Bits::HIDDEN | Bits::IGNORE_COLLISIONS
    );
    assert_eq!(set(Bits::IGNORE_COLLISIONS), Bits::REPORT_COLLISIONS);
}

#[test]
fn objects_are_numbered_in_order_of_entry() {
    let (mut scenario, mut world) = load("scenarios/crowd-walk-01");
    world.objects = vec![scenario.objects[0]; 2];
    world.objects.iter_mut().for_each(|it| it.id = Hex(0));
    scenario.objects.truncate(2);
    let mut stage = Stage::new(&Stage::geometry(&world).unwrap(), &world, &scenario).unwrap();
    for (index, object) in world.objects.iter().chain(&scenario.objects).enumerate() {
        let handle = stage.object_handle(index).unwrap();
        assert_eq!(stage.object_index(handle), Some(index));
        assert_eq!(stage.world().object(handle).unwrap().id(), object.id.0);
    }
    assert_eq!(stage.object_handle(4), None);
    let mover = stage.mover().get().handle();
    assert_eq!(stage.object_index(mover), None);
}
