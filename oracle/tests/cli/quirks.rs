//! Known bugs in a running build, and `--allow`.

use serde_json::Value;

use crate::support::*;

fn named(result: &Value) -> Vec<&str> {
    let suspects = result["suspects"].as_array().unwrap().iter();
    suspects
        .map(|suspect| suspect["quirk"].as_str().unwrap_or("none"))
        .collect()
}

#[test]
#[ignore = "slow: two whole blames"]
fn a_running_build_is_blamed_as_its_files_are() {
    let (quirk, sandbox) = ("ace-edge-slide-order", Sandbox::new());
    for name in ["ledge-02", "cliff-01", "walk-01"] {
        let case = core_case(name);
        let file = format!("in/{}", case.file_name());
        sandbox.write(&file, serde_json::to_vec(&case.self_contained()).unwrap());
        let trace = sandbox
            .oracle(&["run", &file, "--quirk", quirk])
            .expect(0, &[])
            .stdout;
        sandbox.write(&format!("out/{name}.trace.jsonl"), trace);
    }
    let of_files = sandbox.diff(&["out"], 1);
    assert_eq!(named(&of_files), [quirk]);
    for (flag, verb) in [("--live", "serve"), ("--build", "run {}")] {
        let command = format!("\"{ORACLE}\" {verb} --quirk {quirk}");
        let result = sandbox.diff(&["in", flag, &command], 1);
        assert_eq!(result["suspects"], of_files["suspects"]);
        assert_eq!(
            result["causes"][0]["frames"],
            of_files["causes"][0]["frames"]
        );
        sandbox.diff(&["in", flag, &command, "--allow", quirk], 0);
    }
}

#[test]
#[ignore = "slow: blame of a whole port"]
fn a_star_stands_for_all_the_quirks_of_a_port() {
    let sandbox = Sandbox::new();
    let ace = format!("\"{ORACLE}\" serve --quirk ace-*");
    let diff = |allowed, status| {
        sandbox.diff(&["ledge-02", "--live", &ace, "--allow", allowed], status);
    };
    diff("ace-*", 0);
    diff("ace-max-*", 1);
    let listed = sandbox.oracle(&["quirks", "ace-sled-*"]);
    let listed = listed.expect(0, &["ace-sled-no-gravity", "ace-sled-friction"]);
    assert!(!listed.stdout.contains("ace-max-quantum"));
    (sandbox.oracle(&["diff", "--allow", "gdl-*"])).expect(2, &["there is no quirk \"gdl-*\""]);
}

#[test]
fn an_allowed_quirk_that_the_build_has_lost_is_named_and_nothing_else_is_blamed() {
    let (sandbox, kept) = (Sandbox::new(), "ace-*,-ace-max-quantum");
    let ace = format!("\"{ORACLE}\" serve --no-calls --quirk {kept}");
    let result = sandbox.diff(&["hitch-02", "--live", &ace, "--allow", "ace-*"], 1);
    assert_eq!(result["unexplained"], 0);
    let [suspect] = &result["suspects"].as_array().unwrap()[..] else {
        panic!("{}", result["suspects"]);
    };
    let evidence = suspect["evidence"].as_str().unwrap();
    assert!(evidence.starts_with("`ace-max-quantum` is allowed or accepted, but"));
    assert_eq!(suspect["quirk"], Value::Null);
    sandbox.diff(&["hitch-02", "--live", &ace, "--allow", kept], 0);
}

#[test]
fn vectors_show_the_quirks_of_the_motion_code() {
    for (quirk, function) in [
        ("holtburger-backstep", "CMotionInterp.adjust_motion"),
        ("ace-run-rate", "MovementSystem.GetRunRate"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("v.jsonl", bundled(&format!("vectors/{function}.jsonl.gz")));
        let faulty = format!("\"{ORACLE}\" serve --quirk {quirk}");
        assert_eq!(
            named(&sandbox.diff(&["v.jsonl", "--live", &faulty], 1)),
            [quirk]
        );
        sandbox.diff(&["v.jsonl", "--live", &faulty, "--allow", quirk], 0);
        let sound = format!("\"{ORACLE}\" serve");
        sandbox.diff(&["v.jsonl", "--live", &sound, "--allow", quirk], 1);
    }
}
