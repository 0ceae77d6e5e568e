//! An object that a build passes through: `physics` moves as the build does once it is left out.

use std::ops::Range;

use asheron_formats::Case;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Kind, Symptom};
use asheron_scenario::{Hex, Object, State};

use super::motion::{DEPARTED, offset};
use super::replay::Replay;
use crate::ids;
use crate::ids::Scheme;

/// In metres.
const SAME: f32 = 0.001;
/// How many frames from a departure on have to be reproduced.
const WINDOW: usize = 6;
/// One frame alone can be matched by chance, as when a step up fails.
const FEWEST_DEPARTED: usize = 2;
const MOST_WINDOWS: usize = 3;
const MOST_CANDIDATES: usize = 8;

pub(super) fn lost_object(case: &Case, states: &[State]) -> Option<Symptom> {
    let gaps = gaps(Replay::new(case)?, states);
    let mut next = 0;
    for _ in 0..MOST_WINDOWS {
        let first = (next..gaps.len()).find(|&index| gaps[index] > DEPARTED)?;
        let window = first..gaps.len().min(first + WINDOW);
        next = window.end;
        let departed = gaps[window.clone()].iter().filter(|&&gap| gap > DEPARTED);
        if departed.count() >= FEWEST_DEPARTED
            && let Some(symptom) = explain(case, &states[..window.end], window)
        {
            return Some(symptom);
        }
    }
    None
}

/// In lockstep, how far each frame ends from the other side's.
fn gaps(mut replay: Replay<'_>, states: &[State]) -> Vec<f32> {
    let gap = |(index, theirs)| Some(offset(&replay.follow(index, theirs)?, theirs)?.length());
    states.iter().enumerate().map_while(gap).collect()
}

fn explain(case: &Case, states: &[State], window: Range<usize>) -> Option<Symptom> {
    let reproduces = |replay: Option<Replay<'_>>| {
        let gaps = replay
            .map(|replay| gaps(replay, states))
            .unwrap_or_default();
        let gaps = gaps.get(window.clone());
        gaps.is_some_and(|gaps| gaps.iter().all(|&gap| gap < SAME))
    };
    let own = case.world.file.objects.iter();
    let objects: Vec<Object> = own.chain(&case.scenario.objects).copied().collect();
    let near = nearest(case, &objects, &states[window.start]);
    let is_missing = |&index: &usize| {
        let mut others = objects.clone();
        others.remove(index);
        reproduces(Replay::among(case, others))
    };
    let missing = near.iter().copied().find(is_missing);

    // An object that keeps some of its parts is not missing, so the two known keys are tried too.
    let known = [
        (Scheme::PART_ID_256, Quirk::AcdreamPartId256),
        (Scheme::SHAPE_ID_OFFSET, Quirk::AcdreamShapeIdOffset),
    ];
    let suspects = missing.as_ref().map_or(&near[..], std::slice::from_ref);
    for (scheme, quirk) in known {
        let collisions = scheme.collisions(&ids::of_case(case));
        let eviction = |&index: &usize| {
            let id = objects[index].id;
            let collision = collisions.iter().find(|collision| collision.evicts(id))?;
            Some((id, collision))
        };
        if let Some((id, collision)) = suspects.iter().find_map(eviction)
            && Quirks::current()
                .with(quirk)
                .run(|| reproduces(Replay::new(case)))
        {
            let (key, winner) = (collision.key, collision.winner());
            let what = format!(
                "the mover passes through {id}, which loses the key {key} to {winner} under {scheme}"
            );
            return Some(symptom(Kind::PartId, window, what, vec![id, winner]));
        }
    }
    let id = objects[missing?].id;
    let what = format!("the mover passes through {id}");
    Some(symptom(Kind::LostObject, window, what, vec![id]))
}

fn symptom(kind: Kind, frames: Range<usize>, what: String, objects: Vec<Hex>) -> Symptom {
    Symptom {
        objects,
        retail_shares: Some(false),
        ..Symptom::new(kind, frames, what)
    }
}

/// The indices of the objects whose bounds come closest to the mover.
fn nearest(case: &Case, objects: &[Object], mover: &State) -> Vec<usize> {
    let setups = ids::setups_by_id(&case.world.file);
    let clearance = |object: &Object| {
        let place = State::at(object.position);
        let radius = setups.get(&object.setup).map_or(0.0, |setup| setup.radius);
        offset(mover, &place).map_or(f32::MAX, |way| way.length() - radius * object.scale)
    };
    let mut order: Vec<_> = objects.iter().map(clearance).zip(0..).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let closest = order.into_iter().take(MOST_CANDIDATES);
    closest.map(|(_, index)| index).collect()
}
