//! Choosing the case that shows a bug best, and cutting it down.

use std::cmp::Reverse;

use asheron_formats::Result;
use asheron_physics::quirks::Quirks;
use asheron_results::Kind;
use itertools::Itertools;

use super::Triage;
use super::causes::Bug;
use crate::confirm::{Confirmation, Referee};
use crate::inspect::of_divergence;
use crate::reproduction::{Held, Reproduction};

/// So many of a bug's cases are looked at, for the one that shows it best.
const CANDIDATES: usize = 16;

impl Triage<'_> {
    /// The best first. A wedge says more than a divergence. Then a case that is `staying` spares
    /// the user a new file.
    pub(super) fn best_cases(
        &self,
        bug: &Bug,
        rivals: &[Bug],
        held: Held<'_>,
        staying: &[usize],
    ) -> Vec<(usize, Reproduction)> {
        let target = self.hunt.target.hasty();
        let options = &target.options;
        let mut cases: Vec<usize> = bug.frames.keys().copied().collect();
        let kind = |case: usize| self.evidence.failing[case].kind;
        cases.sort_by_key(|&it| (!staying.contains(&it), bug.example != Some(it), kind(it)));
        let (mut candidates, mut hidden) = (Vec::new(), None);
        for case in cases.into_iter().take(CANDIDATES) {
            let failing = &self.evidence.failing[case];
            let trial = target.judge(&failing.playback, held.others);
            let Some(mut trial) = trial.filter(|it| !it.is_explained) else {
                continue;
            };
            trial.history = failing.history.clone();
            for hit in trial.faults() {
                let shown = Reproduction::new(&trial, hit);
                // A wedge goes to the bug that acted last before it.
                let frames = rivals
                    .iter()
                    .filter_map(|it| it.frames.get(&case))
                    .flatten();
                let last = frames.filter(|it| shown.frames().contains(it)).max();
                if last.map_or(rivals.is_empty(), |&frame| bug.has(case, frame)) {
                    candidates.push((case, shown));
                }
            }
            hidden = hidden.or(Some((case, trial)));
        }
        // Many objects share a key, so one that is passed through for another reason often does too.
        let is_no_quirk = held.patch.is_some_and(|it| it.quirks == Quirks::NONE);
        candidates.sort_by_cached_key(|(case, shown)| {
            let (symptom, account) = (&shown.hit.symptom, Reverse(held.account(shown, options)));
            let is_unseen = shown.trial.parting.is_none();
            (
                is_no_quirk && symptom.kind == Kind::PartId,
                symptom.kind,
                !staying.contains(case),
                account,
                is_unseen,
                symptom.frame,
            )
        });
        // In each of its cases, a bug with no patch may come first.
        let behind = || {
            let (case, trial) = hidden.filter(|_| self.hunt.target.goal.wants(Kind::Divergence))?;
            let judged = trial.playback.frame(*bug.frames[&case].first()?, options);
            let hit = of_divergence(&judged.ok().filter(|it| it.divergence.is_some())?);
            Some((case, Reproduction { trial, hit }.cut_short()))
        };
        if candidates.is_empty() {
            candidates.extend(behind());
        }
        candidates.into_iter().unique_by(|it| it.0).collect()
    }

    /// The smallest case that is still a bug on a new process. `None` if not even the one found is.
    pub(super) fn cut_down(
        &mut self,
        found: Reproduction,
        held: Held<'_>,
        number: usize,
    ) -> Result<Option<Reproduction>> {
        let (budget, referee) = (&self.hunt.budget, &mut self.referee);
        let confirm = |referee: &mut Referee, shown: &Reproduction| {
            referee.tester.restart();
            referee.confirm(&shown.trial, held.others)
        };
        let if_steady = |referee: &mut Referee, small: Option<Reproduction>| {
            small.filter(|it| matches!(confirm(referee, it), Confirmation::Steady))
        };
        let small = referee.tester.hastily(|it| found.shrink(held, it, budget));
        if let Some(small) = if_steady(referee, small) {
            return Ok(Some(small));
        }
        match confirm(referee, &found) {
            _ if budget.is_interrupted() => Ok(Some(found)),
            Confirmation::Unsteady(hit) => {
                self.take_unsteady(Reproduction { hit, ..found }, number)?;
                Ok(None)
            }
            Confirmation::Rounding => {
                self.rounding += 1;
                Ok(None)
            }
            // In haste it has slid into a tie.
            Confirmation::Steady => {
                let small = found.shrink(held, &mut referee.tester, budget);
                Ok(Some(if_steady(referee, small).unwrap_or(found)))
            }
        }
    }
}
