//! Making the findings anew from what blame says.

use std::collections::BTreeSet;
use std::path::PathBuf;

use asheron_formats::Result;
use asheron_results::hunt::{Finding, title};
use asheron_results::{Cause, Confidence, Example, Kind};
use rayon::prelude::*;

use super::Triage;
use super::causes::{Bug, find_bugs, known};
use crate::evidence::Failing;
use crate::known::{Home, Known};
use crate::lockstep::Account;
use crate::reproduction::{Held, Reproduction};

/// A guess with fewer cases of its own is counted as unexplained.
const CASES_FOR_A_GUESS: usize = 2;

/// What is being replaced.
struct Earlier {
    /// The place of its scenario among the failing cases.
    case: usize,
    finding: Finding,
}

impl Triage<'_> {
    pub(super) fn review(&mut self) -> Result<()> {
        self.file_all(find_bugs(self.sieve(), false))
    }

    /// A hasty review, for the patches of the plainest bugs. Unless they explain all, the findings
    /// wait for a whole one.
    pub(super) fn scout(&mut self) -> Result<()> {
        let bugs = find_bugs(self.sieve(), true);
        let at_home = |bug| Some((bug, Home::Case(*Bug::cases(bug).next()?)));
        let found = known(bugs.iter().filter(|it| it.is_applied()).filter_map(at_home));
        let target = self.hunt.target.hasty();
        let is_explained = |it: &Failing| {
            let trial = target.judge(&it.playback, &found);
            trial.is_some_and(|it| it.is_explained)
        };
        if self.evidence.failing.par_iter().all(is_explained) {
            return self.file_all(bugs);
        }
        self.known = found;
        Ok(())
    }

    fn file_all(&mut self, bugs: Vec<Bug>) -> Result<()> {
        let mut earlier = self.withdraw_findings();
        let (firm, guesses): (Vec<_>, Vec<_>) = bugs.into_iter().partition(Bug::is_firm);

        let (mut filed, mut saved) = (Vec::new(), Vec::new());
        for (index, bug) in firm.iter().enumerate() {
            let others = firm.iter().enumerate().filter(|it| it.0 != index);
            let others = known(others.map(|it| (it.1, Home::Finding(PathBuf::new()))));
            let made = self.file_bug(bug, &firm, &others, &mut earlier, &mut saved)?;
            filed.extend(made.map(|scenario| (bug, scenario)));
        }
        self.known = known(filed.iter().map(|it| (it.0, Home::Finding(it.1.clone()))));
        let (rest, known) = (self.left_over(&filed, guesses), self.known.clone());
        for bug in &rest {
            let made = self.file_bug(bug, &[], &known, &mut earlier, &mut saved)?;
            filed.extend(made.map(|scenario| (bug, scenario)));
        }

        self.count_cases(&filed);
        self.evidence.failing.extend(saved);
        self.evidence.thin_out();
        earlier.iter().for_each(|it| self.remove_files(&it.finding));
        (self.stand_in, self.waiting_since) = (None, None);
        Ok(())
    }

    /// Takes out the findings that rest on blame. Their hits go back to their cases.
    fn withdraw_findings(&mut self) -> Vec<Earlier> {
        let mut earlier = Vec::new();
        for (case, failing) in self.evidence.failing.iter_mut().enumerate() {
            let is_its = |it: &Finding| failing.is_saved && failing.is_of(&it.scenario);
            if let Some(place) = self.findings.iter().position(is_its) {
                let finding = self.findings.remove(place);
                failing.hits += finding.hits;
                earlier.push(Earlier { case, finding });
            }
            (failing.finding, failing.is_saved) = (None, false);
        }
        earlier
    }

    /// The guesses, and then what nothing accounts for, each with the cases that it alone has.
    fn left_over(&self, filed: &[(&Bug, PathBuf)], guesses: Vec<Bug>) -> Vec<Bug> {
        let (mut open, target, known) = (Vec::new(), self.hunt.target.hasty(), &self.known);
        let judge = |it: &Failing| target.judge(&it.playback, known);
        let trials: Vec<_> = self.evidence.failing.par_iter().map(judge).collect();
        for (case, trial) in trials.into_iter().enumerate() {
            let Some(trial) = trial.filter(|it| !it.is_explained) else {
                continue;
            };
            let near = trial.near.map(|bug| self.known.home(bug));
            // A patch that is only near the truth leaves some of its bug's frames wrong.
            let is_left_by = |frame, (bug, scenario): &(&Bug, PathBuf)| {
                let is_exact = (bug.general.iter()).any(|it| it.1 && it.0.mutations.is_empty());
                let is_near = near == Some(&Home::Finding(scenario.clone()))
                    && bug.confidence() < Confidence::Sure;
                !is_exact && (bug.has(case, frame) || is_near)
            };
            let is_open = |&frame: &usize| !filed.iter().any(|it| is_left_by(frame, it));
            open.extend(trial.diverges.filter(is_open).map(|frame| (case, frame)));
        }
        let with_cases = |cases: Vec<(usize, usize)>, bug: Bug| Bug {
            frames: (cases.into_iter().map(|it| (it.0, BTreeSet::from([it.1])))).collect(),
            ..bug
        };
        let mut rest = Vec::new();
        for guess in guesses {
            let is_its = |it: &(usize, usize)| guess.has(it.0, it.1);
            let own = open.iter().filter(|it| is_its(it)).count();
            if own >= CASES_FOR_A_GUESS || own == open.len() {
                let own = open.extract_if(.., |it| is_its(it)).collect();
                rest.push(with_cases(own, guess));
            }
        }
        rest.push(with_cases(open, Bug::default()));
        rest
    }

    /// Returns the scenario of its finding. It has none if it shows nothing that the hunt is for.
    fn file_bug(
        &mut self,
        bug: &Bug,
        rivals: &[Bug],
        others: &Known,
        earlier: &mut Vec<Earlier>,
        saved: &mut Vec<Failing>,
    ) -> Result<Option<PathBuf>> {
        let first = bug.cause.as_ref().and_then(|it| it.suspects.first());
        let held = Held {
            patch: first.and_then(|it| it.patch.as_ref()),
            others,
        };
        let name = bug.cause.as_ref().and_then(title);
        let can_stay = |it: &Earlier| {
            it.finding.cause_name == name && self.stand_in.as_ref() != Some(&it.finding.scenario)
        };
        let staying: Vec<_> =
            (earlier.iter().filter(|it| can_stay(it)).map(|it| it.case)).collect();
        let mut chosen = None;
        for (case, found) in self.best_cases(bug, rivals, held, &staying) {
            let number = self.evidence.failing[case].number;
            let stays = |it: &Earlier| {
                let is_alike = it.finding.kind == found.hit.symptom.kind;
                it.case == case && staying.contains(&case) && is_alike
            };
            if let Some(place) = earlier.iter().position(stays) {
                chosen = Some((earlier.remove(place).finding, found, number));
                break;
            }
            if let Some(small) = self.cut_down(found, held, number)? {
                let mut finding = self.describe(&small, number);
                finding.cause_name.clone_from(&name);
                let name = finding.name();
                self.save(&mut finding, &name, &small)?;
                chosen = Some((finding, small, number));
                break;
            }
        }
        let Some((mut finding, shown, number)) = chosen else {
            return Ok(None);
        };
        finding.hits = 0;
        self.attach(&mut finding, bug.cause.clone(), &shown);
        let options = &self.hunt.target.options;
        self.hunt.baseline.apply_to(&mut finding, |patch| {
            let patch = Some(patch);
            Held { patch, others }.account(&shown, options) == Account::Reproduces
        });
        let scenario = finding.scenario.clone();
        saved.push(Failing {
            finding: Some(scenario.clone()),
            is_saved: true,
            ..Failing::waiting(&shown.trial, number)
        });
        self.findings.push(finding);
        Ok(Some(scenario))
    }

    /// Gives a finding its cause, which from now on speaks of the finding's own case.
    fn attach(&self, finding: &mut Finding, cause: Option<Cause>, shown: &Reproduction) {
        (finding.causes, finding.suspects) = (Vec::new(), Vec::new());
        let Some(mut cause) = cause else { return };
        let (playback, options) = (shown.playback(), &self.hunt.target.options);
        for suspect in &mut cause.suspects {
            let account = |patch| Account::of(patch, playback, shown.frames(), options);
            suspect.reproduces = suspect.patch.as_ref().map(account) == Some(Account::Reproduces);
            (suspect.missing_objects).retain(|it| it.index_in(&playback.case).is_some());
        }
        let trace = finding.trace.as_ref().unwrap_or(&finding.expected);
        let name = finding.scenario.file_prefix().unwrap_or_default().display();
        let frame = match finding.kind {
            Kind::Divergence => None,
            _ => shown.trial.diverges,
        };
        cause.scenarios = vec![name.to_string()];
        cause.example = Example {
            input: trace.display().to_string(),
            scenario: Some(name.to_string()),
            frame: frame.unwrap_or(shown.hit.symptom.frame),
        };
        finding.suspects.clone_from(&cause.suspects);
        finding.causes.push(cause);
    }

    /// Puts each case down to one finding: that of the bug which acts first in it.
    fn count_cases(&mut self, filed: &[(&Bug, PathBuf)]) {
        for (case, failing) in self.evidence.failing.iter_mut().enumerate() {
            let acting = filed.iter().filter_map(|(bug, scenario)| {
                Some((bug.is_firm(), bug.frames.get(&case)?.first()?, scenario))
            });
            let first = acting.min_by_key(|it| (it.0, it.1)).map(|it| it.2);
            if let Some(finding) = self
                .findings
                .iter_mut()
                .find(|it| Some(&it.scenario) == first)
            {
                finding.hits += failing.hits;
                finding.first_case = finding.first_case.min(failing.number);
                failing.finding = first.cloned();
            }
        }
        (self.findings.iter_mut()).for_each(|it| it.hits = it.hits.max(1));
    }
}
