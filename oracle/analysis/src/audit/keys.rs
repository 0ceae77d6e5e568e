//! Experiments in which the mover goes by its keys, on the bundled table of a human.

use std::f64::consts::{PI, TAU};

use asheron_physics::glam::DVec3;
use asheron_scenario::Weenie;
use asheron_scenario::keys::{Key, Stroke, frames_of};
use itertools::Itertools;

use super::course::Course;
use super::finding::Finding::Number;
use super::finding::{Outcome, require};
use super::layout::Layout;
use super::level::{STANDING, landed};

/// What a character of strength 100 carries freely.
const CAPACITY: f32 = 15_000.0;
/// In seconds: to get into stride, and to be timed.
const RUN_UP: f64 = 1.0;
const TIMED: f64 = 3.0;

/// Who presses the keys.
#[derive(Clone, Copy)]
pub(super) struct Who {
    /// For running and for jumping.
    pub skill: i32,
    /// Burden over capacity.
    pub load: f32,
}

pub(super) const fn skill(skill: i32) -> Who {
    Who { skill, load: 0.0 }
}

impl Who {
    pub const fn carrying(self, load: f32) -> Who {
        Who { load, ..self }
    }

    /// The path after the run-up, which ends with any jump.
    fn path(self, course: &mut Course<'_>, hold: &[Key], jump: Option<f32>) -> Outcome<Vec<DVec3>> {
        let stroke = |seconds, jump| Stroke {
            hold: hold.to_vec(),
            jump,
            seconds,
            dt: Some(course.dt),
        };
        let frames = frames_of(&[stroke(RUN_UP, None), stroke(TIMED, jump)]);
        let layout = Layout {
            character: Some(Weenie {
                burden: (self.load * CAPACITY) as i32,
                ..Weenie::the_player(self.skill, self.skill)
            }),
            ..Layout::default()
        };
        let mut path = landed(
            course,
            layout,
            course.dt,
            frames.expect("the keys are valid"),
        )?;
        Ok(path.split_off(course.frames_in(RUN_UP)))
    }

    /// Along the way that it should go. An animation moves in whole frames, so this is a fit.
    pub fn speed(self, course: &mut Course<'_>, hold: &[Key], way: DVec3) -> Outcome {
        let path = self.path(course, hold, None)?;
        let gone = path.iter().map(|it| it.dot(way)).enumerate();
        Ok(Number(slope(gone.collect()) / course.dt))
    }

    /// To the right, as the bend of its path shows.
    pub fn turning(self, course: &mut Course<'_>, hold: &[Key]) -> Outcome {
        let path = self.path(course, hold, None)?;
        let steps = path
            .iter()
            .tuple_windows()
            .map(|(from, to)| *to - *from)
            .enumerate();
        let mut last = 0.0;
        let heading = |(frame, step): (usize, DVec3)| {
            last += (libm::atan2(step.x, step.y) - last + PI).rem_euclid(TAU) - PI;
            (frame, last)
        };
        let headings = steps
            .filter(|it| it.1.length() > STANDING)
            .map(heading)
            .collect_vec();
        require(headings.len() > 2, "does not walk")?;
        Ok(Number(slope(headings) / course.dt))
    }

    /// The height and the length of the parabola that three points of a jump lie on.
    fn jump(self, course: &mut Course<'_>, hold: &[Key], extent: f32) -> Outcome<[f64; 2]> {
        let path = self.path(course, hold, Some(extent))?;
        let is_up = |it: &&DVec3| it.z > path[0].z + STANDING;
        let span = (path[1..].iter().take_while(is_up).count().max(1) - 1) / 2;
        require(span > 0, "does not jump")?;
        let [first, middle, last] = [1, 1 + span, 1 + 2 * span].map(|it| path[it] - path[0]);
        let (rise, bend) = ((last.z - first.z) / 2.0, 2.0 * middle.z - first.z - last.z);
        require(bend > 0.0, "does not fall")?;
        let height = middle.z + rise * rise / (2.0 * bend);
        Ok([height, (last.y - first.y) * (2.0 * height / bend).sqrt()])
    }

    pub fn jump_height(self, course: &mut Course<'_>, extent: f32) -> Outcome {
        Ok(Number(self.jump(course, &[], extent)?[0]))
    }

    pub fn jump_distance(self, course: &mut Course<'_>, extent: f32) -> Outcome {
        Ok(Number(
            self.jump(course, &[Key::Run, Key::Forward], extent)?[1],
        ))
    }
}

/// Of the line that fits these values best, for each frame.
fn slope(values: Vec<(usize, f64)>) -> f64 {
    let middle = values.iter().map(|it| it.0 as f64).sum::<f64>() / values.len() as f64;
    let offsets = values
        .iter()
        .map(|&(frame, value)| (frame as f64 - middle, value));
    offsets.clone().map(|(x, y)| x * y).sum::<f64>() / offsets.map(|(x, _)| x * x).sum::<f64>()
}
