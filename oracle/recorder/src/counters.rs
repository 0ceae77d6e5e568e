//! Retail's step counters.

use asheron_formats::{Error, Result, Source};
use serde::Serialize;

use crate::log::Record;
use crate::recording::Recording;
use crate::shape::Flaw;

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

    pub fn add_step(&mut self, record: &Record) -> Result<(), Flaw> {
        *match record.words()? {
            [0] => &mut self.invalid,
            [1] => &mut self.ok,
            [2] => &mut self.collided,
            [3] => &mut self.adjusted,
            [4] => &mut self.slid,
            _ => return Err("a record holds a number that is no TransitionState"),
        } += 1;
        Ok(())
    }
}

/// The counters of a log from `oracle record counters`, and notes on how the recording ended and
/// what was dropped.
///
/// # Errors
/// If it is no such log, is of another depth, or is of a script that met the wrong client.
pub fn read_counters(source: &Source) -> Result<(Counters, Vec<String>)> {
    let recording = Recording::open(source)?;
    let notes = recording.notes();
    let counters = recording.counters.ok_or_else(|| {
        Error::new(
            "this log holds no counters: `oracle record counters` writes the script for them",
        )
        .in_file(source)
    })?;
    Ok((counters, notes))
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
