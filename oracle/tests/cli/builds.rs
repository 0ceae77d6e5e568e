//! `--build` and `--live`, on builds that behave and builds that do not.

use std::fs::File;
use std::time::Duration;

use asheron_builds::Launcher;
use asheron_formats::Library;
use serde_json::json;

use crate::support::*;

/// Both ways to run `physics` as a build, each behind `wrapper`.
fn both_ways(wrapper: &str) -> [[String; 2]; 2] {
    [("--build", "run {}"), ("--live", "serve")]
        .map(|(flag, verb)| [flag.to_owned(), format!("{wrapper} \"{ORACLE}\" {verb}")])
}

fn misbehaving(how: &str) -> [[String; 2]; 2] {
    both_ways(&format!("{} {how}", example("misbehave")))
}

/// A trace whose scenario is bundled, and a scenario that has no trace.
fn two_inputs() -> Sandbox {
    let sandbox = with_trace(&reference_trace("ledge-01"));
    sandbox.write(
        "my cases/own.scenario.json",
        scenario("sticky-01").to_string(),
    );
    sandbox
}

#[test]
fn physics_conforms_to_itself() {
    let frames = reference_trace("ledge-01").len() + reference_trace("sticky-01").len() - 2;
    for [flag, command] in both_ways("") {
        assert_eq!(
            two_inputs().diff(&[".", "--exact", &flag, &command], 0)["summary"]["exact"],
            frames
        );
    }
}

#[test]
fn a_build_is_held_to_the_trace_even_where_physics_differs_from_it() {
    let mut trace = reference_trace("ledge-01");
    change_float(&mut trace[21]["state"]["m_position"]["origin"][1], |y| {
        y + 0.5
    });
    for [flag, command] in both_ways("") {
        let result = with_trace(&trace).diff(&[".", &flag, &command], 1);
        assert_eq!(result["inputs"][0]["first_frame"], 20);
        assert_eq!(result["summary"]["diverged"], 1);
    }
}

#[test]
fn only_a_live_build_answers_vectors() {
    let sandbox = Sandbox::new();
    sandbox.write("v.jsonl", bundled("vectors/Frame.cache.jsonl.gz"));
    let [[build, run], [live, serve]] = both_ways("");
    assert_ne!(
        sandbox.diff(&["v.jsonl", "--exact", &live, &serve], 0)["summary"]["exact"],
        0
    );
    let run = sandbox.oracle(&["diff", "v.jsonl", &build, &run]);
    run.expect(2, &["nothing was checked: not asked"]);
}

#[test]
fn the_smallest_build_gets_a_verdict() {
    let sandbox = with_trace(&reference_trace("ledge-01"));
    let result = sandbox.diff(&[".", "--live", &example("smallest_build")], 1);
    // It falls as retail does, until retail lands.
    assert_eq!(result["inputs"][0]["first_frame"], 2);
    assert_eq!(result["inputs"][0]["checks"][0]["weak"], true);
}

#[test]
fn steps_that_were_sent_ahead_are_dropped_at_the_next_load() {
    let library = Library::default();
    let case = library.load(&library.bundled("ledge-01").unwrap()).unwrap();
    let mut build = Launcher::live(&format!("\"{ORACLE}\" serve"), Duration::from_secs(60))
        .unwrap()
        .build();
    let frames = &case.scenario.frames;
    build.load(&case).unwrap();
    let state = build.step(&frames[0], &frames[1..]).unwrap().state;
    build.load(&case).unwrap();
    assert_eq!(build.step(&frames[0], &[]).unwrap().state, state);
}

#[test]
fn a_build_can_be_judged_on_one_bundled_scenario_by_its_name() {
    let sandbox = Sandbox::new();
    for [flag, command] in both_ways("") {
        let result = sandbox.diff(&["Ledge-02", &flag, &command], 0);
        let frames = reference_trace("ledge-02").len() - 1;
        assert_eq!(result["summary"]["exact"], frames);
    }
    // With no build, it would pass without a look at any work of the user's.
    (sandbox.oracle(&["diff", "ledge-02"])).expect(2, &["cannot be read"]);
}

