//! The frames that blame can rerun. However long an input is, only so many are kept.

use std::sync::Arc;

use asheron_scenario::{Frame, Snapshot, State};

use super::Field;
use crate::read::Case;

const MAX_DIVERGED: usize = 48;
const MAX_AGREEING: usize = 16;

/// One frame, with all that it takes to play it again: set the case up, restore `before`, and play
/// [`Sample::input`].
#[non_exhaustive]
pub struct Sample {
    pub case: Arc<Case>,
    pub frame: usize,
    /// In lockstep, this holds the other side's previous state.
    pub before: Snapshot,
    /// What `physics` makes of the frame.
    pub ours: State,
    pub theirs: State,
    /// The fields that made it diverge; none if it agreed, or if only its calls differ.
    pub fields: Vec<Field>,
    /// Whether `before` may lack something that the other side had: the trace carries too little to
    /// restart from, or it ran free past a divergence.
    pub weak: bool,
    /// Whether no earlier frame of its trace diverged.
    pub first: bool,
}

impl Sample {
    pub fn input(&self) -> &Frame {
        &self.case.scenario.frames[self.frame]
    }
}

/// What one input's frames show.
#[derive(Default)]
pub struct Evidence {
    diverged: Reservoir<MAX_DIVERGED>,
    first_diverged: Reservoir<MAX_DIVERGED>,
    agreeing: Reservoir<MAX_AGREEING>,
}

impl Evidence {
    /// Each trace's first diverged frame, then an even sample of the later ones.
    pub fn diverged(&self) -> impl Iterator<Item = &Sample> {
        self.first_diverged.kept.iter().chain(&self.diverged.kept)
    }

    /// An even sample of the frames that were exact or close.
    pub fn agreeing(&self) -> impl Iterator<Item = &Sample> {
        self.agreeing.kept.iter()
    }

    pub(super) fn add_diverged(&mut self, sample: Sample) {
        let reservoir = if sample.first {
            &mut self.first_diverged
        } else {
            &mut self.diverged
        };
        reservoir.offer(|| sample);
    }

    pub(super) fn add_agreeing(&mut self, sample: impl FnOnce() -> Sample) {
        self.agreeing.offer(sample);
    }
}

/// A uniform sample of a stream, and the same one on every run.
#[derive(Default)]
struct Reservoir<const SIZE: usize> {
    kept: Vec<Sample>,
    offered: u64,
}

impl<const SIZE: usize> Reservoir<SIZE> {
    fn offer(&mut self, sample: impl FnOnce() -> Sample) {
        self.offered += 1;
        if self.kept.len() < SIZE {
            return self.kept.push(sample());
        }
        let slot = fastrand::Rng::with_seed(self.offered).u64(..self.offered);
        if let Some(kept) = self.kept.get_mut(slot as usize) {
            *kept = sample();
        }
    }
}
