//! Measuring a build's constants from outside, by positions alone.
//!
//! Retail's figures come from the same experiments, run on `physics`.

mod air;
mod clock;
mod course;
mod finding;
mod keys;
mod layout;
mod level;
mod obstacles;
mod quantities;
mod rows;

pub use finding::Finding;
pub use rows::{Audit, Row, Verdict, audit};
