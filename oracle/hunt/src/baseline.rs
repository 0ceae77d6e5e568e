//! The causes that an earlier `hunt` or `diff` already named.

use std::collections::HashSet;

use asheron_results::hunt::{Finding, HuntResult};
use asheron_results::{AnyResult, Suspect};

#[derive(Default)]
pub struct Baseline {
    causes: HashSet<String>,
    hunt: Option<Box<HuntResult>>,
}

impl Baseline {
    pub fn of(result: AnyResult) -> Self {
        let causes = match &result {
            AnyResult::Hunt(hunt) => {
                let open = hunt.findings.iter().filter(|finding| finding.is_open());
                open.map(identity).collect()
            }
            AnyResult::Diff(diff) => {
                let likeliest = diff.inputs.iter().filter_map(|it| it.suspects.first());
                let quirks = diff.suspects.iter().filter(|it| it.quirk.is_some());
                likeliest.chain(quirks).map(cause_name).collect()
            }
        };
        let hunt = match result {
            AnyResult::Hunt(hunt) => Some(hunt),
            AnyResult::Diff(_) => None,
        };
        Baseline { causes, hunt }
    }

    pub(crate) fn covers_skips(&self, now: &HuntResult) -> bool {
        now.skipped > 0 && (self.hunt.as_ref()).is_some_and(|it| now.skips_no_more_than(it))
    }

    pub(crate) fn covers(&self, finding: &Finding) -> bool {
        self.causes.contains(&identity(finding))
    }
}

fn identity(finding: &Finding) -> String {
    let unblamed = || format!("{}, with no cause", finding.kind);
    finding.cause_name.clone().unwrap_or_else(unblamed)
}

/// A suspect's quirk, or else its function.
pub(crate) fn cause_name(suspect: &Suspect) -> String {
    suspect.quirk.as_ref().unwrap_or(&suspect.function).clone()
}
