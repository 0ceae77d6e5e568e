//! Seeing to it that a cause's patch gives the build's state in its example, where it can.
//!
//! Blame finds a bug with the others already applied, but `explain` and `shrink` get only the patch.
//! So the example should be a frame that has this bug alone, or else the patch must hold the others.

use asheron_engine::compare::{Compared, Options};
use asheron_engine::replay::Verdict;
use asheron_results::{Cause, Confidence, Patch};

use crate::blame::{Blame, Blamed};
use crate::parallel::par_map;
use crate::place::Place;

/// So many of a cause's frames are tried for one that has no other bug.
const FRAMES_TRIED: usize = 16;

fn reproduces(patch: &Patch, place: Place, inputs: &[Compared], options: &Options) -> bool {
    let segment = place.segment_in(inputs);
    let theirs = segment.observed(place.frame).without_calls();
    let judged = segment.judge(place.frame, &options.patch().and(patch), theirs);
    judged.is_some_and(|it| !matches!(it.verdict, Verdict::Diverged | Verdict::Unknown(_)))
}

pub(crate) fn settle_examples(mut blame: Blame, inputs: &[Compared], options: &Options) -> Blame {
    let settled = par_map(&blame.causes, |it| {
        settle(it, &blame.causes, inputs, options)
    });
    for (blamed, cause) in blame.causes.iter_mut().zip(settled) {
        if let Some(cause) = cause {
            blamed.cause = cause;
        }
    }
    blame
}

/// `None` for a cause that stays as it is.
fn settle(
    blamed: &Blamed,
    all: &[Blamed],
    inputs: &[Compared],
    options: &Options,
) -> Option<Cause> {
    let own = blamed.cause.suspects.first()?.patch.as_ref()?;
    let places = &blamed.places;
    let gives = |patch: &Patch, place| reproduces(patch, place, inputs, options);
    let mut example = *places
        .iter()
        .find(|it| it.example(inputs) == blamed.cause.example)?;
    // Where only the calls differ, any patch would pass.
    let is_wrong = |&place: &Place| !gives(&Patch::RETAIL, place);
    if !is_wrong(&example) {
        return None;
    }
    let mut patch = own.clone();
    let some = places.iter().step_by(places.len().div_ceil(FRAMES_TRIED));
    let mut tried = std::iter::once(&example).chain(some);
    match tried.find(|&place| gives(own, *place) && is_wrong(place)) {
        Some(&alone) => example = alone,
        None => {
            let others = all.iter().filter_map(|it| firm_patch(&it.cause));
            // One visit, or an object's id, means another thing in another frame.
            let is_general = |it: &Patch| {
                it.removed.is_empty() && it.mutations.iter().all(|it| it.visit.is_none())
            };
            let others = others.filter(|&other| other != own && is_general(other));
            patch = completed(own, others.collect(), |it| gives(it, example)).unwrap_or(patch);
        }
    }
    let mut cause = blamed.cause.clone();
    (cause.example, cause.suspects[0].patch) = (example.example(inputs), Some(patch));
    for (rank, suspect) in cause.suspects.iter_mut().enumerate() {
        let claimed = (suspect.patch.as_ref()).filter(|_| rank == 0 || suspect.reproduces);
        suspect.reproduces = claimed.is_some_and(|it| gives(it, example));
    }
    Some(cause)
}

fn firm_patch(cause: &Cause) -> Option<&Patch> {
    let patch = cause.suspects.first()?.patch.as_ref();
    patch.filter(|_| cause.confidence > Confidence::Guess)
}

/// `own`, with the fewest of `others` that it takes to reproduce the frame.
fn completed(
    own: &Patch,
    mut others: Vec<&Patch>,
    reproduces: impl Fn(&Patch) -> bool,
) -> Option<Patch> {
    let with = |others: &[&Patch]| {
        others
            .iter()
            .fold(Patch::RETAIL, |all, it| all.and(it))
            .and(own)
    };
    let suffice = |others: &[&Patch]| reproduces(&with(others));
    if let Some(&only) = others.iter().find(|&&other| suffice(&[other])) {
        return Some(with(&[only]));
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
    Some(with(&others))
}
