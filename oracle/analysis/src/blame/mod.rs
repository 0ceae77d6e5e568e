//! Putting diverged frames down to their causes, by experiments on `physics`.
//!
//! The world and the known bugs are tried first, then mutations at every site that the frames reach.
//! The number of experiments is bounded, and depends on no clock.

mod candidates;
mod cause;
mod fit;
mod known;
mod mutations;
mod ranking;
mod search;
mod study;
mod survey;
mod trace;
mod trial;
mod weigh;
mod world;

pub use cause::Blamed;
pub use search::{Blame, blame, blame_frame};
