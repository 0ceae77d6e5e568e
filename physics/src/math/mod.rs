//! Vectors, frames, planes and the map's coordinates, in retail's mixed precision.

mod bbox;
mod float;
mod frame;
pub mod landdefs;
mod plane;
mod position;
pub mod real;
mod rotation;
mod vector;
mod wide;

pub use bbox::BBox;
pub use float::{EPSILON, F32, Store};
pub use frame::{Frame, Quat};
pub use landdefs::CellId;
pub use plane::{Plane, Sidedness};
pub use position::Position;
pub use vector::Vec3;
pub use wide::{Dot, Wide};
