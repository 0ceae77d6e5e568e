//! Seeing to it that a cause's patch gives the build's state in its example, where it can.
//!
//! Blame finds a bug with the others already applied, but `explain` and `shrink` get only the patch.
//! So the example should be a frame that has this bug alone, or else the patch must hold the others.

use asheron_engine::compare::{Compared, Options, Segment};
use asheron_engine::replay::{FrameVerdict, Verdict};
use asheron_results::{Cause, Confidence, Example, Field, Patch};
use itertools::Itertools;

use crate::blame::{Blame, Blamed};
use crate::parallel::par_map;

/// So many of a cause's frames are tried for one that has no other bug.
const FRAMES_TRIED: usize = 16;

/// A frame, by its place in a segment of the input of this name.
#[derive(Clone, Copy)]
struct Place<'a> {
    input: &'a str,
    segment: &'a Segment,
    frame: usize,
}

impl Place<'_> {
    fn example(self) -> Example {
        Example {
            input: self.input.to_owned(),
            scenario: Some(self.segment.case.scenario.name.clone()),
            frame: self.segment.start + self.frame,
        }
    }

    fn judged(self, patch: &Patch, options: &Options) -> Option<FrameVerdict> {
        let Place { segment, frame, .. } = self;
        let mut replay = segment.replay(&options.patch().and(patch), segment.rules)?;
        for (index, earlier) in segment.frames[..frame].iter().enumerate() {
            replay.follow(segment.input(index), &earlier.theirs).ok()?;
        }
        let theirs = segment.observed(frame).without_calls();
        replay.step(segment.input(frame), theirs).ok()
    }

    fn is_reproduced_by(self, patch: &Patch, options: &Options) -> bool {
        (self.judged(patch, options))
            .is_some_and(|it| !matches!(it.verdict, Verdict::Diverged | Verdict::Unknown(_)))
    }

    /// How far its rotation is from retail's, if nothing else differs.
    fn lone_turn(self, options: &Options) -> Option<f64> {
        let judged = self.judged(&Patch::RETAIL, options)?;
        let only = judged.mismatch.decisive().exactly_one().ok()?;
        (only.difference.distance).filter(|_| only.field == Field::Quat)
    }
}

pub(crate) fn settle_examples(mut blame: Blame, inputs: &[Compared], options: &Options) -> Blame {
    let settled = par_map(&blame.causes, |it| {
        settle(it, &blame.causes, inputs, options)
    });
    for (blamed, cause) in blame.causes.iter_mut().zip(settled) {
        if let Some(settled) = cause {
            (blamed.cause, blamed.other_bugs) = settled;
        }
    }
    blame
}

/// The cause, and the other bugs that its patch has gained. `None` if it stays as it is.
fn settle(
    blamed: &Blamed,
    all: &[Blamed],
    inputs: &[Compared],
    options: &Options,
) -> Option<(Cause, Patch)> {
    let own = blamed.cause.suspects.first()?.patch.as_ref()?;
    let places = places_of(blamed, inputs);
    let mut example = *places
        .iter()
        .find(|it| it.example() == blamed.cause.example)?;
    // Where only the calls differ, any patch would pass.
    let is_wrong = |place: &Place<'_>| !place.is_reproduced_by(&Patch::RETAIL, options);
    if !is_wrong(&example) {
        return None;
    }
    let mut other_bugs = Patch::RETAIL;
    let some = places.iter().step_by(places.len().div_ceil(FRAMES_TRIED));
    let tried = std::iter::once(example).chain(some.copied());
    let mut alone = tried.filter(|place| place.is_reproduced_by(own, options) && is_wrong(place));
    match alone.next() {
        Some(first) => example = clearest(first, alone, options),
        None => {
            let others = all.iter().filter_map(|it| firm_patch(&it.cause));
            // One visit, or an object's id, means another thing in another frame.
            let is_general = |it: &Patch| {
                it.removed.is_empty() && it.mutations.iter().all(|it| it.visit.is_none())
            };
            let others = others.filter(|&other| other != own && is_general(other));
            other_bugs = needed(own, others.collect(), example, options).unwrap_or_default();
        }
    }
    let mut cause = blamed.cause.clone();
    (cause.example, cause.suspects[0].patch) = (example.example(), Some(other_bugs.and(own)));
    for (rank, suspect) in cause.suspects.iter_mut().enumerate() {
        let claimed = (suspect.patch.as_ref()).filter(|_| rank == 0 || suspect.reproduces);
        suspect.reproduces = claimed.is_some_and(|it| example.is_reproduced_by(it, options));
    }
    Some((cause, other_bugs))
}

/// A picture can magnify any difference but an angle, so of those the widest is taken.
fn clearest<'a>(
    first: Place<'a>,
    rest: impl Iterator<Item = Place<'a>>,
    options: &Options,
) -> Place<'a> {
    let Some(turn) = first.lone_turn(options) else {
        return first;
    };
    let turns = rest.filter_map(|it| Some((it.lone_turn(options)?, it)));
    let wider = |best: (f64, _), next: (f64, _)| if next.0 > best.0 { next } else { best };
    turns.fold((turn, first), wider).1
}

fn firm_patch(cause: &Cause) -> Option<&Patch> {
    let patch = cause.suspects.first()?.patch.as_ref();
    patch.filter(|_| cause.confidence > Confidence::Guess)
}

fn places_of<'a>(blamed: &Blamed, inputs: &'a [Compared]) -> Vec<Place<'a>> {
    let mut places = Vec::new();
    for (index, Compared { input, evidence }) in inputs.iter().enumerate() {
        for (number, segment) in evidence.segments().enumerate() {
            let input = &input.name;
            let place = |frame| Place {
                input,
                segment,
                frame,
            };
            places.extend(blamed.frames_in(index, number).map(place));
        }
    }
    places
}

/// The fewest of `others` that it takes, with `own`, to reproduce the frame.
fn needed(
    own: &Patch,
    mut others: Vec<&Patch>,
    place: Place<'_>,
    options: &Options,
) -> Option<Patch> {
    let joined = |others: &[&Patch]| others.iter().fold(Patch::RETAIL, |all, it| all.and(it));
    let suffice = |others: &[&Patch]| place.is_reproduced_by(&joined(others).and(own), options);
    if let Some(&only) = others.iter().find(|&&other| suffice(&[other])) {
        return Some(only.clone());
    }
    if !suffice(&others) {
        return None;
    }
    for index in (0..others.len()).rev() {
        let dropped = others.remove(index);
        if !suffice(&others) {
            others.insert(index, dropped);
        }
    }
    Some(joined(&others))
}
