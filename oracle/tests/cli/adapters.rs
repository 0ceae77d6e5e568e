//! `oracle adapter`. `.ci/adapters` compiles what it writes.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn serve(options: &str) -> String {
    format!("\"{ORACLE}\" serve {options}")
}

fn check(command: &str, status: i32) -> Vec<Value> {
    let run = Sandbox::new().oracle(&["adapter", "check", command, "--format", "json"]);
    let walk: Value = serde_json::from_str(&run.expect(status, &[]).stdout).unwrap();
    walk["steps"].as_array().unwrap().clone()
}

#[test]
fn a_second_run_keeps_edits_and_restores_what_is_gone() {
    for (language, own, other) in [
        ("csharp", "a/MyPort.cs", "a/Protocol.cs"),
        ("rust", "a/src/my_port.rs", "a/Cargo.toml"),
    ] {
        let sandbox = Sandbox::new();
        let write =
            |more: &[&str]| sandbox.oracle(&[&["adapter", language, "-o", "a"], more].concat());
        write(&[]).expect(0, &["wrote", "oracle adapter check"]);
        let original = fs::read(sandbox.path(other)).unwrap();
        fs::remove_file(sandbox.path(other)).unwrap();
        sandbox.write(own, "a week's work");

        write(&["--example"]).expect(0, &["kept"]);
        assert_eq!(fs::read(sandbox.path(own)).unwrap(), b"a week's work");
        assert_eq!(fs::read(sandbox.path(other)).unwrap(), original);
    }
}

#[test]
fn a_file_in_place_of_the_folder_is_an_error() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .write("a", "")
        .oracle(&["adapter", "rust", "-o", "a"]);
    run.expect(2, &["Cargo.toml: cannot be written"]);
}

#[test]
#[ignore = "slow: the whole corpus, with blame"]
fn the_example_engine_has_one_bug_and_it_is_named() {
    let result = Sandbox::new().diff(&["--live", &example("example_engine")], 1);
    assert_eq!(result["causes"].as_array().unwrap().len(), 1);
    assert_eq!(result["unexplained"], 0);
    let suspect = &result["suspects"][0]["function"];
    assert_eq!(suspect, "CPhysicsObj::UpdatePhysicsInternal");
    assert_eq!(result["layers"], json!(["object"]));
}

#[test]
fn physics_passes_every_step() {
    let steps = check(&serve(""), 0);
    assert_eq!(steps.last().unwrap()["name"], "interpolation");
    assert!(steps.iter().all(|step| step["verdict"] == "passed"));
}

#[test]
#[ignore = "slow: blame on a build that agrees in few frames"]
fn the_next_step_is_the_simplest_that_diverges() {
    let command = serve("--quirk holtburger-accel-cap");
    let run = Sandbox::new().oracle(&["adapter", "check", &command]);
    run.expect(
        1,
        &["✓ a jump", "✗ walking", "walk-01, frame", "Next  walking"],
    );
}

#[test]
#[ignore = "slow: blame of a young port"]
fn what_a_build_lacks_is_named() {
    let steps = check(&example("smallest_build"), 1);
    let step = |name| steps.iter().find(|step| step["name"] == name).unwrap();
    assert_eq!(step("layers")["verdict"], "lacking");
    let advice = step("fields")["advice"].as_str().unwrap();
    assert!(advice.contains("m_velocityVector"));
    assert_eq!(step("flight")["verdict"], "passed");
    assert_eq!(step("landing")["verdict"], "diverged");
}

#[test]
#[ignore = "slow: blame of a young port"]
fn a_young_port_gets_its_missing_features_in_the_order_to_build_them() {
    let command = serve("--no-calls --quirk holtburger-no-step-up,holtburger-no-subdivision");
    let run = Sandbox::new().oracle(&["adapter", "check", &command]);
    let features = [
        " 1. Your build does not cut a long frame into ticks",
        " 2. Your build does not step up",
        "CTransition::step_up  0x0050B610",
    ];
    let text = run.expect(1, &features).stdout;
    assert!(!text.contains(" 3. "), "{text}");
}

#[test]
fn a_program_that_does_not_speak_the_protocol_stops_at_hello() {
    let steps = check(&format!("\"{ORACLE}\" --version"), 2);
    assert_eq!(steps.len(), 1);
    assert_eq!(steps[0]["verdict"], "failed");
}

#[test]
fn cells_are_compared_over_the_protocol() {
    let sandbox = with_dat();
    let cells = |build: &str, landblock| {
        sandbox.oracle(&[
            "adapter",
            "cells",
            &serve(build),
            landblock,
            "--dat",
            "game",
        ])
    };
    cells("--dat game", "E0D6").expect(0, &["✓ 9 solid objects"]);
    cells("--dat game", "B22A").expect(2, &["nothing was checked"]);
    cells("--dat game", "1234").expect(2, &["0x12340000"]);
    cells("", "E0D6").expect(2, &["does not support"]);

    let mut world: Value = serde_json::from_str(&bundled("dat/outdoors.world.json")).unwrap();
    world["objects"].as_array_mut().unwrap().pop();
    sandbox.write("less.world.json", world.to_string());
    let lost = [
        "0x02000303 at 0xE0D60101",
        "missing from: 0xE0D60101",
        "1 of 9",
    ];
    cells("--world less.world.json", "E0D6").expect(1, &lost);
}
