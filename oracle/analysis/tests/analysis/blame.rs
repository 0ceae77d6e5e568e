//! Naming the function: missing objects, ties and rounding.

use asheron_formats::{Case, Library, Source, World};
use asheron_physics::probe::{Alteration, Probe, SiteKind, Switch, sites};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::ObjectKey;
use asheron_scenario::{Hex, State, StatePosition};
use serde_json::Value;

use crate::support::*;

/// Diffs a trace that was made on `lacking` against `whole`.
fn diff_against(whole: &Case, lacking: &Case) -> Value {
    blame_states(whole, &play(lacking, Quirks::NONE))
}

fn assert_blames_only_the_world(result: &Value, missing: &str) {
    let suspects = result["suspects"].as_array().unwrap();
    assert_eq!(suspects.len(), 1, "{suspects:#?}");
    assert_eq!(suspects[0]["function"], "CPhysicsObj::add_shadows_to_cells");
    assert_eq!(suspects[0]["missing_objects"], serde_json::json!([missing]));
    assert_eq!(suspects[0]["quirk"], Value::Null);
    assert_eq!(result["inputs"][0]["suspects"], result["suspects"]);
}

#[test]
fn missing_steps_are_named_and_the_collision_code_is_left_alone() {
    for name in ["stairs-continuous-01", "stairs-continuous-03"] {
        let stairs = core_case(name);
        let mut scenario = stairs.scenario.clone();
        for (id, object) in (0x7000_0000..).zip(&mut scenario.objects) {
            object.id = Hex(id);
        }
        let whole = Case::new(scenario.clone(), stairs.world.clone());
        scenario.objects.remove(3);
        let lacking = Case::new(scenario, stairs.world.clone());
        assert_blames_only_the_world(&diff_against(&whole, &lacking), "0x70000003");
    }
}

#[test]
#[ignore = "slow: several blames"]
fn one_missing_object_is_told_from_others_of_its_id_and_alone_drawn_as_missing() {
    let stairs = core_case("stairs-continuous-01");
    let pictures = [0x7000_0000, 0, 0x7000_0009].map(|id| {
        let mut scenario = stairs.scenario.clone();
        for (own, object) in (0x7000_0000..).zip(&mut scenario.objects) {
            object.id = Hex(if id == 0x7000_0000 { own } else { id });
        }
        let whole = Case::new(scenario.clone(), stairs.world.clone());
        let key = ObjectKey::of(&whole, 3).unwrap().to_string();
        scenario.objects.remove(3);
        let states = play(&Case::new(scenario, stairs.world.clone()), Quirks::NONE);
        let options = Options {
            pictures: true,
            ..Options::default()
        };
        let mut result = blame(&states_trace(&whole, &states), Some(&whole), &options);
        assert_blames_only_the_world(&result, &key);
        result["exhibits"][0].take()
    });
    for picture in &pictures {
        let bodies = picture["bodies"].as_array().unwrap().iter();
        assert_eq!(bodies.filter(|it| it["is_missing"] == true).count(), 1);
        assert_eq!(picture["lines"], pictures[0]["lines"]);
    }
}

#[test]
fn errors_that_lean_are_put_down_to_their_bug() {
    let walk = core_case("walk-03");
    let cause = only_cause(walk, &play(walk, Quirk::AceTinyMoves.into()));
    assert_eq!(cause["suspects"][0]["quirk"], "ace-tiny-moves");
}

#[test]
#[ignore = "slow: several blames"]
fn a_missing_object_comes_before_known_bugs_that_look_like_it() {
    for (name, index) in [("stairs-missing-steps-04", 3), ("headroom-01", 0)] {
        let case = case(name);
        let mut scenario = case.scenario.clone();
        for (id, object) in (0x7000_0000..).zip(&mut scenario.objects) {
            object.id = Hex(id);
        }
        let whole = Case::new(scenario.clone(), case.world.clone());
        let id = scenario.objects.remove(index).id.to_string();
        let lacking = Case::new(scenario, case.world.clone());
        let result = diff_against(&whole, &lacking);
        assert_eq!(result["suspects"][0]["missing_objects"][0], id, "{name}");
        assert_eq!(result["causes"].as_array().unwrap().len(), 1, "{name}");

        let position = |state: &State| {
            State::at(StatePosition {
                origin: state.position.origin,
                ..StatePosition::default()
            })
        };
        let positions: Vec<_> = play(&lacking, Quirks::NONE).iter().map(position).collect();
        let result = blame_states(&whole, &positions);
        assert_eq!(result["suspects"][0]["missing_objects"][0], id, "{name}");
    }
}

#[test]
fn one_missing_part_of_an_object_is_named() {
    let stairs = core_case("stairs-continuous-01");
    let mut scenario = stairs.scenario.clone();
    for (id, object) in (0x7000_0000..).zip(&mut scenario.objects) {
        object.id = Hex(id);
    }
    let mut world = stairs.world.file.clone();
    let mut setups = world.setups.iter();
    let mut setup = setups
        .find(|setup| setup.id == scenario.objects[3].setup)
        .unwrap()
        .clone();
    let whole = Case::new(scenario.clone(), stairs.world.clone());
    setup.parts.truncate(1);
    setup.id = Hex(0x0200_FFFF);
    scenario.objects[3].setup = setup.id;
    world.setups.push(setup);
    let world = World::new(world).unwrap();
    let result = diff_against(&whole, &Case::new(scenario, world));
    assert_blames_only_the_world(&result, "0x70000003");
    let evidence = result["suspects"][0]["evidence"].as_str().unwrap();
    assert!(evidence.contains("part 1 of 0x70000003"), "{evidence}");
}

