//! The bugs that an earlier `hunt` or `diff` already named.

use asheron_results::hunt::{Finding, HuntResult, Status};
use asheron_results::{Acceptance, AnyResult, Confidence, Patch, Suspect};

use crate::known::is_general;

#[derive(Default)]
pub struct Baseline {
    /// A diff's: the first suspect of each cause.
    suspects: Vec<Suspect>,
    hunt: Option<Box<HuntResult>>,
}

impl Baseline {
    pub fn of(result: AnyResult) -> Self {
        match result {
            AnyResult::Hunt(hunt) => Baseline {
                suspects: Vec::new(),
                hunt: Some(hunt),
            },
            AnyResult::Diff(diff) => {
                let firm = (diff.causes.iter()).filter(|it| it.confidence > Confidence::Guess);
                let first = firm.filter_map(|it| it.suspects.first());
                Baseline {
                    suspects: first.filter(|it| !it.may_be_rounding).cloned().collect(),
                    hunt: None,
                }
            }
        }
    }

    /// With the accepted causes that `physics` cannot take on.
    #[must_use]
    pub fn accepting(mut self, accepted: &[Acceptance]) -> Self {
        let by_function = accepted.iter().filter(|it| it.stand_in().is_none());
        let suspect = |it: &Acceptance| Suspect::new(&it.function, it.address, String::new());
        self.suspects.extend(by_function.map(suspect));
        self
    }

    pub(crate) fn covers_skips(&self, now: &HuntResult) -> bool {
        now.skipped > 0 && (self.hunt.as_ref()).is_some_and(|it| now.skips_no_more_than(it))
    }

    /// Sets a finding aside if the baseline has the same bug. Where both have a patch that gives the
    /// build's states, the baseline's has to be one that `reproduces` the finding's case.
    pub(crate) fn apply_to(&self, finding: &mut Finding, reproduces: impl Fn(&Patch) -> bool) {
        if !finding.is_open() {
            return;
        }
        let first = finding.suspects.first();
        let is_covered_by = |old: Option<&Suspect>, is_named_alike: bool| {
            let patch = |it: Option<&Suspect>| it?.stand_in().filter(|it| is_general(it)).cloned();
            match old.zip(patch(old).zip(patch(first))) {
                // Blame may put a caller first in one run, and its callee in the next.
                Some((old, (then, now))) if then != now => {
                    finding.suspects.iter().any(|it| it.is_named_like(old)) && reproduces(&then)
                }
                _ => is_named_alike,
            }
        };
        let by_a_diff =
            |old| is_covered_by(Some(old), first.is_some_and(|it| it.is_named_like(old)));
        let by_a_hunt = |old: &Finding| {
            old.can_cover(finding)
                && is_covered_by(old.suspects.first(), old.is_named_like(finding))
        };
        let mut earlier = self.hunt.iter().flat_map(|it| &it.findings);
        let is_covered = self.suspects.iter().any(by_a_diff) || earlier.any(by_a_hunt);
        finding.status = if is_covered {
            Status::Baseline
        } else {
            Status::New
        };
    }
}
