//! Which checks and findings the two have in common.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::{Error, Library, Result};
use asheron_results::baseline::{Change, Changes, Kind};
use asheron_results::hunt::{Finding, Status};
use asheron_results::{Check, DiffResult, Subject};

use super::{frames, words};
use crate::builds::BuildResults;

pub fn compare(before: &BuildResults<'_>, now: &BuildResults<'_>) -> Result<Changes> {
    let mut all = compare_checks(before, now);
    if all.compared == 0 && (now.checks().next().is_some() || before.hunts.is_empty()) {
        let (name, notes) = (&now.name, all.notes.join(" "));
        return Err(Error::new(format_args!(
            "the baseline and {name:?} have no scenario in common, so nothing was compared. {notes}"
        )));
    }
    if all.compared > 0 && strictness(before) != strictness(now) {
        return Err(Error::new(
            "the baseline was made with another --tolerance, --exact, --free-run or --allow, which alone can make a change: give the same, or write it again",
        ));
    }
    all.changes.extend(compare_findings(before, now));
    all.changes.sort_by_key(|change| change.kind);
    all.headline = words::headline(&all);
    Ok(all)
}

fn compare_checks(before: &BuildResults<'_>, now: &BuildResults<'_>) -> Changes {
    let mut all = Changes::default();
    let mut earlier: BTreeMap<_, Vec<(&str, &Check)>> = BTreeMap::new();
    for (input, check) in before.checks_by_input() {
        earlier.entry(check.key()).or_default().push((input, check));
    }
    let names: BTreeSet<_> = earlier.keys().map(|key| key.name).collect();
    let exact = now.diffs.iter().all(|diff| diff.tolerance.is_none());
    let (mut unmatched, mut seen) = (Vec::new(), BTreeSet::new());
    for (place, (input, check)) in now.checks_by_input().enumerate() {
        let Some(twins) = earlier.get(&check.key()) else {
            all.unmatched.insert(place);
            unmatched.push(check);
            continue;
        };
        // A run may have several traces of one scenario.
        let twin = twins.iter().find(|(name, _)| *name == input);
        let (_, old) = twin.unwrap_or(&twins[0]);
        for mut change in frames::compare(old, check, exact) {
            change.check = Some(place);
            all.changes.push(change);
        }
        all.compared += 1;
        seen.insert(check.key());
    }

    let (altered, added): (Vec<_>, Vec<_>) =
        (unmatched.into_iter()).partition(|check| names.contains(check.subject.name()));
    let replaced: BTreeSet<_> = altered.iter().map(|check| check.subject.name()).collect();
    earlier.retain(|key, _| !seen.contains(key) && !replaced.contains(key.name));
    let mut absent: Vec<_> = earlier.into_values().map(|twins| twins[0].1).collect();
    // With no sign of another corpus, a scenario that is still there was dropped, not retired.
    if all.unmatched.is_empty() && all.compared > 0 {
        let library = Library::default();
        let is_dropped = |it: &mut &Check| it.summary.checked() > 0 && is_bundled(it, &library);
        for check in absent.extract_if(.., is_dropped) {
            let (name, detail) = (check.subject.name(), "this run has no result for it");
            all.changes.push(words::change(Kind::NewSkip, name, detail));
        }
    }
    let notes = [
        words::not_compared("since the baseline does not have them", added),
        words::not_compared("since the baseline has others of the same names", altered),
        words::not_compared("since only the baseline has them", absent),
    ];
    all.notes = notes.into_iter().flatten().collect();
    all
}

/// A hunt's cases are its own, so its findings are matched by their kind and cause.
fn compare_findings(before: &BuildResults<'_>, now: &BuildResults<'_>) -> Vec<Change> {
    let open = before.findings().filter(|finding| finding.is_open());
    let known: BTreeSet<_> = open.map(Finding::name).collect();
    let findings: BTreeSet<_> = now.findings().map(|it| (it.name(), it.status)).collect();
    let change = |(name, status): (String, Status)| {
        let (kind, detail) = match (status, known.contains(&name)) {
            (Status::New, false) => (Kind::NewDivergence, "a hunt found it"),
            (Status::Fixed, true) => (Kind::Fixed, "its scenario no longer shows it"),
            _ => return None,
        };
        Some(words::change(kind, &name, detail))
    };
    findings.into_iter().filter_map(change).collect()
}

fn is_bundled(check: &Check, library: &Library) -> bool {
    let Subject::Trace { scenario } = &check.subject else {
        return false;
    };
    let case = (library.bundled(scenario)).and_then(|source| library.load(&source).ok());
    case.is_some_and(|case| check.frame_results().is_of(&case))
}

/// What decides whether a frame diverges.
fn strictness(results: &BuildResults<'_>) -> BTreeSet<String> {
    let settings = |it: &&DiffResult| format!("{:?}", (it.tolerance, it.lockstep, it.allowed));
    results.diffs.iter().map(settings).collect()
}
