//! Looking for the bugs that no scenario shows yet.

pub mod detect;
pub mod ids;
