//! Counting the functions that frames run.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use asheron_formats::{Case, Layer, Result};
use asheron_physics::probe::{Probe, functions};
use asheron_results::{FunctionCounts, Patch, layer_of};
use asheron_scenario::{Frame, Snapshot};

use super::evidence::Evidence;
use crate::coverage::{called, watched_replay};
use crate::replay::Replay;

/// Plays frames once more with every function recorded, which would slow the judge's experiments.
pub(super) struct Meter {
    replay: Replay,
    /// The functions of the set-up, until a frame agrees.
    set_up: BTreeSet<usize>,
}

impl Meter {
    pub fn new(case: &Case, patch: &Patch) -> Result<Self> {
        let (replay, set_up) = watched_replay(case, patch)?;
        Ok(Meter { replay, set_up })
    }

    pub fn count(
        &mut self,
        before: &Snapshot,
        frame: &Frame,
        agrees: bool,
        all: &mut FunctionCounts,
    ) {
        self.replay.restore(before);
        if self.replay.play(frame).is_err() {
            return;
        }
        for index in self.replay.probe().into_iter().flat_map(called) {
            let runs = all.entry(index);
            runs.agreeing_frames += u32::from(agrees);
            runs.diverged_frames += u32::from(!agrees);
        }
        if agrees {
            for index in std::mem::take(&mut self.set_up) {
                all.entry(index).set_ups += 1;
            }
        }
    }

    /// Those that the last frame ran.
    pub fn layers(&self) -> BTreeSet<Layer> {
        static BY_INDEX: LazyLock<Vec<Layer>> =
            LazyLock::new(|| functions().iter().map(layer_of).collect());
        let calls = self.replay.probe().map_or(&[][..], Probe::calls);
        let mut layers = BTreeSet::new();
        layers.extend(calls.iter().map(|it| BY_INDEX[it.function.index]));
        layers
    }
}

/// Of a capture, only the records that were kept for blame are counted, and no set-up.
pub(super) fn count_samples(evidence: &Evidence, patch: &Patch, all: &mut FunctionCounts) {
    for segment in evidence.segments() {
        if let (Some(before), Ok(mut replay)) = (&segment.before, Replay::new(&segment.case, patch))
        {
            replay.watch(Some(Probe::new().recording(functions())));
            let set_up = BTreeSet::new();
            let agrees = !segment.frames[0].diverged;
            Meter { replay, set_up }.count(before, segment.input(0), agrees, all);
        }
    }
}
