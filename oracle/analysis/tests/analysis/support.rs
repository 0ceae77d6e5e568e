use std::sync::LazyLock;

pub use asheron_engine::compare::Options;
use asheron_formats::{Case, Library};
use asheron_physics::quirks::Quirks;
use asheron_scenario::State;
pub use asheron_testkit::*;
use serde_json::Value;

/// The states of each core scenario in plain `physics`.
pub static SOUND: LazyLock<Vec<Vec<State>>> = LazyLock::new(|| {
    let cases = core_cases().iter();
    cases.map(|case| play(case, Quirks::NONE)).collect()
});

/// The result for traces that diverge, whose scenarios are bundled or else are `case`.
#[track_caller]
pub fn blame(traces: &str, case: Option<&Case>, options: &Options) -> Value {
    let folder = Folder::new();
    if let Some(case) = case {
        folder.write_case(case);
    }
    let traces = folder.write("t.jsonl", traces).path("t.jsonl");
    diverging(&traces, &Library::default(), options)
}

/// The same for a build that gives these states.
#[track_caller]
pub fn blame_states(case: &Case, states: &[State]) -> Value {
    blame(&states_trace(case, states), Some(case), &Options::default())
}

/// A faulty build's traces of the scenarios in which it differs from retail.
pub fn fault_traces(fault: &str) -> String {
    let packed = std::fs::File::open(workspace().join(format!("corpus/faults/{fault}.jsonl.gz")));
    std::io::read_to_string(flate2::read::MultiGzDecoder::new(packed.unwrap())).unwrap()
}

/// A folder with these traces, and the sound ones of every `step`th of the other core scenarios.
pub fn with_sound_traces(differing: &str, step: usize) -> Folder {
    let all = core_cases().iter().zip(&*SOUND);
    let same = all.filter(|(case, _)| !differing.contains(&format!("\"{}\"", case.file_name())));
    let same = same
        .step_by(step)
        .map(|(case, states)| states_trace(case, states));
    let folder = Folder::new();
    folder
        .write("same.jsonl", same.collect::<String>())
        .write("differing.jsonl", differing);
    folder
}
