//! How far a finding can be trusted.

use std::collections::BTreeSet;

use asheron_physics::probe::{Alteration, SiteKind, Switch};
use asheron_results::Confidence;
use itertools::Itertools;

use super::cost::oddness;
use super::finding::{Evidence, Finding};
use super::hypothesis::{ADD_SHADOWS_TO_CELLS, Change};
use super::study::At;

/// A sure cause gives so many distinct frames that it was not fitted to.
const PREDICTIONS_TO_BE_SURE: usize = 3;
/// A likely one has this gain if it reproduces its frames, or if not.
pub(super) const LIKELY_GAIN: [f32; 2] = [2.0, 12.0];
/// Of the frames in which a likely one matters, this share diverges.
const LIKELY_PRECISION: f32 = 0.1;
/// The least log-odds of a likely mistake, and the least share of the odds of anything else.
const LIKELY_ODDS: f32 = 0.3;
const LIKELY_SHARE: f32 = 0.25;
/// A mutation is an ordinary mistake up to this oddness.
const ORDINARY: f32 = 1.0;

/// `open` are the frames that still diverge with all that was found applied.
pub(super) fn confidence(finding: &Finding, open: &BTreeSet<At>) -> Confidence {
    if !finding.were_rivals_sought {
        return Confidence::Likely;
    }
    let evidence = finding.evidence();
    let is_reproduced = 2 * evidence.reproduced >= evidence.diverged;
    let is_likely = finding.gain >= LIKELY_GAIN[usize::from(!is_reproduced)]
        && evidence.precision >= LIKELY_PRECISION
        && is_the_best_account(finding, open);
    let is_sure = evidence.stands_alone()
        && evidence.telling >= PREDICTIONS_TO_BE_SURE
        && evidence.near_equals == 0
        && !finding.is_weak
        && names_one_place(finding.change());
    match (is_likely, is_sure) {
        (false, _) => Confidence::Guess,
        (true, false) => Confidence::Likely,
        (true, true) => Confidence::Sure,
    }
}

impl Evidence {
    pub fn stands_alone(&self) -> bool {
        self.is_exact && self.predicted >= PREDICTIONS_TO_BE_SURE
    }
}

fn is_the_best_account(finding: &Finding, open: &BTreeSet<At>) -> bool {
    let evidence = finding.evidence();
    let is_clean = evidence.broken == 0;
    match finding.change() {
        Change::Mutation(mistake) | Change::Sometimes(mistake) => {
            let leads = finding.shares().next() >= Some(0.5);
            leads && evidence.is_exact && evidence.diverged >= PREDICTIONS_TO_BE_SURE
                || odds_of_a_mistake(finding, *mistake, open) >= LIKELY_ODDS
        }
        Change::Quirk(_) => finding.shares().next() >= Some(LIKELY_SHARE),
        // These say what the build does, which holds wherever its code for that is.
        Change::Lacking(_) => is_clean,
        // Among many frames that nothing gives, some always look like one of these.
        Change::Missing(..) | Change::Input(..) => {
            let others = open.iter().filter(|at| !finding.frames.contains_key(at));
            let is_told_apart = evidence.equals == 0
                || evidence.diverged >= PREDICTIONS_TO_BE_SURE
                || matches!(finding.change(), Change::Missing(_, ADD_SHADOWS_TO_CELLS));
            is_clean && is_told_apart && others.count() <= finding.frames.len()
        }
    }
}

/// The log-odds that a mistake's function holds a bug. The weights are a logistic regression on the
/// causes that `make blame-score` gets from its tuning half.
fn odds_of_a_mistake(finding: &Finding, mistake: Switch, open: &BTreeSet<At>) -> f32 {
    let frames = finding.frames.keys();
    let still_open = frames.clone().filter(|at| open.contains(at)).count();
    let traces = frames.map(|at| at.trace).dedup().count();
    let is_of_the_whole = matches!(mistake.site.kind, SiteKind::Body(_) | SiteKind::Result(_));
    let terms = [
        (-0.42, 1.0),
        (2.98, finding.shares().next().unwrap_or(0.0)),
        (0.25, libm::log1pf(traces as f32)),
        (-2.03, still_open as f32 / finding.frames.len() as f32),
        (-0.47, libm::log1pf(finding.evidence().near_equals as f32)),
        (-1.59, f32::from(mistake.function().roles.bookkeeping)),
        (-2.33, f32::from(is_of_the_whole)),
        (-0.57, oddness(mistake)),
    ];
    terms.iter().map(|(weight, term)| weight * term).sum()
}

/// A decision that always goes one way may be fed wrongly from anywhere, and so may a search for cells.
pub(super) fn names_one_place(change: &Change) -> bool {
    match change {
        Change::Mutation(mistake) | Change::Sometimes(mistake) => {
            let is_forced = match mistake.alteration {
                Alteration::Set(_) => mistake.site.is_decision(),
                // Another answer from an arm is also what never taking the arm gives.
                Alteration::Return(_) => mistake.site.kind == SiteKind::Arm,
                _ => false,
            };
            !is_forced && oddness(*mistake) <= ORDINARY
        }
        Change::Missing(_, address) => *address == ADD_SHADOWS_TO_CELLS,
        Change::Quirk(_) | Change::Lacking(_) | Change::Input(..) => true,
    }
}
