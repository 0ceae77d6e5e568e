//! Geometry that comes from `--world` and `--dat`, and not from a scenario.

mod files;
mod game;
mod listing;
mod loader;
mod motion;
mod records;
mod region;
mod routes;
mod survey;
mod unknowns;

pub use listing::Listing;
pub use loader::WorldLoader;
pub use routes::CellOrder;
pub use survey::{Survey, Trouble};
pub use unknowns::FromGame;
