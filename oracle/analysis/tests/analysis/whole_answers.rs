//! Answers above the level of a line, and what blame is sure of.

use std::sync::Arc;

use asheron_engine::compare::Playback;
use asheron_formats::{Case, World};
use asheron_physics::probe::{Alteration, Switch, functions};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Patch;
use serde_json::Value;

use crate::support::*;

const NAMES: [&str; 8] = [
    "fall-01",
    "fall-02",
    "friction-01",
    "friction-02",
    "cylinder-01",
    "cylinder-04",
    "slope-01",
    "walk-01",
];

/// The mutation of the first site of a function that has this text, or of its body.
fn mutation(function: &str, text: &str, alteration: Alteration) -> Switch {
    let named = functions().iter().filter(|it| it.name == function);
    let mut sites = named.flat_map(|it| it.sites());
    let site = sites.find(|it| text.is_empty() || it.text == text);
    site.unwrap().always(alteration)
}

fn traces_with(mutations: &[Switch]) -> String {
    let patch = Patch {
        mutations: mutations.to_vec(),
        ..Patch::RETAIL
    };
    let trace = |name| {
        let case = Arc::new(case(name));
        states_trace(
            &case,
            &Playback::of_patch(&case, &patch, false).unwrap().states(),
        )
    };
    NAMES.map(trace).concat()
}

fn headlines(result: &Value) -> Vec<&str> {
    let causes = result["causes"].as_array().unwrap().iter();
    causes
        .map(|it| it["headline"].as_str().unwrap_or("none"))
        .collect()
}

#[test]
fn a_young_port_gets_the_features_that_it_lacks_in_the_order_to_build_them() {
    let traces = traces_with(&[
        mutation("CCylSphere::collides_with_sphere", "", Alteration::Set(0.0)),
        mutation("CPhysicsObj::calc_friction", "", Alteration::Set(0.0)),
    ]);
    let result = blame(&traces, None, &Options::default());
    assert_eq!(
        headlines(&result),
        [
            "Your build has no friction",
            "Your build tests no cylinders"
        ]
    );
}

#[test]
fn a_kind_of_shape_that_is_never_tested_is_not_called_missing_objects() {
    let test = mutation("CCylSphere::collides_with_sphere", "", Alteration::Set(0.0));
    let result = blame(&traces_with(&[test]), None, &Options::default());
    assert_eq!(headlines(&result), ["Your build tests no cylinders"]);
}

#[test]
fn a_late_adapter_is_named_first_and_its_build_is_then_blamed_as_any_other() {
    let late = |name| {
        let case: &Case = core_case(name);
        let mut states = play(case, Quirk::HoltburgerFriction.into());
        states.insert(0, states[0]);
        states.pop();
        states_trace(case, &states)
    };
    let result = blame(&NAMES.map(late).concat(), None, &Options::default());
    assert_eq!(
        headlines(&result),
        ["Your build reports each state a frame late", "none"]
    );
    assert_eq!(
        result["causes"][1]["suspects"][0]["quirk"],
        "holtburger-friction"
    );
}

#[test]
fn blind_blame_finds_the_function_of_a_known_bug_and_does_not_name_it() {
    let quirk = Quirk::HoltburgerFriction;
    let traces =
        NAMES.map(|it| states_trace(core_case(it), &play(core_case(it), Quirks::from(quirk))));
    let options = Options {
        blind: true,
        ..Options::default()
    };
    let suspect = &blame(&traces.concat(), None, &options)["causes"][0]["suspects"][0];
    assert_eq!(suspect["function"], "CPhysicsObj::calc_friction");
    assert_eq!(suspect["quirk"], Value::Null);
}

#[test]
fn blame_is_not_sure_of_a_function_whose_arm_another_keeps_from_being_taken() {
    let folder = Folder::new();
    for (index, (header, case)) in motion_cases().iter().enumerate() {
        let [faulty, sound] = [Quirk::AceMissingTable.into(), Quirks::NONE]
            .map(|quirks| motion_trace(header, case, quirks));
        if faulty != sound {
            folder.write(&format!("{index}.jsonl"), faulty);
        }
    }
    let options = Options {
        blind: true,
        ..Options::default()
    };
    let result = diverging(&folder.path(""), &Default::default(), &options);
    let cause = &result["causes"][0];
    assert_eq!(
        cause["suspects"][0]["function"],
        "MotionTableManager::PerformMovement"
    );
    assert_eq!(cause["confidence"], "likely");
    assert!(cause.to_string().contains("returned an error"), "{cause}");
}

fn for_report() -> Options {
    Options {
        for_report: true,
        ..Options::default()
    }
}

#[test]
fn frames_that_nothing_accounts_for_are_unexplained_and_leave_what_ran_in_doubt() {
    let case = core_case("walk-01");
    let mut states = play(case, Quirks::NONE);
    let origin = states.last_mut().unwrap().position.origin.as_mut().unwrap();
    *origin = [origin[0] + 0.013, origin[1] - 0.31, origin[2] + 0.07];
    let options = for_report();
    let result = blame(&states_trace(case, &states), Some(case), &options);
    assert_eq!(result["unexplained"], 1);
    let update_object = &result["functions"]["0x00515D10"];
    assert!(update_object["checked_sites"].as_u64() > Some(0));
    assert_eq!(update_object["in_doubt"], true);
}

#[test]
fn a_function_that_only_ran_has_no_site_checked() {
    let options = for_report();
    let runs_of_friction = |name| {
        let (case, folder) = (core_case(name), Folder::new());
        folder.write("t.jsonl", states_trace(case, &play(case, Quirks::NONE)));
        let result = conforming(&folder.path("t.jsonl"), &Default::default(), &options);
        let runs = &result["functions"]["0x0050EE70"];
        ["agreeing_frames", "checked_sites"].map(|it| runs[it].as_u64().unwrap())
    };
    // In the air it returns at once, and only that decision matters.
    let ([frames, in_the_air], [_, on_the_ground]) = (
        runs_of_friction("missile-01"),
        runs_of_friction("friction-01"),
    );
    assert!(frames > 0 && in_the_air <= 2, "{in_the_air}");
    assert!(on_the_ground >= 8, "{on_the_ground}");
}

#[test]
fn a_large_world_is_not_set_up_again_for_each_site_and_so_vouches_for_frames_alone() {
    let options = for_report();
    let are_checked = |rooms| {
        let (corridor, mut world) = (core_case("corridor-01"), dungeon(rooms));
        world.setups.extend(corridor.world.file.setups.clone());
        let (mut scenario, world) = (corridor.scenario.clone(), World::new(world).unwrap());
        scenario.name = "dungeon".into();
        let (case, folder) = (Case::new(scenario, world), Folder::new());
        folder.write_case(&case);
        folder.write("t.jsonl", states_trace(&case, &play(&case, Quirks::NONE)));
        let result = conforming(&folder.path("t.jsonl"), &Default::default(), &options);
        // `CPolygon::make_plane` and `CPhysicsObj::update_object`.
        ["0x005383D0", "0x00515D10"]
            .map(|it| result["functions"][it]["checked_sites"].as_u64() > Some(0))
    };
    assert_eq!(are_checked(6), [true, true]);
    assert_eq!(are_checked(300), [false, true]);
}
