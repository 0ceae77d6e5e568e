//! What a player would notice: hanging in the air, being pinned, passing through things.
//!
//! [`hangs`] and [`stalls`] need only a run of states. [`examine`] adds those that
//! need the world, and asks of each whether retail does the same.

mod examine;
mod lost;
mod motion;
mod probes;

pub use examine::examine;
pub use motion::{Move, hangs, parting, stalls};
