//! A build against its baseline, by scenario, frame and field. Suspects play no part.

mod checks;
mod frames;
mod words;

pub use checks::compare;
