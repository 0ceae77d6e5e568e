//! Holding traces, vectors and builds against what retail does, frame by frame.

mod call_diff;
mod capture;
mod cell_searches;
mod doubt;
mod evidence;
mod feel;
mod game_world;
mod habits;
mod identity;
mod inputs;
mod judge;
mod lean;
mod meter;
mod options;
mod playback;
mod recording;
mod settle;
mod ties;
mod traces;
mod vectors;

pub use call_diff::overview;
pub use capture::{one_record, read_consoles};
pub use evidence::{Compared, Evidence, KeptFrame, Segment};
pub use feel::what_is_felt;
pub use inputs::check_inputs;
pub use options::Options;
pub use playback::{Judged, Playback, incomplete};
