//! Setting a scenario up in `asheron-physics`, and playing its frames.

mod convert;
mod error;
mod geometry;
mod input;
mod mover;
mod play;

pub use error::{Record, Refusal, StageError};
pub use play::Stage;
