//! `oracle audit`.

use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn audit(command: &str, status: i32) -> Vec<Value> {
    let run = Sandbox::new().oracle(&["audit", "--format", "json", "--live", command]);
    let audit: Value = serde_json::from_str(&run.expect(status, &[]).stdout).unwrap();
    audit["rows"].as_array().unwrap().clone()
}

/// The build's findings, by quantity.
fn findings<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Value {
    let entry = |row: &Value| {
        (
            row["quantity"].as_str().unwrap().into(),
            row["build"].clone(),
        )
    };
    Value::Object(rows.into_iter().map(entry).collect())
}

#[test]
fn retails_constants_are_measured_from_outside() {
    let rows = audit(&format!("\"{ORACLE}\" serve --no-calls"), 0);
    let constants = json!({
        "gravity": 9.8,
        "integration": "second order",
        "terminal_speed": 50.0,
        "friction": 0.95,
        "walking_lag": 0.0,
        "walkable_slope": 48.4,
        "step_up": 0.6,
        "step_up_polygon": 0.45,
        "step_down": 1.5,
        "cliff": "stops",
        "longest_substep": 0.2,
        "longest_frame": 2.0,
        "hitch": "is dropped",
    });
    assert_eq!(findings(&rows), constants);
}

#[test]
fn each_known_bug_changes_its_own_lines() {
    let changes = json!({
        "holtburger-no-subdivision": {"longest_substep": "no limit"},
        "holtburger-no-huge-quantum": {"longest_frame": "no limit", "hitch": "is simulated"},
        "holtburger-no-terminal-velocity": {"terminal_speed": "none"},
        "holtburger-slope": {"walkable_slope": 60.0},
        "holtburger-friction": {"friction": 0.5},
        "holtburger-euler": {"integration": "Euler, velocity first"},
        "holtburger-no-step-up": {"step_up": 0.0, "step_up_polygon": 0.0},
        "holtburger-no-step-down": {"step_down": 0.05, "step_up_polygon": 0.12, "walkable_slope": 22.7},
        "holtburger-no-edge-slide": {"cliff": "walks off"},
        "holtburger-accel-cap": {"walking_lag": 0.36},
        "ace-max-quantum": {"longest_substep": 0.1},
    });
    for (quirk, expected) in changes.as_object().unwrap() {
        let rows = audit(&format!("\"{ORACLE}\" serve --no-calls --quirk {quirk}"), 1);
        let differing = findings(rows.iter().filter(|row| row["differs"] == true));
        assert_eq!(differing, *expected, "{quirk}");
    }
}

#[test]
fn the_smallest_build_is_measured_too() {
    let found = findings(&audit(&example("smallest_build"), 1));
    assert_eq!(found["gravity"], 9.8);
    assert_eq!(found["integration"], "second order");
    assert_eq!(found["terminal_speed"], "none");
    assert_eq!(found["step_up"], "falls through the ground");
}

#[test]
fn a_build_that_cannot_start_is_an_error() {
    let run = Sandbox::new().oracle(&["audit", "--live", "no-such-program"]);
    run.expect(2, &["gravity", "no-such-program"]);
}
