//! Setting a scenario up in `asheron-physics`, and playing its frames.

mod commands;
mod convert;
mod error;
mod geometry;
mod input;
mod motion_case;
mod motion_restart;
mod motion_state;
mod motion_tables;
mod mover;
mod play;

pub use error::{Record, Refusal, StageError};
pub use motion_case::CallWatcher;
pub use play::Stage;
