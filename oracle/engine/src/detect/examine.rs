//! What a player would notice: hanging in the air, being pinned, passing through things.

use asheron_formats::Case;
use asheron_physics::quirks::Quirks;
use asheron_results::Symptom;
use asheron_scenario::State;

use super::motion::{Move, hangs, non_finite};
use super::replay::Replay;
use super::{lost, probes};

/// How many frames before a mover comes to rest retail takes over, to see if it stops there too.
const RUN_UP: usize = 3;
/// Each replay starts at frame 0, so a long trace full of wedges would take quadratic time.
const MOST_REPLAYED: usize = 16;

/// The symptoms in `states`, which some physics gave for the first frames of `case`. Quirks that
/// are on count as allowed. Unless the states have `diverged`, no object can have been lost.
pub fn examine(case: &Case, states: &[State], diverged: bool) -> Vec<Symptom> {
    let mut symptoms = of_motion(case, states);
    let any_allowed = Quirks::current() != Quirks::NONE;
    for symptom in symptoms.iter_mut().take(MOST_REPLAYED) {
        let shares = Quirks::NONE.run(|| recurs(case, states, symptom));
        symptom.retail_shares = Some(shares);
        symptom.allowed = !shares && any_allowed && recurs(case, states, symptom);
    }
    if diverged {
        symptoms.extend(lost::lost_object(case, states));
        symptoms.sort_by_key(|symptom| symptom.frame);
    }
    symptoms
}

fn of_motion(case: &Case, states: &[State]) -> Vec<Symptom> {
    let start = State::at(case.scenario.mover.position);
    let moves = Move::of_frames(&start, states, &case.scenario.frames);
    let mut symptoms = hangs(&moves);
    symptoms.extend(non_finite(&moves));
    Quirks::NONE.run(|| {
        let mut retail = probes::Prober::new(case);
        symptoms.extend(retail.sliding_normal_wedges(&moves));
        symptoms.extend(retail.fall_through(&moves));
    });
    symptoms.sort_by_key(|symptom| symptom.frame);
    symptoms
}

/// Whether `physics` shows the symptom too: by itself, or when it takes over shortly before.
/// It cannot take over at the symptom, since the state there may hold the very value that is stale.
fn recurs(case: &Case, states: &[State], symptom: &Symptom) -> bool {
    let has_moved = |pair: &[State]| !Move::new(&pair[0], &pair[1], None).is_still();
    let last_move = states[..symptom.frame].windows(2).rposition(has_moved);
    let handover = last_move.map_or(0, |index| (index + 2).saturating_sub(RUN_UP));
    let end = (symptom.frame + symptom.frames).min(states.len());
    let shows_it = |handover: usize| {
        let Some(mut replay) = Replay::new(case) else {
            return false;
        };
        let ours = replay.take_over(&states[..handover], end);
        let mut found = of_motion(case, &ours).into_iter();
        found.any(|other| other.kind == symptom.kind && other.frame + other.frames > symptom.frame)
    };
    shows_it(0) || (handover > 0 && shows_it(handover))
}
