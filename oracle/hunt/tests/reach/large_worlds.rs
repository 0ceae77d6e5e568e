use asheron_engine::replay::Replay;
use asheron_hunt::generate::starts;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_physics::with_shortcuts;
use asheron_scenario::Hex;
use asheron_testkit::{dungeon, play};

use crate::*;

#[test]
fn a_borrowed_stage_plays_as_a_new_one_does() {
    let mut world = dungeon(36);
    // It loses a key to the mover, under one quirk.
    world.objects[0].id = Hex(0x6000_0001);
    let generator = Generator::varying(starts(world, &[]).unwrap());
    let of_ace = Quirk::ALL.iter().filter(|it| it.name().starts_with("ace-"));
    let sets = [
        Quirks::NONE,
        of_ace.copied().collect(),
        Quirk::AcdreamShapeIdOffset.into(),
    ];
    let mut has_borrowed = false;
    for (number, case) in cases(&generator, 200).enumerate() {
        let quirks = sets[number / 4 % sets.len()];
        let mut borrowed = || {
            let mut replay = Replay::borrowing(&case, &quirks.into()).unwrap();
            let player = replay.with_stage(|stage| stage.mover().get().handle());
            has_borrowed |= player != case.stage().unwrap().mover().get().handle();
            let step = |frame| replay.play(frame).map(|()| replay.state()).unwrap();
            case.scenario.frames.iter().map(step).collect::<Vec<_>>()
        };
        let states = match quirks == Quirks::NONE && number % 3 == 0 {
            true => with_shortcuts(borrowed),
            false => borrowed(),
        };
        assert_eq!(format!("{states:?}"), format!("{:?}", play(&case, quirks)));
    }
    assert!(has_borrowed);
}
