//! The symptoms of a trace, and whether retail shows them too.

use asheron_formats::Case;
use asheron_results::{Patch, Symptom};
use asheron_scenario::State;

use super::lost::{following, lost_object};
use super::motion::{Move, hangs, non_finite};
use super::probes::Prober;

/// How many frames before a mover comes to rest retail takes over, to see if it stops there too.
const RUN_UP: usize = 3;
/// Each replay starts at frame 0, so a long trace full of wedges would take quadratic time.
const MOST_REPLAYED: usize = 16;

/// The symptoms in `states`, which some physics gave for the first frames of `case`. What the
/// `allowed` patch does too is no fault. Unless the states have `diverged`, no object can have been lost.
pub fn examine(case: &Case, allowed: &Patch, states: &[State], diverged: bool) -> Vec<Symptom> {
    if case.is_a_motion_case() {
        return Vec::new();
    }
    let mut symptoms = of_motion(case, states);
    for symptom in symptoms.iter_mut().take(MOST_REPLAYED) {
        let shares = recurs(case, &Patch::RETAIL, states, symptom);
        symptom.retail_shares = Some(shares);
        symptom.allowed =
            !shares && *allowed != Patch::RETAIL && recurs(case, allowed, states, symptom);
    }
    if diverged {
        symptoms.extend(lost_object(case, allowed, states));
        symptoms.sort_by_key(|symptom| symptom.frame);
    }
    symptoms
}

fn of_motion(case: &Case, states: &[State]) -> Vec<Symptom> {
    let start = State::at(case.scenario.mover.position);
    let moves = Move::of_frames(&start, states, &case.scenario.frames);
    let mut symptoms = hangs(&moves);
    symptoms.extend(non_finite(&moves));
    let mut retail = Prober::new(case);
    symptoms.extend(retail.sliding_normal_wedges(&moves));
    symptoms.extend(retail.fall_through(&moves));
    symptoms.sort_by_key(|symptom| symptom.frame);
    symptoms
}

/// Whether `physics` shows the symptom too: by itself, or when it takes over shortly before.
/// It cannot take over at the symptom, since the state there may hold the very value that is stale.
fn recurs(case: &Case, patch: &Patch, states: &[State], symptom: &Symptom) -> bool {
    let has_moved = |pair: &[State]| !Move::new(&pair[0], &pair[1], None).is_still();
    let last_move = states[..symptom.frame].windows(2).rposition(has_moved);
    let handover = last_move.map_or(0, |index| (index + 2).saturating_sub(RUN_UP));
    let end = (symptom.frame + symptom.frames).min(states.len());
    let shows_it = |handover: usize| {
        let ours = take_over(case, patch, &states[..handover], end);
        let mut found = of_motion(case, &ours).into_iter();
        found.any(|other| other.kind == symptom.kind && other.frame + other.frames > symptom.frame)
    };
    shows_it(0) || (handover > 0 && shows_it(handover))
}

/// `theirs`, and then the states of `physics` up to frame `end`.
fn take_over(case: &Case, patch: &Patch, theirs: &[State], end: usize) -> Vec<State> {
    let Some((mut replay, followed)) = following(case, patch, theirs) else {
        return Vec::new();
    };
    let mut states = theirs[..followed.len()].to_vec();
    if states.len() == theirs.len() {
        let own = |frame| replay.play(frame).ok().map(|()| replay.state());
        let rest = &case.scenario.frames[theirs.len()..end];
        states.extend(rest.iter().map_while(own));
    }
    states
}
