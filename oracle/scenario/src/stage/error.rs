//! Why a scenario cannot be staged, or a frame played.

use std::fmt;

use crate::Hex;

/// Why a frame was not played to its end: retail would have crashed, or looped for too long.
pub type Refusal = asheron_physics::Limit;

/// The entry of a world or scenario that is wrong, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    GfxObj(usize),
    Setup(usize),
    Landblock(usize),
    Cell(usize),
    WorldObject(usize),
    ScenarioObject(usize),
    Mover,
    MotionTable(usize),
    /// An id that is to be updated, or that a command names.
    Updated,
}

/// Geometry or an object that cannot be right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageError {
    pub record: Record,
    pub id: Hex,
    pub cause: asheron_physics::Error,
}

impl StageError {
    pub(super) fn at(record: Record, id: Hex) -> impl FnOnce(asheron_physics::Error) -> Self {
        move |cause| Self { record, id, cause }
    }
}

impl fmt::Display for StageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.record {
            Record::GfxObj(_) => "gfxobj",
            Record::Setup(_) => "setup",
            Record::Landblock(_) => "landblock",
            Record::Cell(_) => "cell",
            Record::WorldObject(_) | Record::ScenarioObject(_) | Record::Updated => "object",
            Record::Mover => "mover",
            Record::MotionTable(_) => "motion table",
        };
        write!(f, "{kind} {}: {}", self.id, self.cause)
    }
}

impl std::error::Error for StageError {}
