//! Seeing to it that a cause's patch gives the build's state in its example, where it can.
//!
//! Blame finds a bug with the others already applied, but `explain` and `shrink` get only the patch.
//! So the example should be a frame that has this bug alone, or else the patch must hold the others.

use asheron_engine::compare::{Compared, Options};
use asheron_engine::replay::{FrameVerdict, Verdict};
use asheron_results::{Cause, Confidence, Field, Patch};
use itertools::Itertools;

use crate::blame::{Blame, Blamed};
use crate::parallel::par_map;
use crate::place::Place;

/// So many of a cause's frames are tried for one that has no other bug.
const FRAMES_TRIED: usize = 16;

fn judged(
    patch: &Patch,
    place: Place,
    inputs: &[Compared],
    options: &Options,
) -> Option<FrameVerdict> {
    let segment = place.segment_in(inputs);
    let theirs = segment.observed(place.frame).without_calls();
    segment.judge(place.frame, &options.patch().and(patch), theirs)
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
    let places = &blamed.places;
    let gives = |patch: &Patch, place| {
        judged(patch, place, inputs, options)
            .is_some_and(|it| !matches!(it.verdict, Verdict::Diverged | Verdict::Unknown(_)))
    };
    let mut example = *places
        .iter()
        .find(|it| it.example(inputs) == blamed.cause.example)?;
    // Where only the calls differ, any patch would pass.
    let is_wrong = |&place: &Place| !gives(&Patch::RETAIL, place);
    if !is_wrong(&example) {
        return None;
    }
    let mut other_bugs = Patch::RETAIL;
    let some = places.iter().step_by(places.len().div_ceil(FRAMES_TRIED));
    let tried = std::iter::once(example).chain(some.copied());
    let mut alone = tried.filter(|place| gives(own, *place) && is_wrong(place));
    match alone.next() {
        Some(first) => example = clearest(first, alone, inputs, options),
        None => {
            let others = all.iter().filter_map(|it| firm_patch(&it.cause));
            // One visit, or an object's id, means another thing in another frame.
            let is_general = |it: &Patch| {
                it.removed.is_empty() && it.mutations.iter().all(|it| it.visit.is_none())
            };
            let others = others.filter(|&other| other != own && is_general(other));
            other_bugs = needed(own, others.collect(), |it| gives(it, example)).unwrap_or_default();
        }
    }
    let mut cause = blamed.cause.clone();
    (cause.example, cause.suspects[0].patch) = (example.example(inputs), Some(other_bugs.and(own)));
    for (rank, suspect) in cause.suspects.iter_mut().enumerate() {
        let claimed = (suspect.patch.as_ref()).filter(|_| rank == 0 || suspect.reproduces);
        suspect.reproduces = claimed.is_some_and(|it| gives(it, example));
    }
    Some((cause, other_bugs))
}

/// A picture can magnify any difference but an angle, so of those the widest is taken.
fn clearest(
    first: Place,
    rest: impl Iterator<Item = Place>,
    inputs: &[Compared],
    options: &Options,
) -> Place {
    let lone_turn = |place| {
        let judged = judged(&Patch::RETAIL, place, inputs, options)?;
        let only = judged.mismatch.decisive().exactly_one().ok()?;
        (only.difference.distance).filter(|_| only.field == Field::Quat)
    };
    let Some(turn) = lone_turn(first) else {
        return first;
    };
    let turns = rest.filter_map(|it| Some((lone_turn(it)?, it)));
    let wider = |best: (f64, _), next: (f64, _)| if next.0 > best.0 { next } else { best };
    turns.fold((turn, first), wider).1
}

fn firm_patch(cause: &Cause) -> Option<&Patch> {
    let patch = cause.suspects.first()?.patch.as_ref();
    patch.filter(|_| cause.confidence > Confidence::Guess)
}

/// The fewest of `others` that it takes, with `own`, to reproduce the frame.
fn needed(
    own: &Patch,
    mut others: Vec<&Patch>,
    reproduces: impl Fn(&Patch) -> bool,
) -> Option<Patch> {
    let joined = |others: &[&Patch]| others.iter().fold(Patch::RETAIL, |all, it| all.and(it));
    let suffice = |others: &[&Patch]| reproduces(&joined(others).and(own));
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
