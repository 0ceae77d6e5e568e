//! From trials to findings, one for each bug.
//!
//! A fault is confirmed and then waits. Now and then blame is given all that has been kept, and its
//! causes become the findings. Crashes, unsteady builds and retail's own faults need no blame.

mod causes;
mod example;
mod files;
mod resume;
mod review;
mod unblamed;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use asheron_formats::Result;
use asheron_results::Kind;
use asheron_results::hunt::{Finding, Status};

use crate::confirm::{Confirmation, Referee};
use crate::evidence::{Evidence, Failing};
use crate::known::{Home, Known};
use crate::reproduction::Reproduction;
use crate::setup::Hunt;
use crate::sieve::Sieve;
use crate::tester::Trial;

/// Blame is dear, so it is first asked after so many cases, and then after so many times as many.
const FIRST_REVIEW: usize = 256;
const REVIEW_GROWTH: usize = 8;
/// With less time left, a hunt would do little else, so it waits for its end.
const ROOM_FOR_A_REVIEW: Duration = Duration::from_secs(120);
/// Rounding never spoils as many as one in so many cases.
const CASES_FOR_A_FAULT: usize = 20;
/// It does poorly on fewer, so these are waited for: for as many cases again as it took to find the
/// first, within these bounds.
const ENOUGH_CASES: usize = 6;
const WAIT: [usize; 2] = [64, 4096];

pub struct Triage<'a> {
    hunt: &'a Hunt,
    /// As a finding's `found_in` has it.
    subject: String,
    referee: Referee,
    evidence: Evidence,
    pub findings: Vec<Finding>,
    pub known: Known,
    /// The cases that differed only by rounding.
    pub rounding: usize,
    /// What this run has played.
    cases: usize,
    frames: usize,
    /// The cases with a fault that no known bug explained.
    faults: usize,
    next_review: usize,
    /// The number of cases at which the first that is waiting came.
    waiting_since: Option<usize>,
    /// It holds a waiting case on disk until blame has seen it.
    stand_in: Option<PathBuf>,
    /// How many cases of a finding have had a symptom of some other kind.
    symptoms: HashMap<(PathBuf, Kind), usize>,
    unblamed: HashMap<(Kind, Status, String), unblamed::Lookalikes>,
    /// The scenarios of earlier runs, whose files are never removed.
    inherited: HashSet<PathBuf>,
    /// Findings that only time can show to be fixed, with their hits when this run began.
    on_probation: Vec<(PathBuf, usize)>,
}

impl<'a> Triage<'a> {
    pub fn new(hunt: &'a Hunt, subject: String) -> Self {
        Triage {
            hunt,
            subject,
            referee: Referee::new(hunt.target.clone()),
            evidence: Evidence::default(),
            findings: Vec::new(),
            known: Known::default(),
            rounding: 0,
            cases: 0,
            frames: 0,
            faults: 0,
            next_review: FIRST_REVIEW,
            waiting_since: None,
            stand_in: None,
            symptoms: HashMap::new(),
            unblamed: HashMap::new(),
            inherited: HashSet::new(),
            on_probation: Vec::new(),
        }
    }

    /// Whether the hunt has had its time, or has the one finding that it was after.
    pub fn is_over(&self) -> bool {
        let budget = &self.hunt.budget;
        let counts = |it: &Finding| it.is_new() && self.stand_in.as_ref() != Some(&it.scenario);
        (budget.until_first && self.findings.iter().any(counts)) || budget.is_over(Duration::ZERO)
    }

