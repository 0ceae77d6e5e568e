//! The verdicts that take a whole run to reach.

use asheron_results::Patch;

use super::evidence::Compared;
use super::habits::settle_ties;
use super::lean::settle_leans;

pub(super) fn settle(inputs: &mut [Compared], allowed: &Patch) {
    settle_ties(inputs, allowed);
    settle_leans(inputs);
    for Compared { input, .. } in inputs {
        input.recount();
    }
}
