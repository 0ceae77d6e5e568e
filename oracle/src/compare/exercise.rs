//! How often each retail function ran in what was checked.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::{Probe, function_at, functions};
use asheron_scenario::{Frame, Hex, Snapshot, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Check, Evidence, Mark, Subject};
use crate::reach::called;
use crate::read::Case;

/// What ran one function. Being in a frame that diverged is no guilt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Runs {
    pub agreeing_frames: u32,
    pub diverged_frames: u32,
    /// Of traces in which some frame agreed.
    pub set_ups: u32,
    /// Its own, not its callers'.
    pub agreeing_vectors: u32,
    pub diverged_vectors: u32,
}

/// By address. A function that never ran is absent.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Exercise(BTreeMap<Hex, Runs>);

impl Exercise {
    pub fn of(&self, address: Hex) -> Runs {
        self.0.get(&address).copied().unwrap_or_default()
    }

    fn entry(&mut self, index: usize) -> &mut Runs {
        self.0.entry(Hex(functions()[index].address)).or_default()
    }

    pub fn add(&mut self, other: &Exercise) {
        for (&address, more) in &other.0 {
            let runs = self.0.entry(address).or_default();
            let pairs = [
                (&mut runs.agreeing_frames, more.agreeing_frames),
                (&mut runs.diverged_frames, more.diverged_frames),
                (&mut runs.set_ups, more.set_ups),
                (&mut runs.agreeing_vectors, more.agreeing_vectors),
                (&mut runs.diverged_vectors, more.diverged_vectors),
            ];
            for (sum, more) in pairs {
                *sum = sum.saturating_add(more);
            }
        }
    }

    /// Takes a finished check's counts out of it.
    pub(crate) fn take_from(&mut self, check: &mut Check) {
        self.add(&std::mem::take(&mut check.exercise));
        if let Subject::Vectors { address, .. } = check.subject
            && let Some(function) = function_at(address.0)
        {
            let (runs, counts) = (self.entry(function.index), check.summary);
            runs.agreeing_vectors += (counts.checked() - counts.diverged) as u32;
            runs.diverged_vectors += counts.diverged as u32;
        }
    }

    /// Of a capture, only the records that were kept for blame are counted.
    pub(super) fn add_samples(&mut self, evidence: &Evidence) {
        for reel in evidence.reels() {
            if let Some(before) = &reel.before
                && let Some(mut meter) = Meter::of_frames(&reel.case)
            {
                let frame = &reel.case.scenario.frames[reel.start];
                meter.count(before, frame, reel.shots[0].mark != Mark::Diverged, self);
            }
        }
    }
}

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

    pub fn count(&mut self, before: &Snapshot, frame: &Frame, agrees: bool, all: &mut Exercise) {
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
