//! OpenAC's files: synthetic captures, and the real ones where they are at hand.

use asheron_formats::Case;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::Weenie;
use serde_json::{Value, json};

use crate::support::captures::{console, records, text};
use crate::support::*;

const CAPTURE: &str = "capture.jsonl";
const WORLD: &str = "w.scenario.json";

/// A capture of a bundled scenario, beside that scenario.
pub fn with_capture(name: &str, quirks: impl Into<Quirks>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(CAPTURE, text(&records(&case(name), quirks.into())))
        .write(WORLD, scenario(name).to_string());
    sandbox
}

pub fn skip_reason(result: &Value) -> &str {
    result["inputs"][0]["checks"][0]["skip_reason"]
        .as_str()
        .unwrap()
}

#[test]
fn a_faithful_capture_conforms_in_its_world() {
    let names = [
        "border-01",
        "building-01",
        "corridor-01",
        "crowd-jump-04",
        "cylinder-01",
        "floors-01",
        "kerb-01",
        "ledge-01",
        "slope-03",
        "stairs-continuous-01",
        "water-01",
        "wedge-03",
    ];
    for name in names {
        let result = with_capture(name, Quirks::NONE).diff(&[CAPTURE, "--world", WORLD], 0);
        assert_eq!(
            result["summary"]["skipped"],
            0,
            "{name}: {}",
            skip_reason(&result)
        );
        assert_eq!(result["summary"]["rounding"], 0, "{name}");
    }
}

#[test]
fn the_crowd_jump_names_its_bug_with_no_world() {
    let result = with_capture("crowd-jump-04", Quirk::AcdreamNoFsf).diff(&[CAPTURE], 1);
    assert_eq!(result["suspects"][0]["quirk"], "acdream-no-fsf");
    assert_eq!(
        result["suspects"][0]["function"],
        "CTransition::validate_transition"
    );
    assert_eq!(
        result["inputs"][0]["checks"][0]["symptoms"][0]["kind"],
        "fsf"
    );
    let result = with_capture("crowd-jump-04", Quirk::PlanFsfBits).diff(&[CAPTURE], 1);
    assert_eq!(result["suspects"][0]["quirk"], "plan-fsf-bits");
    let result = with_capture("crowd-jump-04", Quirks::NONE).diff(&[CAPTURE], 2);
    assert_eq!(result["summary"]["checked"], 0, "no position was compared");
    assert_eq!(result["suspects"], json!([]));
}

#[test]
#[ignore = "slow: a capture of each core scenario"]
fn no_faithful_capture_breaks_the_ladders_rules() {
    let sandbox = Sandbox::new();
    for name in asheron_corpus::core_scenarios() {
        let case = case(name);
        let mut setups = case.world.file.setups.iter();
        if setups.any(|setup| setup.id == case.scenario.mover.setup && !setup.spheres.is_empty()) {
            let records = records(&case, Quirks::NONE);
            let moves =
                |record: &Value| record["input"]["targetPos"] != record["input"]["currentPos"];
            if records.iter().any(moves) {
                sandbox.write(&format!("all/{name}.jsonl"), text(&records));
            }
        }
    }
    let result = sandbox.diff(&["all"], 2);
    assert_eq!(result["summary"]["diverged"], 0);
    assert!(result.to_string().contains("keep the rules"));
}

#[test]
fn the_staircase_names_its_missing_steps_and_colliding_ids() {
    let name = "stairs-continuous-01";
    let sandbox = with_capture(name, Quirk::AcdreamPartId256);
    sandbox.write("console.log", console(&case(name)));
    let run = sandbox.oracle(&["diff", CAPTURE, "console.log", "--world", WORLD]);
    let phrases = [
        "Missing in your build: 0x40F68220, 0xC0F68221",
        "under 0xF6822100, 0x40F68221 evicts 0xC0F68221",
    ];
    let run = run.expect(1, &phrases);
    let untested = run
        .stdout
        .lines()
        .find(|line| line.contains("never tested"))
        .unwrap();
    assert!(untested.contains("0xC0F68221") && !untested.contains("0xC0F68220"));

    let result = sandbox.diff(&[CAPTURE, "--world", WORLD], 1);
    let suspect = &result["suspects"][0];
    assert_eq!(suspect["function"], "CPhysicsObj::add_shadows_to_cells");
    assert!(
        suspect["missing_objects"]
            .to_string()
            .contains("0xC0F68221")
    );
    assert_eq!(result["causes"][0]["weak"], false);
    let explained = sandbox.oracle(&["explain", CAPTURE, "--world", WORLD]);
    explained.expect(1, &["CPhysicsObj::add_shadows_to_cells"]);
}

