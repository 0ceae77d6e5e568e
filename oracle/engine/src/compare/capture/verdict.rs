//! What one record of a capture comes to.

use asheron_results::{Counts, Difference, Divergence, Field};

use super::skips::Skip;

/// Beyond this many, remarks of one kind are left out.
pub(super) const MOST_REMARKS: usize = 8;

pub(super) enum Verdict {
    Exact,
    Close,
    Rounding,
    Diverged(Box<Divergence>),
    Skipped(Skip),
    /// It does not call the function that was asked about.
    Unwanted,
}

/// A divergence in one record, or in one line of a log.
pub fn divergence(index: usize, line: usize, differences: Vec<(Field, Difference)>) -> Divergence {
    Divergence {
        frame: index,
        line: Some(line),
        earlier: Counts::default(),
        state_before: None,
        input: None,
        differences: differences
            .into_iter()
            .map(|(_, difference)| difference)
            .collect(),
        call: None,
    }
}
