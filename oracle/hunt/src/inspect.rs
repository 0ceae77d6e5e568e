//! Saying what is wrong with a case that has been played.

use std::iter::zip;

use asheron_engine::compare::{Judged, Playback};
use asheron_engine::detect::examine;
use asheron_formats::Record;
use asheron_results::hunt::Goal;
use asheron_results::{Field, Kind, Patch};
use asheron_scenario::State;

use crate::known::Known;
use crate::tester::{Hit, Target, Trial, fault, play};

impl Target {
    /// The same with no search for ties, which is most of what a diverged case costs. It may take
    /// rounding for a fault, and never a fault for rounding.
    pub(crate) fn hasty(&self) -> Self {
        let mut target = self.clone();
        target.options.hasty = true;
        target
    }

    /// The trial as this target has it, which may be more careful than the one that it came from.
    pub(crate) fn judge_again(&self, trial: &Trial, known: &Known) -> Option<Trial> {
        let mut again = self.judge(&trial.playback, known)?;
        again.history = trial.history.clone();
        Some(again)
    }

    /// The trial of a case that has been played already.
    pub(crate) fn judge(&self, playback: &Playback, known: &Known) -> Option<Trial> {
        let expected = play(&playback.case, self.options.allowed).ok()?.states();
        let mut trial = Trial::new(playback.clone(), &expected);
        self.inspect(&mut trial, &expected, known).ok()?;
        Some(trial)
    }

    pub(crate) fn inspect(
        &self,
        trial: &mut Trial,
        expected: &[State],
        known: &Known,
    ) -> Result<(), String> {
        let Target { goal, options, .. } = self;
        trial.is_hasty = options.hasty;
        let (states, is_compared) = (trial.playback.states(), goal.wants(Kind::Divergence));
        if !is_compared && let Some(need) = unmet_need(*goal, &trial.playback.records) {
            return Err(need.to_owned());
        }
        let differs = |(ours, theirs)| Field::differing(ours, theirs).next().is_some();
        let mut diverged = !are_the_same(expected, &states)
            || options.exact && zip(expected, &states).any(differs);
        let (records, mut skips) = (&trial.playback.records, None);
        // A build may differ in its calls alone, or in the other objects.
        let has_more = !trial.playback.case.scenario.updated.is_empty()
            || records.iter().any(|it| it.calls.is_some());
        if is_compared && (diverged || has_more) {
            skips = self.compare(trial, known)?;
            diverged = trial.diverges.is_some();
        }
        let may_lack_objects = diverged && goal.wants(Kind::LostObject);
        for symptom in examine(
            &trial.playback.case,
            &options.patch(),
            &states,
            may_lack_objects,
        ) {
            let is_repeat = trial.hits.iter().any(|hit| hit.is_like(&symptom));
            if goal.wants(symptom.kind) && symptom.retail_shares.is_some() && !is_repeat {
                let mark = String::new();
                trial.hits.push(Hit { symptom, mark });
            }
        }
        // Retail ends a hang by standing the mover where it is, which can look just the same.
        let has_parted = trial.parting.is_some();
        (trial.hits).retain(|hit| has_parted || !is_a_faulty_wedge(hit));
        let has_a_fault = trial.faults().next().is_some();
        if !is_compared && has_a_fault {
            skips = self.compare(trial, known)?;
        }
        // No frame can follow a NaN. That is not the build's doing, unless the NaN is a divergence.
        let has_a_nan = |it: &Hit| it.symptom.kind == Kind::NonFinite;
        skips.take_if(|_| trial.hits.iter().any(has_a_nan));
        // If retail takes each step as the build does, only rounding has led the build into it.
        if trial.diverges.is_none() && skips.is_none() {
            trial.has_rounding |= has_a_fault;
            trial.hits.retain(|hit| !hit.symptom.is_a_fault());
        }
        skips
            .filter(|_| trial.diverges.is_none())
            .map_or(Ok(()), Err)
    }

