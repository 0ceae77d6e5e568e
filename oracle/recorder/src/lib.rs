//! Recording the retail client: the cdb script that does it, and what its log holds.
//!
//! A script prints records, each a few words and some dumps of memory. A `Layout` says both
//! what the script must dump and how to read the dump back, so the two cannot drift apart.

mod calls;
mod client;
mod counters;
mod layout;
mod log;
mod offsets;
mod recording;
mod roundings;
mod scenarios;
mod script;
mod segments;
mod signatures;
mod structures;
mod ticks;

pub use calls::Vectors;
pub use client::Client;
pub use counters::Counters;
pub use recording::{Recording, read_counters};
pub use roundings::{Evidence, Finding, Roundings, Verdict};
pub use scenarios::{RecordedScenario, RecordedScenarios, name_of};
pub use script::{Depth, Script};
pub use signatures::Signature;
