//! Experiments on `physics` that say why a build differs, and how to see it.

mod account;
pub mod audit;
pub mod blame;
pub mod classify;
mod diff;
mod examples;
pub mod explain;
mod parallel;
pub mod picture;
pub mod shrink;
pub mod vector_generation;

pub use diff::{Progress, diff};
