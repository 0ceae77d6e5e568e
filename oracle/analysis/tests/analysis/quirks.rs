//! Each known bug is named from the states that it gives.

use asheron_formats::{Case, World};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::State;
use serde_json::Value;

use crate::support::*;

fn named(result: &Value) -> Vec<&str> {
    let suspects = result["suspects"].as_array().unwrap().iter();
    suspects
        .map(|suspect| suspect["quirk"].as_str().unwrap_or("none"))
        .collect()
}

fn assert_is_named_on(case: &Case, quirk: Quirk) {
    let result = blame_states(case, &play(case, quirk.into()));
    assert_eq!(named(&result), [quirk.name()]);
}

/// The traces of at most `most` core scenarios that the quirks change, as `report` gives the states.
fn changed_traces(quirks: Quirks, most: usize, report: fn(State) -> State) -> String {
    let mut traces = Vec::new();
    for (case, sound) in core_cases().iter().zip(&*SOUND) {
        let states: Vec<_> = play(case, quirks).into_iter().map(report).collect();
        if states.iter().copied().ne(sound.iter().copied().map(report)) {
            traces.push((case, states));
        }
    }
    let chosen = traces.iter().step_by(traces.len().div_ceil(most).max(1));
    chosen
        .map(|(case, states)| states_trace(case, states))
        .collect()
}

#[test]
#[ignore = "slow: every quirk over 226 scenarios"]
fn each_quirk_that_a_scenario_shows_is_named_alone_from_its_states() {
    let mut unseen = Vec::new();
    for &quirk in Quirk::ALL {
        let traces = changed_traces(quirk.into(), 12, |state| state);
        if traces.is_empty() {
            unseen.push(quirk);
            continue;
        }
        let result = blame(&traces, None, &exact());
        assert_eq!(named(&result), [quirk.name()]);
        assert_eq!(
            result["causes"][0]["frames"], result["summary"]["diverged"],
            "{quirk}"
        );
    }
    unseen.retain(|&quirk| kept_finding(quirk).is_none());
    assert_are_named_from_the_motion_layer(&unseen);
}

#[test]
fn a_quirk_is_named_though_no_tick_reports_the_state_that_it_leaves() {
    assert_are_named_from_the_motion_layer(&[Quirk::AceMissingTable]);
}

fn assert_are_named_from_the_motion_layer(quirks: &[Quirk]) {
    let cases = motion_cases();
    let sound = cases
        .iter()
        .map(|(header, case)| motion_trace(header, case, Quirks::NONE));
    let sound = Vec::from_iter(sound);
    for &quirk in quirks {
        let changed = cases
            .iter()
            .zip(&sound)
            .filter_map(|((header, case), sound)| {
                Some(motion_trace(header, case, quirk.into())).filter(|it| it != sound)
            });
        let keyed = keyed_scenarios().into_iter().filter_map(|name| {
            let [faulty, sound] =
                [quirk.into(), Quirks::NONE].map(|it| whole_trace(&case(&name), it));
            (faulty != sound).then_some(faulty)
        });
        let folder = Folder::new();
        for (index, text) in changed.chain(keyed).take(3).enumerate() {
            folder.write(&format!("{index}.jsonl"), text);
        }
        let result = diverging(&folder.path(""), &Default::default(), &exact());
        assert_eq!(named(&result), [quirk.name()]);
    }
}

#[test]
#[ignore = "slow: a blame for each kept finding"]
fn each_quirk_is_named_on_its_kept_finding() {
    let mut named = 0;
    for &quirk in Quirk::ALL {
        if let Some(case) = kept_finding(quirk) {
            assert_is_named_on(&case, quirk);
            named += 1;
        }
    }
    assert!(named >= 29);
}

