//! What the tests of the oracle's crates share.
//!
//! A test that takes over a few seconds has `#[ignore = "slow: ..."]`, and runs each night. One that
//! reads [`shared`] is in a module `shared_data`, and has `#[test_with::path("../shared")]`, so that
//! it shows as ignored where that folder is absent when it is compiled.

pub mod captures;
pub mod cdb;
mod corpus;
pub mod dat;
pub mod dat_writer;
#[cfg(feature = "diff")]
mod diff;
mod dungeon;
mod folder;
mod traces;

pub use corpus::{
    bundled, case, core_case, core_cases, kept_finding, keyed_scenarios, motion_cases, scenario,
};
#[cfg(feature = "diff")]
pub use diff::{conforming, diff, diverging, exact};
pub use dungeon::{LARGEST_DUNGEON, dungeon};
pub use folder::{Folder, shared, workspace};
pub use traces::{
    build_trace, change_float, join_lines, motion_trace, parse_lines, play, reference_trace,
    states_trace, whole_trace,
};
