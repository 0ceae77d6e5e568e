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

pub(super) type Measured = Result<Finding, Failure>;
