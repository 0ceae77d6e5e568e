//! What one record of a capture comes to.

use asheron_results::Divergence;

use super::skips::Skip;
use crate::replay::Verdict;

pub(super) enum RecordVerdict {
    /// Exact, close or by rounding.
    Agrees(Verdict),
    Diverged(Box<Divergence>),
    Skipped(Skip),
    /// It does not call the function that was asked about.
    Unwanted,
}
