//! Looking for the bugs that no scenario shows yet.
//!
//! Bytes become a case ([`generate`]), which is played and looked at by the detectors. What shows is
//! shrunk, blamed and merged into findings. `oracle hunt` and the cargo-fuzz targets differ only in
//! where the bytes come from.

mod baseline;
mod findings;
mod folder;
pub mod fuzz;
pub mod generate;
mod pool;
mod saved;
mod search;
mod summary;
mod tester;
mod triage;

pub(crate) use baseline::Baseline;
pub(crate) use findings::{Finding, Report, Standing};
pub(crate) use folder::Folder;
pub(crate) use search::{Budget, Search};
pub(crate) use summary::write_summary;
pub(crate) use tester::{Goal, Quarry, Subject};
