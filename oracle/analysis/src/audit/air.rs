//! Experiments in free fall.

use super::course::{Course, waiting};
use super::finding::Finding::{Number, Words};
use super::finding::{Outcome, require};
use super::layout::Layout;

/// The mean speeds of a fall from `speed`, over three spans of about `seconds`; and a span's length.
fn speeds(course: &mut Course<'_>, speed: f32, dt: f64, seconds: f64) -> Outcome<([f64; 3], f64)> {
    let layout = Layout {
        height: 85.0,
        velocity: [0.0, 0.0, -speed],
        ..Layout::default()
    };
    let span = (seconds / dt).ceil() as usize;
    let path = course.run(layout, waiting(dt, 3 * span))?;
    let time = span as f64 * dt;
    let speeds = [0, span, 2 * span].map(|start| (path[start].z - path[start + span].z) / time);
    require(speeds[0] != 0.0, "does not move")?;
    Ok((speeds, time))
}

/// Gravity, and `k`·gravity for the `k` of a tick's v·dt + k·a·dt².
fn fall(course: &mut Course<'_>) -> Outcome<[f64; 2]> {
    // Retail moves nothing in the first tick from rest.
    const FIRST_SPEED: f32 = 1.0;
    let ([first, second, third], time) = speeds(course, FIRST_SPEED, course.dt, 0.4)?;
    let is_steady = (second - first.midpoint(third)).abs() < 1e-3 + 5.0 * course.grain();
    require(is_steady, "does not gain speed steadily as it falls")?;
    let gravity = (third - first) / (2.0 * time);
    let excess = first - f64::from(FIRST_SPEED) - gravity * time / 2.0;
    Ok([gravity, gravity / 2.0 + excess / course.dt])
}

pub(super) fn gravity(course: &mut Course<'_>) -> Outcome {
    Ok(Number(fall(course)?[0]))
}

pub(super) fn integration(course: &mut Course<'_>) -> Outcome {
    let [gravity, gain] = fall(course)?;
    require(gravity.abs() > 0.5, "does not fall")?;
    // Ten float steps of height in a frame, and what printing does to the first span.
    let noise = 8e-5 + 3.0 * course.grain() * course.dt;
    let is = |k: f64| (gain - k * gravity).abs() * course.dt.powi(2) < noise;
    Ok(Words(match () {
        _ if is(0.5) => "second order",
        _ if is(1.0) => "Euler, velocity first",
        _ if is(0.0) => "Euler, position first",
        _ => "of no usual kind",
    }))
}

pub(super) fn terminal_speed(course: &mut Course<'_>) -> Outcome {
    const FIRST_SPEED: f32 = 120.0;
    let [_, gain] = fall(course)?;
    let ([_, second, third], _) = speeds(course, FIRST_SPEED, course.short, 0.16)?;
    Ok(match () {
        _ if third > second + 0.1 || third > 0.95 * f64::from(FIRST_SPEED) => Words("none"),
        _ if third < second - 0.1 => Words("is reached by degrees"),
        // Each tick starts at the limit, and gains a little on it before it ends.
        _ => Number(third - gain * course.short),
    })
}
