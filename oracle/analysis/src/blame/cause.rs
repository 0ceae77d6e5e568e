//! Causes and their suspects, as `result/1` has them.

use std::collections::BTreeSet;

use asheron_engine::compare::Compared;
use asheron_results::{Cause, Confidence, Example, Kind, ObjectKey, Patch, Subject, Suspect};

use super::conclusion::Conclusion;
use super::features::FEATURES;
use super::fit::{Fit, field_names};
use super::hypothesis::Change;
use super::study::{At, Study};
use super::trace::Origin;
use crate::place::Place;

/// A smaller error in the position is not one that a player sees.
const VISIBLE_METRES: f64 = 1e-3;
const MAX_SUSPECTS: usize = 20;

/// A cause, and where in the run it shows.
#[derive(Default)]
pub struct Blamed {
    pub cause: Cause,
    /// What its first suspect's patch holds of other causes, since they act in its example too.
    pub(crate) other_bugs: Patch,
    /// Causes are listed by this.
    pub(super) weight: f64,
    pub(crate) places: Vec<Place>,
    /// Of its frames, those that the other side's own answers showed, which have no place.
    pub(super) answers: usize,
    /// By their places in the run.
    inputs: BTreeSet<usize>,
    /// An input's place, and an object that its world lacks.
    missing: BTreeSet<(usize, ObjectKey)>,
}

impl Blamed {
    /// In the order in which to fix them.
    pub(super) fn all(study: &Study<'_>, conclusions: Vec<Conclusion>) -> Vec<Self> {
        // What lies above the level of a line hides the rest, and features have an order of their own.
        let precedence = |it: &Conclusion| match &it.change {
            _ if it.confidence == Confidence::Guess => usize::MAX,
            None | Some(Change::Input(..)) => 0,
            Some(Change::Lacking(lacking)) => {
                1 + FEATURES.iter().take_while(|it| it != lacking).count()
            }
            _ => usize::MAX - 1,
        };
        let describe =
            |conclusion| Some((precedence(&conclusion), Blamed::new(study, conclusion)?));
        let mut causes: Vec<_> = conclusions.into_iter().filter_map(describe).collect();
        causes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.weight.total_cmp(&a.1.weight)));
        causes.into_iter().map(|it| it.1).collect()
    }

    fn new(study: &Study<'_>, conclusion: Conclusion) -> Option<Self> {
        let (frames, fits): (Vec<At>, Vec<Fit>) = conclusion.frames.into_iter().unzip();
        let error = fits.iter().map(|fit| fit.metres).max_by(f64::total_cmp)?;
        // A fit is what earlier causes have left, which may be less than the user sees.
        let at_first = |at: &At| *study.first_errors[at.trace].get(at.frame)?;
        let seen = frames
            .iter()
            .zip(&fits)
            .map(|(at, fit)| at_first(at).unwrap_or(fit.metres));
        let largest_error = seen.max_by(f64::total_cmp).filter(|it| it.is_finite());
        let trace = |at: &At| &study.traces[at.trace];
        let scenarios: BTreeSet<_> = frames.iter().map(|at| trace(at).scenario()).collect();
        let trust = match conclusion.confidence {
            Confidence::Sure => 1.0,
            Confidence::Likely => 0.7,
            Confidence::Guess => 0.35,
        };
        let visibility = if error >= VISIBLE_METRES { 1.0 } else { 0.02 };
        let reach = scenarios.len() as f64 + frames.len() as f64 / 10.0;

        let mut missing = BTreeSet::new();
        for (trace, keys) in conclusion.missing {
            let origin = study.traces[trace].origin;
            missing.extend(
                keys.into_iter()
                    .filter_map(|key| Some((origin?.input, key))),
            );
        }
        let place = |at: &At| {
            let Origin { input, place, .. } = trace(at).origin?;
            Some(Place {
                input,
                segment: place,
                frame: at.frame,
            })
        };
        let places: Vec<Place> = frames.iter().filter_map(place).collect();
        let example = &conclusion.example;
        let cause = Cause {
            headline: conclusion.headline,
            frames: frames.len(),
            fields: field_names(&fits),
            largest_error,
            felt: None,
            confidence: conclusion.confidence,
            why: conclusion.why,
            weak: frames.iter().all(|at| trace(at).is_weak),
            example: Example {
                input: trace(example).origin?.name.to_owned(),
                scenario: Some(trace(example).scenario().to_owned()),
                frame: trace(example).segment.start + example.frame,
            },
            scenarios: scenarios.into_iter().map(str::to_owned).collect(),
            suspects: conclusion.suspects,
            advice: conclusion.advice,
        };
        Some(Blamed {
            cause,
            other_bugs: Patch::RETAIL,
            weight: reach * trust * visibility,
            inputs: places.iter().map(|it| it.input).collect(),
            places,
            answers: 0,
            missing,
        })
    }

    pub(crate) fn is_firm(&self) -> bool {
        self.cause.confidence > Confidence::Guess
    }

    /// Keeps only some of its frames.
    pub(crate) fn narrow(&mut self, inputs: &[Compared], keep: impl FnMut(&Place) -> bool) {
        self.places.retain(keep);
        self.inputs = self.places.iter().map(|it| it.input).collect();
        let examples: Vec<_> = self.places.iter().map(|it| it.example(inputs)).collect();
        let scenarios = BTreeSet::from_iter(examples.iter().filter_map(|it| it.scenario.clone()));
        (self.cause.frames, self.cause.scenarios) = (examples.len(), Vec::from_iter(scenarios));
        if let Some(first) = examples
            .first()
            .filter(|_| !examples.contains(&self.cause.example))
        {
            self.cause.example = first.clone();
        }
    }

    /// Its frames in one segment of one input, by their places in the segment.
    pub fn frames_in(&self, input: usize, segment: usize) -> impl Iterator<Item = usize> {
        let here = move |place: &&Place| (place.input, place.segment) == (input, segment);
        self.places.iter().filter(here).map(|place| place.frame)
    }

    /// Whether some frame of this input, by its place in the run, is put down to it.
    pub fn shows_in(&self, input: usize) -> bool {
        self.inputs.contains(&input)
    }
}

