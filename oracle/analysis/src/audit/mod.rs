//! Measuring a build's constants from outside, by positions alone.
//!
//! Retail's figures come from the same experiments, run on `physics`.

mod air;
mod course;
mod finding;
mod ground;
mod quantities;

pub use finding::Finding;
pub use quantities::{Audit, Row, audit};
