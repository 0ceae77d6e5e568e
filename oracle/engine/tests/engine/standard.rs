//! Only retail is the standard.

use asheron_builds::Failure;
use asheron_engine::compare::Playback;
use asheron_formats::Provenance;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Patch;
use asheron_scenario::{Frame, Hex, Scenario, State, WorldFile};
use asheron_testkit::Folder;
use serde_json::{Value, json};

use super::support::{build, case, check, played, total};

#[test]
fn a_builds_old_trace_only_names_its_scenario() {
    for (name, quirk, source) in [
        ("kerb-01", Quirk::HoltburgerNoStepUp, json!("build")),
        ("fall-01", Quirk::HoltburgerEuler, json!("physics")),
    ] {
        let bug = Patch::from(Quirks::from(quirk));
        let scenario = format!("{name}.scenario.json");
        let mut text =
            json!({"format": "trace/1", "scenario": scenario, "source": source}).to_string();
        for record in Playback::of_patch(&case(name).into(), &bug, false)
            .unwrap()
            .records
        {
            text += &format!("\n{}", json!(record));
        }
        let folder = Folder::new();
        folder.write("old.trace.jsonl", text);

        let buggy = check([folder.path("")], &build(bug, played));
        assert!(total(&buggy).diverged > 0);
        assert_eq!(buggy[0].expected, Provenance::Physics);
        let fixed = total(&check([folder.path("")], &build(Patch::RETAIL, played)));
        assert_eq!(fixed.exact, case(name).scenario.frames.len());
    }
}

#[test]
fn a_builds_old_vectors_only_ask_their_questions() {
    let header = json!({"format": "vectors/1", "function": "AC1Legacy::Vector3::is_zero", "address": "0x0050E7B0", "source": "build"});
    let wrong = json!({"in": {"this": [1.0, 0.0, 0.0]}, "out": {"return": 1}});
    let folder = Folder::new();
    std::fs::write(
        folder.path("").join("old.jsonl"),
        format!("{header}\n{wrong}\n"),
    )
    .unwrap();
    for (answer, diverged) in [(1, 1), (0, 0)] {
        let mut options = build(Patch::RETAIL, played);
        options.build = Some(asheron_builds::Launcher::in_process(move || {
            Answers(json!(answer))
        }));
        let counts = total(&check([folder.path("")], &options));
        assert_eq!((counts.checked(), counts.diverged), (1, diverged));
    }
}

#[test]
fn a_large_part_of_a_vector_widens_no_other_parts_tolerance() {
    let header = json!({"format": "vectors/1", "function": "Plane::localtoglobal", "address": "0x005AA0A0", "source": "retail"});
    let call = json!({"in": {}, "out": {"return": [0.0, 0.0, 1.0, -120.0]}});
    let folder = Folder::new();
    folder.write("plane.jsonl", format!("{header}\n{call}\n"));
    for (answer, diverged) in [
        ([0.005, 0.0, 1.0, -120.0], 1),
        ([0.0, 0.0, 1.0, -120.005], 0),
    ] {
        let mut options = build(Patch::RETAIL, played);
        options.build = Some(asheron_builds::Launcher::in_process(move || {
            Answers(json!(answer))
        }));
        assert_eq!(
            total(&check([folder.path("")], &options)).diverged,
            diverged
        );
    }
}

/// It returns this from every function.
struct Answers(Value);

impl asheron_builds::Port for Answers {
    fn layers(&self) -> &[asheron_formats::Layer] {
        asheron_formats::Layer::ALL
    }

    fn load(&mut self, _: &Scenario, _: &WorldFile) -> Result<(), Failure> {
        Err(Failure::Unsupported("scenarios".to_owned()))
    }

    fn step(&mut self, _: &Frame) -> Result<State, Failure> {
        Err(Failure::Unsupported("scenarios".to_owned()))
    }

    fn call(&mut self, _: Hex, _: &Value) -> Result<Value, Failure> {
        Ok(json!({"return": self.0}))
    }
}
