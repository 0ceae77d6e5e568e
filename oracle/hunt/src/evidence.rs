//! The cases that blame is given: a few of each look that fails, and a sample of those that pass.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use asheron_engine::compare::Playback;
use asheron_results::Kind;
use fastrand::Rng;
use fixedbitset::FixedBitSet;

use crate::history::History;
use crate::tester::Trial;

const MOST_PASSING: usize = 120;
/// With so many cases waiting for blame, only new looks and footprints are added, and then none.
const MOST_ALIKE: usize = 80;
const MOST_WAITING: usize = 280;
/// A function is rare until more than so many of them have run it.
const FOR_A_FUNCTION: usize = 4;
/// What is kept of a finding's cases, for the next time that blame is asked.
const FOR_A_FINDING: usize = 8;

/// A case with a fault that has been confirmed.
pub(crate) struct Failing {
    pub playback: Playback,
    pub history: History,
    /// The most telling of its faults.
    pub kind: Option<Kind>,
    /// How many cases ran before it.
    pub number: usize,
    /// It and the cases like it, that no finding has counted yet.
    pub hits: usize,
    /// The scenario of the finding that it has been put down to.
    pub finding: Option<PathBuf>,
    /// Whether it is that very scenario.
    pub is_saved: bool,
    /// Whether it is a reason to ask blame again.
    pub is_waiting: bool,
}

impl Failing {
    pub fn waiting(trial: &Trial, number: usize) -> Self {
        Failing {
            playback: trial.playback.clone(),
            history: trial.history.clone(),
            kind: trial.faults().map(|it| it.symptom.kind).min(),
            number,
            hits: 1,
            finding: None,
            is_saved: false,
            is_waiting: true,
        }
    }

    pub fn is_of(&self, finding: &Path) -> bool {
        self.finding.as_deref() == Some(finding)
    }
}

/// What tells faults apart before blame has been asked.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Look {
    kinds: Vec<(Kind, String)>,
    near: Option<usize>,
}

impl Look {
    fn of(trial: &Trial) -> Self {
        let kinds = trial.faults().map(|it| (it.symptom.kind, it.mark.clone()));
        Look {
            kinds: kinds.collect(),
            near: trial.near,
        }
    }
}

#[derive(Default)]
struct Lookalikes {
    hits: usize,
    /// The hit from which the next is kept.
    next: usize,
    /// The place of the last that was.
    kept: usize,
}

#[derive(Default)]
pub(crate) struct Evidence {
    pub failing: Vec<Failing>,
    pub passing: Vec<Playback>,
    passed: u64,
    /// How many cases have had a fault.
    pub failed: u64,
    looks: HashMap<Look, Lookalikes>,
    /// Of the cases that are waiting.
    footprints: Vec<FixedBitSet>,
}

impl Evidence {
    /// Keeps an even sample, and the same one on every run.
    pub fn offer_passing(&mut self, playback: &Playback) {
        self.passed += 1;
        if self.passing.len() < MOST_PASSING {
            return self.passing.push(playback.clone());
        }
        let slot = Rng::with_seed(self.passed).u64(..self.passed);
        if let Some(kept) = self.passing.get_mut(slot as usize) {
            kept.clone_from(playback);
        }
    }

    pub fn passing_share(&self) -> f64 {
        self.passed as f64 / (self.passed + self.failed).max(1) as f64
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Failing> {
        self.failing.iter().filter(|it| it.is_waiting)
    }

    pub fn lacks_cases_of(&self, finding: &Path) -> bool {
        self.failing.iter().filter(|it| it.is_of(finding)).count() < FOR_A_FINDING
    }

    /// Whether it is not yet time to keep another of its look, and it has run no other code than they.
    pub fn is_a_repeat(&self, trial: &Trial) -> bool {
        let waiting = self.waiting().count();
        let is_wanted = match self.looks.get(&Look::of(trial)) {
            None => true,
            Some(alike) => alike.hits >= alike.next && waiting < MOST_ALIKE,
        };
        let is_novel = || trial.footprint.as_ref().is_some_and(|it| self.is_novel(it));
        waiting >= MOST_WAITING || !(is_wanted || is_novel())
    }

    /// A frame may hold another bug if it runs a function that the others did not, or leaves out one
    /// of each of theirs.
    fn is_novel(&self, footprint: &FixedBitSet) -> bool {
        let are_few = |most, is_one: &dyn Fn(&FixedBitSet) -> bool| {
            self.footprints
                .iter()
                .filter(|it| is_one(it))
                .nth(most)
                .is_none()
        };
        let is_rare = |function| are_few(FOR_A_FUNCTION, &|it| it.contains(function));
        are_few(0, &|it| it.is_subset(footprint)) || footprint.ones().any(is_rare)
    }

    /// Counts a repeat with the last of its look, and says whether it is one.
    pub fn count_as_a_repeat(&mut self, trial: &Trial) -> bool {
        let is_a_repeat = self.is_a_repeat(trial);
        if is_a_repeat && let Some(alike) = self.looks.get_mut(&Look::of(trial)) {
            alike.hits += 1;
            self.failing[alike.kept].hits += 1;
        }
        is_a_repeat
    }

    /// Ever fewer of a look are kept, and fewer still where a known bug may be behind them.
    pub fn keep(&mut self, trial: &Trial, failing: Failing) {
        self.footprints.extend(trial.footprint.clone());
        let alike = self.looks.entry(Look::of(trial)).or_default();
        alike.hits += 1;
        alike.next = match trial.near {
            None => alike.hits + alike.hits / 4,
            Some(_) => 2 * alike.hits,
        };
        alike.kept = self.failing.len();
        self.failing.push(failing);
    }

    /// After blame: keeps a few cases of each finding, and starts to count looks anew.
    pub fn thin_out(&mut self) {
        let mut counts: HashMap<PathBuf, usize> = HashMap::new();
        self.failing.retain_mut(|it| {
            (it.is_waiting, it.hits) = (false, 0);
            let Some(finding) = &it.finding else {
                return false;
            };
            let count = counts.entry(finding.clone()).or_default();
            *count += 1;
            it.is_saved || *count < FOR_A_FINDING
        });
        self.looks.clear();
        self.footprints.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footprint_is_novel_with_a_rare_function_or_without_a_common_one() {
        let footprint = |functions: &[usize]| functions.iter().copied().collect::<FixedBitSet>();
        let kept = [footprint(&[0, 1, 2]), footprint(&[0, 1, 3])];
        let evidence = Evidence {
            footprints: vec![kept; FOR_A_FUNCTION + 1].concat(),
            ..Evidence::default()
        };
        assert!(!evidence.is_novel(&footprint(&[0, 1, 2, 3])));
        assert!(evidence.is_novel(&footprint(&[0, 1, 2, 4])));
        assert!(evidence.is_novel(&footprint(&[0, 2, 3])));
    }
}
