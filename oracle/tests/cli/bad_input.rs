//! What cannot be checked ends in status 2, with file, line and cause.

use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, phrases: &[&str]) {
    let sandbox = Sandbox::new();
    sandbox.write("t.trace.jsonl", contents);
    sandbox
        .oracle(&["diff", "t.trace.jsonl"])
        .expect(2, phrases);
    assert_ne!(sandbox.diff(&["."], 2)["inputs"][0]["verdict"], "conforms");
}

#[track_caller]
fn assert_trace_refused(change: impl FnOnce(&mut Vec<Value>), phrases: &[&str]) {
    let mut trace = reference_trace("ledge-01");
    change(&mut trace);
    assert_refused(join_lines(&trace), phrases);
}

#[track_caller]
fn assert_scenario_refused(change: impl FnOnce(&mut Value), phrases: &[&str]) {
    let mut scenario = scenario("ledge-01");
    change(&mut scenario);
    let sandbox = Sandbox::new();
    sandbox.write("s.json", format!("{scenario:#}"));
    sandbox
        .oracle(&["run", "s.json"])
        .expect(2, &["s.json:"])
        .expect(2, phrases);
}

#[test]
fn checking_nothing_is_an_error() {
    Sandbox::new()
        .oracle(&["diff", "."])
        .expect(2, &["holds no traces"]);
    Sandbox::new()
        .oracle(&["diff", "absent.jsonl"])
        .expect(2, &["absent.jsonl: cannot be read"]);
    assert_refused("", &["t.trace.jsonl:1: the file is empty"]);
    assert_trace_refused(|trace| trace.truncate(1), &[":1: the trace has no frames"]);
    assert_trace_refused(
        |trace| trace[1..].fill(json!({ "state": { "where": [1, 2, 3] } })),
        &["no frame has a field that the oracle compares"],
    );
    assert_refused(
        bundled("vectors/Frame.cache.jsonl.gz")
            .lines()
            .next()
            .unwrap(),
        &["no calls"],
    );
}

#[test]
fn a_trace_that_is_cut_off_never_conforms() {
    assert_trace_refused(|trace| trace.truncate(21), &[":21:", "ends after 20 of"]);
    let text = join_lines(&reference_trace("ledge-01")[..8]);
    assert_refused(&text[..text.len() - 30], &[":8:", "cut off"]);
    let packed = asheron_corpus::file("scenarios/ledge-01.trace.jsonl.gz".as_ref()).unwrap();
    assert_refused(&packed[..packed.len() / 2], &["gzip data is cut off"]);
}

#[test]
fn a_malformed_trace_is_refused_at_its_line() {
    assert_trace_refused(
        |trace| trace[4]["state"]["m_velocityVector"] = json!([1, 2]),
        &[":5:", "length 2"],
    );
    assert_trace_refused(
        |trace| trace[4]["calls"][0][1] = 999.into(),
        &[":5:", "function 999"],
    );
    assert_trace_refused(
        |trace| drop(trace.remove(4)),
        &[":5:", "frame 4 stands where frame 3"],
    );
    assert_trace_refused(|trace| drop(trace.remove(0)), &[":1:", "header is missing"]);
    assert_trace_refused(
        |trace| trace[0]["format"] = "trace/2".into(),
        &[":1:", "newer oracle"],
    );
}

#[test]
fn a_trace_needs_its_own_scenario() {
    assert_trace_refused(
        |trace| trace[0]["scenario"] = "mine.scenario.json".into(),
        &[":1:", "mine.scenario.json", "--scenarios"],
    );
    assert_trace_refused(
        |trace| trace[0]["scenario"] = "cliff-01.scenario.json".into(),
        &["another scenario of the same name"],
    );
    assert_trace_refused(
        |trace| trace.push(json!({ "state": {} })),
        &["more frames", "another scenario"],
    );
}

#[test]
fn the_other_files_and_traces_are_still_checked() {
    let (good, mut bad) = (reference_trace("ledge-01"), reference_trace("ledge-02"));
    bad[3] = "oops".into();
    let sandbox = Sandbox::new();
    sandbox.write("a.trace.jsonl", join_lines(&bad) + &join_lines(&good));
    sandbox.write("b.trace.jsonl", join_lines(&good));
    let result = sandbox.diff(&["."], 2);
    assert_eq!(result["inputs"][0]["verdict"], "skipped");
    assert_eq!(result["inputs"][1]["verdict"], "conforms");
    assert_eq!(result["summary"]["exact"], 2 + 2 * (good.len() - 1));
}

#[test]
fn a_frame_without_a_useful_bound_is_refused() {
    assert_scenario_refused(
        |s| s["frames"][20]["root_velocity"] = json!([0, 1e12, 0]),
        &["frame 20 is refused"],
    );
}

#[test]
fn a_scenario_that_cannot_be_read_or_set_up_is_refused() {
    assert_scenario_refused(|s| s["frames"][3]["jump"] = 1.into(), &["unknown field"]);
    assert_scenario_refused(|s| s["mover"]["setup"] = "0x1".into(), &["0x00000001"]);
}
