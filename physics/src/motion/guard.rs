//! Stopping where a motion table would make retail crash or hang.

use crate::scene::Limit;

/// Counts the passes of one command or one tick, and keeps the first limit that was passed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guard {
    passes: u32,
    exceeded: Option<Limit>,
}

impl Guard {
    #[inline]
    pub fn restart(&mut self) {
        self.passes = 0;
    }

    /// Whether a loop may make another pass.
    #[inline]
    pub fn allows(&mut self, limit: Limit) -> bool {
        if self.passes >= limit.most() {
            self.note(limit);
            return false;
        }
        self.passes += 1;
        true
    }

    #[cold]
    pub fn note(&mut self, limit: Limit) {
        self.exceeded.get_or_insert(limit);
    }

    #[inline]
    pub fn take(&mut self) -> Option<Limit> {
        self.exceeded.take()
    }
}
