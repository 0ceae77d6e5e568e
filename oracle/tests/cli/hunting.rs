//! `oracle hunt`, its generator, and the findings that were kept.

use std::fs;

use asheron_hunt::generate::{Generator, Plan};
use asheron_physics::Transient;
use asheron_scenario::{Stage, State};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::support::*;

/// The `hunt/1` of a hunt into `found` that must end with `status`.
#[track_caller]
pub fn hunt(sandbox: &Sandbox, arguments: &[&str], status: i32) -> Value {
    let run = sandbox.oracle(&[&["hunt", "-o", "found", "--format", "json"], arguments].concat());
    serde_json::from_str(&run.expect(status, &[]).stdout).unwrap()
}

fn first(sandbox: &Sandbox, kind: &str, subject: &[&str]) -> Value {
    let arguments = [&[kind, "--first", "--cases", "5000"], subject].concat();
    hunt(sandbox, &arguments, 1)["findings"][0].clone()
}

pub fn serving(quirk: &str) -> String {
    format!("\"{ORACLE}\" serve --no-calls --quirk {quirk}")
}

pub fn plans() -> impl Strategy<Value = Plan> {
    let bytes = proptest::collection::vec(any::<u8>(), 0..=2 * Plan::BYTES);
    bytes.prop_map(|bytes| Plan::from_bytes(&bytes))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_plan_makes_a_case_that_plays_and_can_be_written(plan in plans()) {
        let case = Generator::default().case(&plan).unwrap();
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).unwrap();
        for frame in &case.scenario.frames {
            prop_assert!(stage.play(frame).is_ok());
        }
        let written = serde_json::to_string(&case.self_contained()).unwrap();
        prop_assert_eq!(case.self_contained(), serde_json::from_str(&written).unwrap());
    }
}

#[test]
fn most_cases_meet_more_than_the_ground_that_they_start_on() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut meets = || {
        let bytes: Vec<u8> = (0..Plan::BYTES).map(|_| rng.u8(..)).collect();
        let case = Generator::default()
            .case(&Plan::from_bytes(&bytes))
            .unwrap();
        let stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario);
        let mut stage = stage.unwrap();
        let states = case.scenario.frames.iter().map(|frame| {
            stage.play(frame).unwrap();
            stage.state()
        });
        // The first frames only drop the mover onto the ground.
        let states: Vec<_> = states.skip(2).collect();
        let is_blocked = |state: &State| {
            let flags = Transient::from_bits_retain(state.transient_state.unwrap().0);
            flags.contains(Transient::SLIDING)
        };
        // A step up or a ramp blocks nothing, but gives another contact plane.
        let has_moved_on = |state: &State| state.contact_plane != states[0].contact_plane;
        states[1..]
            .iter()
            .any(|state| is_blocked(state) || has_moved_on(state))
    };
    let colliding = (0..3000).filter(|_| meets()).count();
    assert!(colliding >= 2400, "{colliding} of 3000");
}

#[test]
#[ignore = "slow: four hunts, with blame"]
fn the_four_bugs_are_found_and_shrunk_and_retail_has_none_of_them() {
    for (kind, quirk) in [
        ("fsf", "acdream-no-fsf"),
        ("sliding-normal", "acdream-bsp-sliding-normal"),
        ("part-id", "acdream-part-id-256"),
        ("part-id", "acdream-shape-id-offset"),
    ] {
        let sandbox = Sandbox::new();
        let finding = first(&sandbox, kind, &["--quirk", quirk]);
        assert_eq!(finding["kind"], kind);
        assert_eq!(finding["retail_shares"], false);
        assert_eq!(finding["moves"], true);
        assert!(finding["objects"].as_u64() <= Some(3), "{finding}");
        assert!(finding["frames"].as_u64() <= Some(40), "{finding}");

        let scenario = finding["scenario"].as_str().unwrap();
        let symptoms = |result: Value| result["inputs"][0]["checks"][0]["symptoms"].to_string();
        let broken = sandbox.diff(&[scenario, "--live", &serving(quirk)], 1);
        assert!(symptoms(broken).contains(kind));
        let fixed = sandbox.diff(&["found", "--live", &format!("\"{ORACLE}\" serve")], 0);
        assert_eq!(symptoms(fixed), "[]");
    }
}

