//! Finds where a port of Asheron's Call's physics stops behaving like the retail client.
//!
//! This is mostly the `oracle` command. What a program can rely on is [`adapter`], which runs the
//! oracle inside a Rust port's own tests.

pub mod adapter;
mod cli;

#[doc(hidden)]
pub use cli::main;