#[test]
#[ignore = "slow: three whole blames"]
fn three_quirks_at_once_are_all_named_and_leave_no_frame_unexplained() {
    let sets = [
        [
            "acdream-no-fsf",
            "ace-edge-slide-order",
            "holtburger-friction",
        ],
        [
            "acdream-landing-clamp",
            "acdream-no-cached-velocity",
            "holtburger-euler",
        ],
        [
            "acdream-part-id-256",
            "holtburger-accel-cap",
            "holtburger-slope",
        ],
    ];
    for mut names in sets {
        let quirks = names.iter().map(|name| name.parse::<Quirk>().unwrap());
        let traces = changed_traces(quirks.collect(), 226, |state| state);
        let result = blame(&traces, None, &exact());
        let mut found = named(&result);
        found.sort();
        names.sort();
        assert_eq!(found, names);
        assert_eq!(result["unexplained"], 0, "{names:?}");
    }
}

#[test]
#[ignore = "slow: a whole blame"]
fn positions_alone_name_a_quirk() {
    let origin_alone = |state: State| {
        let mut reported = State::default();
        reported.position.origin = state.position.origin;
        reported
    };
    for quirk in [
        Quirk::HoltburgerSlope,
        Quirk::HoltburgerFriction,
        Quirk::HoltburgerNoStepUp,
    ] {
        let result = blame(
            &changed_traces(quirk.into(), 30, origin_alone),
            None,
            &Options::default(),
        );
        assert_eq!(named(&result), [quirk.name()]);
        assert_eq!(result["causes"][0]["weak"], true);
    }
}

#[test]
fn colliding_ids_name_the_steps_that_they_evict() {
    let result = blame(
        &changed_traces(Quirk::AcdreamPartId256.into(), 3, |state| state),
        None,
        &Options::default(),
    );
    assert_eq!(named(&result), ["acdream-part-id-256"]);
    let evicted = serde_json::json!(["0x40F68220", "0xC0F68221"]);
    assert_eq!(result["suspects"][0]["missing_objects"], evicted);
}

fn moves_otherwise(case: &Case, quirk: Quirk) -> bool {
    let end = |quirks| play(case, quirks).last().unwrap().position.origin.unwrap();
    let (sound, faulty) = (end(Quirks::NONE), end(quirk.into()));
    sound.iter().zip(faulty).any(|(a, b)| (a - b).abs() > 0.01)
}

#[test]
#[ignore = "slow: a whole blame"]
fn an_arch_that_overhangs_a_border_shows_the_cells_that_are_left_out() {
    let quirk = Quirk::AceCellBlockOneLandblock;
    let (border, arch) = (core_case("border-05"), core_case("parts-01"));
    let mut world = border.world.file.clone();
    world.gfxobjs.clone_from(&arch.world.file.gfxobjs);
    let mut setup = arch
        .world
        .file
        .setups
        .iter()
        .find(|s| s.id == arch.scenario.objects[0].setup);
    let mut setup = setup.take().unwrap().clone();
    setup.id.0 = 0x0200_FFFF;
    world.setups.push(setup.clone());
    let world = World::new(world).unwrap();
    // The arch stands where the creature did, just over the border, at one heading after another.
    let turned = |step: u8| {
        let mut scenario = border.scenario.clone();
        let object = &mut scenario.objects[0];
        let (sin, cos) = libm::sincosf(f32::from(step) * 0.1);
        object.position.quat = [cos, 0.0, 0.0, sin];
        *object = asheron_scenario::Object {
            id: object.id,
            setup: setup.id,
            position: object.position,
            scale: 3.0,
            ..arch.scenario.objects[0]
        };
        Case::new(scenario, world.clone())
    };
    let showing = (0..32)
        .map(turned)
        .find(|case| moves_otherwise(case, quirk));
    assert_is_named_on(&showing.unwrap(), quirk);
}

#[test]
fn the_backup_that_the_support_test_overwrites_moves_the_mover() {
    let quirk = Quirk::AceCheckWalkableBackup;
    let case = kept_finding(quirk).unwrap();
    assert!(moves_otherwise(&case, quirk));
    assert_is_named_on(&case, quirk);
}