#[test]
fn a_live_build_is_hunted_and_then_set_aside() {
    let sandbox = Sandbox::new();
    let build = serving("acdream-bsp-sliding-normal");
    let finding = first(&sandbox, "sliding-normal", &["--live", &build]);
    assert_eq!(finding["standing"], "new");
    fs::copy(sandbox.path("found/hunt.json"), sandbox.path("base.json")).unwrap();

    let again = |flags: &[&str], status| {
        let report = hunt(
            &sandbox,
            &[&["sliding-normal", "--cases", "0"], flags].concat(),
            status,
        );
        let mut findings = report["findings"].as_array().unwrap().iter();
        let same = findings.find(|it| it["scenario"] == finding["scenario"]);
        same.unwrap()["standing"].clone()
    };
    assert_eq!(again(&["--live", &build], 1), "new");
    assert_eq!(
        again(&["--live", &build, "--baseline", "base.json"], 0),
        "baseline"
    );
    assert_eq!(
        again(
            &["--live", &build, "--allow", "acdream-bsp-sliding-normal"],
            0
        ),
        "allowed"
    );
}

#[test]
#[ignore = "slow: three hunts"]
fn a_seed_gives_the_same_findings_on_any_number_of_cores_and_a_second_run_goes_on() {
    let arguments = [
        "fsf",
        "--quirk",
        "acdream-no-fsf",
        "--seed",
        "7",
        "--cases",
        "150",
    ];
    let [one, three] = ["1", "3"].map(|jobs| {
        let sandbox = Sandbox::new();
        let report = hunt(&sandbox, &[&arguments[..], &["-j", jobs]].concat(), 1);
        let path = sandbox.path(report["findings"][0]["scenario"].as_str().unwrap());
        (fs::read(path).unwrap(), report, sandbox)
    });
    assert_eq!(one.0, three.0);
    for field in ["cases", "frames", "branches", "findings"] {
        assert_eq!(one.1[field], three.1[field]);
    }
    let resumed = hunt(&one.2, &arguments, 1);
    assert_eq!(resumed["total"]["cases"], 300);
    assert!(resumed["branches"].as_u64() >= one.1["branches"].as_u64());
}

/// Whether a step down failed and the next succeeded, in one of two ways. It took the contact plane
/// that the first had left, or the first had dropped a small mover clean through a thin floor.
fn steps_down_through_a_floor(trace: &str) -> bool {
    let mut lines = trace.lines().map(|line| line.parse::<Value>().unwrap());
    let header = lines.next().unwrap();
    let name = |call: &Value| &header["functions"][call[1].as_u64().unwrap() as usize];
    lines.any(|frame| {
        let calls = frame["calls"].as_array().unwrap();
        let callees = |index: usize| {
            let is_deeper = |call: &&Value| call[0].as_u64() > calls[index][0].as_u64();
            calls[index + 1..].iter().take_while(is_deeper).count()
        };
        // Its result, and whether a floor pushed the mover back up.
        let step_down = |index: usize| {
            let call = calls.get(index)?;
            let inside = &calls[index + 1..][..callees(index)];
            let is_lifted = inside.iter().any(|callee| callee[2] == "ADJUSTED");
            (name(call) == "CTransition::step_down").then_some((call[2] == 1, is_lifted))
        };
        (0..calls.len()).any(|first| {
            let Some((false, was_lifted)) = step_down(first) else {
                return false;
            };
            step_down(first + 1 + callees(first)) == Some((true, !was_lifted))
        })
    })
}

