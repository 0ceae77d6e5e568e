//! When a hunt stops.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub struct Budget<'a> {
    pub cases: Option<usize>,
    pub time: Option<Duration>,
    pub until_first: bool,
    pub interrupted: &'a AtomicBool,
    pub started: Instant,
}

impl Budget<'_> {
    /// Whether the hunt was interrupted, or is more than `grace` past its time.
    pub fn is_over(&self, grace: Duration) -> bool {
        let is_past = |time: Duration| self.started.elapsed() >= time.saturating_add(grace);
        self.interrupted.load(Ordering::Relaxed) || self.time.is_some_and(is_past)
    }
}
