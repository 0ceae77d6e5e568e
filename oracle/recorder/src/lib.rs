//! Recording the retail client: the cdb script that does it, and what its log holds.
//!
//! A script prints records, each a few words and some dumps of memory. A `Shape` says both
//! what the script must dump and how to read the dump back, so the two cannot drift apart.

mod calls;
mod client;
mod counters;
mod layouts;
mod log;
mod recording;
mod replay;
mod script;
mod shape;
mod signatures;
mod structures;
mod takes;
mod ticks;

pub use client::Client;
pub use counters::{Counters, read_counters};
pub use recording::Recording;
pub use replay::{Replay, name_of};
pub use script::{Depth, Script};
pub use signatures::Signature;
