//! Retail's step counters.

use serde::Serialize;

use crate::layout::{Flaw, NO_STATE};
use crate::log::{Record, Tag};

/// How the player's steps came out, by what `CTransition::validate_transition` was told. A tick
/// takes any number of steps, so these cannot be set against figures for whole moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counters {
    pub invalid: usize,
    pub ok: usize,
    pub collided: usize,
    pub adjusted: usize,
    pub slid: usize,
    /// Calls of `CSphere::land_on_sphere`.
    pub land_on_sphere: usize,
}

impl Counters {
    pub fn steps(&self) -> usize {
        self.invalid + self.ok + self.collided + self.adjusted + self.slid
    }

    pub(crate) fn add(&mut self, record: &Record) -> Result<(), Flaw> {
        *match record.tag {
            Tag::Landing => &mut self.land_on_sphere,
            Tag::Step => match record.words()? {
                [0] => &mut self.invalid,
                [1] => &mut self.ok,
                [2] => &mut self.collided,
                [3] => &mut self.adjusted,
                [4] => &mut self.slid,
                _ => return Err(NO_STATE),
            },
            _ => return Ok(()),
        } += 1;
        Ok(())
    }
}

impl std::ops::AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.invalid += other.invalid;
        self.ok += other.ok;
        self.collided += other.collided;
        self.adjusted += other.adjusted;
        self.slid += other.slid;
        self.land_on_sphere += other.land_on_sphere;
    }
}
