//! Frames that agree only in the fields that a build chose to report.

use std::collections::BTreeSet;
use std::mem::take;

use asheron_formats::Provenance;

use crate::check::{Check, Subject};
use crate::fields::Field;
use crate::values::join;

/// Counts as skipped each frame of a build that agreed, but lacks the origin or a field that the
/// build reports elsewhere: that may be the very one which is wrong.
pub fn skip_gaps<'a>(checks: impl IntoIterator<Item = &'a mut Check>) {
    let is_trace = |check: &Check| matches!(check.subject, Subject::Trace { .. });
    let checks = checks.into_iter();
    let is_a_builds = |check: &Check| check.actual == Provenance::Build;
    // A header can claim any source. Only a recording of retail is sparse for a reason.
    let is_held =
        |it: &Check| is_a_builds(it) || (is_trace(it) && it.expected != Provenance::Retail);
    let checks: Vec<_> = checks.filter(|it| is_held(it)).collect();
    let traces = checks.iter().filter(|it| is_trace(it) && is_a_builds(it));
    let mut of_states: BTreeSet<_> = traces.flat_map(|it| it.gaps.reported.clone()).collect();
    of_states.insert(Field::Origin.name().to_owned());
    for check in checks {
        let lacking = take(&mut check.gaps.lacking);
        let mut due = BTreeSet::from_iter(check.gaps.reported.clone());
        if is_trace(check) {
            due.extend(of_states.iter().cloned());
        }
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
