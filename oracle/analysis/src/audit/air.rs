//! Experiments in free fall.

use asheron_builds::Failure;
use asheron_scenario::Frame;

use super::course::{Course, DT, Layout, waiting};
use super::finding::Finding::{Number, Words};
use super::finding::Measured;

const HITCH: f64 = 5.0;
/// Retail moves nothing in the first tick from rest, so a fall starts with this speed.
const FIRST_SPEED: f32 = 1.0;

struct Fall {
    gravity: f64,
    /// The `k` of a tick's v·dt + k·a·dt².
    share: f64,
}

fn fall(course: &mut Course<'_>) -> Result<Fall, Failure> {
    const HALF: usize = 15;
    let layout = Layout {
        height: 20.0,
        velocity: [0.0, 0.0, -FIRST_SPEED],
        ..Layout::default()
    };
    let path = course.run(layout, waiting(2 * HALF))?;
    let time = HALF as f64 * DT;
    let [first, second] = [0, HALF].map(|start| path[start].z - path[start + HALF].z);
    let gravity = (second - first) / (time * time);
    let excess = first - f64::from(FIRST_SPEED) * time - gravity * time * time / 2.0;
    Ok(Fall {
        gravity,
        share: 0.5 + excess / (gravity * DT * time),
    })
}

pub(super) fn gravity(course: &mut Course<'_>) -> Measured {
    Ok(Number(fall(course)?.gravity))
}

pub(super) fn integration(course: &mut Course<'_>) -> Measured {
    let Fall { gravity, share } = fall(course)?;
    let is = |known: f64| (share - known).abs() < 0.05;
    Ok(Words(match () {
        _ if gravity.abs() < 0.1 => "does not fall",
        _ if is(0.5) => "second order",
        _ if is(1.0) => "Euler, velocity first",
        _ if is(0.0) => "Euler, position first",
        _ => "of no usual kind",
    }))
}

pub(super) fn terminal_speed(course: &mut Course<'_>) -> Measured {
    const FRAMES: usize = 250;
    const SPAN: usize = 10;
    let Fall { gravity, share } = fall(course)?;
    if gravity < 0.1 {
        return Ok(Words("does not fall"));
    }
    let layout = Layout {
        height: 2000.0,
        velocity: [0.0, 0.0, -10.0],
        ..Layout::default()
    };
    let path = course.run(layout, waiting(FRAMES))?;
    let time = SPAN as f64 * DT;
    let speed = |end: usize| (path[end - SPAN].z - path[end].z) / time;
    if speed(FRAMES) - speed(FRAMES - SPAN) > gravity * time / 2.0 {
        return Ok(Words("none"));
    }
    // Each tick starts at the limit, and gains a little on it before it ends.
    Ok(Number(speed(FRAMES) - share * gravity * DT))
}

/// How much of one frame of `dt` seconds is simulated, by how far a throw carries sideways.
fn simulated(course: &mut Course<'_>, dt: f64) -> Result<f64, Failure> {
    let layout = Layout {
        height: 150.0,
        velocity: [1.0, 0.0, 25.0],
        ..Layout::default()
    };
    Ok(course.run(layout, vec![Frame::lasting(dt)])?[1].x)
}

pub(super) fn longest_frame(course: &mut Course<'_>) -> Measured {
    // A leftover of up to 1/30 s may be put off to the next frame.
    let is_whole = |course: &mut Course<'_>, dt| Ok(simulated(course, dt)? > dt - 0.035);
    if is_whole(course, HITCH)? {
        return Ok(Words("no limit"));
    }
    course.bisect([0.0, HITCH], 0.005, is_whole).map(Number)
}

pub(super) fn hitch(course: &mut Course<'_>) -> Measured {
    Ok(match simulated(course, HITCH)? {
        ..0.005 => Words("is dropped"),
        time if time > HITCH - 0.05 => Words("is simulated"),
        time => Number(time),
    })
}
