//! The score, what has changed since the last run, and `--watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::Arc;

use asheron_engine::compare::Playback;
use asheron_formats::Case;
use asheron_physics::probe::{Alteration, functions};
use asheron_physics::quirks::Quirks;
use asheron_results::Patch;
use serde_json::{Value, json};

use crate::support::*;

/// Leaves out the part of a function that has this text, or all of it.
fn without(function: &str, text: &str, answer: f64) -> Patch {
    let mut sites = functions()
        .iter()
        .filter(|it| it.name == function)
        .flat_map(|it| it.sites());
    let site = sites.find(|it| text.is_empty() || it.text == text).unwrap();
    site.always(Alteration::Set(answer)).into()
}

/// The score after each of these is put right in turn.
fn scores(bugs: &[Patch], step: usize) -> Vec<f64> {
    let score = |first: usize| {
        let patch = bugs[first..]
            .iter()
            .fold(Patch::RETAIL, |all, it| all.and(it));
        let trace = |case: &Case| {
            let case = &Arc::new(Case::new(case.scenario.clone(), case.world.clone()));
            states_trace(
                case,
                &Playback::of_patch(case, &patch, false).unwrap().states(),
            )
        };
        let traces: String = core_cases().iter().step_by(step).map(trace).collect();
        let result = Sandbox::new()
            .write("t.jsonl", traces)
            .diff(&["t.jsonl", "--no-blame"], (first < bugs.len()).into());
        result["score"]["percent"].as_f64().unwrap()
    };
    (0..=bugs.len()).map(score).collect()
}

#[test]
#[ignore = "slow: six builds on 76 scenarios"]
fn each_feature_that_a_young_port_gains_raises_its_score() {
    let lacks = [
        without("CPhysicsObj::calc_acceleration", "GRAVITY", 0.0).and(&without(
            "CPhysicsObj::UpdatePhysicsInternal",
            "self.acceleration",
            0.0,
        )),
        without("CPhysicsObj::calc_friction", "", 0.0),
        without("CLandCell::find_env_collisions", "", 1.0),
        without("CObjCell::find_obj_collisions", "", 1.0),
        without("CTransition::step_down", "", 0.0),
    ];
    let scores = scores(&lacks, 3);
    assert!(scores.is_sorted_by(|a, b| a < b), "{scores:?}");
    assert_eq!(scores[lacks.len()], 100.0);
}

#[test]
#[ignore = "slow: six builds on 76 scenarios"]
fn so_does_each_bug_that_is_fixed_though_others_spoil_the_same_frames() {
    let bugs = [
        "holtburger-euler",
        "holtburger-friction",
        "ace-sliding-normal-length",
        "holtburger-no-step-up",
        "acdream-no-cached-velocity",
    ];
    let scores = scores(&bugs.map(|it| it.parse::<Quirks>().unwrap().into()), 3);
    assert!(scores.is_sorted_by(|a, b| a < b), "{scores:?}");
}

fn write_traces(sandbox: &Sandbox, bugs: &str) {
    for name in ["friction-01", "kerb-01", "walk-01"] {
        let case = core_case(name);
        sandbox.write(
            &format!("out/{name}.trace.jsonl"),
            states_trace(case, &play(case, bugs.parse().unwrap())),
        );
    }
}

#[test]
fn a_project_is_told_what_has_changed_since_its_last_run() {
    let sandbox = Sandbox::new();
    write_traces(&sandbox, "holtburger-friction");
    sandbox.diff(&["out"], 1);
    assert!(!sandbox.path(".oracle").exists());

    let first = sandbox.write("oracle.toml", "").diff(&["out"], 1);
    assert_eq!(first["last_run"], Value::Null);
    let layers = first["score"]["layers"].as_array().unwrap();
    let sum = |kind: &str| {
        layers
            .iter()
            .map(|it| it[kind]["part"].as_u64().unwrap())
            .sum::<u64>()
    };
    assert_eq!(first["score"]["functions"]["part"], sum("functions"));
    assert!(sum("functions") > 20 && sum("frames") > 100);

    write_traces(&sandbox, "holtburger-no-step-up");
    let other_question = sandbox.diff(&["out", "--exact"], 1);
    assert_eq!(other_question["last_run"], Value::Null);
    let run = sandbox
        .oracle_in("out", &["diff", ".", "--format", "json"])
        .expect(1, &[]);
    let last = &serde_json::from_str::<Value>(&run.stdout).unwrap()["last_run"];
    assert_eq!(last["score"], first["score"]);
    assert_eq!(
        (&last["fixed"], &last["broke"]),
        (&json!(["friction-01"]), &json!(["kerb-01"]))
    );

    write_traces(&sandbox, "ace-run-rate");
    sandbox
        .oracle(&["diff", "out", "--format", "markdown"])
        .expect(0, &["**Score 100.00%, up ", "| transition |"]);
}

#[test]
fn a_watch_asks_again_first_what_failed_and_says_what_was_fixed_and_what_broke() {
    let sandbox = Sandbox::new();
    write_traces(&sandbox, "holtburger-no-step-up");
    sandbox
        .oracle(&["diff", "--watch", "absent"])
        .expect(2, &["absent: --watch needs"]);
    let mut command = sandbox
        .write("stamp", "1")
        .command(&["diff", "out", "--watch", "stamp", "-j", "1"]);
    let mut watch = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut round = || {
        Vec::from_iter(
            lines
                .by_ref()
                .take_while(|it| !it.starts_with("Waiting for stamp")),
        )
        .join("\n")
    };
    let first = round();
    write_traces(&sandbox, "holtburger-friction");
    sandbox.write("stamp", "22");
    let second = round();
    watch.kill().unwrap();
    watch.wait().unwrap();

    assert!(first.contains("CTransition::step_up"), "{first}");
    let news = "stamp changed\n✓ fixed kerb-01\nFixed: 1 of the 1 input that failed. Checking the rest…\n✗ broke friction-01\n";
    assert!(
        second.contains(news) && second.contains("since the last run"),
        "{second}"
    );
}
