//! Phrases that several renderings share.

use std::collections::BTreeMap;

use asheron_results::values::{
    actual_side, count, expected_side, join, prefixed, quantity, thousands,
};
use asheron_results::{Accepted, Cause, Check, Counts, Subject, Tolerance};

/// `30 exact, 2 close`
pub fn verdicts(counts: &Counts) -> String {
    let present = counts.by_verdict().into_iter().filter(|&(_, n)| n > 0);
    join(present.map(|(name, number)| format!("{} {name}", thousands(number))))
}

/// `214 frames in 17 scenarios, up to 9.2 cm off`
pub fn extent(cause: &Cause) -> String {
    if cause.scenarios.is_empty() {
        return count(cause.frames, "wrong answer");
    }
    let effect = match cause.largest_error {
        _ if cause.felt.is_some() => prefixed(": ", cause.felt),
        Some(metres) if metres >= 1e-3 => format!(", up to {} off", quantity(metres, "m")),
        _ if cause.fields.is_empty() => String::new(),
        _ => format!(", only in {}", cause.fields.join(", ")),
    };
    let scenarios = count(cause.scenarios.len(), "scenario");
    format!("{} in {scenarios}{effect}", count(cause.frames, "frame"))
}

pub fn acceptance(Accepted { entry, frames }: &Accepted) -> String {
    let (function, reason) = (&entry.function, &entry.reason);
    match (*frames, entry.stand_in()) {
        (0, _) => format!(
            "The accepted difference in {function} no longer occurs, or not in these inputs: if it is fixed, remove its entry ({reason})"
        ),
        (frames, Some(_)) => format!(
            "Accepted in {function}, {}: {reason}",
            count(frames, "frame")
        ),
        (frames, None) => format!(
            "Accepted in {function}, {}, with any other bug in that function: {reason}",
            count(frames, "frame")
        ),
    }
}

/// `3 diverged frames are unexplained`
pub fn unexplained(frames: usize) -> String {
    let verb = if frames == 1 { "is" } else { "are" };
    format!("{} {verb} unexplained", count(frames, "diverged frame"))
}

pub fn closeness(tolerance: Tolerance) -> String {
    let position = quantity(tolerance.position, "m");
    let velocity = quantity(tolerance.velocity, "m/s");
    format!("close is within {position} and {velocity}")
}

/// Each remark once, with the names of the checks that it applies to.
pub fn by_remark<'a, Remarks: IntoIterator<Item = String>>(
    checks: impl Iterator<Item = &'a Check>,
    remarks: impl Fn(&Check) -> Remarks,
) -> BTreeMap<String, Vec<&'a str>> {
    let mut names: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for check in checks {
        for remark in remarks(check) {
            names.entry(remark).or_default().push(check.subject.name());
        }
    }
    names
}

/// The checks of one kind of evidence, summed up.
pub struct Total {
    /// `your build against retail (reference)`
    pub sides: String,
    /// `17 traces`
    pub checks: String,
    /// `214 frames`
    pub units: String,
    pub verdicts: String,
}

/// One for each kind of evidence, since a recording and the reference do not weigh the same.
pub fn totals<'a>(checks: impl Iterator<Item = &'a Check>) -> Vec<Total> {
    let mut sums: BTreeMap<_, (usize, Counts)> = BTreeMap::new();
    for check in checks {
        let nouns = match check.subject {
            Subject::Trace { .. } => (0, "trace", "frame"),
            Subject::Vectors { .. } => (1, "function", "vector"),
            Subject::Capture { .. } => (2, "file", "record"),
            Subject::Motion { .. } => (3, "motion case", "tick"),
        };
        let (number, counts) = (sums.entry((check.expected, check.actual, nouns))).or_default();
        *number += 1;
        *counts += check.summary;
    }
    let mut totals = Vec::new();
    for ((expected, actual, (_, check, unit)), (number, counts)) in sums {
        let (actual, expected) = (actual_side(expected, actual), expected_side(expected));
        totals.push(Total {
            sides: format!("{actual} against {expected}"),
            checks: count(number, check),
            units: count(counts.total(), unit),
            verdicts: verdicts(&counts),
        });
    }
    totals
}

/// What a verdict's line says of its skips, and of what narrowed the question.
pub fn provisos<'a>(
    skipped: usize,
    is_allowed: bool,
    is_known: bool,
    narrowed: impl IntoIterator<Item = &'a String>,
) -> String {
    let why = match (is_allowed, is_known) {
        (true, _) => ", which --allow-skips accepts",
        (false, true) => ", which the baseline accepts",
        (false, false) => ", which only --allow-skips or a baseline would accept",
    };
    let skips = (skipped > 0).then(|| format!("; {}{why}", count(skipped, "skip")));
    let narrowed = narrowed.into_iter().map(|how| format!("; {how}"));
    skips.into_iter().chain(narrowed).collect()
}
