//! `oracle diff` on `motion/1` cases.

use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = "mine.jsonl";

fn table(name: &str) -> Value {
    serde_json::from_str(&bundled(&format!("motion/tables/{name}.json"))).unwrap()
}

/// A bundled case, as a build that agrees would write it.
fn a_builds(name: &str) -> Vec<Value> {
    let text = bundled(&format!("motion/cases/{name}.jsonl.gz"));
    let parse = |line| serde_json::from_str(line).unwrap();
    let mut lines: Vec<Value> = text.lines().map(parse).collect();
    lines[0]["source"] = "build".into();
    lines
}

fn with_case(lines: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, join_lines(lines));
    sandbox
}

#[test]
fn an_exported_case_is_exact() {
    let sandbox = Sandbox::new();
    let export = ["corpus", "export", "all", "--expected"];
    sandbox.oracle(&export).expect(0, &[]);
    let case = "all/motion/cases/jump-running-01.jsonl.gz";
    let result = sandbox.diff(&[case, "--exact"], 0);
    let ticks = a_builds("jump-running-01").len() - 1;
    assert_eq!(result["summary"]["exact"], ticks);
    assert_eq!(result["inputs"][0]["checks"][0]["expected"], "reference");
}

#[test]
fn the_first_tick_and_field_that_differ_are_named() {
    let mut lines = a_builds("walk-01");
    with_case(&lines).diff(&[".", "--exact"], 0);
    lines[21]["out"]["state"]["sequence"]["frame_number"] = 99.5.into();
    let sandbox = with_case(&lines);
    let phrases = ["walk-01", "tick 20 of", "state.sequence.frame_number"];
    sandbox
        .oracle(&["diff", FILE, "--no-blame"])
        .expect(1, &phrases);
    let phrases = ["state.sequence.frame_number", "CSequence::update_internal"];
    sandbox.oracle(&["explain", FILE]).expect(1, &phrases);
}

#[test]
fn a_wrong_call_or_return_diverges() {
    for pointer in ["/out/commands/0/return", "/out/commands/0/calls/0/0"] {
        let mut lines = a_builds("walk-01");
        *lines[1].pointer_mut(pointer).unwrap() = 67.into();
        let result = with_case(&lines).diff(&[FILE, "--no-blame"], 1);
        assert_eq!(result["summary"]["diverged"], 1);
    }
}

