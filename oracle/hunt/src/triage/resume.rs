//! The standing of an earlier run's findings, now that the build may have changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use asheron_engine::compare::{Options, Playback};
use asheron_formats::{Library, Result, Source};
use asheron_physics::quirks::Quirks;
use asheron_results::hunt::{Finding, Goal, HuntResult, Status};
use asheron_results::values::{join, thousands};
use asheron_results::{CALLS, Confidence, Field, Kind, Patch};

use super::Triage;
use super::unblamed::QUIET_SPELLS;
use crate::confirm::Confirmation;
use crate::evidence::Failing;
use crate::folder::read_trace;
use crate::history::Run;
use crate::inspect::are_the_same;
use crate::known::{Home, Known, KnownBug, is_general};
use crate::lockstep::Account;
use crate::tester::{Subject, Trial, Unplayed};

impl Triage<'_> {
    /// Plays each of them again.
    pub fn take_up(&mut self, last: HuntResult) -> Result<()> {
        let (mut known, subject) = (Vec::new(), last.subject().to_owned());
        let goal = std::mem::replace(&mut self.referee.tester.target.goal, Goal::All);
        // A finding whose scenario was deleted has been dismissed.
        for mut finding in last.findings.into_iter().filter(|it| it.scenario.exists()) {
            let is_unconfirmed = finding.found_in.is_empty();
            if finding.status == Status::Baseline {
                finding.status = Status::New;
            }
            finding.not_fixed_because = None;
            let played = self.play_again(&finding)?;
            if is_unconfirmed
                && played
                    .as_ref()
                    .is_ok_and(|it| self.was_rounding(&finding, it))
            {
                self.rounding += 1;
                continue;
            }
            if is_unconfirmed {
                finding.found_in.clone_from(&subject);
            }
            match &played {
                _ if self.hunt.budget.is_interrupted() => {}
                Ok(trial) => known.extend(self.restate(&mut finding, trial)),
                Err(Unplayed::Skipped(reason) | Unplayed::NotAsked(reason)) => {
                    finding.not_fixed_because = Some(format!("it was skipped: {reason}"));
                }
            }
            let is_open = finding.is_open();
            finding.not_fixed_because.take_if(|_| !is_open);
            let reproduces = |it: &Patch| {
                played
                    .as_ref()
                    .is_ok_and(|trial| self.reproduces(it, trial))
            };
            self.hunt.baseline.apply_to(&mut finding, reproduces);
            self.inherited.insert(finding.scenario.clone());
            self.findings.push(finding);
        }
        self.referee.tester.target.goal = goal;
        self.known = known.into_iter().collect();
        Ok(())
    }

    fn play_again(&mut self, finding: &Finding) -> Result<Result<Trial, Unplayed>> {
        let case = Library::default().load(&Source::Disk(finding.scenario.clone()))?;
        let tester = &mut self.referee.tester;
        let Some(earlier) = &finding.earlier_loads else {
            return Ok(tester.test(&Arc::new(case), &Known::default()));
        };
        if !earlier.requests.exists() {
            let reason = format!("{} is gone", earlier.requests.display());
            return Ok(Err(reason.into()));
        }
        tester.restart();
        for case in Run::read(&earlier.requests)?.cases(&self.hunt.generator) {
            tester.record(&case);
        }
        let played = tester.test(&Arc::new(case), &Known::default());
        tester.restart();
        Ok(played)
    }

    /// The first release made findings of rounding too.
    fn was_rounding(&mut self, finding: &Finding, trial: &Trial) -> bool {
        let is_as_seen =
            || seen(finding).is_some_and(|it| are_the_same(&it.states(), &trial.playback.states()));
        if !finding.is_open() || finding.kind == Kind::Crash || !is_as_seen() {
            return false;
        }
        match trial.faults().next() {
            None => trial.has_rounding || finding.may_be_rounding(),
            Some(_) => {
                let confirmation = self.referee.confirm(trial, &Known::default());
                matches!(confirmation, Confirmation::Rounding)
            }
        }
    }

    /// Returns its bug, if that can be hunted behind.
    fn restate(&mut self, finding: &mut Finding, trial: &Trial) -> Option<KnownBug> {
        let alike = trial
            .hits
            .iter()
            .filter(|it| it.symptom.kind == finding.kind);
        let shown = alike.map(|it| Status::of(&it.symptom)).min();
        let has_a_fault = trial.faults().next().is_some();
        finding.status = match shown {
            Some(Status::New) => Status::New,
            _ if trial.has_crashed() => {
                finding.not_fixed_because = Some("the build now crashes in it".to_owned());
                return None;
            }
            _ if has_a_fault && finding.is_open() => Status::New,
            Some(excused) => excused,
            None if has_a_fault || finding.status == Status::Known => return None,
            None => self.standing_of_a_pass(finding, trial),
        };
        finding.retail_shares = finding.status == Status::Known;
        if !(finding.is_new() && has_a_fault) {
            return None;
        }
        finding.found_in.clone_from(&self.subject);
        let is_blamed = !matches!(finding.kind, Kind::Crash | Kind::Unsteady);
        if !is_blamed || !self.hunt.target.goal.wants(finding.kind) {
            return None;
        }
        let stand_in = finding.suspects.first().and_then(|it| it.stand_in());
        let patch = stand_in.filter(|it| self.reproduces(it, trial));
        self.evidence.failing.push(Failing {
            hits: 0,
            finding: Some(finding.scenario.clone()),
            is_saved: true,
            is_waiting: finding.cause_name.is_none() || stand_in != patch,
            ..Failing::waiting(trial, finding.first_case)
        });
        let is_firm = finding.cause().confidence > Confidence::Guess;
        Some(KnownBug {
            home: Home::Finding(finding.scenario.clone()),
            patch: patch.filter(|it| is_firm && is_general(it))?.clone(),
            is_applied: true,
        })
    }

    fn reproduces(&self, patch: &Patch, trial: &Trial) -> bool {
        let (frames, options) = (0..=trial.playback.records.len(), &self.hunt.target.options);
        Account::of(patch, &trial.playback, frames, options) == Account::Reproduces
    }

    /// Of a finding whose case shows nothing in this run.
    fn standing_of_a_pass(&mut self, finding: &mut Finding, trial: &Trial) -> Status {
        let as_retail = Options {
            allowed: Quirks::NONE,
            ..self.hunt.target.options.clone()
        };
        let diverges = |it: &Playback| !matches!(it.first_divergence(&as_retail), Ok(None));
        let seen = seen(finding);
        let now = reported(&trial.playback);
        let dropped = seen
            .iter()
            .flat_map(reported)
            .filter(|it| !now.contains(it));
        let dropped = join(dropped);
        let is_a_build = matches!(self.hunt.target.subject, Subject::Build(_));
        finding.not_fixed_because = Some(if !is_a_build || finding.found_in != self.subject {
            format!(
                "it was found in `{}`, which was not tested",
                finding.found_in
            )
        } else if diverges(&trial.playback) {
            return Status::Allowed;
        } else if !dropped.is_empty() {
            format!("the build no longer reports {dropped}")
        } else if seen.is_some_and(|it| !diverges(&it)) {
            "it was found with less tolerance".to_owned()
        } else if let Some(once_in) = finding.once_in.filter(|_| finding.is_open()) {
            if self.hunt.target.goal.wants(Kind::Divergence) {
                (self.on_probation).push((finding.scenario.clone(), finding.hits));
            }
            let frames = thousands(once_in.saturating_mul(QUIET_SPELLS));
            format!("it comes by chance, so that takes a hunt of {frames} frames without it")
        } else {
            return Status::Fixed;
        });
        match finding.status {
            Status::Fixed => Status::Fixed,
            // Only `--allow` excused it, and that has to be shown anew.
            _ => Status::New,
        }
    }
}

/// What the build made of the case when it was found.
fn seen(finding: &Finding) -> Option<Playback> {
    read_trace(finding.trace.as_ref()?)
}

/// The fields that are in some frame.
fn reported(playback: &Playback) -> BTreeSet<&'static str> {
    let has = |field: &Field| {
        playback
            .records
            .iter()
            .any(|it| field.bits(&it.state).is_some())
    };
    let has_calls = playback.records.iter().any(|it| it.calls.is_some());
    let fields = Field::ALL.into_iter().filter(has).map(Field::name);
    fields.chain(has_calls.then_some(CALLS)).collect()
}
