//! One frame as retail runs it: its calls, what they hit, and where another side parts from it.

mod changes;
mod fold;
mod frame;
mod hits;
mod parting;
mod probed;

pub use frame::explain;
