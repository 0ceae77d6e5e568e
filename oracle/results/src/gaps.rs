//! Which fields the other side reports, and the frames in which it leaves some out.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use asheron_formats::Provenance;
use asheron_scenario::State;

use crate::check::{Check, Subject};
use crate::counts::Counts;
use crate::fields::Field;
use crate::values::join;

#[derive(Debug, Default)]
pub struct Gaps {
    /// In some frame.
    pub reported: BTreeSet<String>,
    /// The verdicts of the frames, by the fields that they lack.
    pub lacking: BTreeMap<Vec<String>, Counts>,
    /// The listed functions that the oracle does not know.
    pub unknown_calls: Vec<String>,
}

impl Gaps {
    pub fn report(&mut self, field: &str) {
        if !self.reported.contains(field) {
            self.reported.insert(field.to_owned());
        }
    }

    /// Returns the fields that `theirs` lacks. A plane or a normal that is invalid need not be there.
    pub fn see(&mut self, ours: &State, theirs: &State) -> Vec<String> {
        let mut lacking = Vec::new();
        for field in Field::ALL {
            if field.read(theirs).is_some() {
                self.report(field.name());
            } else if !field.is_marked_invalid(ours) && !field.is_marked_invalid(theirs) {
                lacking.push(field.name().to_owned());
            }
        }
        lacking
    }
}

/// Counts as skipped each frame of a build that agreed, but lacks the origin or a field that the
/// build reports elsewhere: that may be the very one which is wrong.
pub fn skip_gaps<'a>(checks: impl IntoIterator<Item = &'a mut Check>) {
    let is_trace = |check: &Check| matches!(check.subject, Subject::Trace { .. });
    let checks = checks.into_iter();
    let checks: Vec<_> = checks.filter(|it| it.actual == Provenance::Build).collect();
    let traces = checks.iter().filter(|check| is_trace(check));
    let mut of_states: BTreeSet<_> = traces.flat_map(|it| it.gaps.reported.clone()).collect();
    of_states.insert(Field::Origin.name().to_owned());
    for check in checks {
        let (lacking, of_out) = (take(&mut check.gaps.lacking), check.gaps.reported.clone());
        let due = if is_trace(check) { &of_states } else { &of_out };
        for (fields, counts) in &lacking {
            let dropped = join(fields.iter().filter(|&field| due.contains(field)));
            if !dropped.is_empty() {
                let agreed = check.summary.take_agreeing(counts);
                check.skip(agreed, format_args!("the build leaves out {dropped} here"));
            }
        }
        check.gaps.lacking = lacking;
    }
}
