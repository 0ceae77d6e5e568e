//! `physics` against all the evidence, and the default tolerances against real builds.

use std::path::Path;

use serde_json::Value;

use crate::support::*;

#[track_caller]
pub fn assert_all_exact(arguments: &[&str], at_least: u64) {
    let result = Sandbox::new().diff(&[arguments, &["--exact"]].concat(), 0);
    assert_eq!(result["summary"]["skipped"], 0);
    assert_eq!(result["summary"]["exact"], result["summary"]["checked"]);
    assert!(result["summary"]["exact"].as_u64().unwrap() >= at_least);
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn the_bundled_corpus_is_exact() {
    assert_all_exact(&[], 22_826 + 13_919 + 27 + 8 + 31_454);
}

#[test]
#[ignore = "slow: the traces of 32 builds"]
fn every_faulty_build_diverges() {
    let faults = workspace().join("corpus/faults");
    let result = Sandbox::new().diff(&[text(&faults), "--no-blame"], 1);
    let inputs = result["inputs"].as_array().unwrap();
    assert_eq!(inputs.len(), 32);
    for input in inputs {
        assert_eq!(input["verdict"], "diverged", "{}", input["name"]);
    }
}

#[test]
fn run_prints_the_reference_trace() {
    let mut ours = parse_lines(
        &Sandbox::new()
            .oracle(&["run", "sticky-02"])
            .expect(0, &[])
            .stdout,
    );
    let reference = reference_trace("sticky-02");
    assert_eq!(ours[0]["source"], "physics");
    assert_eq!(ours[0]["functions"], reference[0]["functions"]);
    // The reference does not give the state bits.
    for record in &mut ours[1..] {
        record["state"]
            .as_object_mut()
            .unwrap()
            .remove("state")
            .unwrap();
    }
    assert_eq!(ours[1..], reference[1..]);
}

#[test]
fn functions_are_listed_with_their_source() {
    let run = Sandbox::new().oracle(&["functions", "edge_slide", "--format", "json"]);
    let rows: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(rows[0]["name"], "CTransition::edge_slide");
    assert_eq!(rows[0]["address"], "0x0050B3D0");
    let (file, line) = rows[0]["source"].as_str().unwrap().split_once(':').unwrap();
    let source = std::fs::read_to_string(workspace().join(file)).unwrap();
    let line = source
        .lines()
        .nth(line.parse::<usize>().unwrap() - 1)
        .unwrap();
    assert!(line.contains("edge_slide"), "{line}");
}
