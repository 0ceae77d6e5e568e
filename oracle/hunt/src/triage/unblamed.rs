//! The findings that blame has no say in: crashes, builds that are unsteady, and what retail or an
//! allowed quirk does too.

use std::path::PathBuf;
use std::time::Instant;

use asheron_builds::Failure;
use asheron_formats::Result;
use asheron_results::Kind;
use asheron_results::hunt::{EarlierLoads, Finding, Status};
use asheron_results::values::thousands;

use super::Triage;
use crate::confirm::first_change;
use crate::history::{History, Run};
use crate::known::Known;
use crate::reproduction::{Held, PATIENCE, Reproduction};
use crate::tester::{Hit, Trial};

/// Bounds the disk that a build takes whose every crash reads otherwise.
const MOST_FINDINGS: usize = 200;
/// A fault that comes by chance is fixed once it has stayed away for so many times as long as usual.
pub(super) const QUIET_SPELLS: usize = 20;

/// Hits that look alike. A few of them are shrunk, ever more rarely, in case they shrink further.
#[derive(Default)]
pub(super) struct Lookalikes {
    hits: usize,
    finding: Option<PathBuf>,
}

impl Triage<'_> {
    /// Says whether the findings changed.
    pub(super) fn take_unblamed(
        &mut self,
        trial: &Trial,
        hit: &Hit,
        number: usize,
    ) -> Result<bool> {
        let status = Status::of(&hit.symptom);
        let key = (hit.symptom.kind, status, hit.mark.clone());
        let alike = self.unblamed.entry(key.clone()).or_default();
        alike.hits += 1;
        let (hits, mut scenario) = (alike.hits, alike.finding.clone());

        let is_due = hits == 1 || (status == Status::New && hits.is_power_of_two());
        let is_first = hits == 1 && self.findings.iter().all(|it| it.kind != key.0);
        let is_due = is_first || (is_due && !self.is_over());
        if is_due {
            scenario = self.file(Reproduction::new(trial, hit), number)?;
            self.unblamed.entry(key).or_default().finding = scenario.clone();
        }
        if let Some(finding) = scenario.and_then(|it| self.finding(&it)) {
            finding.hits += 1;
        }
        Ok(is_due)
    }

    /// Returns the scenario of its finding.
    fn file(&mut self, found: Reproduction, number: usize) -> Result<Option<PathBuf>> {
        let (budget, is_a_crash) = (&self.hunt.budget, found.hit.symptom.kind == Kind::Crash);
        if is_a_crash {
            self.referee.tester.restart();
        }
        let held = Held {
            patch: None,
            others: &Known::default(),
        };
        let small = found.shrink(held, &mut self.referee.tester, budget);
        // The interrupt may be what ended the build.
        if is_a_crash && budget.is_interrupted() {
            return Ok(None);
        }
        let (comes_back, shown) = (small.is_some(), small.unwrap_or(found));
        let mut finding = self.describe(&shown, number);
        finding.cause_name = is_a_crash.then(|| shown.hit.mark.clone());
        let identity = |it: &Finding| {
            (
                it.kind,
                it.is_open(),
                it.retail_shares,
                it.cause_name.clone(),
            )
        };
        let is_its_twin =
            |it: &Finding| it.status != Status::Fixed && identity(it) == identity(&finding);
        let twin = self.findings.iter().position(is_its_twin);
        match twin.map(|index| &self.findings[index]) {
            Some(old) if comes_back && (old.bulk() > finding.bulk() || old.once_in.is_some()) => {
                (finding.hits, finding.first_case) = (old.hits, old.first_case);
            }
            None if self.findings.len() < MOST_FINDINGS => {}
            old => return Ok(old.map(|it| it.scenario.clone())),
        }
        if let Some(old) = twin.map(|index| self.findings.remove(index)) {
            self.remove_files(&old);
        }
        let name = finding.name();
        self.save(&mut finding, &name, &shown)?;
        if is_a_crash && !comes_back {
            let run = self.earlier_loads(&shown);
            self.note_what_it_takes(&mut finding, run, &shown)?;
        }
        self.hunt.baseline.apply_to(&mut finding, |_| false);
        self.findings.push(finding);
        Ok(self.findings.last().map(|it| it.scenario.clone()))
    }

    /// Adds a hit to the finding of an unsteady build, if there is one.
    pub(super) fn count_unsteady(&mut self, history: &History) -> bool {
        let is_it = |it: &&mut Finding| it.kind == Kind::Unsteady && it.is_open();
        let Some(finding) = self.findings.iter_mut().find(is_it) else {
            return false;
        };
        finding.hits += 1;
        finding.earlier_loads.iter().for_each(|_| history.strike());
        true
    }

    /// The case is saved as it was seen, since a smaller one could not be checked.
    pub(super) fn take_unsteady(&mut self, seen: Reproduction, number: usize) -> Result<()> {
        if self.count_unsteady(&seen.trial.history) {
            return Ok(());
        }
        let mut seen = seen.cut_short();
        let run = self.earlier_loads(&seen);
        seen.hit.symptom.what = match run.as_ref().map(|it| it.seeds.len()) {
            None => {
                "the build went wrong once, and not when it was given the same again".to_owned()
            }
            Some(1) => "the build goes wrong only after an earlier load".to_owned(),
            Some(loads) => {
                let loads = thousands(loads);
                format!("the build goes wrong only after {loads} earlier loads")
            }
        };
        let mut finding = self.describe(&seen, number);
        let cause = if run.is_some() {
            "earlier loads"
        } else {
            "chance"
        };
        (finding.cause_name, finding.hits) = (Some(cause.to_owned()), 1);
        let name = finding.name();
        self.save(&mut finding, &name, &seen)?;
        self.note_what_it_takes(&mut finding, run, &seen)?;
        self.hunt.baseline.apply_to(&mut finding, |_| false);
        self.findings.push(finding);
        Ok(())
    }

    /// The shortest run of loads after which a new process does as was seen.
    fn earlier_loads(&mut self, seen: &Reproduction) -> Option<Run> {
        let (hunt, tester, started) = (self.hunt, &mut self.referee.tester, Instant::now());
        let is_past = |time| started.elapsed() > time || hunt.budget.is_interrupted();
        let brings_it_about = |run: &Run| {
            tester.restart();
            for case in run.cases(&hunt.generator) {
                tester.record(&case);
                if is_past(3 * PATIENCE) {
                    return false;
                }
            }
            let (again, failure) = tester.record(&seen.playback().case);
            match seen.hit.symptom.kind {
                Kind::Crash => matches!(failure, Some(Failure::Broken(_))),
                _ => first_change(&hunt.target, seen.playback(), &again).is_none(),
            }
        };
        let earlier = seen.trial.history.earlier();
        let run = Run::shortest(earlier, &hunt.generator, brings_it_about, || {
            is_past(PATIENCE)
        });
        tester.restart();
        run
    }

    fn note_what_it_takes(
        &self,
        finding: &mut Finding,
        run: Option<Run>,
        seen: &Reproduction,
    ) -> Result<()> {
        let Some(run) = run else {
            finding.once_in = Some(self.frames);
            return Ok(());
        };
        let requests = finding
            .scenario
            .with_extension("")
            .with_extension("requests");
        run.write(&seen.playback().case, &self.hunt.generator, &requests)?;
        let loads = run.seeds.len();
        finding.earlier_loads = Some(EarlierLoads { loads, requests });
        Ok(())
    }

    /// At the end of a run, when it is known how often a fault has come by chance.
    pub(super) fn settle_chances(&mut self) {
        for finding in &mut self.findings {
            let Some(once_in) = &mut finding.once_in else {
                continue;
            };
            let earlier = self.on_probation.iter().find(|it| it.0 == finding.scenario);
            match earlier.map(|it| finding.hits - it.1) {
                None if self.inherited.contains(&finding.scenario) => {}
                None => *once_in = self.frames / finding.hits.max(1),
                Some(0) if self.frames < once_in.saturating_mul(QUIET_SPELLS) => {}
                Some(0) => (finding.status, finding.not_fixed_because) = (Status::Fixed, None),
                Some(hits) => (*once_in, finding.not_fixed_because) = (self.frames / hits, None),
            }
        }
    }
}
