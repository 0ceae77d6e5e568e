//! The detectors that ask `physics` what is really there.

use asheron_formats::Case;
use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_results::{Kind, Patch, Symptom};
use asheron_scenario::{Frame, Hex, Snapshot, State};

use super::motion::{Move, STALL_FRAMES, non_finite_field, stalls};
use crate::replay::Replay;
use crate::space::{offset, rotation};

const PUSH_FRAMES: usize = 30;
/// What retail gives a mover without spheres.
const DEFAULT_RADIUS: f32 = 0.1;
/// A fall is checked in overlapping stretches of this height, in metres.
const STRETCH: f32 = 1.0;
/// How far under a floor a mover has to be to have gone through it.
const DEPTH: f32 = 0.25;
/// A longer frame is split, and the mover may land and bounce within it unseen.
const LONGEST_TICK: f64 = 0.2;
/// How far the tip of a mover's unit upright axis may swing during a fall.
const TIPPED: f32 = 0.05;
/// One tick, in seconds.
const FLIGHT: f32 = 0.125;

/// Sets the case up only if something has to be asked.
pub(super) struct Prober<'a> {
    case: &'a Case,
    /// The world, and what it was after so many frames.
    ready: Option<(Replay, Snapshot, usize)>,
    /// Whether other objects move or change, so that it matters when the world is asked.
    is_alive: bool,
}

impl<'a> Prober<'a> {
    pub fn new(case: &'a Case) -> Self {
        Prober {
            case,
            ready: None,
            is_alive: case.scenario.update_order(&case.world.file).len() > 1,
        }
    }

