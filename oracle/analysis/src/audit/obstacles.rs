//! Experiments on a hill and on a block.

use asheron_physics::glam::DVec3;

use super::course::{Course, end};
use super::finding::Finding::{Number, Words};
use super::finding::{Outcome, require};
use super::layout::{Layout, RADIUS, RUN_UP};
use super::level::{STANDING, WALK, landed, pace, walking};

/// How far a frame goes, whatever the build's speed and tick, since what a foot meets depends on it.
const STRIDE: f64 = 0.12;
/// Frames that take the mover well past a block's edge.
const CROSSING: usize = 50;
const HIGHEST: f64 = 4.0;

pub(super) fn walkable_slope(course: &mut Course<'_>) -> Outcome {
    const STEEPEST: f64 = 80.0;
    let speed = f64::from(WALK) * pace(course)?;
    let (back, half) = (course.frames_in(0.16), course.frames_in(0.8));
    let climbs = |course: &mut Course<'_>, slope: f64| {
        let layout = Layout {
            slope,
            ..Layout::default()
        };
        // Landing leaves a sliding normal that bars the way up, until a step back clears it.
        let frames = [
            walking(course, -speed, back),
            walking(course, speed, 2 * half),
        ];
        let path = landed(course, layout, course.dt, frames.concat())?;
        let (end, (sin, cos)) = (end(&path), libm::sincos(slope.to_radians()));
        let above = end.z * cos - end.y * sin;
        require(above > -0.05, "walks through the hill")?;
        // Retail's walker rises at speed·sin·cos, and one that only scrabbles by far less.
        let rise = (end.z - path[back + half].z) / (half as f64 * course.dt);
        Ok(rise > 0.8 * f64::from(WALK) * sin * cos && above < RADIUS)
    };
    if climbs(course, STEEPEST)? {
        return Ok(Words("over 80°"));
    }
    require(climbs(course, 1.0)?, "climbs no slope at all")?;
    course.bisect([1.0, STEEPEST], 1e-3, climbs).map(Number)
}

/// The speed to ask for, for strides of [`STRIDE`].
fn striding(course: &mut Course<'_>) -> Outcome<f64> {
    Ok(STRIDE / course.dt * pace(course)?)
}

/// Walks at the edge of a block, where `rise` is how much higher the far side is.
fn cross(course: &mut Course<'_>, layout: Layout, speed: f64, rise: f64) -> Outcome<Vec<DVec3>> {
    let step = rise as f32;
    let frames = walking(course, speed, CROSSING);
    let path = landed(course, Layout { step, ..layout }, course.dt, frames)?;
    let arrives = path.iter().any(|it| it.y > RUN_UP - RADIUS - 1.5 * STRIDE);
    require(arrives, "never reaches the edge")?;
    Ok(path)
}

fn is_clear_of_the_edge(origin: &DVec3) -> bool {
    origin.y > RUN_UP + RADIUS
}

/// Only at a cylinder does retail hold the mover to its step height as it is given.
pub(super) fn step_up(course: &mut Course<'_>) -> Outcome {
    let layout = Layout {
        is_round: true,
        ..Layout::default()
    };
    highest_step(course, layout)
}

/// With a human's step height, the foot's radius and speed would set the limit.
pub(super) fn step_up_polygon(course: &mut Course<'_>) -> Outcome {
    let layout = Layout {
        step_up_height: Some(0.3),
        ..Layout::default()
    };
    highest_step(course, layout)
}

fn highest_step(course: &mut Course<'_>, layout: Layout) -> Outcome {
    let speed = striding(course)?;
    let climbs = |course: &mut Course<'_>, height| {
        let end = end(&cross(course, layout, speed, height)?);
        let is_over = is_clear_of_the_edge(&end);
        require(!is_over || end.z > height - STANDING, "walks through it")?;
        Ok(is_over)
    };
    if climbs(course, HIGHEST)? {
        return Ok(Words("over 4 m"));
    }
    course.bisect([0.0, HIGHEST], 1e-4, climbs).map(Number)
}

pub(super) fn step_down(course: &mut Course<'_>) -> Outcome {
    let speed = striding(course)?;
    // With EDGE_SLIDE a walker stops at edges that its step down would reach over. On a box's edge
    // the foot would catch, and gravity would have a say.
    let layout = Layout {
        is_round: true,
        is_reckless: true,
        ..Layout::default()
    };
    // A port's foot may first roll round the edge, so the step is the longest drop of one frame.
    let mut drop = None;
    let highest = course.bisect([0.0, HIGHEST], 1e-4, |course, height| {
        let path = cross(course, layout, speed, -height)?;
        let first_clear = path.iter().find(|origin| is_clear_of_the_edge(origin));
        let steps = first_clear.is_some_and(|origin| origin.z.abs() < STANDING);
        if steps {
            let drops = path.windows(2).map(|pair| pair[0].z - pair[1].z);
            drop = drops.reduce(f64::max);
        }
        Ok(steps)
    })?;
    require(highest < HIGHEST - 1e-3, "steps down over 4 m")?;
    Ok(drop.map_or(Words("never leaves the block"), Number))
}

pub(super) fn cliff(course: &mut Course<'_>) -> Outcome {
    let speed = striding(course)?;
    let layout = Layout {
        step: -HIGHEST as f32,
        ..Layout::default()
    };
    // A mover that has stopped can walk back, and one that hangs in the air cannot.
    let back = course.frames_in(2.0);
    let frames = [
        walking(course, speed, CROSSING),
        walking(course, -speed, back),
    ];
    let path = landed(course, layout, course.dt, frames.concat())?;
    let (edge, end) = (path[CROSSING], end(&path));
    require(edge.y > RUN_UP - 1.5 * STRIDE, "never reaches the edge")?;
    Ok(Words(match () {
        _ if edge.y > RUN_UP + 1.0 && edge.z > HIGHEST - STANDING => "walks on air",
        _ if end.y < edge.y - RADIUS && end.z > HIGHEST - STANDING => "stops",
        _ if end.z > HIGHEST - STANDING => "sticks there",
        _ => "walks off",
    }))
}