#[test]
fn serve_can_be_given_a_state() {
    let requests = [
        json!({"load": scenario("ledge-01")}),
        json!({"step": {"dt": 0.03}}),
        json!({"set_state": {"m_position": {"origin": [82.0, 76.5, 70.0]}}}),
        json!({"step": {"dt": 0.03}}),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("requests", join_lines(&requests));
    let requests = File::open(sandbox.path("requests")).unwrap();
    let replies = parse_lines(&sandbox.oracle_reading(requests, &["serve"]).stdout);
    let height = replies[3]["state"]["m_position"]["origin"][2].as_f64();
    assert!((69.9..70.0).contains(&height.unwrap()), "{height:?}");
}

#[test]
fn a_build_that_breaks_is_named_and_the_run_goes_on() {
    let cases: [(&str, &[&str]); 4] = [
        ("crash", &["crashed", "NullReferenceException in StepDown"]),
        ("stop", &["stopped early"]),
        ("flood", &["flooded its output"]),
        ("garble", &["cut off"]),
    ];
    for (how, phrases) in cases {
        for [flag, command] in misbehaving(how) {
            let run = two_inputs().oracle(&["diff", ".", "--jobs", "1", &flag, &command]);
            run.expect(2, phrases)
                .expect(2, &["ledge-01, at frame", "sticky-01, at frame"]);
        }
    }
}

#[test]
fn a_build_that_fails_on_everything_is_given_up() {
    let [_, [flag, command]] = misbehaving("crash");
    let scenarios = workspace().join("corpus/data/scenarios");
    let arguments = [scenarios.to_str().unwrap(), "--jobs", "1", &flag, &command];
    let result = Sandbox::new().diff(&arguments, 2);
    assert_eq!(result["errors"].as_array().unwrap().len(), 20);
    let reason = &result["inputs"][20]["checks"][0]["skip_reason"];
    assert!(reason.as_str().unwrap().contains("failed 20 times"));
}

#[test]
fn a_build_that_hangs_is_ended_with_all_that_it_started() {
    for [flag, command] in misbehaving("hang") {
        let sandbox = with_trace(&reference_trace("ledge-01"));
        sandbox
            .oracle(&["diff", ".", "--timeout", "3", &flag, &command])
            .expect(2, &["hung", "ledge-01, at frame"]);
        let lock = File::open(sandbox.path("lingering")).unwrap();
        let is_free = |_| {
            std::thread::sleep(Duration::from_millis(20));
            lock.try_lock().is_ok()
        };
        assert!(
            (0..500).any(is_free),
            "the build's own child is still running"
        );
    }
}

#[test]
fn log_lines_are_passed_over_with_one_note() {
    for [flag, command] in misbehaving("chatter") {
        let run = two_inputs()
            .oracle(&["diff", ".", "--exact", &flag, &command])
            .expect(0, &["[info] tick"]);
        assert_eq!(run.stdout.matches("note:").count(), 1);
    }
}

#[test]
fn nan_from_a_build_is_a_divergence() {
    for [flag, command] in misbehaving("nan") {
        with_trace(&reference_trace("ledge-01"))
            .oracle(&["diff", ".", &flag, &command])
            .expect(1, &["not finite"]);
    }
}

#[test]
fn a_command_that_cannot_work_is_refused() {
    let sandbox = two_inputs();
    sandbox
        .oracle(&["diff", ".", "--live", "./no-such-port"])
        .expect(2, &["no-such-port", "could not be started"]);
    sandbox
        .oracle(&["diff", ".", "--build", "port"])
        .expect(2, &["needs {}"]);
}

#[test]
fn serve_answers_a_bad_request_and_goes_on() {
    let sandbox = Sandbox::new();
    let requests = [
        json!({ "step": { "dt": 0.1 } }),
        json!({ "dance": 1 }),
        json!({ "hello": { "protocol": "oracle/9" } }),
    ];
    sandbox.write("requests", join_lines(&requests));
    let replies = parse_lines(
        &sandbox
            .oracle_reading(File::open(sandbox.path("requests")).unwrap(), &["serve"])
            .stdout,
    );
    assert_eq!(replies[0]["failed"], "no scenario is loaded");
    assert!(
        replies[1]["unsupported"]
            .as_str()
            .unwrap()
            .contains("dance")
    );
    assert_eq!(replies[2]["protocol"], "oracle/1");
}