#[test]
fn a_tie_that_a_port_rounds_the_other_way_is_rounding() {
    let folder = workspace().join("oracle/analysis/tests/analysis");
    let source = Source::Disk(folder.join("along-a-wall.scenario.json"));
    let case = Library::default().load(&source).unwrap();
    let mut all = sites()
        .iter()
        .filter(|site| site.function().name == "CPolygon::pos_hits_sphere");
    let site = all
        .find(|site| site.kind == SiteKind::Comparison(">="))
        .unwrap();
    let tipped = Switch {
        site,
        alteration: Alteration::Set(1.0),
        visit: None,
        within: None,
    };
    let states = Probe::new()
        .switching(tipped)
        .run(|| play(&case, Quirks::NONE));
    assert!(rounding_frames(&case, &states) > 0);
}

/// Of a build that gives these states, and must not diverge.
fn rounding_frames(case: &Case, states: &[State]) -> u64 {
    let folder = Folder::new();
    let scenario = serde_json::to_string(&case.self_contained()).unwrap();
    folder
        .write(&case.file_name(), scenario)
        .write("t.jsonl", states_trace(case, states));
    let result = conforming(
        &folder.path("t.jsonl"),
        &Library::default(),
        &Options::default(),
    );
    result["summary"]["rounding"].as_u64().unwrap()
}

/// The one cause of a build that gives these states in the first frames.
fn only_cause(case: &Case, states: &[State]) -> Value {
    let mut scenario = case.scenario.clone();
    scenario.frames.truncate(states.len());
    let result = blame_states(&Case::new(scenario, case.world.clone()), states);
    assert_eq!(result["causes"].as_array().unwrap().len(), 1);
    result["causes"][0].clone()
}

#[test]
fn rounding_that_no_one_tie_explains_is_rounding_too() {
    for name in ["hitch-02", "jumble-10"] {
        let case = core_case(name);
        // The judge tries no seed as high.
        let mut probe = Probe::new().jittering(1000);
        assert!(
            rounding_frames(case, &probe.run(|| play(case, Quirks::NONE))) > 0,
            "{name}"
        );
    }
}

#[test]
#[ignore = "slow: a blame that finds nothing"]
fn a_mover_that_is_a_centimetre_off_in_one_frame_is_not_put_down_to_rounding() {
    for name in ["hitch-02", "jumble-10"] {
        let case = core_case(name);
        let mut states = play(case, Quirks::NONE);
        states.last_mut().unwrap().position.origin.as_mut().unwrap()[0] += 0.01;
        let summary = &blame_states(case, &states)["summary"];
        assert_eq!(
            [&summary["diverged"], &summary["rounding"]],
            [1, 0],
            "{name}"
        );
    }
}

#[test]
fn a_length_that_is_far_from_its_limit_is_no_tie_though_their_squares_are_near() {
    let mut all = sites()
        .iter()
        .filter(|site| site.function().name == "CTransition::find_transitional_position");
    let site =
        all.find(|site| site.kind == SiteKind::Comparison("<") && site.text.contains("EPSILON"));
    let never_too_short = Switch {
        site: site.unwrap(),
        alteration: Alteration::Set(0.0),
        visit: None,
        within: None,
    };
    let up_to_the_first_difference = |case: &'static Case| {
        let mut probe = Probe::new().switching(never_too_short);
        let mut states = probe.run(|| play(case, Quirks::NONE));
        let mut pairs = states.iter().zip(play(case, Quirks::NONE));
        let first = pairs.position(|(a, b)| a.transient_state != b.transient_state)?;
        states.truncate(first + 1);
        Some((case, states))
    };
    let found = core_cases().iter().find_map(up_to_the_first_difference);
    let (case, states) = found.unwrap();
    let cause = only_cause(case, &states);
    assert!(matches!(cause["frames"].as_u64(), Some(1..=3)), "{cause}");
}

#[test]
fn a_known_bug_that_fits_one_frame_is_only_likely() {
    let quirk = Quirk::AcePlacementPolyKept;
    let case = kept_finding(quirk).unwrap();
    let cause = only_cause(&case, &play(&case, quirk.into()));
    assert_eq!(cause["suspects"][0]["quirk"], quirk.name());
    assert_eq!(cause["frames"], 1);
    assert_eq!(cause["confidence"], "likely");
}

#[test]
fn known_bugs_that_one_frame_cannot_tell_apart_are_all_mentioned() {
    let mut case = kept_finding(Quirk::AceCenterOnPlane).unwrap();
    let placement = case.scenario.frames[0].set_position.as_mut().unwrap();
    placement.position.origin = [109.0, 108.0, 120.5];
    let states = play(&case, Quirk::AceCenterOnPlane.into());
    let cause = only_cause(&case, &states).to_string();
    for name in ["`ace-center-on-plane`", "`ace-placement-poly-kept`"] {
        assert!(cause.contains(name), "{cause}");
    }
}

#[test]
fn the_mover_is_never_named_as_a_missing_object() {
    let whole = case("divergence-ace-dummy-sphere-scaled");
    // The quirk cannot shrink this one out of the way.
    let mut scenario = whole.scenario.clone();
    scenario.objects[0].scale = 1.0;
    let whole = Case::new(scenario.clone(), whole.world);
    scenario.objects.clear();
    let result = diff_against(&whole, &Case::new(scenario, whole.world.clone()));
    let suspects = result["suspects"].as_array().unwrap();
    assert!(!suspects.is_empty());
    let mut missing = suspects.iter().map(|it| it["missing_objects"].to_string());
    assert!(!missing.any(|ids| ids.contains("0x50000001")), "{result}");
}
