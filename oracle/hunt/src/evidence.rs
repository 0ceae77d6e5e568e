//! The cases that blame is given: a few of each look that fails, and a sample of those that pass.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use asheron_engine::compare::Playback;
use asheron_results::Kind;
use fastrand::Rng;

use crate::history::History;
use crate::tester::Trial;

const MOST_PASSING: usize = 120;
/// With so many cases waiting for blame, only the first of each look are added, and with twice as
/// many none.
const MOST_WAITING: usize = 80;
const FIRST_OF_A_LOOK: usize = 3;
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
pub(crate) struct Look {
    kinds: Vec<(Kind, String)>,
    near: Option<usize>,
}

impl Look {
    pub fn of(trial: &Trial) -> Self {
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
    looks: HashMap<Look, Lookalikes>,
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

    pub fn waiting(&self) -> impl Iterator<Item = &Failing> {
        self.failing.iter().filter(|it| it.is_waiting)
    }

    pub fn lacks_cases_of(&self, finding: &Path) -> bool {
        self.failing.iter().filter(|it| it.is_of(finding)).count() < FOR_A_FINDING
    }

    /// Counts a hit with the last of its look, and says so, unless it is time to keep another.
    pub fn count_as_a_repeat(&mut self, look: &Look) -> bool {
        let waiting = self.waiting().count();
        let Some(alike) = self.looks.get_mut(look) else {
            return waiting >= 2 * MOST_WAITING;
        };
        let is_full = waiting >= MOST_WAITING && alike.hits >= FIRST_OF_A_LOOK;
        let is_a_repeat = is_full || alike.hits < alike.next;
        if is_a_repeat {
            alike.hits += 1;
            self.failing[alike.kept].hits += 1;
        }
        is_a_repeat
    }

    /// Ever fewer of a look are kept, and fewer still where a known bug may be behind them.
    pub fn keep(&mut self, look: Look, failing: Failing) {
        let alike = self.looks.entry(look.clone()).or_default();
        alike.hits += 1;
        alike.next = match look.near {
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
    }
}
