//! Scenarios with keys and with other objects that move, and what a build is sent of them.

use serde_json::{Value, json};

use crate::support::*;

const FILE: &str = "mine.scenario.json";

/// A bundled scenario with its world inside it.
fn scenario(folder: &str, name: &str) -> Value {
    let read = |path: &str| serde_json::from_str(&bundled(&format!("{folder}/{path}"))).unwrap();
    let mut scenario: Value = read(&format!("{name}.scenario.json"));
    scenario["world"] = read(scenario["world"].as_str().unwrap());
    scenario
}

/// As a person would write it: with no table in its world, and with keys for frames.
fn by_hand(keys: Value) -> Value {
    let mut scenario = scenario("keys", "keys-running-jump");
    scenario["world"]["motion_tables"] = json!([]);
    scenario["mover"]["weenie"] = json!({"is_the_player": 1, "is_creature": 1, "run_skill": 110});
    scenario.as_object_mut().unwrap().remove("frames");
    scenario["keys"] = keys;
    scenario
}

fn with(scenario: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, serde_json::to_string_pretty(scenario).unwrap());
    sandbox
}

/// The figures are from a packet of client 11.6096, which the WorldBuilder-ACME-Edition project recorded.
#[test]
fn a_running_jump_leaves_the_ground_as_retails_did() {
    let hold = ["run", "forward"];
    // The last frame is too short for a tick.
    let jump = json!({"hold": hold, "jump": 0.001, "seconds": 1e-4, "dt": 1e-4});
    let sandbox = with(&by_hand(json!([{"hold": hold, "seconds": 2}, jump])));
    let trace = parse_lines(&sandbox.oracle(&["run", FILE]).expect(0, &[]).stdout);
    let velocity = trace.last().unwrap()["state"]["m_velocityVector"].clone();
    let velocity: [f32; 3] = serde_json::from_value(velocity).unwrap();
    assert_eq!(
        velocity.map(f64::from),
        [0.0, 7.903225898742676, 2.6191601753234863]
    );

    // A command is given plain frames, and the table that the file leaves out.
    let build = ["--build", "oracle run {}", "--supports", "keys", "--exact"];
    let result = sandbox.diff(&[&[FILE][..], &build].concat(), 0);
    assert_eq!(result["summary"]["exact"], trace.len() - 1);
}

#[test]
fn a_build_is_sent_only_what_it_offers_and_the_verdict_says_so() {
    let names = ["ledge-01", "keys-turn", "crowd", "server-states", "door-01"];
    let verdict = |offers: &str| {
        let build = format!("{} serve {offers}", example("plain_build"));
        let run = Sandbox::new().oracle(&[&["diff", "--live", &build][..], &names].concat());
        let line = run.expect(0, &[]).stdout.lines().last().unwrap().to_owned();
        ["with keys", "with moving objects", "of motion cases"].map(|it| line.contains(it))
    };
    assert_eq!(verdict("nothing"), [true; 3]);
    assert_eq!(verdict("keys"), [false, true, true]);
    assert_eq!(verdict("objects motion_cases"), [true, false, false]);
    assert_eq!(verdict(""), [false; 3]);

    let command = ["diff", "keys-turn", "--build", "oracle run {}"];
    Sandbox::new()
        .oracle(&command)
        .expect(2, &["not asked", "with keys"]);
}

#[test]
#[ignore = "slow: several blames"]
fn a_known_bug_in_the_keys_is_named_explained_and_shrunk() {
    let build = [
        "--live",
        "oracle serve --no-calls --quirk holtburger-backstep",
    ];
    let sandbox = Sandbox::new();
    let run = |words: &[&str]| sandbox.oracle(&[words, &build].concat());
    let phrases = [" 1. CMotionInterp::adjust_motion", "holtburger-backstep"];
    run(&["diff", "keys-backstep", "keys-backward-jump", "keys-turn"]).expect(1, &phrases);
    run(&["explain", "keys-backstep"]).expect(1, &["holtburger-backstep"]);
    run(&["audit"]).expect(1, &["✗ Backstep", "1 of 36 differ"]);

    run(&["shrink", "keys-backstep-from-a-run", "-o", "small"]).expect(1, &[]);
    let small = sandbox.read("small/keys-backstep-from-a-run-shrunk.scenario.json");
    assert!(small.len() < 6000, "{} bytes", small.len());
    run(&["diff", "small", "--no-blame"]).expect(1, &[]);
    sandbox.diff(&["small", "--live", "oracle serve", "--exact"], 0);
}

