//! The game's own data files, for a [`Loader`](asheron_physics::loading::Loader) to fill a world
//! from as the player moves. The example `walk` shows how.
//!
//! Records are read as they are asked for. This crate enables no feature of `asheron-physics`.

#![warn(missing_docs)]

mod archive;
mod bytes;
mod cell_records;
mod error;
mod files;
mod for_loader;
mod mesh;
mod motion_records;
mod portal_records;
mod region_records;

#[doc(hidden)]
pub use cell_records::{neighbour, portal_side};
pub use error::Error;
pub use files::Dat;
