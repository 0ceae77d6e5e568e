//! Finds where a port of Asheron's Call's physics stops behaving like the retail client.
//!
//! Data goes one way: [`read`] → [`run`] → [`compare`] → [`blame`] → [`report`]. [`cli`] is the `oracle` binary.

pub mod adapter;
pub mod audit;
pub mod blame;
pub mod classify;
pub mod cli;
pub mod compare;
mod error;
pub mod explain;
mod fresh;
pub mod hunt;
mod reach;
pub mod read;
pub mod record;
pub mod report;
pub mod run;
mod schema;
pub mod shrink;

pub use error::{Error, Result};
