//! How far moves get, and how retail's steps end. The two are different kinds of figure.

mod classes;
mod moves;
mod steps;

pub use classes::{Classes, classify};
pub use moves::Histogram;
