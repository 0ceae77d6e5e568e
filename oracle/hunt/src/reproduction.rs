//! One case that shows a fault, and cutting it down without losing its bug.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use asheron_analysis::shrink::{Shrinker, Sighting};
use asheron_engine::compare::{Options, Playback};
use asheron_formats::Case;
use asheron_results::{Kind, Patch};

use crate::known::Known;
use crate::lockstep::Account;
use crate::setup::Budget;
use crate::tester::{Hit, Tester, Trial};

/// Bounds the work on one case of a build that hangs, and how long that outlasts a hunt's time.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

/// A case, and one thing that the subject does wrong in it.
#[derive(Clone)]
pub(crate) struct Reproduction {
    pub trial: Trial,
    pub hit: Hit,
}

/// The bug that a case has to keep, and the others, which are looked past.
#[derive(Clone, Copy)]
pub(crate) struct Held<'a> {
    pub patch: Option<&'a Patch>,
    pub others: &'a Known,
}

impl Held<'_> {
    pub fn account(self, shown: &Reproduction, options: &Options) -> Account {
        let options = options.assuming(&self.others.patch());
        let account = |patch| Account::of(patch, shown.playback(), shown.frames(), &options);
        self.patch.map_or(Account::None, account)
    }
}

impl Reproduction {
    pub fn new(trial: &Trial, hit: &Hit) -> Self {
        let (trial, hit) = (trial.clone(), hit.clone());
        Reproduction { trial, hit }
    }

    pub fn playback(&self) -> &Playback {
        &self.trial.playback
    }

    /// Those in which its bug may have acted.
    pub fn frames(&self) -> RangeInclusive<usize> {
        let symptom = &self.hit.symptom;
        match symptom.kind {
            Kind::Divergence => symptom.frame..=symptom.frame,
            _ => 0..=symptom.shown_by,
        }
    }

    /// Without the frames after it has shown.
    #[must_use]
    pub fn cut_short(mut self) -> Self {
        let length = self.hit.symptom.shown_by + 1;
        self.trial.playback = self.trial.playback.truncated(length);
        self.trial.parting.take_if(|it| *it >= length);
        self
    }

    /// `None` if the case itself does not show it again.
    pub fn shrink(&self, held: Held<'_>, tester: &mut Tester, budget: &Budget) -> Option<Self> {
        let (case, symptom) = (&self.playback().case, &self.hit.symptom);
        let options = tester.target.options.clone();
        let account = held.account(self, &options);
        let must_part = self.trial.parting.is_some() && symptom.is_a_fault();
        let must_be_clean = Tester::is_clean_in_retail(case);
        // A frame of run-up shows a reader how the mover got there.
        let must_lead_in = symptom.frame > 0 && symptom.kind != Kind::Divergence;
        let started = Instant::now();
        let mut show = |case: &Arc<Case>| {
            let trial = tester.test(case, held.others).ok()?;
            let hit = trial.hits.iter().find(|it| it.is_like(symptom))?.clone();
            let is_as_plain = (hit.symptom.frame > 0 || !must_lead_in)
                && !(trial.is_explained && symptom.is_a_fault())
                && (!must_part || trial.parting.is_some())
                && (!must_be_clean || Tester::is_clean_in_retail(case));
            let is_the_same = |shown: &Reproduction| match account {
                Account::None => shown.hit.mark == self.hit.mark,
                _ => held.account(shown, &options) >= account,
            };
            Some(Reproduction { trial, hit }).filter(|it| is_as_plain && is_the_same(it))
        };
        let smallest = Shrinker::new(options.allowed).shrink(case, |case| {
            let is_late = started.elapsed() > PATIENCE || budget.is_interrupted();
            let shown = if is_late { None } else { show(case) }?;
            let parting = shown.trial.parting.filter(|_| must_part);
            let last = shown.hit.symptom.shown_by.max(parting.unwrap_or(0));
            // The build's states lead into a lost object, where no case should start.
            Some(match shown.hit.symptom.objects.is_empty() {
                true => Sighting::at(last).following(shown.playback().all_states()),
                false => Sighting::at(last),
            })
        })?;
        show(&smallest.case).or_else(|| Some(self.clone()))
    }
}
