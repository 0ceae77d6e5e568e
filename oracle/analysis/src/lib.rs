//! Experiments on `physics` that say why a build differs, and how to see it.

pub mod audit;
pub mod blame;
pub mod classify;
mod diff;
pub mod explain;
mod parallel;
pub mod picture;
pub mod shrink;
pub mod vector_generation;

pub use diff::{Progress, diff};
