//! The detectors as `diff` runs them.

use serde_json::{Value, json};

use crate::support::*;

/// The symptoms that `diff` finds in the trace of `played`, taken as one of `judged`.
fn symptoms(played: &Value, judged: &Value, flags: &[&str], status: i32) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("s.scenario.json", played.to_string());
    let trace = sandbox.oracle(&[&["run", "--no-calls", "s.scenario.json"], flags].concat());
    sandbox.write("s.trace.jsonl", trace.stdout);
    sandbox.write("s.scenario.json", judged.to_string());
    let result = sandbox.diff(&["s.trace.jsonl"], status);
    let symptoms = &result["inputs"][0]["checks"][0]["symptoms"];
    symptoms.as_array().unwrap().clone()
}

#[test]
#[ignore = "slow: several blames"]
fn diff_says_that_retail_does_not_share_a_ports_wedge() {
    for (name, quirk, kind) in [
        ("wedge-02", "acdream-no-fsf", "fsf"),
        ("kerb-01", "acdream-bsp-sliding-normal", "sliding-normal"),
        ("stairs-continuous-01", "acdream-part-id-256", "part-id"),
    ] {
        let found = symptoms(&scenario(name), &scenario(name), &["--quirk", quirk], 1);
        let symptom = found.iter().find(|symptom| symptom["kind"] == kind);
        assert_eq!(symptom.unwrap()["retail_shares"], false, "{name}");
    }
}

#[test]
fn retails_own_steep_slope_wedge_is_reported_and_fails_nothing() {
    let mut jump = scenario("unusual-08");
    let mut frames = vec![json!({"dt": 0.035}); 30];
    frames[6]["set_velocity"] = json!([0, 4, 4]);
    jump["frames"] = frames.into();
    let found = symptoms(&jump, &jump, &[], 0);
    assert_eq!(found[0]["kind"], "steep-slope");
    assert_eq!(found[0]["retail_shares"], true);
}

#[test]
fn a_floor_that_a_build_lacks_is_lost_and_fallen_through() {
    let mut judged = scenario("kerb-01");
    let mut origin = judged["objects"][0]["position"]["origin"].clone();
    origin[2] = 19.0.into();
    judged["objects"][0]["position"]["origin"] = origin;
    judged["mover"]["position"]["origin"] = json!([84.0, 80.5, 21.0]);
    judged["frames"] = vec![json!({"dt": 0.04}); 30].into();
    let mut played = judged.clone();
    played["objects"] = json!([]);
    let found = symptoms(&played, &judged, &[], 1);
    let of_kind = |kind| found.iter().find(|symptom| symptom["kind"] == kind);
    assert_eq!(of_kind("fall-through").unwrap()["retail_shares"], false);
    assert_eq!(of_kind("lost-object").unwrap()["objects"][0], "0x40000001");
}

#[test]
fn a_floor_that_has_become_ethereal_is_none() {
    let mut falling = scenario("kerb-01");
    falling["objects"][0]["position"]["origin"][2] = 19.0.into();
    falling["mover"]["position"]["origin"] = json!([84.0, 80.5, 21.0]);
    falling["frames"] = vec![json!({"dt": 0.04}); 30].into();
    let command = json!({"object": "0x40000001", "op": "set_ethereal", "ethereal": 1});
    falling["frames"][0]["commands"] = json!([command]);
    assert_eq!(
        symptoms(&falling, &falling, &[], 0),
        Vec::<serde_json::Value>::new()
    );
}
