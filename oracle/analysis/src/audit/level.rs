//! Experiments on level ground.

use asheron_physics::glam::{DVec2, DVec3};
use asheron_scenario::Frame;

use super::course::{Course, end, travels, waiting};
use super::finding::Finding::{Number, Words};
use super::finding::{Outcome, require};
use super::layout::Layout;

/// Frames in which the mover lands, before an experiment starts.
const SETTLING: usize = 8;
/// A mover that stands is within this of its floor.
pub(super) const STANDING: f64 = 0.02;
/// Frames over which a skid is timed.
pub(super) const SKID: usize = 8;
pub(super) const WALK: f32 = 3.0;
const FORWARDS: DVec2 = DVec2::new(0.0, WALK as f64);
const TURN: f32 = 1.5;

/// The path through `frames` of a mover that is first thrown at its floor, so as to need no gravity.
pub(super) fn landed(
    course: &mut Course<'_>,
    mut layout: Layout,
    dt: f64,
    frames: Vec<Frame>,
) -> Outcome<Vec<DVec3>> {
    let (north, up) = libm::sincosf(layout.slope.to_radians() as f32);
    layout.height = STANDING as f32;
    layout.velocity = [0.0, layout.velocity[1] + north, -up];
    let mut path = course.run(layout, [waiting(dt, SETTLING), frames].concat())?;
    let path = path.split_off(SETTLING);
    if layout.slope == 0.0 {
        let height = path[0].z + f64::from(layout.step.min(0.0));
        let falls = match layout.step < 0.0 {
            true => "falls through objects",
            false => "falls through the ground",
        };
        require(height > -STANDING, falls)?;
        require(height < STANDING, "does not land")?;
    }
    Ok(path)
}

/// Frames of walking north at `speed`.
pub(super) fn walking(course: &Course<'_>, speed: f64, count: usize) -> Vec<Frame> {
    vec![Frame::walking(course.dt, [0.0, speed as f32, 0.0]); count]
}

/// The path of 4 s of one input.
fn hold(course: &mut Course<'_>, input: DVec2, omega: Option<[f32; 3]>) -> Outcome<Vec<DVec3>> {
    let mut frame = Frame::walking(course.dt, input.as_vec2().extend(0.0).into());
    frame.root_omega = omega;
    let frames = vec![frame; course.frames_in(4.0)];
    let path = landed(course, Layout::default(), course.dt, frames)?;
    require(end(&path).z > -STANDING, "falls through the ground")?;
    require(end(&path).z < STANDING, "leaves the ground")?;
    Ok(path)
}

/// The level velocity in the second half of a walk.
fn velocity(course: &mut Course<'_>, input: DVec2) -> Outcome<DVec2> {
    let path = hold(course, input, None)?;
    let half = &path[path.len() / 2..];
    Ok((end(half) - half[0]).truncate() / ((half.len() - 1) as f64 * course.dt))
}

/// What walking adds to the velocity of a mover that stands.
fn walk(course: &mut Course<'_>) -> Outcome<DVec2> {
    let walk = velocity(course, FORWARDS)? - velocity(course, DVec2::ZERO)?;
    require(walk.length() > 0.01, "does not walk")?;
    Ok(walk)
}

/// The speed to ask of this build, for it to walk at 1 m/s.
pub(super) fn pace(course: &mut Course<'_>) -> Outcome<f64> {
    let walk = walk(course)?;
    require(walk.y > 10.0 * walk.x.abs(), "does not walk forwards")?;
    Ok(f64::from(WALK) / walk.y)
}

pub(super) fn ground(course: &mut Course<'_>) -> Outcome {
    let frames = waiting(course.dt, course.frames_in(1.0));
    let path = landed(course, Layout::default(), course.dt, frames)?;
    let stands = end(&path).z.abs() < STANDING;
    Ok(Words(if stands { "stands" } else { "leaves it" }))
}

pub(super) fn drift(course: &mut Course<'_>) -> Outcome {
    let standing = velocity(course, DVec2::ZERO)?.length();
    Ok(Number(standing.max(walk(course)?.x.abs())))
}

pub(super) fn walking_speed(course: &mut Course<'_>) -> Outcome {
    let walk = walk(course)?;
    Ok(Number(walk.length().copysign(walk.y)))
}

/// The most by which a walk in another direction is not the walk forwards, turned that way.
pub(super) fn strafing(course: &mut Course<'_>) -> Outcome {
    let (walk, standing) = (walk(course)?, velocity(course, DVec2::ZERO)?);
    let mut error = 0.0_f64;
    for turn in [DVec2::Y, DVec2::NEG_Y, DVec2::NEG_X, DVec2::new(0.8, 0.6)] {
        let turned = velocity(course, turn.rotate(FORWARDS))? - standing;
        error = error.max(turned.distance(turn.rotate(walk)));
    }
    Ok(Number(error))
}

pub(super) fn walking_lag(course: &mut Course<'_>) -> Outcome {
    pace(course)?;
    let travels = travels(&hold(course, FORWARDS, None)?);
    let full = 0.99 * travels[travels.len() - 1] - 2.0 * course.grain();
    let slow_frames = travels.iter().take_while(|&&it| it < full).count();
    Ok(Number(slow_frames as f64 * course.dt))
}

/// A chord of an arc turns as fast as the mover does.
pub(super) fn turning_speed(course: &mut Course<'_>) -> Outcome {
    let input = FORWARDS * pace(course)?;
    let span = course.frames_in(0.4);
    let drift = velocity(course, DVec2::ZERO)? * span as f64 * course.dt;
    let path = hold(course, input, Some([0.0, 0.0, TURN]))?;
    let chord = |arc: &[DVec3]| (end(arc) - arc[0]).truncate() - drift;
    let chords: Vec<_> = path[3 * span..].windows(span + 1).map(chord).collect();
    let walks = chords.iter().all(|chord| chord.length() > 0.01);
    require(walks, "does not walk while it turns")?;
    let angle: f64 = chords.windows(2).map(|it| it[0].angle_to(it[1])).sum();
    Ok(Number(angle / ((chords.len() - 1) as f64 * course.dt)))
}

pub(super) struct Skid {
    /// The share of its speed that is left after a second.
    pub kept: f64,
    pub travels: Vec<f64>,
}

/// A skid through [`SKID`] frames of `dt` and one more, and then frames of the lengths in `then`.
pub(super) fn skid(course: &mut Course<'_>, dt: f64, then: &[f64]) -> Outcome<Skid> {
    let layout = Layout {
        velocity: [0.0, 45.0, 0.0],
        ..Layout::default()
    };
    let mut frames = waiting(dt, SKID + 1);
    frames.extend(then.iter().map(|&dt| Frame::lasting(dt)));
    let path = landed(course, layout, dt, frames)?;
    require(path[SKID].z.abs() < STANDING, "does not stay on the ground")?;
    let travels = travels(&path);
    require(travels[0].min(travels[SKID]) > 0.0, "does not skid")?;
    let kept = libm::pow(travels[SKID] / travels[0], 1.0 / (SKID as f64 * dt));
    Ok(Skid { kept, travels })
}

pub(super) fn friction(course: &mut Course<'_>) -> Outcome {
    Ok(Number(1.0 - skid(course, course.dt, &[])?.kept))
}
