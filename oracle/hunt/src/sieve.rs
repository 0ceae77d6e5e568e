//! Choosing the faults that are worth a search for rounding. Most are repeats, and are not.

use asheron_engine::compare::Playback;
use asheron_engine::replay::Replay;
use asheron_physics::probe::{Probe, functions};
use fixedbitset::FixedBitSet;

use crate::evidence::Evidence;
use crate::known::Known;
use crate::tester::{Target, Trial};

#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a> {
    pub target: &'a Target,
    pub known: &'a Known,
    pub evidence: &'a Evidence,
    /// Whether faults are so common that few of them can be rounding. Then only a finding's own
    /// case is searched for that.
    pub is_swamped: bool,
}

impl Sieve<'_> {
    /// Gives a trial its footprint, and judges it with care if it may be kept.
    pub fn settle(self, mut trial: Trial) -> Trial {
        let is_open = !trial.is_explained && !trial.has_crashed();
        let Some(frame) = trial.diverges.filter(|_| is_open) else {
            return trial;
        };
        if trial.footprint.is_none() {
            trial.footprint = self.footprint(&trial.playback, frame);
        }
        if !trial.is_hasty || self.is_swamped || self.evidence.is_a_repeat(&trial) {
            return trial;
        }
        match self.target.judge_again(&trial, self.known) {
            Some(again) => self.settle(again),
            None => trial,
        }
    }

    fn footprint(self, playback: &Playback, frame: usize) -> Option<FixedBitSet> {
        let options = &self.target.options;
        let replay = Replay::new(&playback.case, &options.patch()).ok()?;
        let mut replay = replay.judging_by(options.rules(playback.source));
        let inputs = &playback.case.scenario.frames;
        for (input, record) in inputs[..frame].iter().zip(&playback.records) {
            replay.follow(input, &record.state).ok()?;
        }
        let watched = functions().iter().filter(|it| it.layer != "math");
        replay.watch(Some(Probe::new().covering(watched)));
        replay.play(&inputs[frame]).ok()?;
        let hits = replay.probe()?.coverage().iter();
        Some(hits.map(|it| it.site.function().index).collect())
    }
}
