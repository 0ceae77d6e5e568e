//! The detectors that need nothing but states.

use std::iter::once;
use std::ops::Range;

use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_results::{Kind, Symptom};
use asheron_scenario::{Frame, State};

use crate::space::{offset, rotation};

/// In metres: less movement than this in a frame is none.
const STILL: f32 = 0.001;
/// Retail's own ladder frees a mover within four.
const HANG_FRAMES: usize = 6;
pub(super) const STALL_FRAMES: usize = 5;
/// In metres: a frame that ends this far from retail's has gone another way.
pub(super) const DEPARTED: f32 = 0.01;

/// One frame of a mover, or one record of a capture.
#[derive(Clone, Copy, Debug)]
pub struct Move<'a> {
    pub(super) before: &'a State,
    pub(super) after: &'a State,
    wanted: Option<Vec3>,
}

impl<'a> Move<'a> {
    /// `wanted` is the offset that the root motion asked for, in world space.
    pub fn new(before: &'a State, after: &'a State, wanted: Option<Vec3>) -> Self {
        Move {
            before,
            after,
            wanted,
        }
    }

    /// The moves of a trace, whose mover began as `start`.
    pub fn of_frames(start: &'a State, states: &'a [State], frames: &[Frame]) -> Vec<Self> {
        let pairs = once(start).chain(states).zip(states);
        let of_frame =
            |((before, after), frame)| Move::new(before, after, root_motion(frame, after));
        pairs.zip(frames).map(of_frame).collect()
    }

    pub(super) fn is_still(&self) -> bool {
        offset(self.before, self.after).is_some_and(|offset| offset.length() < STILL)
    }

    /// The level direction that it was asked to go in.
    pub(super) fn direction(&self) -> Option<Vec3> {
        let level = self.wanted?.with_z(0.0);
        (level.length() > STILL).then(|| level.normalize())
    }

    /// A frame shorter than a tick leaves the mover's clock where it was.
    fn ticks(&self) -> bool {
        self.after.update_time.is_none() || self.after.update_time != self.before.update_time
    }

    fn hang(&self) -> Option<Kind> {
        let flags = self.after.flags()?;
        let falls = self.after.acceleration.is_none_or(|[_, _, z]| z < 0.0);
        let is_held = flags.contains(Transient::ACTIVE | Transient::SLIDING) && self.is_still();
        if !falls || !is_held || flags.contains(Transient::ON_WALKABLE) {
            None
        } else if flags.contains(Transient::CONTACT) {
            Some(Kind::SteepSlope)
        } else {
            Some(Kind::Fsf)
        }
    }

    fn is_stalled(&self) -> bool {
        let pinned = Transient::ON_WALKABLE | Transient::SLIDING;
        let opposed = |(direction, normal): (Vec3, [f32; 3])| direction.dot(normal.into()) < 0.0;
        let directions = || self.direction().zip(self.after.sliding_normal);
        self.after.has(pinned) && self.is_still() && directions().is_some_and(opposed)
    }
}

/// The fsf wedges and the steep-slope wedges: a falling mover that is held still.
pub fn hangs(moves: &[Move<'_>]) -> Vec<Symptom> {
    let places = [
        (Kind::Fsf, "in the air"),
        (Kind::SteepSlope, "on a steep slope"),
    ];
    let mut symptoms = Vec::new();
    for (kind, place) in places {
        for run in runs(moves, HANG_FRAMES, |step| step.hang() == Some(kind)) {
            let what = format!("the mover hangs {place} for {} frames", run.len());
            // At 60 frames a second, the few ticks of retail's own ladder take as many frames.
            let mut ticks = run.clone().filter(|&index| moves[index].ticks());
            symptoms.extend(ticks.nth(HANG_FRAMES - 1).map(|shown_by| Symptom {
                shown_by,
                ..Symptom::new(kind, run, what)
            }));
        }
    }
    symptoms
}

/// Where a mover on the ground pushes against its sliding normal and gets nowhere. Only the world
/// can tell a wedge from a wall.
pub fn stalls(moves: &[Move<'_>]) -> Vec<Range<usize>> {
    runs(moves, STALL_FRAMES, Move::is_stalled)
}

/// The first state with a NaN or an infinity.
pub(super) fn non_finite(moves: &[Move<'_>]) -> Option<Symptom> {
    moves.iter().enumerate().find_map(|(index, step)| {
        let what = format!("{} is not finite", non_finite_field(step.after)?);
        Some(Symptom::new(Kind::NonFinite, index..index + 1, what))
    })
}

/// The first frame in which two runs of one scenario are visibly apart.
pub fn parting(ours: &[State], theirs: &[State]) -> Option<usize> {
    let are_apart = |(a, b)| offset(a, b).is_some_and(|way| way.length() > DEPARTED);
    ours.iter().zip(theirs).position(are_apart)
}

pub(super) fn non_finite_field(state: &State) -> Option<&'static str> {
    fn is_bad<const N: usize>(numbers: Option<[f32; N]>) -> bool {
        numbers.is_some_and(|numbers| numbers.iter().any(|number| !number.is_finite()))
    }
    let fields = [
        ("origin", is_bad(state.position.origin)),
        ("quat", is_bad(state.position.quat)),
        ("m_velocityVector", is_bad(state.velocity)),
        ("m_accelerationVector", is_bad(state.acceleration)),
        ("m_omegaVector", is_bad(state.omega)),
        ("cached_velocity", is_bad(state.cached_velocity)),
        ("contact_plane", is_bad(state.contact_plane)),
        ("sliding_normal", is_bad(state.sliding_normal)),
    ];
    fields.iter().find(|field| field.1).map(|field| field.0)
}

fn runs<'a>(
    moves: &[Move<'a>],
    shortest: usize,
    holds: impl Fn(&Move<'a>) -> bool,
) -> Vec<Range<usize>> {
    let mut end = 0;
    let run = |chunk: &[Move<'a>]| {
        end += chunk.len();
        (chunk.len() >= shortest && holds(&chunk[0])).then_some(end - chunk.len()..end)
    };
    let chunks = moves.chunk_by(|a, b| holds(a) == holds(b));
    chunks.filter_map(run).collect()
}

fn root_motion(frame: &Frame, state: &State) -> Option<Vec3> {
    let over_the_frame = |velocity| Vec3::from(velocity) * frame.dt as f32;
    let offset = frame.root_offset.map(Vec3::from);
    let local = offset.or(frame.root_velocity.map(over_the_frame))?;
    Some(rotation(state.position.quat?).normalize() * local)
}
