//! Several movers on one stage, and the places of its objects.

use asheron_scenario::{Frame, Hex, Stage};

use crate::load;

/// A maker of stages where a second mover follows the player into a crowd, and the frames.
fn follow_the_player() -> (impl Fn() -> Stage, Vec<Frame>) {
    let (mut scenario, world) = load("scenarios/crowd-walk-01");
    let frames = std::mem::take(&mut scenario.frames);
    let geometry = Stage::geometry(&world).unwrap();
    let mut follower = scenario.mover;
    (follower.id, follower.weenie) = (Hex(0x8000_1000), None);
    follower.position.origin[1] -= 1.2;
    let south = follower.position.origin[1];
    scenario
        .objects
        .retain(|it| it.position.origin[1] > south + 1.5);
    let set_up = move || Stage::with_movers(&geometry, &world, &scenario, &[follower]).unwrap();
    (set_up, frames)
}

/// As text, so that the sign of zero counts.
fn play(stage: &mut Stage, frames: &[Frame]) -> Vec<String> {
    let step = |frame: &Frame| {
        let mut run = Frame::default();
        run.root_velocity = Some([0.0, 4.0, 0.0]);
        stage.play_each(&[*frame, run]).unwrap();
        format!("{:?}", stage.states().collect::<Vec<_>>())
    };
    frames.iter().map(step).collect()
}

#[test]
fn a_snapshot_replays_the_same_bits_for_two_movers() {
    let (set_up, frames) = follow_the_player();
    for split in [0, 7, 30, 60] {
        let (before, after) = frames.split_at(split);
        let mut stage = set_up();
        play(&mut stage, before);
        let snapshot = stage.snapshot();
        let first = play(&mut stage, after);
        assert_ne!(first.first(), first.last());
        let end = format!("{:?}", stage.snapshot());
        for mut stage in [stage, set_up()] {
            stage.restore(&snapshot);
            assert_eq!(play(&mut stage, after), first, "from frame {split}");
            assert!(
                format!("{:?}", stage.snapshot()) == end,
                "from frame {split}"
            );
        }
    }
}

#[test]
fn a_mover_is_stopped_by_another() {
    let (set_up, frames) = follow_the_player();
    let mut stage = set_up();
    let wait = frames[0];
    play(&mut stage, &[wait; 10]);
    let north = stage.states().map(|it| it.position.origin.unwrap()[1]);
    let north: Vec<_> = north.collect();
    assert!((0.9..1.1).contains(&(north[0] - north[1])), "{north:?}");
}

#[test]
fn each_mover_takes_its_own_state_and_is_updated_without_an_input() {
    let (set_up, frames) = follow_the_player();
    let mut stage = set_up();
    let mut states: Vec<_> = stage.states().collect();
    states[1].velocity = Some([0.0, 0.0, 5.0]);
    stage.set_states(&states);
    assert_eq!(stage.states().collect::<Vec<_>>(), states);
    assert_eq!(stage.state(), states[0]);

    stage.play(&frames[0]).unwrap();
    let heights = stage.states().map(|it| it.position.origin.unwrap()[2]);
    let heights: Vec<_> = heights.collect();
    assert!(heights[1] > heights[0] + 0.1, "{heights:?}");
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
    assert_eq!(stage.object_index(stage.movers()[0]), None);
}
