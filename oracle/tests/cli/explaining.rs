//! `oracle explain`.

use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn explain(sandbox: &Sandbox, arguments: &[&str], status: i32) -> Value {
    let run = sandbox.oracle(&[&["explain", "--format", "json"], arguments].concat());
    serde_json::from_str(&run.expect(status, &[]).stdout).unwrap()
}

/// Every call inside `step`, in order of entry.
fn steps(step: &Value) -> Vec<&Value> {
    let calls = step["calls"].as_array().unwrap().iter();
    calls
        .flat_map(|call| [vec![call], steps(call)].concat())
        .collect()
}

fn parting_call(explanation: &Value) -> &Value {
    let mut marked = steps(explanation);
    marked.retain(|step| step["parts_here"] == true);
    assert_eq!(marked.len(), 1, "{}", explanation["parting"]);
    marked[0]
}

#[test]
fn the_whole_tree_has_the_references_calls() {
    let trace = reference_trace("kerb-01");
    let names = trace[0]["functions"].as_array().unwrap();
    let name = |index: &Value| names[index.as_u64().unwrap() as usize].as_str().unwrap();
    let is_plain = |name: &&str| names.contains(&json!(name));
    let calls = trace[17]["calls"].as_array().unwrap().iter();
    let expected: Vec<_> = calls
        .map(|call| name(&call[1]))
        .filter(|name| !name.contains('@'))
        .collect();

    let all = explain(&Sandbox::new(), &["kerb-01", "--frame", "16", "--all"], 0);
    let listed = steps(&all)
        .into_iter()
        .map(|step| step["function"].as_str().unwrap());
    assert_eq!(listed.filter(is_plain).collect::<Vec<_>>(), expected);
    assert_eq!(all["call_count"], steps(&all).len());
    for (field, value) in trace[17]["state"].as_object().unwrap() {
        assert_eq!(&all["state_after"][field], value, "{field}");
    }
}

#[test]
fn a_step_up_is_told_in_a_few_calls() {
    let told = explain(&Sandbox::new(), &["kerb-01", "--frame", "16"], 0);
    let steps = steps(&told);
    assert!(steps.len() * 10 < told["call_count"].as_u64().unwrap() as usize);
    let step_down = steps
        .iter()
        .find(|step| step["function"] == "CTransition::step_down");
    let step_down = step_down.unwrap();
    assert_eq!(
        step_down["arguments"]["step_down_ht"].as_f64().unwrap() as f32,
        0.6
    );
    assert_eq!(step_down["return"], 1);
    let mut changes = steps
        .iter()
        .flat_map(|step| step["changes"].as_array().unwrap());
    let moved = changes
        .find(|change| change["field"] == "m_position.origin")
        .unwrap();
    assert_eq!(
        moved["after"],
        reference_trace("kerb-01")[17]["state"]["m_position"]["origin"]
    );
}

#[test]
fn what_was_touched_is_named_with_its_owner() {
    let cases = [
        (
            "kerb-01",
            "16",
            "polygon 2 with normal (0 -1 0), of object 0x40000001",
        ),
        (
            "kerb-01",
            "16",
            "terrain with normal (0 0 1), of cell 0xA4AC001C",
        ),
        ("sphere-06", "18", "of radius 0.25, of object 0x40000001"),
        ("cylinder-03", "16", "cylsphere at"),
        ("floors-05", "16", "), of cell 0x4A0C0102"),
    ];
    for (scenario, frame, phrase) in cases {
        let run = Sandbox::new().oracle(&["explain", scenario, "--frame", frame]);
        run.expect(0, &[phrase]);
    }
}

#[test]
fn a_known_bug_is_placed_in_its_call() {
    let build = format!("\"{ORACLE}\" serve --no-calls --quirk holtburger-no-step-up");
    let told = explain(&Sandbox::new(), &["kerb-01", "--live", &build], 1);
    assert_eq!(told["frame"], 16);
    assert_eq!(
        told["parting"]["suspects"][0]["quirk"],
        "holtburger-no-step-up"
    );
    assert_eq!(parting_call(&told)["function"], "CTransition::step_up");
    assert_eq!(parting_call(&told)["return"], 1);
    assert_eq!(told["parting"]["return"], 0);
}

#[test]
fn the_decision_that_a_build_takes_otherwise_is_shown() {
    let sandbox = Sandbox::new();
    let trace = sandbox.oracle(&[
        "run",
        "slope-03",
        "--no-calls",
        "--quirk",
        "holtburger-slope",
    ]);
    sandbox.write("t.trace.jsonl", trace.stdout);
    let told = explain(&sandbox, &["t.trace.jsonl"], 1);
    let decision = &told["parting"]["decision"];
    let text = decision["text"].as_str().unwrap();
    assert!(text.contains("walkable"), "{decision}");
    assert!(decision["source"].as_str().unwrap().contains(".rs:"));
    assert_eq!(
        parting_call(&told)["function"],
        "CPhysicsObj::is_valid_walkable"
    );
}

#[test]
fn a_trace_that_agrees_is_explained_too() {
    let sandbox = with_trace(&parse_lines(&bundled("dereth/sled.trace.jsonl")));
    let run = |arguments: &[&str]| sandbox.oracle(&[&["explain"], arguments].concat());
    run(&["t.trace.jsonl"]).expect(0, &[": exact", "No frame diverges"]);
    run(&["t.trace.jsonl", "--frame", "999"]).expect(2, &["no frame 999"]);
    run(&["."]).expect(2, &["is a folder"]);
}

#[test]
fn to_be_handed_the_mover_is_no_change_to_it() {
    let explanation = explain(&Sandbox::new(), &["ledge-02", "--frame", "22"], 0);
    let init = |step: &&Value| step["function"] == "OBJECTINFO::init";
    let init = steps(&explanation).into_iter().find(init).unwrap();
    let changes = init["changes"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(changes.iter().map(|it| &it["field"])),
        ["state"]
    );
}
