//! Geometry that comes from `--world` and `--dat`, and not from a scenario.

mod files;
mod loader;
mod records;
mod region;

pub use loader::{NO_SCENERY, WorldLoader};