    pub fn sieve(&self) -> Sieve<'_> {
        Sieve {
            target: &self.hunt.target,
            known: &self.known,
            evidence: &self.evidence,
            is_plainly_faulty: self.is_plainly_faulty(),
        }
    }

    /// Whether a fault is seldom rounding: the build has none, or has far more faults than that.
    fn is_plainly_faulty(&self) -> bool {
        let has_a_bug = self.evidence.failing.iter().any(|it| it.is_saved);
        has_a_bug && (self.referee.is_exact() || self.faults * CASES_FOR_A_FAULT > self.cases)
    }

    /// Says whether there is a new finding to save.
    pub fn take(&mut self, trial: &Trial, number: usize) -> Result<bool> {
        self.cases += 1;
        self.frames += trial.playback.records.len();
        let before = self.findings.len();
        let needs_blame = |kind, is_a_fault| is_a_fault && kind != Kind::Crash;
        let mut has_changed = false;
        for hit in &trial.hits {
            if !needs_blame(hit.symptom.kind, hit.symptom.is_a_fault()) {
                has_changed |= self.take_unblamed(trial, hit, number)?;
            }
        }
        let kind = trial.faults().map(|it| it.symptom.kind).min();
        self.evidence.failed += u64::from(kind.is_some());
        match kind {
            None => {
                self.rounding += usize::from(trial.has_rounding);
                self.evidence.offer_passing(&trial.playback);
            }
            Some(Kind::Crash) => {}
            Some(kind) => match trial.near.filter(|_| trial.is_explained) {
                Some(bug) => self.take_explained(trial, kind, bug, number),
                None => self.take_fault(trial, number)?,
            },
        }
        Ok(has_changed || self.findings.len() != before)
    }

    /// One more case of a bug that has a finding, which it may improve on.
    fn take_explained(&mut self, trial: &Trial, kind: Kind, bug: usize, number: usize) {
        let scenario = match self.known.home(bug) {
            Home::Finding(scenario) => scenario.clone(),
            Home::Case(case) => return self.evidence.failing[*case].hits += 1,
        };
        let Some(finding) = self.findings.iter_mut().find(|it| it.scenario == scenario) else {
            return;
        };
        finding.hits += 1;
        let seen = self.symptoms.entry((scenario.clone(), kind)).or_default();
        *seen += 1;
        let is_thin = finding.causes.first().is_some_and(|it| it.frames < 2);
        let is_news = *seen == 1 && (kind < finding.kind || is_thin);
        if is_news || self.evidence.lacks_cases_of(&scenario) {
            self.evidence.failing.push(Failing {
                hits: 0,
                finding: Some(scenario),
                is_waiting: is_news,
                ..Failing::waiting(trial, number)
            });
        }
    }

    fn take_fault(&mut self, trial: &Trial, number: usize) -> Result<()> {
        if trial.history.is_spoilt() {
            self.count_unsteady(&trial.history);
            return Ok(());
        }
        self.faults += 1;
        if self.evidence.count_as_a_repeat(trial) {
            return Ok(());
        }
        // Once time is up, a case is looked into only if it may decide the verdict.
        let is_late = self.hunt.budget.is_over(Duration::ZERO);
        if is_late && self.findings.iter().any(Finding::is_new) && self.stand_in.is_some() {
            return Ok(());
        }
        let mut failing = Failing::waiting(trial, number);
        let confirmation = match self.is_plainly_faulty() {
            true => self.referee.play_again(trial),
            false => self.referee.confirm(trial, &self.known),
        };
        match confirmation {
            Confirmation::Steady => {}
            // The interrupt may have reached the build too, and then the experiments say nothing.
            _ if self.hunt.budget.is_interrupted() => {}
            Confirmation::Rounding => {
                self.rounding += 1;
                return Ok(());
            }
            Confirmation::Unsteady(hit) => {
                return self.take_unsteady(Reproduction::new(trial, &hit), number);
            }
        }
        let first = trial.faults().min_by_key(|it| it.symptom.kind);
        if let Some(hit) = first.filter(|_| self.stand_in.is_none() && trial.near.is_none()) {
            let shown = Reproduction::new(trial, hit);
            let mut finding = self.describe(&shown, number);
            self.save(&mut finding, "not-yet-blamed", &shown)?;
            (finding.hits, failing.hits) = (1, 0);
            (failing.finding, failing.is_saved) = (Some(finding.scenario.clone()), true);
            self.stand_in = Some(finding.scenario.clone());
            self.findings.push(finding);
        }
        self.evidence.keep(trial, failing);
        Ok(())
    }

    /// Between rounds. Says whether blame was asked.
    pub fn review_if_due(&mut self) -> Result<bool> {
        let waiting = self.evidence.waiting().count();
        if waiting == 0 || self.is_over() {
            return Ok(false);
        }
        let since = *self.waiting_since.get_or_insert(self.cases);
        let has_waited = self.cases >= since + since.clamp(WAIT[0], WAIT[1]);
        let is_due = self.hunt.budget.until_first || self.cases >= self.next_review;
        let is_due = is_due && (waiting >= ENOUGH_CASES || has_waited);
        if !is_due {
            return Ok(false);
        }
        let budget = &self.hunt.budget;
        match budget.until_first || !budget.ends_within(ROOM_FOR_A_REVIEW) {
            true => self.review()?,
            false if self.next_review == FIRST_REVIEW => self.scout()?,
            false => {}
        }
        self.next_review = self.cases * REVIEW_GROWTH;
        Ok(true)
    }

    /// After the last round.
    pub fn finish(&mut self) -> Result<()> {
        if self.evidence.waiting().next().is_some() && !self.hunt.budget.is_interrupted() {
            self.review()?;
        }
        self.settle_chances();
        Ok(())
    }

    fn finding(&mut self, scenario: &Path) -> Option<&mut Finding> {
        self.findings.iter_mut().find(|it| it.scenario == scenario)
    }
}
