//! The keys that a port makes of an object's id and a part's index, and which of them collide.
//!
//! Retail has no such key: its cells list the objects themselves.

mod entries;
mod inputs;
mod scheme;

pub use entries::Entry;
pub(crate) use entries::{of_case, setups_by_id};
pub use inputs::read_groups;
pub use scheme::{Holder, Key, Pieces, Scheme};
