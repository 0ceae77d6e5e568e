//! A frame that has been let pass, and that further frames may yet show to be wrong.

use std::sync::Arc;

use asheron_formats::Case;
use asheron_results::{Check, Divergence, Tolerance};

use crate::replay::Verdict;

pub(super) struct Doubt {
    pub case: Arc<Case>,
    /// What it was counted as. `None` if it was not asked about.
    pub counted: Option<Verdict>,
    /// The tolerance by which it diverges, with no excuse, and how.
    pub held_to: Tolerance,
    pub divergence: Divergence,
}

impl Doubt {
    /// Counts it as diverged after all.
    pub fn overturn(self, check: &mut Check) {
        let Some(counted) = self.counted else { return };
        *counted.count_in(&mut check.summary) -= 1;
        check.summary.diverged += 1;
        let new = self.divergence;
        if let Some(ledger) = &mut check.ledger {
            ledger.add_miss(new.frame, &new.differences, new.call.is_some(), false);
        }
        if (check.divergence.as_ref()).is_none_or(|first| new.frame < first.frame) {
            check.divergence = Some(new);
        }
    }
}