/// Hunts in plain `physics`. Gives the kinds of its findings, each of which is a known fault of retail's.
fn retails_own_faults(arguments: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::new();
    let report = hunt(&sandbox, &[&["all"], arguments].concat(), 0);
    assert_eq!(report["skipped"], 0);
    let explain = |finding: &Value| {
        assert_eq!(finding["standing"], "known");
        let trace = sandbox.read(finding["expected"].as_str().unwrap());
        let kind = finding["kind"].as_str().unwrap();
        let is_explained = match kind {
            "steep-slope" | "sliding-normal" | "fsf" => true,
            "fall-through" => steps_down_through_a_floor(&trace),
            "non-finite" => has_a_nan_plane_from_a_sphere(&trace),
            _ => false,
        };
        assert!(is_explained, "{arguments:?}: {finding}");
        kind.to_owned()
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(explain)
        .collect()
}

#[test]
fn retails_own_faults_are_found_and_explained_in_their_kept_findings() {
    for kind in ["steep-slope", "fall-through", "non-finite"] {
        let path = workspace().join(format!("corpus/data/findings/{kind}-retail.scenario.json"));
        let found = retails_own_faults(&["--cases", "0", "--replay", path.to_str().unwrap()]);
        assert!(found.iter().any(|it| it == kind), "{kind}: {found:?}");
    }
}

#[test]
#[ignore = "slow: 15,000 cases"]
fn the_faithful_physics_has_only_retails_own_faults() {
    let seeds = ["0", "1", "2", "3", "4", "5"];
    let found = seeds.map(|seed| retails_own_faults(&["--cases", "2500", "--seed", seed]));
    // Only this one is common enough for any seed to find.
    assert!(found.concat().iter().any(|kind| kind == "steep-slope"));
}

/// Whether the first NaN is in the contact plane, in a frame with a step down on to a sphere.
fn has_a_nan_plane_from_a_sphere(trace: &str) -> bool {
    let parse = |line: &str| line.parse::<Value>().unwrap();
    let header = parse(trace.lines().next().unwrap());
    let frame = parse(trace.lines().find(|line| line.contains("NaN")).unwrap());
    let is_onto_a_sphere = |call: &Value| {
        let name = &header["functions"][call[1].as_u64().unwrap() as usize];
        name == "CSphere::step_sphere_down" && call[2] == "ADJUSTED"
    };
    let mut calls = frame["calls"].as_array().unwrap().iter();
    frame["state"]["contact_plane"].to_string().contains("NaN") && calls.any(is_onto_a_sphere)
}

#[test]
fn a_mover_that_rights_itself_as_it_falls_has_gone_through_no_floor() {
    let path = workspace().join("oracle/tests/fixtures/tumbling.scenario.json");
    let arguments = ["all", "--cases", "0", "--replay", path.to_str().unwrap()];
    let report = hunt(&Sandbox::new(), &arguments, 0);
    assert_eq!(report["replayed"], 1);
    assert_eq!(report["findings"], Value::Array(Vec::new()));
}

#[test]
fn a_users_scenario_or_world_is_kept_and_only_the_movement_varies() {
    for flag in ["--from", "--world"] {
        let sandbox = Sandbox::new();
        sandbox.write("own.json", scenario("stairs-continuous-01").to_string());
        let finding = first(
            &sandbox,
            "part-id",
            &["--quirk", "acdream-part-id-256", flag, "own.json"],
        );
        assert!(finding["what"].as_str().unwrap().contains("F6822"));
    }
}

#[test]
fn a_hunt_outlives_a_crashing_build_and_refuses_one_that_never_runs() {
    let sandbox = Sandbox::new();
    let build = format!("{} crash \"{ORACLE}\" serve", example("misbehave"));
    let report = hunt(&sandbox, &["all", "--live", &build, "--cases", "3"], 1);
    assert_eq!(report["cases"], 3);
    let finding = &report["findings"][0];
    assert_eq!(finding["kind"], "crash");
    assert!(finding["what"].to_string().contains("NullReference"));

    let absent = ["hunt", "all", "--live", "no-such-port", "-o", "other"];
    let phrases = ["nothing was checked", "no-such-port"];
    sandbox.oracle(&absent).expect(2, &phrases);
}

#[test]
#[ignore = "slow: several live hunts"]
fn a_build_with_too_little_state_for_a_detector_never_passes_it() {
    let (sandbox, build) = (Sandbox::new(), example("smallest_build"));
    let hunt = |kind| sandbox.oracle(&["hunt", kind, "--live", &build, "--cases", "3", "-o", kind]);
    hunt("sliding-normal").expect(2, &["nothing was checked", "need"]);
    hunt("all").expect(1, &["some kinds of wedge could not be looked for"]);
}

#[test]
fn a_libfuzzer_artifact_is_triaged() {
    let sandbox = Sandbox::new();
    sandbox.write("crash-da39", []);
    let quirk = ["--quirk", "holtburger-no-step-up"];
    let arguments = [
        &["divergence", "--cases", "0", "--replay", "crash-da39"],
        &quirk[..],
    ];
    let report = hunt(&sandbox, &arguments.concat(), 1);
    assert!(report["findings"][0]["frames"].as_u64() <= Some(3));
}

/// Each is named after its kind and its quirk.
#[test]
#[ignore = "slow: a hunt for each kept finding"]
fn every_kept_finding_still_shows_with_its_quirk() {
    let folder = workspace().join("corpus/data/findings");
    let mut replayed = 0;
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path().display().to_string();
        let Some(stem) = path.strip_suffix(".scenario.json") else {
            continue;
        };
        let name = stem.rsplit(['/', '\\']).next().unwrap();
        let kinds = [
            "fsf",
            "sliding-normal",
            "part-id",
            "divergence",
            "steep-slope",
            "non-finite",
            "fall-through",
        ];
        let kind = kinds.iter().find(|kind| name.starts_with(**kind)).unwrap();
        let mut arguments = vec!["all", "--cases", "0", "--replay", &path];
        let quirk = &name[kind.len() + 1..];
        if quirk != "retail" {
            arguments.extend(["--quirk", quirk]);
        }
        let report = hunt(&Sandbox::new(), &arguments, (quirk != "retail").into());
        let mut findings = report["findings"].as_array().unwrap().iter();
        assert!(findings.any(|it| it["kind"] == *kind), "{name}");
        replayed += 1;
    }
    assert!(replayed >= 7);
}

