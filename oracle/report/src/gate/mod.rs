//! A build against its baseline, by scenario, frame and field. Suspects play no part.

mod changes;
mod frames;
mod words;

pub use changes::{Change, Changes};
