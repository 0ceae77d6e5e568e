//! How a frame came out.

use asheron_results::{Call, Counts, Divergence};
use asheron_scenario::{Frame, Snapshot, State};

use super::agreement::Mismatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    Close,
    /// `physics` goes the same way when the inputs move by a few float steps.
    Rounding,
    Diverged,
    /// The other side reports nothing that can be compared.
    Unknown,
}

pub struct FrameVerdict {
    pub verdict: Verdict,
    pub mismatch: Mismatch,
    /// What `physics` started from.
    pub before: Snapshot,
    pub states_before: Vec<State>,
    /// What it made of the frame: each mover's state, and the calls that are watched.
    pub states: Vec<State>,
    pub calls: Vec<Call>,
    /// Why no later frame can be judged.
    pub dead_end: Option<&'static str>,
}

impl Verdict {
    /// With no excuse.
    pub fn of(mismatch: &Mismatch) -> Self {
        match (mismatch.is_exact(), mismatch.agrees()) {
            (true, _) => Verdict::Exact,
            (_, true) => Verdict::Close,
            _ => Verdict::Diverged,
        }
    }

    pub fn add_to(self, counts: &mut Counts) {
        *match self {
            Verdict::Exact => &mut counts.exact,
            Verdict::Close => &mut counts.close,
            Verdict::Rounding => &mut counts.rounding,
            Verdict::Diverged => &mut counts.diverged,
            Verdict::Unknown => &mut counts.skipped,
        } += 1;
    }
}

impl FrameVerdict {
    pub fn divergence(&self, frame: usize, line: Option<usize>, input: &Frame) -> Divergence {
        Divergence {
            state_before: Some(self.states_before[0]),
            input: Some(*input),
            ..self.mismatch.divergence(frame, line)
        }
    }
}
