//! `--baseline` fails on what is worse, and on nothing else.

use serde_json::{Value, json};

use super::{QUIRK, SCENARIO, list, with_a_bug};
use crate::support::*;

const TRACE: &str = "t.trace.jsonl";
const KNOWN_FRAME: usize = 10;

/// `ledge-01`, where the mover steps aside by so many metres in each of these frames.
fn stepping(steps: &[(usize, f32)]) -> Vec<Value> {
    let mut trace = build_trace("ledge-01");
    for &(frame, metres) in steps {
        for record in &mut trace[frame + 1..] {
            let x = &mut record["state"]["m_position"]["origin"][0];
            change_float(x, |x| x + metres);
        }
    }
    trace
}

fn known() -> Vec<Value> {
    stepping(&[(KNOWN_FRAME, 0.05)])
}

/// Holds `trace` against the baseline of [`known`], and gives the changes.
#[track_caller]
fn gate(trace: &[Value], status: i32, phrases: &[&str]) -> Vec<Value> {
    let sandbox = with_trace(&known());
    sandbox.save("base.json", &[TRACE, "--no-blame"], 1);
    sandbox.write(TRACE, join_lines(trace));
    let arguments = ["diff", TRACE, "--no-blame", "--baseline", "base.json"];
    sandbox.oracle(&arguments).expect(status, phrases);
    let junit = sandbox.oracle(&[&arguments[..], &["--format", "junit"]].concat());
    assert_eq!(junit.stdout.contains("<failure"), status == 1);
    junit.expect(status, &[]);
    list(&sandbox.diff(&arguments[1..], status)["baseline"]["changes"]).to_vec()
}

fn worse(changes: &[Value]) -> Vec<&Value> {
    let worse = changes.iter().filter(|change| change["is_worse"] == true);
    worse.map(|change| &change["kind"]).collect()
}

#[test]
fn a_known_divergence_passes() {
    assert!(gate(&known(), 0, &["No worse than the baseline"]).is_empty());
}

#[test]
fn a_new_divergence_fails() {
    let trace = stepping(&[(KNOWN_FRAME, 0.05), (14, 0.01)]);
    let changes = gate(&trace, 1, &["new divergence: origin in frame 14"]);
    assert_eq!(worse(&changes), ["new-divergence"]);
}

#[test]
fn a_new_field_in_a_known_frame_fails() {
    let mut trace = known();
    trace[KNOWN_FRAME + 1]["state"]["cached_velocity"][2] = json!(3.0);
    gate(&trace, 1, &["new divergence: cached_velocity in frame 10"]);
}

#[test]
fn a_larger_error_fails() {
    let trace = stepping(&[(KNOWN_FRAME, 0.08)]);
    let changes = gate(&trace, 1, &["larger error: origin in frame 10"]);
    assert_eq!(worse(&changes), ["larger-error"]);
}

#[test]
fn a_new_skip_fails_even_where_it_hides_the_divergence() {
    let mut trace = build_trace("ledge-01");
    trace[KNOWN_FRAME + 1]["state"] = json!({});
    let changes = gate(&trace, 1, &["new skip: frame 10"]);
    assert_eq!(changes.len(), 1, "a skip is no fix: {changes:?}");
}

#[test]
fn a_dropped_field_fails() {
    let mut trace = known();
    for record in &mut trace[1..] {
        let state = record["state"].as_object_mut().unwrap();
        state.remove("m_omegaVector");
    }
    let changes = gate(&trace, 1, &["dropped field: m_omegaVector"]);
    assert_eq!(worse(&changes), ["dropped-field"]);
}

#[test]
fn a_divergence_where_the_baseline_skipped_fails_even_if_a_known_one_hid_it() {
    let keep = |mut trace: Vec<Value>, state: fn(&Value) -> Value| {
        trace[1..]
            .iter_mut()
            .for_each(|it| it["state"] = state(&it["state"]));
        trace
    };
    let mut partial = build_trace("ledge-01");
    partial[KNOWN_FRAME + 1]["state"] = json!({});
    let sandbox = with_trace(&partial);
    sandbox.save("base.json", &[TRACE], 2);
    sandbox.write(TRACE, join_lines(&known()));
    let arguments = ["diff", TRACE, "--no-blame", "--baseline", "base.json"];
    sandbox
        .oracle(&arguments)
        .expect(1, &["new divergence: origin in frame 10"]);

    let position = |state: &Value| json!({"m_position": state["m_position"]});
    sandbox.write(TRACE, join_lines(&keep(known(), position)));
    sandbox.save("base.json", &[TRACE, "--no-blame"], 1);
    sandbox.write(TRACE, join_lines(&keep(stepping(&[(14, 0.01)]), position)));
    sandbox
        .oracle(&arguments)
        .expect(1, &["new divergence: origin in frame 14"]);
}