    /// Finds the first divergence, and says why some frames could not be checked.
    fn compare(&self, trial: &mut Trial, known: &Known) -> Result<Option<String>, String> {
        let (playback, options) = (&trial.playback, &self.options);
        let is_wanted = self.goal.wants(Kind::Divergence);
        if let Some((frame, bug)) = known.explain(playback, options) {
            (trial.diverges, trial.near, trial.is_explained) = (Some(frame), Some(bug), true);
            let what = "a known bug acts".to_owned();
            let hit = is_wanted.then(|| fault(Kind::Divergence, frame, what, String::new()));
            trial.hits.extend(hit);
            return Ok(None);
        }
        let check = playback.check(options).map_err(|error| error.cause)?;
        trial.has_rounding = check.summary.rounding > 0;
        let skips = check.skip_reason.clone();
        let Some(mut first) = Judged::first_of(check) else {
            return Ok(skips);
        };
        let patch = known.patch();
        if patch != Patch::RETAIL {
            // A patch that was named in error parts from the build where retail does not.
            let is_wrong = |it: &Judged| {
                let judged = playback.frame(it.frame, options);
                !judged.is_ok_and(|judged| judged.divergence.is_none())
            };
            match playback.first_divergence(&options.assuming(&patch)) {
                Ok(None) => trial.is_explained = true,
                Ok(Some(behind)) if is_wrong(&behind) => first = behind,
                _ => {}
            }
        }
        trial.near = known.acting_in(playback, first.frame, options);
        trial.is_explained &= trial.near.is_some();
        trial.diverges = Some(first.frame);
        trial.hits.extend(is_wanted.then(|| of_divergence(&first)));
        Ok(skips)
    }
}

/// But for the `state` bits, where only one side has them.
pub(crate) fn are_the_same(some: &[State], others: &[State]) -> bool {
    let is_the_same = |(&a, &b): (&State, &State)| {
        let (mut a, mut b) = (a, b);
        (a.state, b.state) = (a.state.or(b.state), b.state.or(a.state));
        a == b
    };
    some.len() == others.len() && zip(some, others).all(is_the_same)
}

fn is_a_faulty_wedge(hit: &Hit) -> bool {
    let wedges = [Kind::Fsf, Kind::SteepSlope, Kind::SlidingNormal];
    wedges.contains(&hit.symptom.kind) && hit.symptom.is_a_fault()
}

/// Why some of the goal's detectors cannot run on these frames.
pub fn unmet_need(goal: Goal, records: &[Record]) -> Option<&'static str> {
    let states = || records.iter().map(|it| &it.state);
    let lacks_basics = |it: &State| it.position.origin.is_none() || it.transient_state.is_none();
    let lacks_more = |it: &State| {
        it.sliding_normal.is_none()
            || it.position.quat.is_none()
            || it.position.objcell_id.is_none()
    };
    if goal == Goal::Divergence {
        None
    } else if states().any(lacks_basics) {
        Some("the detectors need origin and transient_state in every state")
    } else {
        let is_blind = goal.wants(Kind::SlidingNormal) && states().any(lacks_more);
        is_blind.then_some(
            "the sliding-normal detector needs objcell_id, quat and sliding_normal in every state",
        )
    }
}

pub(crate) fn of_divergence(judged: &Judged) -> Hit {
    let differences = judged.divergence.iter().flat_map(|it| &it.differences);
    let fields = differences.filter(|difference| !difference.within_tolerance);
    let fields: Vec<_> = fields.map(|it| it.field.to_string()).collect();
    let fields = match fields.is_empty() {
        true => "its calls".to_owned(),
        false => fields.join(", "),
    };
    let what = match judged.leans.first() {
        Some(lean) => lean.to_string(),
        None => format!("the build differs in {fields}"),
    };
    let mut hit = fault(Kind::Divergence, judged.frame, what, fields);
    hit.symptom.shown_by = judged.shown_by;
    hit
}