#[test]
fn a_record_shrinks_to_a_case_that_still_diverges() {
    let sandbox = with_capture("kerb-01", Quirk::HoltburgerNoStepUp);
    let shrink =
        |more: &[&str]| sandbox.oracle(&[&["shrink", CAPTURE, "-o", "small"], more].concat());
    shrink(&["--world", WORLD]).expect(1, &["capture.jsonl record"]);
    assert_eq!(sandbox.diff(&["small"], 1)["summary"]["diverged"], 1);
    shrink(&[]).expect(2, &["geometry is missing"]);
    shrink(&["--frame", "9999"]).expect(2, &["there is no record 9999"]);
}

#[test]
fn creatures_that_the_world_lacks_are_skipped_and_not_blamed() {
    let sandbox = with_capture("crowd-walk-01", Quirks::NONE);
    let mut empty = scenario("crowd-walk-01");
    empty["objects"] = json!([]);
    sandbox.write(WORLD, empty.to_string());
    let result = sandbox.diff(&[CAPTURE, "--world", WORLD], 2);
    assert!(skip_reason(&result).contains("unseen object"));
    sandbox.diff(&[CAPTURE, "--world", WORLD, "--allow-skips"], 0);
    (sandbox.oracle(&["explain", CAPTURE, "--world", WORLD])).expect(2, &["incomplete", "unseen"]);
}

#[test]
fn a_capture_is_replayed_on_the_games_files() {
    let sandbox = with_dat();
    for name in ["dat-building", "dat-hills", "dat-objects", "dat-ramp"] {
        sandbox.write(CAPTURE, text(&records(&case(name), Quirks::NONE)));
        let result = sandbox.diff(&[CAPTURE, "--dat", "game"], 0);
        assert_eq!(result["summary"]["skipped"], 0, "{name}");
    }
}

#[test]
fn cut_and_appended_runs_are_read_with_a_note() {
    let sandbox = with_capture("kerb-01", Quirks::NONE);
    let whole = text(&records(&case("kerb-01"), Quirks::NONE));
    let checked = sandbox.diff(&[CAPTURE, "--world", WORLD], 0)["summary"]["checked"].as_u64();
    let half = &whole[..300];
    sandbox.write(
        CAPTURE,
        format!("{whole}{half}{whole}{half}\n{whole}{half}"),
    );
    let result = sandbox.diff(&[CAPTURE, "--world", WORLD], 0);
    assert_eq!(result["summary"]["checked"], 3 * checked.unwrap());
    let run = sandbox.oracle(&["classify", CAPTURE]);
    run.expect(0, &["3 records are cut off", "3 runs were appended"]);

    sandbox.write(CAPTURE, whole.replacen("\"cellId\":", "\"cellId\":-", 3));
    sandbox
        .oracle(&["diff", CAPTURE])
        .expect(2, &["capture.jsonl:1:"]);
}

#[test]
fn a_call_of_zero_length_that_moves_is_skipped() {
    let sandbox = with_capture("kerb-01", Quirks::NONE);
    let mut calls = records(&case("kerb-01"), Quirks::NONE);
    let last = calls.last_mut().unwrap();
    last["input"]["targetPos"] = last["input"]["currentPos"].clone();
    last["result"]["position"]["z"] = json!(500.0);
    sandbox.write(CAPTURE, text(&calls));
    let result = sandbox.diff(&[CAPTURE, "--world", WORLD], 2);
    assert!(skip_reason(&result).contains("yet moves"), "{result}");
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    let sandbox = with_capture("kerb-01", Quirk::HoltburgerNoStepUp);
    let clean = sandbox.diff(&[CAPTURE, "--world", WORLD], 1);
    let lines = std::fs::read_to_string(sandbox.path(CAPTURE)).unwrap();
    sandbox.write(CAPTURE, lines.replace('\n', "\r"));
    let result = sandbox.diff(&[CAPTURE, "--world", WORLD], 1);
    assert_eq!(result["inputs"], clean["inputs"]);
}

