//! A copy of a trace that came on standard input, for a report's commands to read.

use asheron_engine::compare::Segment;
use asheron_formats::{Header, Record};
use asheron_results::picture::PipedTrace;

const MAX_BYTES: usize = 2 << 20;

/// Its states. `None` if it is too large, or does not begin at its scenario's set-up.
pub(super) fn copy(segment: &Segment) -> Option<PipedTrace> {
    if segment.before.is_some() {
        return None;
    }
    let scenario = segment
        .case
        .truncated(segment.frames.len())
        .self_contained();
    let scenario = serde_json::to_string(&scenario).expect("it is plain data");
    let mut header = Header::ours(PipedTrace::SCENARIO_FILE.to_owned(), Vec::new());
    header.source = segment.rules.source;
    let mut trace = serde_json::to_string(&header).expect("it is plain data") + "\n";
    for (index, frame) in segment.frames.iter().enumerate() {
        trace += &Record::new(Some(index), frame.theirs.clone(), None).to_line();
    }
    (scenario.len() + trace.len() <= MAX_BYTES).then_some(PipedTrace { scenario, trace })
}