#[test]
#[ignore = "slow: several blames"]
fn a_failed_run_or_one_of_other_settings_is_no_baseline() {
    let sandbox = with_a_bug();
    sandbox.save("failed.json", &["bad.trace.jsonl", "absent"], 2);
    let diff = |more: &[&str]| sandbox.oracle(&[&["diff", "bad.trace.jsonl"], more].concat());
    diff(&["--baseline=failed.json"]).expect(2, &["failed.json", "cannot be a baseline"]);
    diff(&["--baseline=bad.json", "--tolerance=position=10"]).expect(2, &["another --tolerance"]);

    sandbox
        .oracle(&["hunt", "fsf", "--cases", "1", "-o", "clean"])
        .expect(0, &[]);
    let report = ["report", "clean", "--baseline=bad.json", "-oout"];
    sandbox.oracle(&report).expect(2, &["nothing was compared"]);
}

#[test]
fn an_improvement_passes_and_is_shown() {
    let smaller = stepping(&[(KNOWN_FRAME, 0.02)]);
    gate(&smaller, 0, &["smaller error: origin in frame 10"]);
    gate(&stepping(&[]), 0, &["fixed: origin in frame 10"]);
}

#[test]
fn a_fix_does_not_pay_for_a_break() {
    let phrases = ["fixed: origin in frame 10", "new divergence"];
    gate(&stepping(&[(14, 0.01)]), 1, &phrases);
}

#[test]
#[ignore = "slow: several blames"]
fn suspects_play_no_part() {
    let sandbox = with_a_bug();
    let other = sandbox.read("bad.json").replace(QUIRK, "acdream-no-fsf");
    sandbox.write("other.json", other);
    sandbox.save("unblamed.json", &["bad.trace.jsonl", "--no-blame"], 1);
    for baseline in ["other.json", "unblamed.json"] {
        let result = sandbox.diff(&["bad.trace.jsonl", "--baseline", baseline], 0);
        assert_eq!(result["baseline"]["changes"], json!([]));
    }
}

#[test]
fn report_gates_too_and_marks_the_function_that_changed() {
    let sandbox = with_a_bug();
    sandbox.write_trace("good", SCENARIO, &[]);
    sandbox.save("good.json", &["good.trace.jsonl"], 0);
    let gated = [
        "report",
        "bad.json",
        "-oout",
        "--baseline=good.json",
        "--format=markdown",
    ];
    sandbox.oracle(&gated).expect(1, &["**Newly broken**"]);
    let report: Value = serde_json::from_str(&sandbox.read("out/report.json")).unwrap();
    let cell = &super::row(&report, super::guilty().name)["builds"][0];
    assert_eq!([&cell["was"], &cell["status"]], ["conforms", "diverges"]);
    assert!(sandbox.read("out/report.md").contains("**Newly broken**"));
    sandbox.report_of("bad.json", Some("bad.json"), false);
}

#[test]
#[ignore = "slow: several blames"]
fn a_scenario_that_the_baseline_lacks_passes_only_if_it_agrees() {
    let sandbox = with_trace(&known());
    sandbox.save("base.json", &[TRACE], 1);
    let arguments = ["diff", TRACE, "added.trace.jsonl", "--baseline=base.json"];
    sandbox.write_trace("added", SCENARIO, &[]);
    (sandbox.oracle(&arguments)).expect(0, &["Not in the baseline: kerb-01"]);
    sandbox.write_trace("added", SCENARIO, &[QUIRK]);
    let phrases = ["kerb-01  new divergence", "write the baseline again"];
    sandbox.oracle(&arguments).expect(1, &phrases);
}

