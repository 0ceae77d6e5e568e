//! The library's face. It speaks glam and `f32`; everything behind it keeps retail's precision.

mod camera;
mod correction;
mod drawing;
mod error;
pub mod geometry;
mod keys;
pub mod loading;
mod motions;
mod object;
mod object_mut;
mod placing;
mod resolve;
#[doc(hidden)]
pub mod rig;
mod snapshot;
mod values;
mod world;

pub use correction::ServerUpdate;
pub(crate) use drawing::Stride;
pub use error::Error;
pub use keys::{Keys, Motion, Movement};
pub use motions::{Action, ServerMotion};
pub use object::{MoverState, Object, ObjectRef};
pub use object_mut::ObjectMut;
pub use placing::Scatter;
pub use resolve::Resolution;
pub use snapshot::{Snapshot, SnapshotScope};
pub use values::{Frame, Plane, Position};
pub use world::{Reports, World};