#[test]
fn any_number_but_0_will_do_for_standing_longjump() {
    const RETAILS: &str = r#""standing_longjump":512"#;
    let all = motion_cases();
    let has_it = |name: &&String| join_lines(&a_builds(name)).contains(RETAILS);
    let name = all.iter().map(|it| &it.0.name).find(has_it).unwrap();
    for (value, status) in [(1, 0), (0, 1)] {
        let written = format!(r#""standing_longjump":{value}"#);
        let sandbox = Sandbox::new();
        sandbox.write(FILE, join_lines(&a_builds(name)).replace(RETAILS, &written));
        sandbox.diff(&[FILE, "--no-blame"], status);
    }
}

#[test]
fn a_field_may_be_left_out_everywhere_but_not_here_and_there() {
    let without = |ticks: usize| {
        let mut lines = a_builds("walk-01");
        for line in lines.iter_mut().skip(1).take(ticks) {
            let sequence = line["out"]["state"]["sequence"].as_object_mut();
            sequence.unwrap().remove("frame_number");
        }
        with_case(&lines).oracle(&["diff", FILE])
    };
    without(usize::MAX).expect(0, &["without 1 motion field"]);
    assert_eq!(without(5).status, 2);
}

#[test]
fn a_misspelt_field_is_an_error() {
    let text = join_lines(&a_builds("door-01")).replace("frame_number", "frameNumber");
    let sandbox = Sandbox::new();
    sandbox.write(FILE, text);
    let phrases = ["mine.jsonl:2", "\"frameNumber\"", "\"frame_number\""];
    sandbox.oracle(&["diff", FILE]).expect(2, &phrases);
}

#[test]
fn a_state_that_retail_could_not_be_in_ends_the_case() {
    for (pointer, value) in [
        ("/curr_anim", json!(9)),
        ("/anim_list/0/0", json!("0x03000000")),
        ("/anim_list/0/2", json!(i32::MAX)),
        ("/frame_number", json!("NaN")),
    ] {
        let mut lines = a_builds("door-01");
        *lines[3]["out"]["state"]["sequence"]
            .pointer_mut(pointer)
            .unwrap() = value;
        let summary = &with_case(&lines).diff(&[FILE, "--no-blame"], 1)["summary"];
        assert_eq!(
            [&summary["exact"], &summary["diverged"]],
            [2, 1],
            "{pointer}"
        );
    }
}

#[test]
fn a_table_beside_the_case_comes_before_the_bundled_one() {
    let mut faster = table("door");
    faster["links"]["0x003D000C"]["0x4000000B"]["anims"][0]["framerate"] = 60.into();
    let sandbox = with_case(&a_builds("door-01"));
    sandbox.diff(&[FILE], 0);
    sandbox.write("door.json", faster.to_string());
    sandbox.diff(&[FILE, "--no-blame"], 1);
}

#[test]
fn a_live_build_is_asked_and_its_bug_is_named_and_shrunk() {
    let sandbox = Sandbox::new();
    let result = sandbox.diff(&["door-01", "--live", "oracle serve", "--exact"], 0);
    assert_eq!(result["summary"]["exact"], a_builds("door-01").len() - 1);

    let build = [
        "--live",
        "oracle serve --no-calls --quirk holtburger-backstep",
    ];
    let cases = ["backstep-01", "backstep-02", "diagonal-01", "--blind"];
    let result = sandbox.diff(&[&cases[..], &build].concat(), 1);
    assert_eq!(
        result["causes"][0]["suspects"][0]["function"],
        "CMotionInterp::adjust_motion"
    );
    assert_eq!(result["unexplained"], 0);

    let shrink = ["shrink", "backstep-01", "-o", "small"];
    sandbox
        .oracle(&[&shrink[..], &build].concat())
        .expect(1, &[]);
    let small = sandbox.diff(&[&["small", "--no-blame"][..], &build].concat(), 1);
    assert_eq!(small["inputs"][0]["checks"][0]["length"], 1);
    sandbox.diff(&["small", "--live", "oracle serve", "--exact"], 0);
}

#[test]
fn bad_cases_and_tables_are_refused_with_their_place() {
    let refuse = |lines: &[Value], table: Option<Value>, phrases: &[&str]| {
        let sandbox = with_case(lines);
        if let Some(table) = table {
            sandbox.write("door.json", table.to_string());
        }
        sandbox.oracle(&["diff", FILE]).expect(2, phrases);
    };
    let sound = a_builds("door-01");
    let changed = |line: usize, pointer: &str, value: Value| {
        let mut lines = sound.clone();
        *lines[line].pointer_mut(pointer).unwrap() = value;
        lines
    };
    refuse(&sound[..1], None, &["mine.jsonl:1", "no ticks"]);
    for (line, pointer, value, phrases) in [
        (0, "/table", json!("gate"), ["mine.jsonl:1", "gate.json"]),
        (0, "/format", json!("motion/2"), [":1", "a newer oracle"]),
        (3, "/tick", json!(7), ["mine.jsonl:4", "where 2 is next"]),
        (1, "/in/commands/0/op", json!("Fly"), [":2", "`Fly`"]),
        (
            1,
            "/in/commands/0",
            json!({"op": "set_heading", "degrees": 9}),
            [":2", "needs a world"],
        ),
        (2, "/out", json!(3), ["mine.jsonl:3", "invalid type"]),
    ] {
        refuse(&changed(line, pointer, value), None, &phrases);
    }
    for (pointer, value, phrases) in [
        (
            "/animations/0x03F00301/num_frames",
            json!(0),
            ["door.json", "0 frames"],
        ),
        (
            "/cycles/0x003D000C/anims",
            json!([]),
            ["mine.jsonl:2", "null pointer"],
        ),
    ] {
        let mut door = table("door");
        *door.pointer_mut(pointer).unwrap() = value;
        refuse(&sound, Some(door), &phrases);
    }
}

#[test]
fn a_scenario_does_not_compare_the_calls_that_play_an_animation() {
    let mut trace = parse_lines(&bundled("scenarios/walk-01.trace.jsonl.gz"));
    trace[0]["source"] = "build".into();
    let listed = trace[0]["functions"].as_array_mut().unwrap();
    let place = listed.len();
    listed.push("CPartArray::Update".into());
    for record in &mut trace[1..] {
        let calls = record["calls"].as_array_mut().unwrap();
        calls.push(json!([0, place, null]));
    }
    let run = with_trace(&trace).oracle(&["diff", "t.trace.jsonl"]);
    run.expect(0, &["CPartArray::Update"]);
}
