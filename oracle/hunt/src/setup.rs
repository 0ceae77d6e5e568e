//! What a hunt is given.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::baseline::Baseline;
use crate::folder::Folder;
use crate::generate::Generator;
use crate::tester::Target;

pub struct Hunt {
    pub target: Target,
    pub generator: Generator,
    pub baseline: Baseline,
    pub folder: Folder,
    pub budget: Budget,
}

/// When to stop.
pub struct Budget {
    pub cases: Option<usize>,
    pub time: Option<Duration>,
    pub until_first: bool,
    pub interrupted: &'static AtomicBool,
    pub started: Instant,
}

impl Budget {
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn ends_within(&self, span: Duration) -> bool {
        (self.time).is_some_and(|time| self.started.elapsed().saturating_add(span) >= time)
    }

    /// Whether the hunt was interrupted, or is more than `grace` past its time.
    pub fn is_over(&self, grace: Duration) -> bool {
        let is_past = |time: Duration| self.started.elapsed() >= time.saturating_add(grace);
        self.is_interrupted() || self.time.is_some_and(is_past)
    }
}
