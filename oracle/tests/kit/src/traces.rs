//! Traces: the reference's, and those that a port would write.

use asheron_formats::Case;
use asheron_physics::quirks::Quirks;
use asheron_scenario::{Stage, State};
use serde_json::Value;

use crate::corpus::bundled;

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn join_lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// A reference trace: its header, then frame N at N + 1.
pub fn reference_trace(name: &str) -> Vec<Value> {
    parse_lines(&bundled(&format!("scenarios/{name}.trace.jsonl.gz")))
}

/// The same as a port would write it: states, and no calls.
pub fn build_trace(name: &str) -> Vec<Value> {
    let mut trace = reference_trace(name);
    trace[0]["source"] = "build".into();
    for line in &mut trace {
        line.as_object_mut().unwrap().remove("calls");
    }
    trace
}

/// The state after each frame.
pub fn play(case: &Case, quirks: Quirks) -> Vec<State> {
    quirks.run(|| {
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).unwrap();
        let step = |frame| {
            stage.play(frame).unwrap();
            stage.state()
        };
        case.scenario.frames.iter().map(step).collect()
    })
}

/// As a port would write them.
pub fn states_trace(case: &Case, states: &[State]) -> String {
    let header =
        serde_json::json!({"format": "trace/1", "scenario": case.file_name(), "source": "build"});
    let record = |(frame, state)| {
        let state = serde_json::to_string(state).unwrap();
        format!("{{\"frame\":{frame},\"state\":{state}}}\n")
    };
    let records: String = states.iter().enumerate().map(record).collect();
    format!("{header}\n{records}")
}

pub fn change_float(value: &mut Value, change: impl Fn(f32) -> f32) {
    *value = change(value.as_f64().unwrap() as f32).into();
}
