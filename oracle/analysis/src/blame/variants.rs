//! New cases near a diverged frame.

use std::sync::Arc;

use asheron_engine::replay::Replay;
use asheron_formats::Case;
use asheron_physics::State;
use asheron_physics::glam::{Quat, Vec3};
use asheron_scenario::{MotionCommand, Scenario};
use fastrand::Rng;

use super::study::{At, Study};
use crate::shrink::start_at;

/// A case starts up to so many frames before the one that diverged, and ends so many after.
const BEFORE: usize = 3;
const AFTER: usize = 3;
const FRAME_TIMES: [f64; 4] = [1.0 / 60.0, 1.0 / 30.0, 0.1, 0.2];
const MOVER_FLAGS: [State; 7] = [
    State::EDGE_SLIDE,
    State::GRAVITY,
    State::SLEDDING,
    State::INELASTIC,
    State::MISSILE,
    State::ALIGNPATH,
    State::ETHEREAL,
];
const OBJECT_FLAGS: [State; 4] = [
    State::STATIC,
    State::ETHEREAL,
    State::IGNORE_COLLISIONS,
    State::MISSILE,
];

/// A few frames round `at`, with a few things changed. One that `needs_history` keeps all earlier frames.
pub(super) fn variant(
    study: &Study<'_>,
    at: At,
    needs_history: bool,
    rng: &mut Rng,
) -> Option<Case> {
    let segment = &study.traces[at.trace].segment;
    let mut whole = segment.case.scenario.clone();
    whole.frames.truncate(segment.start + at.frame + 1 + AFTER);
    // No scenario can start in the middle of an animation.
    let has_commands = !segment.case.needs().is_empty();
    let mut scenario = match needs_history || has_commands {
        true => whole,
        false => {
            let first = at.frame.saturating_sub(rng.usize(..=BEFORE));
            let start = |replay: &mut Replay| {
                replay.restore(&study.results[at.trace][first].before);
                replay.with_stage(|stage| start_at(&whole, segment.start + first, stage))
            };
            study.with_a_replay(at.trace, &study.patch_of(at.trace), start)?
        }
    };
    scenario.name += "-varied";
    for _ in 0..rng.usize(1..=3) {
        match segment.case.is_a_motion_case() || has_commands && rng.bool() {
            true => vary_commands(&mut scenario, rng),
            false => vary(&mut scenario, rng),
        }
    }
    Some(Case::new(scenario, segment.case.world.clone()))
}

/// The mover stays where it is, since its cell would have to be found anew.
fn vary(scenario: &mut Scenario, rng: &mut Rng) {
    let Scenario {
        mover,
        frames,
        objects,
        ..
    } = scenario;
    let angle = (rng.f32() - 0.5) * libm::exp2f(rng.f32() * 6.0 - 3.0);
    let (sin, cos) = libm::sincosf(angle / 2.0);
    let (turn, factor) = (
        Quat::from_xyzw(0.0, 0.0, sin, cos),
        libm::exp2f(rng.f32() * 3.0 - 1.5),
    );
    let mut move_otherwise = |change: &dyn Fn(Vec3) -> Vec3| {
        let given = frames.iter_mut().flat_map(|it| {
            [
                &mut it.root_velocity,
                &mut it.root_offset,
                &mut it.set_velocity,
            ]
        });
        for vector in given.flatten().chain([&mut mover.velocity]) {
            *vector = change(Vec3::from(*vector)).into();
        }
    };
    let object = (!objects.is_empty()).then(|| rng.usize(..objects.len()));
    match (rng.usize(..10), object) {
        (0 | 1, _) => move_otherwise(&|it| it * factor),
        (2, _) => {
            let dt = FRAME_TIMES[rng.usize(..FRAME_TIMES.len())];
            frames.iter_mut().for_each(|frame| frame.dt = dt);
        }
        (3, _) => frames[0].set_velocity = Some([(); 3].map(|()| (rng.f32() - 0.5) * 4.0 * factor)),
        (4, _) => mover.scale *= factor.sqrt(),
        (5, _) => mover.state.0 ^= MOVER_FLAGS[rng.usize(..MOVER_FLAGS.len())].bits(),
        (6, Some(object)) => {
            objects[object].state.0 ^= OBJECT_FLAGS[rng.usize(..OBJECT_FLAGS.len())].bits()
        }
        (7, Some(_)) => {
            for object in objects {
                let [w, x, y, z] = object.position.quat;
                let [x, y, z, w] = (turn * Quat::from_xyzw(x, y, z, w)).to_array();
                object.position.quat = [w, x, y, z];
                object.scale *= factor.sqrt().sqrt();
            }
        }
        _ => move_otherwise(&|it| turn * it),
    }
}

/// Other skills, speeds or frame times, or one command less.
fn vary_commands(scenario: &mut Scenario, rng: &mut Rng) {
    let factor = libm::exp2f(rng.f32() * 2.0 - 1.0);
    let frames = scenario.frames.iter_mut();
    match rng.usize(..4) {
        0 => {
            if let Some(weenie) = &mut scenario.mover.weenie {
                (weenie.run_skill, weenie.jump_skill) = (rng.i32(0..900), rng.i32(0..900));
                weenie.burden = rng.i32(0..=weenie.strength.clamp(0, 1000) * 300);
            }
            if let Some(header) = &mut scenario.motion_case {
                Arc::make_mut(header).weenie = scenario.mover.weenie;
            }
        }
        1 => frames.for_each(|frame| match &mut frame.tick {
            Some(tick) => {
                (tick.quantum, frame.dt) = (tick.quantum * factor, (tick.quantum * factor).into())
            }
            None => frame.dt *= f64::from(factor),
        }),
        2 => frames
            .flat_map(|it| &mut it.commands)
            .for_each(|it| match &mut it.op {
                MotionCommand::DoMotion(given) | MotionCommand::PerformMovement(given) => {
                    given.speed *= factor
                }
                MotionCommand::Jump { extent } => *extent *= factor,
                MotionCommand::UnpackMovement { state, .. } => {
                    state.forward_speed *= factor;
                    state.turn_speed *= factor;
                }
                _ => {}
            }),
        // The first frame may hold the set-up.
        _ => {
            let given: Vec<_> = frames
                .skip(1)
                .filter(|it| !it.commands.is_empty())
                .collect();
            if let Some(frame) = rng.choice(given) {
                frame.commands.remove(rng.usize(..frame.commands.len()));
            }
        }
    }
}