    /// The stalls that only the sliding normal keeps up.
    pub fn sliding_normal_wedges(&mut self, moves: &[Move<'_>]) -> Vec<Symptom> {
        let mut symptoms = Vec::new();
        for stall in stalls(moves) {
            let index = stall.start + STALL_FRAMES - 1;
            let reach = self.push(&moves[index], index);
            if let Some(metres) = reach.filter(|&metres| metres > self.diameter()) {
                let what = format!(
                    "the sliding normal pins the mover for {} frames, with {metres:.1} m of open way ahead",
                    stall.len()
                );
                symptoms.push(Symptom {
                    shown_by: index,
                    ..Symptom::new(Kind::SlidingNormal, stall, what)
                });
            }
        }
        symptoms
    }

    /// The first fall that starts above a floor and ends under it.
    pub fn fall_through(&mut self, moves: &[Move<'_>]) -> Option<Symptom> {
        // Such a mover turns as it flies, so a probe along another line has another shape.
        if self.case.scenario.mover.state.0 & asheron_physics::State::ALIGNPATH.bits() != 0 {
            return None;
        }
        let drop = |from: &State, to: &State| offset(from, to).map_or(0.0, |offset| -offset.z);
        let (mut top, mut unchecked) = (0, 0.0);
        for (index, step) in moves.iter().enumerate() {
            let frame = &self.case.scenario.frames[index];
            // A correction that cannot be followed ends, at any later tick, in a jump to its target.
            if frame.interpolate_to.is_some() {
                return None;
            }
            let is_placed = frame.set_position.is_some();
            let is_free = step.after.flags().is_some() && !step.after.has(Transient::CONTACT);
            let fallen = drop(step.before, step.after);
            if is_placed || frame.dt > LONGEST_TICK || !is_free || fallen <= 0.0 {
                (top, unchecked) = (index + 1, 0.0);
                continue;
            }
            unchecked += fallen;
            if unchecked < STRETCH / 2.0 {
                continue;
            }
            unchecked = 0.0;
            let is_above = |&first: &usize| drop(moves[first].before, step.after) >= STRETCH;
            if let Some(first) = (top..=index).rfind(is_above)
                && [first, index + 1].into_iter().all(|when| {
                    self.has_floor_between(moves[first].before, step.after, when) == Some(true)
                })
            {
                let what = "the mover falls through a floor";
                return Some(Symptom::new(Kind::FallThrough, first..index + 1, what));
            }
        }
        None
    }

    /// How far the mover gets with the same input, once it is no longer sliding.
    fn push(&mut self, stalled: &Move<'_>, index: usize) -> Option<f32> {
        let frame = &self.case.scenario.frames[index];
        let direction = stalled.direction()?;
        let freed = stalled.after.flags()? - Transient::SLIDING;
        let replay = self.place(stalled.after, freed, index + 1)?;
        let mut push = Frame::lasting(frame.dt);
        (push.root_velocity, push.root_omega) = (frame.root_velocity, frame.root_omega);
        (push.root_offset, push.root_quat) = (frame.root_offset, frame.root_quat);
        let mut furthest = 0.0_f32;
        for _ in 0..PUSH_FRAMES {
            replay.play(&push).ok()?;
            furthest = furthest.max(offset(stalled.after, &replay.state())?.dot(direction));
        }
        Some(furthest)
    }

    /// A floor has to be under both ends, or the mover may just have gone over its edge.
    fn has_floor_between(&mut self, above: &State, below: &State, when: usize) -> Option<bool> {
        // A mover that tips over carries its spheres to another height than the probe's.
        if axis(above).distance(axis(below)) > TIPPED {
            return Some(false);
        }
        let way = offset(above, below)?;
        for across in [way.with_z(0.0), Vec3::ZERO] {
            let replay = self.place(above, Transient::ACTIVE, when)?;
            let arrived = fly(replay, across)?;
            if offset(above, &arrived)?.distance(across) > DEPTH / 4.0 {
                return Some(false);
            }
            let landed = fly(replay, Vec3::Z * way.z)?;
            let stands = landed.flags()?.contains(Transient::ON_WALKABLE);
            let remaining = offset(&landed, below)?;
            // A mover that lands on the rim of something round is pushed aside.
            let is_straight = remaining.truncate().distance((way - across).truncate()) < DEPTH;
            if !stands || !is_straight || remaining.z > -DEPTH {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Puts the mover among the other objects as they are after `when` frames.
    fn place(&mut self, state: &State, flags: Transient, when: usize) -> Option<&mut Replay> {
        if non_finite_field(state).is_some() || state.position.objcell_id.is_none() {
            return None;
        }
        let when = if self.is_alive { when } else { 0 };
        if self.ready.as_ref().is_none_or(|it| it.2 > when) {
            let replay = Replay::borrowing(self.case, &Patch::RETAIL).ok()?;
            let fresh = replay.snapshot();
            self.ready = Some((replay, fresh, 0));
        }
        let (replay, saved, played) = self.ready.as_mut()?;
        replay.restore(saved);
        let frames = &self.case.scenario.frames[..when];
        if *played < when {
            for frame in &frames[*played..] {
                replay.play(frame).ok()?;
            }
            (*saved, *played) = (replay.snapshot(), when);
        }
        let clock = frames.iter().fold(0.0, |clock, it| clock + it.dt);
        let mut state = *state;
        (state.transient_state, state.update_time) = (Some(Hex(flags.bits())), Some(clock));
        replay.set_state(&state);
        Some(replay)
    }

    fn diameter(&self) -> f32 {
        let mover = &self.case.scenario.mover;
        let setup = self.case.world.file.setup(mover.setup);
        let sphere = setup.and_then(|setup| setup.spheres.first());
        2.0 * sphere.map_or(DEFAULT_RADIUS, |sphere| sphere.radius * mover.scale)
    }
}

/// The mover's own Z axis. One whose rotation is unknown is taken to be upright.
fn axis(state: &State) -> Vec3 {
    let turned = |quat| rotation(quat).normalize() * Vec3::Z;
    state.position.quat.map_or(Vec3::Z, turned)
}

/// Sends the mover along a straight line for one tick.
fn fly(replay: &mut Replay, way: Vec3) -> Option<State> {
    let mut flying = State::default();
    flying.velocity = Some((way / FLIGHT).into());
    (flying.acceleration, flying.omega) = (Some([0.0; 3]), Some([0.0; 3]));
    flying.transient_state = Some(Hex(Transient::ACTIVE.bits()));
    replay.set_state(&flying);
    replay.play(&Frame::lasting(FLIGHT.into())).ok()?;
    Some(replay.state())
}
