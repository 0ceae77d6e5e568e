//! Choosing the faults that are worth a search for rounding. Most are repeats, and are not.

use crate::evidence::Evidence;
use crate::frame::footprint;
use crate::known::Known;
use crate::tester::{Target, Trial};

#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a> {
    pub target: &'a Target,
    pub known: &'a Known,
    pub evidence: &'a Evidence,
    /// Whether so few faults can be rounding that only a finding's own case is searched for it.
    pub is_plainly_faulty: bool,
}

impl Sieve<'_> {
    /// Gives a trial its footprint, and judges it with care if it may be kept.
    pub fn settle(self, mut trial: Trial) -> Trial {
        let is_open = !trial.is_explained && !trial.has_crashed();
        let Some(frame) = trial.diverges.filter(|_| is_open) else {
            return trial;
        };
        if trial.footprint.is_none() {
            trial.footprint = footprint(&trial.playback, frame, &self.target.options);
        }
        if !trial.is_hasty || self.is_plainly_faulty || self.evidence.is_a_repeat(&trial) {
            return trial;
        }
        match self.target.judge_again(&trial, self.known) {
            Some(again) => self.settle(again),
            None => trial,
        }
    }
}
