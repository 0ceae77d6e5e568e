//! The fewest frames, objects and polygons that still show something.
//!
//! [`Shrinker`] knows only a scenario and a test. What a divergence is, and how to ask a build or
//! a trace about one, is built on top of it.

mod divergence;
mod files;
mod frames;
mod likeness;
mod patch;
mod search;
mod shrinker;
mod size;
mod tables;
mod world;

pub use divergence::{Basis, Shrunk, shrink_divergence};
pub use files::{Files, save};
pub(crate) use frames::start_at;
pub use search::Sighting;
pub use shrinker::Shrinker;
pub use size::Size;
