//! A frame that has been let pass, and that further frames may yet show to be wrong.

use std::sync::Arc;

use asheron_formats::Case;
use asheron_physics::glam::DVec3;
use asheron_results::{Divergence, Field, Tolerance};

use crate::replay::Verdict;

pub(super) struct Doubt {
    pub case: Arc<Case>,
    /// What it was counted as. `None` if it was not asked about.
    pub counted: Option<Verdict>,
    /// The tolerance by which it diverges, with no excuse, and how.
    pub held_to: Tolerance,
    pub divergence: Divergence,
}

/// Its error in one field.
pub(super) struct Error {
    pub field: Field,
    /// Theirs less ours, in the unit of the field's tolerance.
    pub vector: DVec3,
    /// The most that such errors may add up to.
    pub allowed: f64,
    /// A tolerance that this one fails.
    pub held_to: Tolerance,
    /// The clock before and after the frame.
    pub lasting: [f64; 2],
}
