//! Whole moves, by how far they got.

use std::ops::AddAssign;

use asheron_physics::glam::Vec3;
use serde::Serialize;

/// In metres.
const REACHED: f32 = 0.02;
const MOVED: f32 = 0.01;
/// An upward speed that only a jump gives, in m/s.
const JUMPING: f32 = 5.0;
/// A normal whose Z is less than this is a wall's, or a creature's side.
const LEVEL: f32 = 0.5;

pub(super) struct Move {
    pub wanted: Vec3,
    pub made: Vec3,
    pub upward_speed: f32,
    pub hit: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Histogram {
    /// Those that asked for more than 1 cm: the sum of the next three.
    pub moves: usize,
    /// It ended within 2 cm of its target.
    pub ok: usize,
    /// It moved more than 1 cm, and fell short.
    pub partial: usize,
    pub stuck: usize,
    /// Those of `stuck` that were jumping into something upright.
    pub airborne_stuck: usize,
}

impl Histogram {
    pub(super) fn add(&mut self, step: Move) {
        if step.wanted.length() <= MOVED {
            return;
        }
        self.moves += 1;
        if step.made.distance(step.wanted) <= REACHED {
            self.ok += 1;
        } else if step.made.length() > MOVED {
            self.partial += 1;
        } else {
            self.stuck += 1;
            let hit_a_side = step.hit.is_some_and(|normal| normal.z.abs() < LEVEL);
            self.airborne_stuck += usize::from(step.upward_speed > JUMPING && hit_a_side);
        }
    }
}

impl AddAssign for Histogram {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.ok += other.ok;
        self.partial += other.partial;
        self.stuck += other.stuck;
        self.airborne_stuck += other.airborne_stuck;
    }
}
