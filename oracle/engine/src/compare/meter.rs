//! Counting the functions that a frame runs.

use std::collections::BTreeSet;

use asheron_formats::Case;
use asheron_physics::probe::{Probe, functions};
use asheron_results::FunctionCounts;
use asheron_scenario::{Frame, Snapshot, Stage};

use super::evidence::{Evidence, Mark};
use crate::coverage::called;

/// Plays frames once more with every function recorded, which would slow the judge's experiments.
pub(super) struct Meter {
    stage: Stage,
    probe: Probe,
    /// The functions of the set-up, until a frame agrees.
    set_up: BTreeSet<usize>,
}

impl Meter {
    pub fn new(case: &Case) -> Option<Self> {
        let mut probe = Probe::new().recording(functions());
        let world = &case.world;
        let stage = probe.run(|| {
            Stage::geometry(&world.file)?;
            Stage::new(&world.geometry, &world.file, &case.scenario)
        });
        Some(Meter {
            stage: stage.ok()?,
            set_up: called(&probe).collect(),
            probe,
        })
    }

    fn of_frames(case: &Case) -> Option<Self> {
        Some(Meter {
            stage: case.stage().ok()?,
            probe: Probe::new().recording(functions()),
            set_up: BTreeSet::new(),
        })
    }

    pub fn count(
        &mut self,
        before: &Snapshot,
        frame: &Frame,
        agrees: bool,
        all: &mut FunctionCounts,
    ) {
        self.stage.restore(before);
        if self.probe.run(|| self.stage.play(frame)).is_err() {
            return;
        }
        for index in called(&self.probe) {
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
}

/// Of a capture, only the records that were kept for blame are counted.
pub(super) fn count_samples(evidence: &Evidence, all: &mut FunctionCounts) {
    for reel in evidence.reels() {
        if let Some(before) = &reel.before
            && let Some(mut meter) = Meter::of_frames(&reel.case)
        {
            let frame = &reel.case.scenario.frames[reel.start];
            meter.count(before, frame, reel.shots[0].mark != Mark::Diverged, all);
        }
    }
}
