//! What a hunt makes a finding of, and the standing that it gives one.

use std::fs;

use serde_json::Value;

use crate::hunting::{hunt, serving};
use crate::support::*;

/// `oracle serve` behind `withhold` with these faults.
fn spoilt(faults: &str) -> String {
    format!("{} {faults} oracle serve --no-calls", example("withhold"))
}

fn with_standing<'a>(result: &'a Value, standing: &str) -> Vec<&'a Value> {
    let findings = result["findings"].as_array().unwrap().iter();
    findings.filter(|it| it["standing"] == standing).collect()
}

fn causes<'a>(result: &'a Value, standing: &str) -> Vec<&'a str> {
    let findings = with_standing(result, standing).into_iter();
    let mut causes: Vec<_> = findings.map(|it| it["cause"].as_str().unwrap()).collect();
    causes.sort_unstable();
    causes
}

#[test]
#[ignore = "slow: a hunt with several bugs"]
fn each_bug_has_one_finding() {
    let quirks = ["ace-max-quantum", "holtburger-euler", "holtburger-friction"];
    let build = serving(&quirks.join(","));
    // With so little time, it first looks for them in haste.
    let arguments = ["all", "--live", &build, "--cases", "400", "--time", "120"];
    assert_eq!(causes(&hunt(&Sandbox::new(), &arguments, 1), "new"), quirks);
}

#[test]
fn rounding_is_counted_and_is_no_finding() {
    let build = spoilt("jitter=30");
    let result = hunt(
        &Sandbox::new(),
        &["all", "--live", &build, "--cases", "400"],
        0,
    );
    assert!(result["rounding"].as_u64() > Some(0));
    assert_eq!(causes(&result, "new"), [""; 0]);
}

#[test]
fn a_fault_that_takes_earlier_loads_is_kept_with_the_shortest_run_of_them() {
    let (sandbox, build) = (Sandbox::new(), spoilt("stale=9"));
    let run = |cases| {
        hunt(
            &sandbox,
            &["divergence", "--live", &build, "-j1", "--cases", cases],
            1,
        )
    };
    let result = run("40");
    assert_eq!(causes(&result, "new"), ["earlier loads"]);
    let earlier = &result["findings"][0]["earlier_loads"];
    assert_eq!(earlier["loads"], 9);
    let requests = parse_lines(&sandbox.read(earlier["requests"].as_str().unwrap()));
    assert_eq!(requests.iter().filter_map(|it| it.get("load")).count(), 10);

    // Its scenario alone plays well on a new process.
    assert_eq!(causes(&run("0"), "new"), ["earlier loads"]);
}

#[test]
fn a_fault_that_never_comes_back_is_kept_as_seen_and_one_good_replay_does_not_fix_it() {
    let (sandbox, build) = (Sandbox::new(), spoilt("once=spent"));
    let run = |cases| {
        hunt(
            &sandbox,
            &["divergence", "--live", &build, "--cases", cases],
            1,
        )
    };
    let result = run("8");
    assert_eq!(causes(&result, "new"), ["chance"]);
    sandbox.diff(
        &[
            result["findings"][0]["trace"].as_str().unwrap(),
            "--no-blame",
        ],
        1,
    );

    let again = &run("0")["findings"][0];
    assert!(again["not_fixed_because"].to_string().contains("by chance"));
}

#[test]
#[ignore = "slow: several hunts"]
fn a_baseline_covers_its_own_bug_and_no_other() {
    let (known, other) = ("holtburger-euler", "holtburger-friction");
    let sandbox = Sandbox::new();
    hunt(
        &sandbox,
        &["divergence", "--quirk", known, "--cases", "60"],
        1,
    );
    fs::rename(sandbox.path("found"), sandbox.path("earlier")).unwrap();

    let both = format!("{known},{other}");
    let arguments = ["divergence", "--quirk", &both, "--cases", "200"];
    let result = hunt(
        &sandbox,
        &[&arguments[..], &["--baseline", "earlier/hunt.json"]].concat(),
        1,
    );
    assert_eq!(causes(&result, "baseline"), [known]);
    assert_eq!(causes(&result, "new"), [other]);
}

#[cfg(unix)]
#[test]
fn fixed_takes_the_same_build_and_the_same_fields() {
    let sandbox = Sandbox::new();
    let run = |script: &str, flags: &[&str], status| {
        sandbox.write("port.sh", script);
        hunt(&sandbox, &[&["divergence"], flags].concat(), status)["findings"][0].clone()
    };
    let (faulty, sound) = (serving("holtburger-euler"), "oracle serve --no-calls");
    let again = ["--live", "sh port.sh", "--cases", "0"];
    run(&faulty, &["--live", "sh port.sh", "--cases", "20"], 1);
    for (script, flags, reason) in [
        (sound, &again[2..], "which was not tested"),
        (
            &spoilt("drop=cached_velocity"),
            &again,
            "no longer reports cached_velocity",
        ),
    ] {
        let finding = run(script, flags, 1);
        assert!(
            finding["not_fixed_because"].to_string().contains(reason),
            "{finding}"
        );
    }
    assert_eq!(run(sound, &again, 0)["standing"], "fixed");
}
