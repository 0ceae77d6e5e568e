//! The detectors as `diff` runs them, and `oracle ids`.

use asheron_engine::detect::{Move, examine, stalls};
use asheron_formats::{Case, Library};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Kind, Patch};
use asheron_scenario::{Stage, State};
use serde_json::{Value, json};

use crate::support::{Sandbox, scenario};

fn core_cases() -> Vec<Case> {
    let library = Library::default();
    let load = |name| library.load(&library.bundled(name).unwrap()).unwrap();
    asheron_corpus::core_scenarios().map(load).collect()
}

/// The state before the first frame, then after each.
fn play(case: &Case, quirks: Quirks) -> Vec<State> {
    quirks.run(|| {
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).unwrap();
        let mut states = vec![stage.state()];
        for frame in &case.scenario.frames {
            stage.play(frame).unwrap();
            states.push(stage.state());
        }
        states
    })
}

#[test]
fn the_reference_stalls_at_walls_and_has_no_symptom() {
    let mut counts = Vec::new();
    for case in core_cases() {
        let states = play(&case, Quirks::NONE);
        let symptoms = examine(&case, &asheron_results::Patch::RETAIL, &states[1..], true);
        assert_eq!(symptoms, [], "{}", case.scenario.name);
        let moves = Move::of_frames(&states[0], &states[1..], &case.scenario.frames);
        counts.push(stalls(&moves).len());
    }
    counts.retain(|&count| count > 0);
    assert_eq!((counts.iter().sum::<usize>(), counts.len()), (41, 35));
}

#[test]
fn each_quirk_wedges_in_as_many_scenarios_as_it_does_in_the_reference() {
    let cases = core_cases();
    let mut wedging = Vec::new();
    let mut losing = Vec::new();
    // The reference has no switch for the later ones.
    for &quirk in &Quirk::ALL[..36] {
        let examined = |case| {
            examine(
                case,
                &asheron_results::Patch::RETAIL,
                &play(case, quirk.into())[1..],
                true,
            )
        };
        let symptoms: Vec<_> = cases.iter().map(examined).collect();
        let scenarios = |kind| {
            let all = symptoms.iter();
            all.filter(|found| found.iter().any(|symptom| symptom.kind == kind))
                .count()
        };
        let counts = (scenarios(Kind::Fsf), scenarios(Kind::SlidingNormal));
        if counts != (0, 0) {
            wedging.push((quirk.name(), counts.0, counts.1));
        }
        if scenarios(Kind::PartId) > 0 {
            losing.push(quirk);
        }
    }
    wedging.sort();
    let expected = [
        ("acdream-bsp-sliding-normal", 0, 20),
        ("acdream-friction-threshold", 0, 1),
        ("acdream-no-fsf", 11, 0),
        ("acdream-part-id-256", 0, 3),
        ("holtburger-accel-cap", 0, 1),
        ("holtburger-no-step-down", 0, 4),
        ("holtburger-no-step-up", 0, 26),
        ("sliding-normal-keeps-z", 10, 4),
    ];
    assert_eq!(wedging, expected);
    assert_eq!(
        losing,
        [Quirk::AcdreamPartId256, Quirk::AcdreamShapeIdOffset]
    );
}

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
fn ids_finds_the_staircases_collision_in_a_list_and_in_a_scenario() {
    let sandbox = Sandbox::new();
    let list = "\u{feff}# stairs\r\n0x40F68221 3\r\n\r\n0xc0f68221,1\r\n0x40F68221 3\r\n";
    sandbox.write("ids.txt", list);
    sandbox.write("s.json", scenario("stairs-continuous-01").to_string());
    for input in ["ids.txt", "s.json"] {
        let run = sandbox.oracle(&["ids", input, "--format", "json"]);
        let report: Value = serde_json::from_str(&run.expect(1, &[]).stdout).unwrap();
        let mut collisions = report["collisions"].as_array().unwrap().iter();
        let collision = collisions.find(|collision| collision["key"] == "0xF6822100");
        let mut ids = collision.unwrap()["ids"].as_array().unwrap().clone();
        ids.sort_by_key(Value::to_string);
        assert_eq!(ids, ["0x40F68221", "0xC0F68221"]);
    }
    let ids = |flags: &[&str]| sandbox.oracle(&[&["ids", "ids.txt"], flags].concat());
    ids(&[]).expect(1, &["0xC0F68221 part 0 evicts 0x40F68221 part 0"]);
    ids(&["--bits", "64"]).expect(0, &["no key collides"]);
    ids(&["--scheme", "id+part*0x10000000"]).expect(0, &[]);
    ids(&["--scheme", "id + part * 0x40000000"]).expect(1, &["evicts 0x40F68221 part 2"]);
    ids(&["--scheme", "id^part"]).expect(2, &["id*256+part"]);
}

#[test]
fn ids_refuses_a_bad_list_by_its_line() {
    for (list, phrase) in [
        ("0x1 1\n0x2 many\n", "ids.txt:2: \"many\""),
        ("stairs 1\n", "ids.txt:1: \"stairs\""),
        ("0x1 4000000000\n", "ids.txt:1:"),
        ("# none\n", "nothing was checked"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("ids.txt", list);
        sandbox.oracle(&["ids", "ids.txt"]).expect(2, &[phrase]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("capture.jsonl", "{}\n{}\n");
    let run = sandbox.oracle(&["ids", "capture.jsonl"]);
    run.expect(2, &["capture.jsonl", "lists no objects"]);
}
