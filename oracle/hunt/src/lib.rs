//! Looking for the bugs that no scenario shows yet.
//!
//! Bytes become a case ([`generate`]), which is played and looked at by the detectors. What shows is
//! shrunk, blamed and merged into findings. `oracle hunt` and the cargo-fuzz targets differ only in
//! where the bytes come from.

mod baseline;
mod folder;
pub mod fuzz;
pub mod generate;
mod pool;
mod saved;
mod search;
mod tester;
mod triage;

pub use baseline::Baseline;
pub use folder::Folder;
pub use saved::plan_offset;
pub use search::{Budget, Search};
pub use tester::{Subject, Target};
