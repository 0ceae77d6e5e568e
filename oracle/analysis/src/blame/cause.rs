//! Causes and their suspects, as `result/1` has them.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use asheron_engine::compare::Compared;
use asheron_results::{Cause, Confidence, Example, Kind, ObjectKey, Subject, Suspect};

use super::fit::{Fit, field_names};
use super::study::{At, Study};

/// A smaller error in the position is not one that a player sees.
const VISIBLE_METRES: f64 = 1e-3;
const MAX_SUSPECTS: usize = 20;
/// A change to `physics` that reproduces fewer frames is no more than likely.
pub(super) const FRAMES_TO_BE_SURE: usize = 3;

/// A frame of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    input: usize,
    segment: usize,
    frame: usize,
}

/// A cause, while it is still in terms of a study.
pub(super) struct Hypothesis {
    pub frames: Vec<At>,
    /// How each of them comes out without it.
    pub fits: Vec<Fit>,
    /// By default, the frame with the largest error.
    pub example: Option<At>,
    pub suspects: Vec<Suspect>,
    pub confidence: Confidence,
    pub why: String,
    /// By trace.
    pub missing: BTreeMap<usize, Vec<ObjectKey>>,
}

/// A cause, and where in the run it shows.
#[derive(Default)]
pub struct Blamed {
    pub cause: Cause,
    /// Causes are listed by this.
    pub(super) weight: f64,
    pub(super) places: Vec<Place>,
    /// By their places in the run.
    inputs: BTreeSet<usize>,
    /// An input's place, and an object that its world lacks.
    missing: BTreeSet<(usize, ObjectKey)>,
}

impl Blamed {
    pub(super) fn new(study: &Study<'_>, hypothesis: Hypothesis) -> Option<Self> {
        let frames = &hypothesis.frames;
        let errors = zip(frames, hypothesis.fits.iter().map(|fit| fit.metres));
        let (worst, error) = errors.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let example = hypothesis.example.unwrap_or(*worst);
        let trace = |at: &At| &study.traces[at.trace];
        let scenarios: BTreeSet<_> = frames.iter().map(|at| trace(at).scenario()).collect();
        let weak = frames.iter().all(|at| trace(at).is_weak());
        let mut why = hypothesis.why;
        let mut confidence = hypothesis.confidence;
        if weak {
            why += " The traces have too little state to restart from, so the evidence is weak.";
            confidence = confidence.min(Confidence::Likely);
        }
        let trust = match confidence {
            Confidence::Sure => 1.0,
            Confidence::Likely => 0.7,
            Confidence::Guess => 0.35,
        };
        let visibility = if error >= VISIBLE_METRES { 1.0 } else { 0.02 };
        let reach = scenarios.len() as f64 + frames.len() as f64 / 10.0;

        let mut missing = BTreeSet::new();
        for (trace, keys) in hypothesis.missing {
            missing.extend(keys.into_iter().map(|key| (study.traces[trace].input, key)));
        }
        let place = |at: &At| Place {
            input: trace(at).input,
            segment: trace(at).place,
            frame: at.frame,
        };
        let cause = Cause {
            frames: frames.len(),
            fields: field_names(&hypothesis.fits),
            largest_error: Some(error).filter(|metres| metres.is_finite()),
            confidence,
            why,
            weak,
            example: Example {
                input: trace(&example).name.to_owned(),
                scenario: Some(trace(&example).scenario().to_owned()),
                frame: trace(&example).segment.start + example.frame,
            },
            scenarios: scenarios.into_iter().map(str::to_owned).collect(),
            suspects: hypothesis.suspects,
            ..Cause::default()
        };
        Some(Blamed {
            cause,
            weight: reach * trust * visibility,
            places: frames.iter().map(place).collect(),
            inputs: frames.iter().map(|at| trace(at).input).collect(),
            missing,
        })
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

/// The causes that need no experiment: vectors, and calls in traces that `physics` cannot replay.
pub(super) fn from_answers(inputs: &[Compared], found: &[Blamed]) -> Vec<Blamed> {
    let mut causes: Vec<Blamed> = Vec::new();
    for (index, Compared { input, .. }) in inputs.iter().enumerate() {
        let is_replayed = found.iter().any(|cause| cause.shows_in(index));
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
            let Blamed { cause, inputs, .. } = &mut causes[place];
            cause.frames += check.summary.diverged;
            cause.scenarios.extend(scenario);
            inputs.insert(index);
        }
    }
    causes.sort_by_key(|it| std::cmp::Reverse(it.cause.frames));
    causes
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
        for (rank, suspect) in (0..).zip(&cause.suspects) {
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
            let firm = causes
                .iter()
                .filter(|it| it.cause.confidence > Confidence::Guess);
            let mut own = firm.filter(has_it).peekable();
            symptom.kind != Kind::LostObject
                || own.peek().is_none()
                || own.any(|it| loses_objects(&it))
        });
    }
}
