//! Blame and shrink, called directly.

mod blame;
mod faults;
mod quirks;
mod shared_data;
mod shrink;
mod support;
