//! What an experiment comes to.

use asheron_builds::Failure;
use serde::Serialize;

/// What an experiment shows: a figure, or a behaviour that has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Finding {
    Number(f64),
    Words(&'static str),
}

/// Why an experiment did not take place.
#[derive(Clone)]
pub(super) enum Stop {
    Failed(Failure),
    /// What the mover does instead, such as "falls through the ground".
    Instead(&'static str),
}

pub(super) type Outcome<T = Finding> = Result<T, Stop>;

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Stop::Failed(failure)
    }
}

pub(super) fn require(holds: bool, instead: &'static str) -> Outcome<()> {
    holds.then_some(()).ok_or(Stop::Instead(instead))
}
