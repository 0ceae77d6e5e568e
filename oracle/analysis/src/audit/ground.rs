//! Experiments on terrain and on a block.

use asheron_builds::Failure;
use asheron_physics::glam::DVec3;
use asheron_scenario::Frame;

use super::course::{Course, DT, Layout, RADIUS, RUN_UP, waiting, walking};
use super::finding::Finding::{Number, Words};
use super::finding::{Finding, Measured};

/// Frames in which the mover lands, before an experiment starts.
const SETTLING: usize = 8;
const WALK: f32 = 3.0;
/// A mover that stands is within this of its floor.
const STANDING: f64 = 0.02;

fn walk(course: &mut Course<'_>, layout: Layout, frames: usize) -> Result<Vec<DVec3>, Failure> {
    let path = course.run(layout, [waiting(SETTLING), walking(frames, WALK)].concat())?;
    Ok(path[SETTLING..].to_vec())
}

fn end(path: &[DVec3]) -> DVec3 {
    path[path.len() - 1]
}

/// What keeps a build from the experiments that walk, if anything does.
fn handicap(course: &mut Course<'_>) -> Result<Option<Finding>, Failure> {
    let end = end(&walk(course, Layout::default(), 40)?);
    Ok(match end {
        _ if end.z < -0.5 => Some(Words("falls through the ground")),
        _ if end.y < f64::from(RUN_UP) => Some(Words("does not walk")),
        _ => None,
    })
}

/// A skid on level ground.
struct Skid {
    /// The share of its speed that is left after a second.
    kept: f64,
    /// Its mean speed in the frame before the last, and its distance in the last.
    speed: f64,
    distance: f64,
}

fn skid(course: &mut Course<'_>, last_dt: f64) -> Result<Result<Skid, Finding>, Failure> {
    const SPAN: usize = 5;
    let layout = Layout {
        velocity: [0.0, 20.0, 0.0],
        ..Layout::default()
    };
    let frames = [waiting(SETTLING + SPAN), vec![Frame::lasting(last_dt)]].concat();
    let path = course.run(layout, frames)?;
    let travel = |frame: usize| path[frame].y - path[frame - 1].y;
    let (first, last) = (travel(SETTLING), travel(SETTLING + SPAN));
    Ok(match () {
        _ if path[SETTLING + SPAN].z < -0.5 => Err(Words("falls through the ground")),
        _ if last <= 0.0 => Err(Words("does not skid")),
        _ => Ok(Skid {
            kept: (last / first).powf(1.0 / (SPAN as f64 * DT)),
            speed: last / DT,
            distance: travel(SETTLING + SPAN + 1),
        }),
    })
}

pub(super) fn friction(course: &mut Course<'_>) -> Measured {
    Ok(skid(course, DT)?.map_or_else(|words| words, |skid| Number(1.0 - skid.kept)))
}

/// Friction acts once a tick, so a long frame's skid shows whether it was one tick.
pub(super) fn longest_substep(course: &mut Course<'_>) -> Measured {
    match skid(course, DT)? {
        Ok(skid) if skid.kept < 0.9 => {}
        Ok(_) => return Ok(Words("unknown without friction")),
        Err(words) => return Ok(words),
    }
    let is_one_tick = |course: &mut Course<'_>, dt: f64| {
        Ok(skid(course, dt)?.is_ok_and(|skid| {
            // Friction may come before the move, as in retail, or after it.
            let distances = [dt, DT].map(|braked| skid.speed * skid.kept.powf(braked) * dt);
            (distances.iter()).any(|distance| (skid.distance / distance - 1.0).abs() < 1e-3)
        }))
    };
    // Upwards, since a frame that is far too long may be dropped or cut to one tick.
    let mut longest = DT;
    while longest < 1.0 {
        let next = longest * 1.5;
        if !is_one_tick(course, next)? {
            return course
                .bisect([longest, next], 5e-4, is_one_tick)
                .map(|dt| match dt {
                    _ if dt == DT => Words("0.04 s or less"),
                    _ => Number(dt),
                });
        }
        longest = next;
    }
    Ok(Words("no limit"))
}

