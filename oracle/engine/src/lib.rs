//! Replays another side's frames in `physics`, and gives each a verdict.

pub mod captured;
pub mod compare;
pub mod coverage;
pub mod detect;
pub mod ids;
mod motion_calls;
mod physics_build;
mod player;
pub mod replay;
mod serve;
pub mod space;
mod sweeps;

pub use physics_build::PhysicsBuild;
pub use player::{PLAYER_ID, player};
pub use serve::serve;
pub use sweeps::case_for;
