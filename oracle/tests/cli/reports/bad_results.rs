//! Results that cannot be used, and what then becomes of the last report.

use std::fs;

use asheron_report::{NamedResult, Report, into_builds, markdown};
use serde_json::json;

use super::{SCENARIO, list, with_a_bug};
use crate::support::*;

#[test]
fn what_is_no_result_is_refused_with_the_reason() {
    let sandbox = with_a_bug();
    let result = sandbox.read("bad.json");
    let cases = [
        (
            result.replace("result/1", "result/2"),
            "needs a newer oracle",
        ),
        (r#"{"format": "hunt/2"}"#.to_owned(), "needs a newer oracle"),
        (sandbox.read("bad.trace.jsonl"), "the format is \"trace/1\""),
        (result[..result.len() / 2].to_owned(), "x.json:1"),
        (String::new(), "the file is empty"),
    ];
    for (text, reason) in cases {
        sandbox.write("x.json", text);
        sandbox
            .oracle(&["report", "x.json", "-o", "out"])
            .expect(2, &["x.json", reason]);
        sandbox
            .oracle(&["diff", "bad.trace.jsonl", "--baseline", "x.json"])
            .expect(2, &["x.json", reason]);
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_baseline_that_powershell_wrote_is_read() {
    let sandbox = with_a_bug();
    let run = sandbox.oracle(&["diff", "bad.trace.jsonl", "--format", "json"]);
    let text = format!("\u{FEFF}{}", run.stdout.replace('\n', "\r\n"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("base.json", bytes);
    sandbox.diff(&["bad.trace.jsonl", "--baseline", "base.json"], 0);
}

#[test]
#[ignore = "slow: several blames"]
fn two_scenarios_of_one_name_are_neither_merged_nor_compared() {
    let sandbox = with_a_bug();
    let mut other = scenario(SCENARIO);
    other["frames"][3]["dt"] = json!(0.05);
    sandbox.write("other/kerb-01.scenario.json", other.to_string());
    let trace = sandbox.oracle(&["run", "other/kerb-01.scenario.json"]);
    sandbox.write("other/kerb-01.trace.jsonl", trace.stdout);
    sandbox.save("other.json", &["other"], 0);

    sandbox
        .oracle(&["diff", "bad.trace.jsonl", "--baseline", "other.json"])
        .expect(2, &["no scenario in common"]);
    let report = sandbox.assemble(&[("a", "bad.json"), ("a", "other.json")], None);
    assert_eq!(report.builds[0].outcome, asheron_results::Outcome::Failed);
    let report = json!(report);
    let [first, second] = list(&report["builds"][0]["checks"]) else {
        panic!("each scenario has a check of its own");
    };
    assert_ne!(first["name"], second["name"]);
    assert_ne!(first["verdict"], second["verdict"]);
}

#[test]
#[ignore = "slow: six reports, each of which plays the corpus"]
fn a_failed_run_leaves_the_last_report_whole() {
    let sandbox = with_a_bug();
    sandbox.report(&["bad.json"], 1);
    let before = sandbox.read_report("out");
    sandbox.write_trace("good", SCENARIO, &[]);
    sandbox.save("good.json", &["good.trace.jsonl"], 0);
    sandbox.write("cut.trace.jsonl", &sandbox.read("good.trace.jsonl")[..900]);
    sandbox.save("cut.json", &["good.trace.jsonl", "cut.trace.jsonl"], 2);
    let failures = [
        "report good.json absent.json -o out",
        "report good.json --baseline good.trace.jsonl -o out",
        "report cut.json -o out",
        "diff good.trace.jsonl cut.trace.jsonl --report out",
    ];
    for line in failures {
        let arguments: Vec<_> = line.split(' ').collect();
        sandbox.oracle(&arguments).expect(2, &[]);
        assert!(sandbox.read_report("out") == before, "{line}");
    }

    sandbox
        .oracle(&["report", "cut.json", "-o", "some", "--partial"])
        .expect(2, &["cut.trace.jsonl"]);
    assert!(sandbox.read("some/report.md").contains("Not everything"));

    // The last of the three files cannot be written.
    fs::remove_file(sandbox.path("out/index.html")).unwrap();
    fs::create_dir(sandbox.path("out/index.html")).unwrap();
    sandbox
        .oracle(&["report", "good.json", "-o", "out"])
        .expect(2, &["index.html", "nothing was written"]);
    assert!(sandbox.read("out/report.json") == before[2]);
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 3);
}

/// A seed that is refused would lead the fuzzer nowhere.
#[test]
fn the_fuzzers_seeds_are_results() {
    for seed in fs::read_dir(workspace().join("fuzz/seeds/parse_result")).unwrap() {
        let results = [NamedResult::read(&seed.unwrap().path()).unwrap()];
        let report = Report::new(&into_builds(&results).unwrap(), &[], "").unwrap();
        assert!(markdown(&report).contains(&report.builds[0].headline));
    }
}
