//! The two promises: what users stored with a release still opens whole, and what they wrote by its
//! docs still works. `tests/released/README.md` says where each file came from.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::ports::panic_of;
use crate::schemas::Validator;
use crate::support::*;

#[path = "../released/0.1.0/library/correction.rs"]
mod correction;
#[path = "../released/0.1.0/library/crowd.rs"]
mod crowd;
#[path = "../released/0.1.0/in_cargo_test.rs"]
mod in_cargo_test;
#[path = "../released/0.1.0/library/resolve_move.rs"]
mod resolve_move;
#[path = "../released/0.1.0/library/staircase.rs"]
mod staircase;

const BASELINE_BUILD: &str = "oracle serve --no-calls --quirk ace-edge-slide-order";
const HUNTED_BUILD: &str = "oracle serve --no-calls --quirk acdream-no-fsf";

fn released(path: &str) -> PathBuf {
    workspace().join("oracle/tests/released/0.1.0").join(path)
}

/// A copy of what a user stored.
fn stored() -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), released("stored"));
    for entry in WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&folder).unwrap();
            sandbox.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    sandbox
}

fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

fn released_schema(format: &str) -> Validator {
    Validator::new(&fs::read_to_string(released(&format!("schemas/{format}.json"))).unwrap())
}

/// The one cause in the report that a stored result makes.
#[track_caller]
fn reported_cause(sandbox: &Sandbox, result: &str) -> Value {
    sandbox
        .oracle(&["report", result, "-o", "out"])
        .expect(1, &["1 cause"]);
    let mut report = read_json(sandbox, "out/report.json");
    released_schema("report").accepts([&report]);
    let cause = report["builds"][0]["causes"][0].take();
    assert!(cause["exhibit"].is_object(), "its picture is lost");
    let function = cause["suspects"][0]["function"].as_str().unwrap();
    assert!(sandbox.read("out/report.md").contains(function));
    cause
}

#[test]
fn a_baseline_passes_its_build_and_fails_a_worse_one() {
    let sandbox = stored();
    let gate = |build: &str, status| {
        let scenarios = ["kerb-01", "kerb-02", "ledge-02", "walk-01"];
        let flags = ["--live", build, "--baseline", "baseline.json"];
        sandbox.diff(&[scenarios, flags].concat(), status)
    };
    let result = gate(BASELINE_BUILD, 0);
    assert_eq!(result["baseline"]["changes"], json!([]));
    assert_eq!(
        result["summary"],
        read_json(&sandbox, "baseline.json")["summary"]
    );
    released_schema("result").accepts([&result]);
    gate(&format!("{BASELINE_BUILD},holtburger-no-step-up"), 1);
}

#[test]
fn a_baseline_makes_a_report() {
    let cause = reported_cause(&stored(), "baseline.json");
    assert_eq!(cause["suspects"][0]["quirk"], "ace-edge-slide-order");
}

#[test]
fn a_hunt_resumes_with_its_finding_and_its_corpus() {
    let sandbox = stored();
    let before = read_json(&sandbox, "found/hunt.json");
    let file = before["findings"][0]["scenario"].as_str().unwrap();
    let scenario = sandbox.read(file);
    let plans = fs::read_dir(sandbox.path("found/plans")).unwrap().count();

    let hunt = [
        "hunt",
        "fsf",
        "--live",
        HUNTED_BUILD,
        "--seed=1",
        "--cases=5",
        "-o",
        "found",
    ];
    sandbox.oracle(&hunt).expect(1, &[]);
    let after = read_json(&sandbox, "found/hunt.json");
    released_schema("hunt").accepts([&after]);
    assert_eq!(after["replayed"], plans);
    assert_eq!(
        after["total"]["cases"],
        before["total"]["cases"].as_u64().unwrap() + 5
    );
    for field in [
        "kind",
        "standing",
        "scenario",
        "cause",
        "frame",
        "first_case",
    ] {
        assert_eq!(
            after["findings"][0][field], before["findings"][0][field],
            "{field}"
        );
    }
    assert_eq!(sandbox.read(file), scenario);
}

#[test]
fn a_finding_replays_under_diff() {
    let sandbox = stored();
    assert_eq!(
        sandbox.diff(&["found", "--no-blame"], 1)["summary"]["diverged"],
        6
    );
    let hunted = sandbox.diff(&["found", "--live", HUNTED_BUILD], 1);
    assert_eq!(hunted["suspects"][0]["quirk"], "acdream-no-fsf");
    let fixed = sandbox.diff(&["found", "--exact", "--live", "oracle serve"], 0);
    assert_eq!(fixed["summary"]["exact"], 7);
}

#[test]
fn a_hunt_makes_a_report() {
    let cause = reported_cause(&stored(), "found");
    assert_eq!(cause["suspects"][0]["quirk"], "acdream-no-fsf");
}