pub(super) fn walking_lag(course: &mut Course<'_>) -> Measured {
    if let Some(words) = handicap(course)? {
        return Ok(words);
    }
    let path = walk(course, Layout::default(), 50)?;
    let is_up_to_speed = |pair: &[DVec3]| (pair[1].y - pair[0].y) / DT > 0.99 * f64::from(WALK);
    let slow_frames = path.windows(2).position(is_up_to_speed);
    Ok(slow_frames.map_or(Words("never"), |frames| Number(frames as f64 * DT)))
}

pub(super) fn walkable_slope(course: &mut Course<'_>) -> Measured {
    const STEEPEST: f64 = 80.0;
    if let Some(words) = handicap(course)? {
        return Ok(words);
    }
    let climbs = |course: &mut Course<'_>, slope| {
        let layout = Layout {
            slope,
            ..Layout::default()
        };
        Ok(end(&walk(course, layout, 40)?).z > 0.05)
    };
    if climbs(course, STEEPEST)? {
        return Ok(Words("over 80°"));
    }
    course.bisect([0.0, STEEPEST], 0.01, climbs).map(Number)
}

/// Walks well past the edge of a block, where `rise` is how much higher the far side is.
fn cross(course: &mut Course<'_>, layout: Layout, rise: f64) -> Result<Vec<DVec3>, Failure> {
    let step = rise as f32;
    walk(course, Layout { step, ..layout }, 50)
}

fn is_clear_of_the_edge(origin: &DVec3) -> bool {
    origin.y > f64::from(RUN_UP + RADIUS)
}

const HIGHEST: f64 = 4.0;

/// Only at a cylinder does retail hold the mover to its step height as it is given.
pub(super) fn step_up(course: &mut Course<'_>) -> Measured {
    let layout = Layout {
        is_round: true,
        ..Layout::default()
    };
    highest_step(course, layout)
}

/// With a human's step height, the foot's radius and speed would set the limit.
pub(super) fn step_up_polygon(course: &mut Course<'_>) -> Measured {
    let layout = Layout {
        step_up_height: Some(0.3),
        ..Layout::default()
    };
    highest_step(course, layout)
}

fn highest_step(course: &mut Course<'_>, layout: Layout) -> Measured {
    if let Some(words) = handicap(course)? {
        return Ok(words);
    }
    if end(&cross(course, layout, HIGHEST)?).y > f64::from(RUN_UP) {
        return Ok(Words("walks through it"));
    }
    let climbs = |course: &mut Course<'_>, height| {
        let end = end(&cross(course, layout, height)?);
        Ok(is_clear_of_the_edge(&end) && end.z > height - STANDING)
    };
    course.bisect([0.0, HIGHEST], 0.001, climbs).map(Number)
}

pub(super) fn step_down(course: &mut Course<'_>) -> Measured {
    if let Some(words) = handicap(course)? {
        return Ok(words);
    }
    // With EDGE_SLIDE a walker stops at edges that its step down would reach over.
    let layout = Layout {
        is_reckless: true,
        ..Layout::default()
    };
    if cross(course, layout, -HIGHEST)?[0].z < HIGHEST - 0.25 {
        return Ok(Words("falls through objects"));
    }
    // The foot first rolls round the edge, so the step is the one drop, and less than the block.
    let mut drop = 0.0;
    course.bisect([0.0, HIGHEST], 0.001, |course, height| {
        let path = cross(course, layout, -height)?;
        let first_clear = path.iter().find(|origin| is_clear_of_the_edge(origin));
        let steps = first_clear.is_some_and(|origin| origin.z < STANDING);
        if steps {
            let drops = path.windows(2).map(|pair| pair[0].z - pair[1].z);
            drop = drops.fold(0.0, f64::max);
        }
        Ok(steps)
    })?;
    Ok(Number(drop))
}

pub(super) fn cliff(course: &mut Course<'_>) -> Measured {
    if let Some(words) = handicap(course)? {
        return Ok(words);
    }
    let path = cross(course, Layout::default(), -HIGHEST)?;
    Ok(Words(match () {
        _ if path[0].z < HIGHEST - 0.25 => "falls through objects",
        _ if end(&path).z < HIGHEST - 1.0 => "walks off",
        _ if is_clear_of_the_edge(&end(&path)) => "walks on air",
        _ => "stops",
    }))
}
