//! Experiments on `physics` that say why a build differs, and how to see it.

mod accept;
mod account;
pub mod audit;
pub mod blame;
pub mod classify;
mod declined;
mod diff;
mod examples;
pub mod explain;
mod felt_causes;
mod parallel;
pub mod picture;
mod place;
pub mod shrink;
pub mod vector_generation;

pub use diff::{Progress, acceptance, diff};
