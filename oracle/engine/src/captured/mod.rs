//! Playing captured calls in `physics`, each as a scenario of one frame.

mod convert;
mod floor;
mod mover_shape;
mod stages;
mod unloaded_portals;

pub use convert::{Converted, states};
pub use floor::Floor;
pub use mover_shape::MoverShape;
pub use stages::{Staged, Stages};
