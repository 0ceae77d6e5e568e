//! How a frame came out.

use asheron_formats::States;
use asheron_results::{Call, Counts, Divergence};
use asheron_scenario::{Frame, Snapshot, State};

use super::agreement::Mismatch;

pub const NO_KNOWN_FIELD: &str = "the frame has no field that the oracle compares";
pub(super) const TOO_FEW_DIGITS: &str = "the build prints too few digits for the tolerance: print 9 significant digits, or widen --tolerance";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    Close,
    /// `physics` goes the same way when its inputs or its arithmetic move by a few float steps.
    Rounding,
    Diverged,
    /// The other side reports too little to be compared, for this reason.
    Unknown(&'static str),
}

pub struct FrameVerdict {
    pub verdict: Verdict,
    pub mismatch: Mismatch,
    /// What `physics` started from.
    pub before: Snapshot,
    pub states_before: States,
    /// What it made of the frame: the states, and the calls that are watched.
    pub states: States,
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
        *self.count_in(counts) += 1;
    }

    pub fn count_in(self, counts: &mut Counts) -> &mut usize {
        match self {
            Verdict::Exact => &mut counts.exact,
            Verdict::Close => &mut counts.close,
            Verdict::Rounding => &mut counts.rounding,
            Verdict::Diverged => &mut counts.diverged,
            Verdict::Unknown(_) => &mut counts.skipped,
        }
    }
}

impl FrameVerdict {
    pub fn divergence(&self, frame: usize, line: Option<usize>, input: &Frame) -> Divergence {
        Divergence {
            state_before: Some(self.states_before.mover).filter(|it| *it != State::default()),
            input: Some(input.clone()),
            ..self.mismatch.divergence(frame, line)
        }
    }
}