#[test]
fn a_shrunk_case_diverges_with_its_quirk_and_conforms_without() {
    let sandbox = stored();
    for build in [
        &[][..],
        &["--live", "oracle serve --quirk holtburger-no-step-up"],
    ] {
        let result = sandbox.diff(&[&["shrunk"], build].concat(), 1);
        assert_eq!(result["summary"]["diverged"], 1);
    }
    let sound = sandbox.diff(&["shrunk", "--exact", "--live", "oracle serve"], 0);
    assert_eq!(sound["summary"]["exact"], 1);
}

#[test]
fn an_exported_world_loads_whole_and_can_be_played_in() {
    let sandbox = stored();
    let export = ["world", "export", "--world", "hills.world.json"];
    let exported: Value =
        serde_json::from_str(&sandbox.oracle(&export).expect(0, &[]).stdout).unwrap();
    assert_eq!(
        exported["landblocks"],
        read_json(&sandbox, "hills.world.json")["landblocks"]
    );

    // The reference's run over those hills, in which only the mover's shape comes from elsewhere.
    let mut hills = json!(case("dat-hills").self_contained());
    hills["world"] =
        json!({"setups": hills["world"]["setups"], "gfxobjs": hills["world"]["gfxobjs"]});
    sandbox.write("dat-hills.scenario.json", hills.to_string());
    sandbox.write("t.trace.jsonl", bundled("dat/dat-hills.trace.jsonl.gz"));
    let result = sandbox.diff(
        &["t.trace.jsonl", "--exact", "--world", "hills.world.json"],
        0,
    );
    assert_eq!(
        result["summary"]["exact"],
        hills["frames"].as_array().unwrap().len()
    );
}

#[test]
fn vectors_and_a_debuggers_log_are_exact() {
    for (file, calls) in [("collides_with_sphere.jsonl", 5), ("calls.log", 3)] {
        let summary = &stored().diff(&[file, "--exact"], 0)["summary"];
        assert_eq!(
            [&summary["exact"], &summary["skipped"]],
            [calls, 0],
            "{file}"
        );
    }
}

#[test]
fn an_adapter_is_held_to_the_whole_corpus_and_its_bug_is_named() {
    let (sandbox, adapter) = (Sandbox::new(), example("adapter_0_1_0"));
    sandbox
        .oracle(&["adapter", "check", &adapter])
        .expect(1, &["✓ load again"]);
    let result = sandbox.diff(&["--live", &adapter], 1);
    assert_eq!(result["errors"], json!([]));
    assert_eq!(result["causes"].as_array().unwrap().len(), 1);
    assert_eq!(
        result["suspects"][0]["function"],
        "CPhysicsObj::UpdatePhysicsInternal"
    );
}

/// An adapter may refuse a field that it does not know, as that release's schema does.
#[cfg(unix)]
#[test]
fn an_adapter_is_sent_only_the_fields_that_it_knows() {
    let sandbox = stored();
    let inputs = [
        "building-06",
        "constrain-04",
        "interpolate-01",
        "missile-02",
        "root-turn-01",
        "soup-server-01",
        "sticky-01",
        "take-off-01",
        "shrunk",
        "found",
        "collides_with_sphere.jsonl",
    ];
    let listener = "sh -c 'tee -a requests | oracle serve --no-calls'";
    sandbox.diff(
        &[&inputs[..], &["--jobs", "1", "--live", listener]].concat(),
        0,
    );
    let requests = parse_lines(&sandbox.read("requests"));
    for kind in ["hello", "load", "step", "vector"] {
        assert!(requests.iter().any(|it| it.get(kind).is_some()), "{kind}");
    }
    let schema = released_schema("request");
    schema.accepts(&requests);
    schema.refuses(
        &json!({"step": {"dt": 0.1}}),
        "/step",
        json!({"dt": 0.1, "new": 1}),
    );
}

#[test]
fn a_ports_own_tests_compile_and_run() {
    let fall = workspace().join("corpus/data/scenarios/fall-01.trace.jsonl.gz");
    let result = in_cargo_test::result(&fall);
    assert_eq!(result["inputs"][0]["verdict"], "diverged");
    released_schema("result").accepts([&result]);
    assert!(panic_of(|| in_cargo_test::behaves_like_retail(&fall)).contains("fall-01"));

    let game = with_dat();
    let cells = || in_cargo_test::loads_a_town_like_retail(game.path("game").to_str().unwrap());
    assert!(panic_of(cells).contains("9 of 9"));
}

#[test]
fn the_librarys_examples_compile_and_run() {
    correction::main().unwrap();
    crowd::main().unwrap();
    resolve_move::main().unwrap();
    staircase::main().unwrap();
}
