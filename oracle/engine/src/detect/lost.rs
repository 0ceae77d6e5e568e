//! An object that a build passes through: `physics` moves as the build does once it is left out.

use std::ops::Range;

use asheron_formats::Case;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Kind, ObjectKey, Patch, Symptom};
use asheron_scenario::{Object, State};

use super::motion::DEPARTED;
use crate::ids::{self, Scheme};
use crate::replay::{Replay, Restart};
use crate::space::offset;

/// In metres.
const SAME: f32 = 0.001;
/// How many frames from a departure on have to be reproduced.
const WINDOW: usize = 6;
/// One frame alone can be matched by chance, as when a step up fails.
const FEWEST_DEPARTED: usize = 2;
const MOST_WINDOWS: usize = 3;
const MOST_CANDIDATES: usize = 8;

pub(super) fn lost_object(case: &Case, allowed: &Patch, states: &[State]) -> Option<Symptom> {
    let gaps = gaps(case, allowed, states);
    let mut next = 0;
    for _ in 0..MOST_WINDOWS {
        let first = (next..gaps.len()).find(|&index| gaps[index] > DEPARTED)?;
        let window = first..gaps.len().min(first + WINDOW);
        next = window.end;
        let departed = gaps[window.clone()].iter().filter(|&&gap| gap > DEPARTED);
        if departed.count() >= FEWEST_DEPARTED
            && let Some(symptom) = explain(case, allowed, states, window)
        {
            return Some(symptom);
        }
    }
    None
}

/// Keeps `physics` beside a mover for as long as it can, and gives its own result of each frame.
pub(super) fn following(
    case: &Case,
    patch: &Patch,
    theirs: &[State],
) -> Option<(Replay, Vec<State>)> {
    let mut replay = Replay::new(case, patch).ok()?;
    replay.rules.restart = Restart::Always;
    let follow = |(frame, &theirs): (_, &State)| {
        let judged = replay.follow(frame, &theirs.into()).ok()?;
        judged.dead_end.is_none().then_some(judged.states.mover)
    };
    let frames = case.scenario.frames.iter().zip(theirs);
    let ours = frames.map_while(follow).collect();
    Some((replay, ours))
}

/// How far each frame ends from the other side's.
fn gaps(case: &Case, patch: &Patch, states: &[State]) -> Vec<f32> {
    let ours = following(case, patch, states).map_or(Vec::new(), |(_, ours)| ours);
    let gap = |(ours, theirs)| Some(offset(ours, theirs)?.length());
    ours.iter().zip(states).map_while(gap).collect()
}

fn explain(
    case: &Case,
    allowed: &Patch,
    states: &[State],
    window: Range<usize>,
) -> Option<Symptom> {
    let reproduces = |patch: Patch| {
        let gaps = gaps(case, &allowed.and(&patch), &states[..window.end]);
        (gaps.get(window.clone())).is_some_and(|gaps| gaps.iter().all(|&gap| gap < SAME))
    };
    let near = nearest(case, &states[window.start]);
    let missing = (near.iter().copied()).find(|&key| reproduces(Patch::without([key])));

    // An object that keeps some of its parts is not missing, so the two known keys are tried too.
    let known = [
        (Scheme::PART_ID_256, Quirk::AcdreamPartId256),
        (Scheme::SHAPE_ID_OFFSET, Quirk::AcdreamShapeIdOffset),
    ];
    let suspects = missing.as_ref().map_or(&near[..], std::slice::from_ref);
    for (scheme, quirk) in known {
        let collisions = scheme.collisions(&ids::of_case(case));
        let eviction =
            |&lost: &ObjectKey| Some((lost, collisions.iter().find(|it| it.evicts(lost.id))?));
        if let Some((lost, collision)) = suspects.iter().find_map(eviction)
            && reproduces(Quirks::from(quirk).into())
        {
            let (name, key, winner) = (lost.describe(), collision.key, collision.winner());
            let what = format!(
                "the mover passes through {name}, which loses the key {key} to {winner} under {scheme}"
            );
            let objects = vec![lost, winner.into()];
            return Some(symptom(Kind::PartId, window, what, objects));
        }
    }
    // A known bug that gives these frames too, and as many of the others, is the simpler story.
    let departures = |patch: Patch| {
        let gaps = gaps(case, &allowed.and(&patch), states);
        gaps.iter().filter(|&&gap| gap > DEPARTED).count()
    };
    let without_it = departures(Patch::without([missing?]));
    let mut quirks = Quirk::ALL.iter().map(|&it| Patch::from(Quirks::from(it)));
    if quirks.any(|it| reproduces(it.clone()) && departures(it) <= without_it) {
        return None;
    }
    let what = format!("the mover passes through {}", missing?.describe());
    Some(symptom(Kind::LostObject, window, what, vec![missing?]))
}

fn symptom(kind: Kind, frames: Range<usize>, what: String, objects: Vec<ObjectKey>) -> Symptom {
    Symptom {
        objects,
        retail_shares: Some(false),
        ..Symptom::new(kind, frames, what)
    }
}

/// The objects whose bounds come closest to the mover.
fn nearest(case: &Case, mover: &State) -> Vec<ObjectKey> {
    let setups = ids::setups_by_id(&case.world.file);
    let clearance = |object: &Object| {
        let place = State::at(object.position);
        let radius = setups.get(&object.setup).map_or(0.0, |setup| setup.radius);
        offset(mover, &place).map_or(f32::MAX, |way| way.length() - radius * object.scale)
    };
    let mut order: Vec<_> = case.objects().map(clearance).zip(0..).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let closest = order.into_iter().take(MOST_CANDIDATES);
    let key = |(_, index)| ObjectKey::of(case, index);
    closest.filter_map(key).collect()
}
