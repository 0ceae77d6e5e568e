//! A scenario for a port that has only `resolve(from, to)`: the sweeps that retail makes in it.

use std::sync::Arc;

use asheron_builds::Build;
use asheron_formats::Case;
use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_physics::probe::{Inspected, Probe, function_at};
use asheron_physics::quirks::Quirks;
use asheron_scenario::Frame;
use serde::Deserialize;
use serde_json::Value;

const TRANSITION: u32 = 0x0051_2DC0;
/// Well over what `set_velocity` ignores, so that a port need not know that rule.
const NEW_VELOCITY: f32 = 1e-3;
/// Just under the limit that it applies, for the same reason.
const TOP_SPEED: f32 = 49.9;

/// The case as this build is to play it.
pub fn case_for(build: &mut dyn Build, case: &Arc<Case>) -> Arc<Case> {
    let is_whole = |it: &Frame| it.transition_to.is_none();
    let has_updates = case.needs().is_empty() && case.scenario.frames.iter().any(is_whole);
    if !(has_updates && build.only_resolves()) {
        return case.clone();
    }
    // Whoever plays it will say why it cannot be set up.
    Quirks::NONE
        .run(|| swept(case))
        .map_or_else(|| case.clone(), Arc::new)
}

struct Move {
    offset: Vec3,
    velocity: Vec3,
    dt: f64,
}

impl Move {
    fn of(call: &Inspected, dt: f64) -> Option<Self> {
        let vector = |value: &Value| <[f32; 3]>::deserialize(value).ok().map(Vec3::from);
        let origin = |name| vector(&call.before.get(name)?["origin"]);
        Some(Move {
            offset: origin("new_pos")? - origin("old_pos")?,
            velocity: vector(&call.before.get("this")?["m_velocityVector"])?
                .clamp_length_max(TOP_SPEED),
            dt,
        })
    }
}

fn moves(case: &Case) -> Option<Vec<Move>> {
    let mut stage = case.stage().ok()?;
    let mut probe = Probe::new().inspecting(function_at(TRANSITION));
    let mut moves = Vec::new();
    for frame in &case.scenario.frames {
        if probe.run(|| stage.play(frame)).is_err() {
            break;
        }
        moves.extend((probe.inspected().iter()).filter_map(|it| Move::of(it, frame.dt)));
    }
    Some(moves)
}

/// Each move starts where the last sweep ended, since no commit or teleport comes between them.
fn swept(case: &Case) -> Option<Case> {
    let mut scenario = case.scenario.clone();
    scenario.frames.clear();
    scenario.mover.transient_state.0 |= Transient::ACTIVE.bits();
    let mut swept = Case::new(scenario, case.world.clone());
    let mut stage = swept.stage().ok()?;
    for next in moves(case)? {
        let now = stage.state();
        let mut frame = Frame::lasting(next.dt);
        frame.transition_to = Some((Vec3::from(now.position.origin?) + next.offset).into());
        let is_new = !next
            .velocity
            .abs_diff_eq(now.velocity?.into(), NEW_VELOCITY);
        frame.set_velocity = is_new.then_some(next.velocity.into());
        if stage.play(&frame).is_err() {
            break;
        }
        swept.scenario.frames.push(frame);
    }
    Some(swept)
}