#[test]
fn no_added_or_changed_scenario_pays_for_a_lost_one() {
    let sandbox = with_trace(&known());
    sandbox
        .write_trace("a", "friction-01", &[])
        .write_trace("b", "friction-01", &[]);
    sandbox.write_trace("added", SCENARIO, &[]);
    let both = [TRACE, "a.trace.jsonl", "b.trace.jsonl"];
    sandbox.save("base.json", &both, 1);
    let gate =
        |inputs: &[&str]| sandbox.oracle(&[&["diff", "--baseline=base.json"], inputs].concat());
    gate(&[TRACE, "b.trace.jsonl", "added.trace.jsonl"]).expect(1, &["friction-01  new skip"]);

    let mut shorter = scenario("ledge-01");
    (shorter["frames"].as_array_mut().unwrap()).truncate(KNOWN_FRAME);
    sandbox.write("ledge-01.scenario.json", shorter.to_string());
    sandbox.write(TRACE, join_lines(&known()[..=KNOWN_FRAME]));
    gate(&both).expect(1, &["ledge-01  new skip"]);
}

#[test]
fn a_capture_is_held_to_its_baseline_by_record() {
    let sandbox = Sandbox::new();
    sandbox.write("w.scenario.json", scenario("walk-01").to_string());
    let write = |wrong: usize| {
        let mut records = captures::records(core_case("walk-01"), Default::default());
        change_float(&mut records[wrong]["result"]["position"]["x"], |x| {
            x + 0.004
        });
        sandbox.write("c.jsonl", captures::text(&records));
    };
    let arguments = ["c.jsonl", "--world=w.scenario.json", "--no-blame"];
    let gate = || sandbox.oracle(&[&["diff", "--baseline=base.json"], &arguments[..]].concat());
    write(20);
    let mut old = sandbox.save("base.json", &arguments, 1);
    gate().expect(0, &["No worse"]);
    write(25);
    gate().expect(
        1,
        &[
            "fixed: origin in record 20",
            "new divergence: origin in record 25",
        ],
    );

    // As the first release wrote it.
    let ledger = &mut old["inputs"][0]["checks"][0]["ledger"];
    (ledger["is_partial"], ledger["checked"]) = (json!(true), json!(""));
    sandbox.write("base.json", old.to_string());
    write(20);
    gate().expect(0, &["1 check compared"]);
}

#[test]
fn leaving_a_bundled_scenario_out_is_a_new_skip() {
    let sandbox = with_trace(&known());
    sandbox.write_trace("other", "friction-01", &[]);
    sandbox.save("base.json", &[TRACE, "other.trace.jsonl"], 1);
    sandbox
        .oracle(&["diff", "other.trace.jsonl", "--baseline", "base.json"])
        .expect(1, &["ledge-01  new skip"]);
}

#[test]
fn comparing_nothing_is_an_error() {
    let sandbox = with_a_bug();
    sandbox.write(TRACE, join_lines(&known()));
    sandbox
        .oracle(&["diff", TRACE, "--baseline", "bad.json"])
        .expect(2, &["no scenario in common"]);
    sandbox
        .oracle(&["report", "a=bad.json", "--baseline", "b=bad.json", "-oout"])
        .expect(2, &["a baseline for \"b\", and no build of that name"]);
}

/// If this fails, no baseline that a port has committed matches its scenarios any more.
#[test]
fn a_scenarios_fingerprint_is_the_same_in_every_release() {
    let sandbox = with_trace(&build_trace(SCENARIO));
    let check = &sandbox.diff(&[TRACE], 0)["inputs"][0]["checks"][0];
    assert_eq!(check["ledger"]["fingerprint"], "85e472d1e5af0a40");
}

#[test]
fn vectors_are_held_to_their_baseline_by_call_and_field() {
    let mut vectors = parse_lines(&bundled("vectors/CSphere.slide_sphere.0x00536F40.jsonl.gz"));
    vectors[0]["source"] = "build".into();
    vectors[1]["out"]["return"] = "OK".into();
    let sandbox = Sandbox::new();
    sandbox.write("v.jsonl", join_lines(&vectors));
    sandbox.save("base.json", &["v.jsonl"], 1);
    let arguments = ["diff", "v.jsonl", "--baseline", "base.json"];
    sandbox.oracle(&arguments).expect(0, &["No worse"]);

    let point = &mut vectors[2]["out"]["path"]["global_low_point"];
    change_float(&mut point[2], |z| z + 1.0);
    vectors[1]["out"].as_object_mut().unwrap().remove("return");
    sandbox.write("v.jsonl", join_lines(&vectors));
    let phrases = [
        "new divergence: path.global_low_point",
        "dropped field: return in call 0",
    ];
    sandbox.oracle(&arguments).expect(1, &phrases);
}
