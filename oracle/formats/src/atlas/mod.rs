//! Geometry that comes from `--world` and `--dat`, and not from a scenario.

mod given;
mod loader;
mod region;

pub use loader::{Atlas, NO_SCENERY};
pub use region::land_cell;
