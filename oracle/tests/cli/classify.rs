//! `oracle classify`.

use asheron_physics::quirks::{Quirk, Quirks};
use serde_json::{Value, json};

use crate::captures::with_capture;
use crate::support::*;

const CLASSES: [&str; 5] = ["moves", "ok", "partial", "stuck", "airborne_stuck"];

pub fn classify(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let run = sandbox.oracle(&[&["classify", "--format", "json"], arguments].concat());
    serde_json::from_str(&run.expect(0, &[]).stdout).unwrap()
}

pub fn histogram(classes: &Value) -> [u64; 5] {
    CLASSES.map(|class| classes[class].as_u64().unwrap())
}

#[test]
fn a_trace_and_a_capture_of_one_run_agree_and_count_the_references_steps() {
    let name = "crowd-walk-01";
    let sandbox = with_capture(name, Quirks::NONE);
    let trace = reference_trace(name);
    sandbox.write("t.trace.jsonl", join_lines(&trace));
    let both = classify(
        &sandbox,
        &[
            "capture.jsonl",
            "t.trace.jsonl",
            "--world",
            "w.scenario.json",
        ],
    );
    let (of_capture, of_trace) = (&both["inputs"][0], &both["inputs"][1]);
    assert_eq!(histogram(of_capture), histogram(of_trace));
    assert!(of_trace["ok"] != 0 && of_trace["ok"] != of_trace["moves"]);
    assert_eq!(of_capture["replayed_steps"], of_trace["replayed_steps"]);

    let mut functions = trace[0]["functions"].as_array().unwrap().iter();
    let validate = functions.position(|name| name == "CTransition::validate_transition");
    let calls = trace[1..]
        .iter()
        .flat_map(|frame| frame["calls"].as_array().unwrap());
    let steps = calls.filter(|call| call[1] == json!(validate)).count() as u64;
    let results = ["ok", "collided", "adjusted", "slid"];
    let counted = results.map(|result| of_trace["replayed_steps"][result].as_u64().unwrap());
    assert_eq!(counted.iter().sum::<u64>(), steps);

    let run = sandbox.oracle(&["classify", "capture.jsonl", "t.trace.jsonl"]);
    run.expect(0, &["change", "COLLIDED", "Steps and moves do not compare"]);
}

#[test]
fn only_a_jump_into_something_upright_is_airborne_stuck() {
    let records = captures::records(&case("crowd-jump-04"), Quirk::AcdreamNoFsf.into());
    let is_stuck = |record: &&Value| {
        record["result"]["position"] == record["input"]["currentPos"]
            && record["result"]["collisionNormalValid"] == true
    };
    let stuck = records.iter().find(is_stuck).unwrap();
    let variant = |speed: f32, normal_z: f32| {
        let mut record = stuck.clone();
        record["bodyBefore"]["velocity"]["z"] = speed.into();
        record["result"]["collisionNormal"]["z"] = normal_z.into();
        record
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.jsonl",
        join_lines(&[variant(18.0, 0.1), variant(4.0, 0.1), variant(18.0, -1.0)]),
    );
    assert_eq!(
        histogram(&classify(&sandbox, &["c.jsonl"])),
        [3, 0, 0, 3, 1]
    );
}