/// Adds the causes that need no experiment: vectors, and calls in traces that `physics` cannot replay.
pub(super) fn add_answers(inputs: &[Compared], causes: &mut Vec<Blamed>) {
    let found = causes.len();
    for (index, Compared { input, .. }) in inputs.iter().enumerate() {
        let is_replayed = causes[..found].iter().any(|cause| cause.shows_in(index));
        for check in &input.checks {
            let Some((suspect, divergence)) = check.suspect().zip(check.divergence.as_ref()) else {
                continue;
            };
            let scenario = match &check.subject {
                Subject::Trace { .. } if is_replayed => continue,
                Subject::Trace { scenario } => Some(scenario.clone()),
                _ => None,
            };
            let same = |Blamed { cause, .. }: &Blamed| {
                let known = &cause.suspects[0];
                known.address == suspect.address && known.quirk == suspect.quirk
            };
            let place = causes.iter().position(same).unwrap_or_else(|| {
                let example = Example {
                    input: input.name.clone(),
                    scenario: scenario.clone(),
                    frame: divergence.frame,
                };
                causes.push(answered(suspect.clone(), example));
                causes.len() - 1
            });
            let Blamed {
                cause,
                inputs,
                answers,
                ..
            } = &mut causes[place];
            cause.confidence = cause.confidence.max(Confidence::Likely);
            *answers += check.summary.diverged;
            cause.frames += check.summary.diverged;
            cause.scenarios.extend(scenario);
            inputs.insert(index);
        }
    }
    causes[found..].sort_by_key(|it| std::cmp::Reverse(it.cause.frames));
}

fn answered(suspect: Suspect, example: Example) -> Blamed {
    let cause = Cause {
        confidence: Confidence::Likely,
        why: "The other side's own answers show it.".to_owned(),
        example,
        suspects: vec![suspect],
        ..Cause::default()
    };
    Blamed {
        cause,
        weight: 1.0,
        ..Blamed::default()
    }
}

/// Each function once. A cause's first suspect has all of its weight, and later ones ever less.
pub(super) fn merge_suspects<'a>(causes: impl Iterator<Item = &'a Blamed>) -> Vec<Suspect> {
    let mut weighed: Vec<(bool, f64, &Suspect)> = Vec::new();
    for (place, Blamed { cause, weight, .. }) in causes.enumerate() {
        // The rivals of these are only what could mimic them.
        let first = &cause.suspects[0];
        let is_known = first.quirk.is_some() || !first.missing_objects.is_empty();
        let taken = if is_known { 1 } else { usize::MAX };
        for (rank, suspect) in (0..).zip(&cause.suspects).take(taken) {
            let is_established = suspect.quirk.is_some() || cause.confidence == Confidence::Sure;
            let leads = rank == 0 && (place == 0 || is_established && cause.frames > 1);
            weighed.push((leads, weight * libm::pow(0.8, f64::from(rank)), suspect));
        }
    }
    weighed.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut merged: Vec<Suspect> = Vec::new();
    for (_, _, suspect) in weighed {
        let is_new = !merged.iter().any(|known| {
            known.address == suspect.address
                && (suspect.quirk.is_none() || suspect.quirk == known.quirk)
        });
        if is_new && (merged.len() < MAX_SUSPECTS || suspect.quirk.is_some()) {
            merged.push(suspect.clone());
        }
    }
    merged
}

pub(super) fn suspects_of_input(causes: &[Blamed], input: usize) -> Vec<Suspect> {
    let shown = causes.iter().filter(|cause| cause.shows_in(input));
    let mut suspects = merge_suspects(shown);
    let lacks = |&key: &ObjectKey| causes.iter().any(|it| it.missing.contains(&(input, key)));
    for suspect in &mut suspects {
        suspect.missing_objects.retain(lacks);
    }
    suspects
}

/// A mover that goes another way for some other reason has passed through no object.
pub(super) fn drop_explained_symptoms(causes: &[Blamed], input: usize, compared: &mut Compared) {
    let loses_objects = |it: &&Blamed| !it.cause.suspects[0].missing_objects.is_empty();
    for check in &mut compared.input.checks {
        let name = check.subject.name();
        check.symptoms.retain(|symptom| {
            let has_it = |blamed: &&Blamed| {
                let mut segments = compared.evidence.segments().enumerate();
                segments.any(|(place, segment)| {
                    let mut frames = blamed.frames_in(input, place);
                    segment.case.scenario.name == name
                        && frames.any(|it| segment.start + it == symptom.frame)
                })
            };
            let firm = causes.iter().filter(|it| it.is_firm());
            let mut own = firm.filter(has_it).peekable();
            symptom.kind != Kind::LostObject
                || own.peek().is_none()
                || own.any(|it| loses_objects(&it))
        });
    }
}
