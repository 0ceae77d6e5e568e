//! `oracle audit`: its output and exit status. `asheron-analysis` tests what it measures.

use serde_json::{Value, json};

use crate::support::*;

fn audit(flags: &[&str], command: &str) -> Run {
    Sandbox::new().oracle(&[&["audit", "--live", command], flags].concat())
}

fn serve(flags: &str) -> String {
    format!("\"{ORACLE}\" serve --no-calls {flags}")
}

#[test]
fn retail_passes() {
    audit(&[], &serve("")).expect(0, &["✓ Gravity", "✓ 0 of 37 differ from retail\n"]);
}

#[test]
fn a_cap_on_ticks_is_named() {
    let phrases = ["✗ Longest sub-step", "at 0.100 s (1/10 s)", "✗ 1 of 37"];
    audit(&[], &serve("--quirk ace-max-quantum")).expect(1, &phrases);
}

#[test]
fn a_skip_passes_only_where_it_is_allowed() {
    let declining = |flags| format!("{} decline {}", example("misbehave"), serve(flags));
    let text = audit(&[], &declining("")).expect(2, &[]).stdout;
    let skip = "the build does not support this: not yet";
    assert!(text.contains("? Longest sub-step"), "{text}");
    assert!(text.contains(skip), "{text}");
    assert!(text.contains("? incomplete: 0 of 36 differ"), "{text}");
    let allowed = "✓ 0 of 36 differ from retail, 1 skipped (--allow-skips)";
    audit(&["--allow-skips"], &declining("")).expect(0, &[skip, allowed]);
    audit(&[], &declining("--quirk holtburger-slope")).expect(1, &["✗ 1 of 36"]);
}

#[test]
fn the_smallest_build_is_measured_too() {
    let run = audit(&["--format", "json"], &example("smallest_build"));
    let audit: Value = serde_json::from_str(&run.expect(1, &[]).stdout).unwrap();
    assert_eq!(audit["verdict"], "diverged");
    let rows = audit["rows"].as_array().unwrap();
    let row = |name| rows.iter().find(|row| row["quantity"] == name).unwrap();
    assert_eq!(row("gravity")["build"], 9.8);
    assert_eq!(row("integration")["build"], "second order");
    assert_eq!(row("terminal_speed")["build"], "none");
    assert_eq!(row("ground")["build"], "falls through the ground");
    assert_eq!(row("step_up")["build"], json!(null));
    let reason = "could not be measured, because the mover falls through the ground";
    assert_eq!(row("step_up")["skip_reason"], reason);
}

#[test]
fn a_build_that_cannot_start_is_an_error() {
    audit(&[], "no-such-program").expect(2, &["longest tick", "no-such-program"]);
}
