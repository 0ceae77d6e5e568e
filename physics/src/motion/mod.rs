//! What moves an object besides the integrator: its animation, its keys, and the server.

mod constraint;
pub mod formulas;
mod interpolation;
mod jump;
mod motion_interp;
mod movement_manager;
mod position_manager;
mod sequence;
mod sticky;

pub use jump::JumpError;
pub use motion_interp::{Command, HoldKey, MotionInterp};
pub use movement_manager::MovementManager;
pub use position_manager::PositionManager;
pub use sequence::{Animation, RootMotion, Sequence};
