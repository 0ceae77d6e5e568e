//! Setting a scenario up in `asheron-physics`, and playing its frames.

mod convert;
mod error;
mod geometry;
mod input;
mod motion_commands;
mod motion_play;
mod motion_state;
mod motion_tables;
mod mover;
mod play;

pub use error::{Record, Refusal, StageError};
pub use motion_play::{CallWatcher, MotionStage};
pub use play::Stage;
