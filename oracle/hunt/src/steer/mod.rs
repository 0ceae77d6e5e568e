//! Which sites of `physics` have mattered so far, and what to try for the rest.
//!
//! A site *matters* in a frame that agrees if a mistake there would make it diverge. Only such a frame
//! is evidence that a build has the site right.

mod steering;
mod study;

pub use steering::{Outcome, Steering, alterable_sites};
pub use study::{Study, Way, Witness};
