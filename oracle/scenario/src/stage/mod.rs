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

/// The formats' records in the terms of `asheron-physics`, for the reader of the game's files.
pub mod to_physics {
    pub use super::convert::{frame, position};
    pub use super::geometry::{indoor_cell, landblock, mesh, setup, sphere};
}
