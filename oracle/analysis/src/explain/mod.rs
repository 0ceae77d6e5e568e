//! One frame as retail runs it. [`Explanation`] is the data, and [`write_text`] one view of it.

mod changes;
mod fold;
mod frame;
mod hits;
mod parting;
mod probed;

pub use frame::explain;