#[test]
#[ignore = "slow: blame on 400 damaged records"]
fn wild_numbers_in_a_record_never_panic() {
    let originals = records(&case("kerb-01"), Quirks::NONE);
    let wild = [0.0, -1.0, 1e-30, 0.5, 191.999, 1e4, -1e9, 3e38];
    let mut fields = Vec::new();
    for vector in [
        "input/currentPos",
        "input/targetPos",
        "result/position",
        "result/collisionNormal",
    ] {
        fields.extend(["x", "z"].map(|axis| format!("/{vector}/{axis}")));
    }
    for field in [
        "velocity/y",
        "slidingNormal/x",
        "contactPlane/d",
        "contactPlane/normal/z",
    ] {
        fields.extend(["bodyBefore", "bodyAfter"].map(|body| format!("/{body}/{field}")));
    }
    fields.extend(
        ["sphereRadius", "sphereHeight", "stepUpHeight"].map(|key| format!("/input/{key}")),
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let mut damage = |_| {
        let mut record = rng.choice(&originals).unwrap().clone();
        let field = rng.choice(&fields).unwrap();
        *record.pointer_mut(field).unwrap() = rng.choice(wild).into();
        if rng.u8(..8) == 0 {
            record["result"]["cellId"] = rng.choice([0, 1, 0xFFFF, u32::MAX]).into();
        }
        record
    };
    let damaged: Vec<Value> = (0..400).map(&mut damage).collect();
    let sandbox = with_capture("kerb-01", Quirks::NONE);
    sandbox.write(CAPTURE, text(&damaged));
    let result = sandbox.diff(&[CAPTURE, "--world", WORLD], 1);
    assert!(result["summary"]["skipped"] != 0 && result["summary"]["exact"] != 0);
}

/// The figures of docs/measurements.md.
#[test]
#[ignore = "slow: two captures of each core scenario; --nocapture shows the figures"]
fn survey_of_unseen_objects() {
    let run = |scenario: &Value, records: &[Value]| {
        let sandbox = Sandbox::new();
        sandbox
            .write(CAPTURE, text(records))
            .write(WORLD, scenario.to_string());
        let run = sandbox.oracle(&["diff", CAPTURE, "--world", WORLD, "--format", "json"]);
        let summary = &serde_json::from_str::<Value>(&run.stdout).unwrap()["summary"];
        ["checked", "diverged", "skipped"].map(|key| summary[key].as_u64().unwrap())
    };
    let mut totals = [[0; 3]; 2];
    for name in asheron_corpus::core_scenarios() {
        let case = case(name);
        if !is_an_ordinary_player(&case) {
            continue;
        }
        let (records, mut world) = (records(&case, Quirks::NONE), scenario(name));
        let whole = run(&world, &records);
        (world["objects"], world["world"]["objects"]) = (json!([]), json!([]));
        let bare = run(&world, &records);
        println!("{name}: {whole:?} in its world, {bare:?} without its objects");
        for (total, counts) in totals.iter_mut().zip([whole, bare]) {
            (0..3).for_each(|index| total[index] += counts[index]);
        }
    }
    println!("checked, diverged, skipped: {totals:?}");
    assert_eq!(totals[0][1], 0);
}

/// Whether a record can say all that matters about the mover.
fn is_an_ordinary_player(case: &Case) -> bool {
    let mover = &case.scenario.mover;
    let mut setups = case.world.file.setups.iter();
    let setup = setups.find(|setup| setup.id == mover.setup).unwrap();
    let player = Weenie {
        is_player: true,
        is_creature: true,
        ..Weenie::default()
    };
    let heights: Vec<_> = setup
        .spheres
        .iter()
        .map(|sphere| sphere.center[2])
        .collect();
    heights == [0.475, 1.35]
        && mover.scale == 1.0
        && mover.weenie == Some(player)
        && mover.state.0 & 0x44 == 0
}
