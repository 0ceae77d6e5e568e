//! The game's own data files, read a record at a time.

mod archive;
mod bytes;
mod cell_records;
mod error;
mod files;
mod mesh;
mod portal_records;

pub use cell_records::{Static, neighbour, portal_side};
pub use error::Error;
pub use files::{Block, Dat};
