//! Looking for the bugs that no scenario shows yet.
//!
//! Bytes become a case ([`generate`]), which is played and looked at by the detectors. What shows is
//! shrunk, blamed and merged into findings. `oracle hunt` and the cargo-fuzz targets differ only in
//! where the bytes come from.

mod baseline;
mod budget;
mod folder;
pub mod fuzz;
pub mod generate;
mod pictures;
mod pool;
mod search;
mod seed;
mod tester;
mod triage;

pub use baseline::Baseline;
pub use budget::Budget;
pub use folder::Folder;
pub use pictures::draw_findings;
pub use search::Search;
pub use seed::plan_offset;
pub use tester::{Subject, Target};
