//! What can go wrong.

use std::fmt;

use crate::{CellId, Limit};

/// Why the library refused, or failed, to do something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Geometry or an object cannot be right, for the reason given.
    Invalid(String),
    /// No gfxobj of this id has been added.
    MissingGfxObj(u32),
    /// No setup of this id has been added.
    MissingSetup(u32),
    /// No motion table of this id has been added.
    MissingMotionTable(u32),
    /// The geometry has no such cell.
    MissingCell(CellId),
    /// A placement found no room.
    NoRoom,
    /// A placement found no room, and reported a collision.
    Collided,
    /// A placement ended outside every loaded cell.
    NoCell,
    /// Retail would have crashed, or looped for too long. What was being done is left unfinished.
    Limit(Limit),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(cause) => f.write_str(cause),
            Self::MissingGfxObj(id) => write!(f, "there is no gfxobj {id:#010X}"),
            Self::MissingSetup(id) => write!(f, "there is no setup {id:#010X}"),
            Self::MissingMotionTable(id) => write!(f, "there is no motion table {id:#010X}"),
            Self::MissingCell(id) => write!(f, "there is no cell {id}"),
            Self::NoRoom => f.write_str("there is no room there"),
            Self::Collided => f.write_str("something is in the way there"),
            Self::NoCell => f.write_str("the only room found is outside every loaded cell"),
            Self::Limit(limit) => limit.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub(super) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::Invalid(cause()))
    }
}

pub(super) fn require_finite(is_finite: bool, what: &str) -> Result<(), Error> {
    require(is_finite, || {
        format!("{what} has a number that is not finite")
    })
}
