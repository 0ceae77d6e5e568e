//! Holding traces, vectors and builds against what retail does, frame by frame.

mod calls;
mod capture;
mod cell_searches;
mod evidence;
mod exercise;
mod fields;
mod frame_set;
mod identity;
mod inputs;
mod judge;
mod ledger;
mod outcome;
mod playback;
mod recording;
mod rounding;
mod suspects;
mod tolerance;
mod traces;
mod vectors;

pub use calls::CallDifference;
pub(crate) use capture::one_record;
pub use evidence::Evidence;
pub(crate) use evidence::Sample;
pub(crate) use evidence::{Mark, Reel, Shot};
pub(crate) use exercise::Exercise;
pub(crate) use fields::differences;
pub use fields::{Difference, Field, Reading};
pub(crate) use frame_set::FrameSet;
pub use inputs::{Options, diff};
pub(crate) use ledger::{CALLS, Ledger};
pub use outcome::{Check, Counts, Divergence, Drift, Input, Outcome, Subject, Verdict};
pub(crate) use playback::{Judged, Playback};
pub(crate) use rounding::{Nudge, TRIALS};
pub use suspects::Suspect;
pub use tolerance::Tolerance;