#[test]
fn an_input_that_begins_with_a_scenario_plays_it_or_varies_its_movement() {
    let seed = fs::read(workspace().join("corpus/data/findings/fsf-acdream-no-fsf.scenario.json"));
    let seed = seed.unwrap();
    let length = serde_json::from_slice::<Value>(&seed).unwrap()["frames"]
        .as_array()
        .map(Vec::len);
    let frames = |input: &[u8]| {
        let sandbox = Sandbox::new();
        sandbox.write("input", input);
        let report = hunt(&sandbox, &["all", "--cases", "0", "--replay", "input"], 0);
        report["frames"].as_u64().map(|frames| frames as usize)
    };
    assert_eq!(frames(&seed), length);
    assert!(frames(&[&seed[..], &[0; Plan::BYTES]].concat()) > length);
}

#[test]
fn a_landblock_or_a_room_of_the_games_files_is_hunted_in() {
    let sandbox = with_dat();
    for (place, cells) in [
        ("64C0", "0x64C0"),
        ("1BE0", "0x1BE0"),
        ("1BE00100", "0x1BE001"),
    ] {
        let quirk = "holtburger-euler";
        let subject = ["--quirk", quirk, "--dat", "game", "--landblock", place];
        let finding = first(&sandbox, "divergence", &subject);
        assert_eq!(finding["cause"], quirk);
        let scenario = fs::read(sandbox.path(finding["scenario"].as_str().unwrap()));
        let scenario: Value = serde_json::from_slice(&scenario.unwrap()).unwrap();
        let cell = scenario["mover"]["position"]["objcell_id"].as_str();
        assert!(cell.unwrap().starts_with(cells), "{place}: {cell:?}");
        fs::remove_dir_all(sandbox.path("found")).unwrap();
    }
    let hunt = |more: &[&str]| sandbox.oracle(&[&["hunt", "all", "--dat", "game"], more].concat());
    hunt(&["--landblock", "64C0", "--cases", "1"]).expect(0, &[]);
    hunt(&[]).expect(2, &["--landblock"]);
    hunt(&["--landblock", "AAAA"]).expect(2, &["0xAAAA0001 is in neither"]);
}

#[test]
fn a_nan_that_retail_makes_too_is_no_divergence() {
    let path = workspace().join("corpus/data/findings/non-finite-retail.scenario.json");
    let path = path.display().to_string();
    let build = format!("\"{ORACLE}\" serve");
    for subject in [&[][..], &["--live", &build]] {
        let arguments = [&["all", "--cases", "0", "--replay", &path], subject].concat();
        let report = hunt(&Sandbox::new(), &arguments, 0);
        assert_eq!(report["findings"][0]["kind"], "non-finite");
        assert_eq!(report["findings"][0]["standing"], "known");
    }
}
