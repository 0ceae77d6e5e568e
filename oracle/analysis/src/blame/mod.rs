//! Putting diverged frames down to their causes, by experiments on `physics`.
//!
//! A hypothesis is a change to `physics`. The frames in which it matters speak for it if they
//! diverge, the more so if it gives the build's state, and against it if they agree. `docs/internals/blame.md`
//! has the method. The work is bounded by counts, and depends on no clock.

mod agenda;
mod ask;
mod cause;
mod checked;
mod conclusion;
mod confidence;
mod cost;
mod cover;
mod entry;
mod features;
mod finding;
mod fit;
mod fitting;
mod hypothesis;
mod inquiry;
mod lateness;
mod pool;
mod proposals;
mod residual;
mod samples;
mod search;
mod study;
mod trace;
mod trial;
mod variants;
mod words;
mod world;

pub use cause::Blamed;
pub use entry::{Blame, blame, blame_frame, missing_features};
