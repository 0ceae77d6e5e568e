//! Traces: the reference's, and those that a port would write.

use asheron_formats::{Case, Provenance, Record, States, motion_case_text};
use asheron_physics::quirks::Quirks;
use asheron_scenario::{MotionHeader, Stage, State};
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

/// The trace of the mover and the other objects, as a port would write it.
pub fn whole_trace(case: &Case, quirks: Quirks) -> String {
    quirks.run(|| {
        let mut stage = case.stage().unwrap();
        let record = |(index, frame)| {
            stage.play(frame).unwrap();
            let states = States {
                others: stage.others().collect(),
                ..stage.state().into()
            };
            serde_json::to_string(&Record::new(Some(index), states, None)).unwrap() + "\n"
        };
        let records = case.scenario.frames.iter().enumerate().map(record);
        states_trace(case, &[]) + &records.collect::<String>()
    })
}

/// The file of a motion case with these quirks' results, up to any tick that they make unplayable.
pub fn motion_trace(header: &MotionHeader, case: &Case, quirks: Quirks) -> String {
    quirks.run(|| {
        let (mut stage, lines) = (case.stage().unwrap(), &case.scenario.frames);
        let outputs = lines
            .iter()
            .map_while(|it| stage.play_line(it, &mut ()).ok());
        let records = Vec::from_iter(outputs.map(|it| Record::new(None, it, None)));
        motion_case_text(header, Provenance::Build, lines, &records)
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