fn crowd() -> Vec<Value> {
    let mut trace = parse_lines(&bundled("objects/crowd.trace.jsonl.gz"));
    trace[0]["source"] = "build".into();
    trace
}

#[test]
#[ignore = "slow: several blames"]
fn another_object_that_differs_is_named_and_drawn() {
    let mut trace = crowd();
    trace[9]["objects"]["0x80000005"]["m_position"]["origin"][0] = 86.5.into();
    let sandbox = with_trace(&trace);
    let phrases = ["frame 8 of", "origin of 0x80000005"];
    sandbox
        .oracle(&["diff", "t.trace.jsonl", "--no-blame"])
        .expect(1, &phrases);
    sandbox
        .oracle(&["explain", "t.trace.jsonl", "--html"])
        .expect(1, &["origin of 0x80000005"]);
    let page = sandbox.read("explain.html");
    assert!(
        page.contains("The paths are those of object 0x80000005") && page.contains("the mover")
    );
}

#[test]
#[ignore = "slow: several blames"]
fn other_objects_may_be_left_out_everywhere_but_not_here_and_there() {
    let without = |frames: usize| {
        let mut trace = crowd();
        for record in trace.iter_mut().skip(1).take(frames) {
            record.as_object_mut().unwrap().remove("objects");
        }
        with_trace(&trace).oracle(&["diff", "t.trace.jsonl"])
    };
    without(usize::MAX).expect(0, &["further fields"]);
    assert_eq!(without(5).status, 2);

    let misspelt = join_lines(&crowd()).replace(r#""objects""#, r#""Objects""#);
    let sandbox = Sandbox::new();
    sandbox.write("t.trace.jsonl", misspelt);
    sandbox
        .oracle(&["diff", "t.trace.jsonl"])
        .expect(2, &[r#""Objects""#]);
}

#[test]
fn bad_keys_ids_and_tables_are_refused() {
    let refuse = |scenario: Value, phrase: &str| {
        with(&scenario)
            .oracle(&["run", FILE])
            .expect(2, &[FILE, phrase]);
    };
    for (keys, phrase) in [
        (
            json!({"hold": ["left", "right"], "seconds": 1}),
            "against each other",
        ),
        (json!({"hold": ["fly"], "seconds": 1}), "`fly`"),
        (json!({"seconds": 0}), "above 0"),
        (json!({"seconds": 1e9}), "over 1000000 frames"),
        (json!({"seconds": 1, "jump": 2}), "from 0 to 1"),
    ] {
        refuse(by_hand(json!([keys])), phrase);
    }
    let cycles = "/world/motion_tables/0/cycles";
    for (pointer, value, phrase) in [
        (
            "/frames/0/commands/2/object",
            json!("0x80000777"),
            "no object has this id",
        ),
        ("/objects/1/id", json!("0x80000000"), "an id of its own"),
        (
            "/mover/motion_table",
            json!("0x09000001"),
            "no motion table",
        ),
        (
            "/frames/0/commands/0",
            json!({"op": "set", "cell": 0}),
            "only in a motion case",
        ),
        (
            "/frames/0/commands/1/speed",
            json!(1e9),
            "frames of animation",
        ),
        (
            &format!("{cycles}/0x003D0003/anims"),
            json!([]),
            "retail would",
        ),
    ] {
        let mut scenario = scenario("objects", "crowd");
        scenario["updated"] = json!([]);
        *scenario.pointer_mut(pointer).unwrap() = value;
        refuse(scenario, phrase);
    }
    // Two modifiers that replace each other until retail's stack overflows.
    let mut scenario = scenario("keys", "keys-three-keys");
    for key in ["0x003D000D", "0x003D000F"] {
        scenario.pointer_mut(cycles).unwrap()[key]["bitfield"] = 0.into();
    }
    refuse(scenario, "modifiers over 100 times");
}
