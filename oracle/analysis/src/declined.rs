//! What a build was not asked, because it does not offer it.

use std::collections::BTreeMap;

use asheron_engine::compare::Compared;
use asheron_formats::Offer;
use asheron_results::values::count;
use asheron_results::{Subject, skip_gaps};

/// How many, by the offer that they need and by whether they are vectors.
pub(crate) struct Declined(BTreeMap<(Option<Offer>, bool), usize>);

impl Declined {
    /// Skips the frames with gaps, and takes out what the build was free to decline.
    pub fn take_from(inputs: &mut Vec<Compared>) -> Self {
        skip_gaps(inputs.iter_mut().flat_map(|it| &mut it.input.checks));
        let mut declined: BTreeMap<_, usize> = BTreeMap::new();
        inputs.retain_mut(|Compared { input, .. }| {
            for check in input.checks.iter().filter(|it| it.not_asked > 0) {
                let is_vectors = matches!(check.subject, Subject::Vectors { .. });
                *declined.entry((check.not_offered, is_vectors)).or_default() += check.not_asked;
            }
            input.checks.retain(|check| check.summary.total() > 0);
            input.recount();
            !input.checks.is_empty() || !input.errors.is_empty()
        });
        Declined(declined)
    }

    /// Those of scenarios. Vectors and motion cases are only further ways to ask about the same code.
    pub fn frames(&self) -> usize {
        let kinds = self.0.iter();
        let of_scenarios = kinds
            .filter(|&(&(offer, is_vectors), _)| !is_vectors && offer != Some(Offer::MotionCases));
        of_scenarios.map(|it| it.1).sum()
    }

    pub fn describe(&self) -> Option<String> {
        let describe = |(&kind, &number)| match kind {
            (Some(Offer::Keys), _) => count(number, "frame") + " with keys",
            (Some(Offer::MotionCases), _) => count(number, "tick") + " of motion cases",
            (Some(_), _) => count(number, "frame") + " with moving objects",
            (None, true) => count(number, "vector"),
            (None, false) => count(number, "frame"),
        };
        let mut kinds: Vec<_> = self.0.iter().map(describe).collect();
        let all = match kinds.pop()? {
            last if kinds.is_empty() => last,
            last => format!("{} and {last}", kinds.join(", ")),
        };
        Some(format!("not asked: {all} that the build does not offer"))
    }
}
