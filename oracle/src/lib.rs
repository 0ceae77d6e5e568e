//! Finds where a port of Asheron's Call's physics stops behaving like the retail client.
//!
//! This is mostly the `oracle` command. What a program can rely on is [`adapter`], which runs the
//! oracle inside a Rust port's own tests.

// Data goes one way: a module uses only those in the groups above it, and a test checks that.
mod error;

mod read;

mod fresh;
mod ids;
mod reach;
mod record;
mod run;

mod audit;
mod classify;
mod detect;

mod compare;

mod blame;
mod values;

mod diff;
mod shrink;

mod explain;
mod hunt;

mod report;

pub mod adapter;
mod schema;

mod cli;

pub(crate) use error::{Error, Result};

/// For this project's binary, tests, benchmarks and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::main;
    pub use crate::compare::{Field, Options, Suspect};
    pub use crate::detect::{Kind, Move, examine, stalls};
    pub use crate::diff::{Outcome, diff};
    pub use crate::hunt::fuzz::{Goal, movement, plan_offset};
    pub use crate::hunt::generate::{Generator, Plan};
    pub use crate::ids::{Scheme, read_groups};
    pub use crate::read::{
        Atlas, Case, Dat, Library, ListedCall, Record, Return, Source, World, find_inputs,
    };
    pub use crate::record::read_counters;
    pub use crate::report::render_all;
    pub use crate::run::{Launcher, PhysicsBuild, serve};
}
