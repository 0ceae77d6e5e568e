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
