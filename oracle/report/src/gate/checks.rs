//! Which checks and findings the two have in common.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::{Error, Library, Result, Source};
use asheron_results::baseline::{Change, Changes, Kind};
use asheron_results::hunt::{HuntResult, Status};
use asheron_results::{Check, DiffResult, Subject};

use super::{frames, words};
use crate::builds::BuildResults;

const HOW_TO_ACCEPT: &str = "To accept what is worse, write the baseline again: run the same command with `--format json` and without `--baseline`.";

/// A check, after the name of its input.
type Named<'a> = (&'a str, &'a Check);

pub fn compare(before: &BuildResults<'_>, now: &BuildResults<'_>) -> Result<Changes> {
    let mut all = compare_checks(before, now);
    if all.compared == 0 && (now.checks().next().is_some() || before.hunts.is_empty()) {
        let name = &now.name;
        return Err(Error::new(format_args!(
            "the baseline and {name:?} have no scenario in common, so nothing was compared"
        )));
    }
    if all.compared > 0 && strictness(before) != strictness(now) {
        return Err(Error::new(
            "the baseline was made with another --tolerance, --exact, --free-run or --allow, which alone can make a change: give the same, or write it again",
        ));
    }
    all.changes.extend(compare_findings(before, now));
    if now.diffs.iter().any(|diff| !diff.errors.is_empty()) {
        let detail = "an error kept something from being checked";
        (all.changes).push(words::change(Kind::NewSkip, "the run", detail));
    }
    let is_known = |it: &HuntResult| before.hunts.iter().any(|old| it.skips_no_more_than(old));
    for hunt in (now.hunts.iter()).filter(|it| it.has_open_skips() && !is_known(it)) {
        let reason = hunt.skip_reason.as_deref().unwrap_or_default();
        (all.changes).push(words::change(Kind::NewSkip, "the hunt", reason));
    }
    (all.notes).extend(all.is_worse().then(|| HOW_TO_ACCEPT.to_owned()));
    all.changes.sort_by_key(|change| change.kind);
    all.headline = words::headline(&all);
    Ok(all)
}

fn compare_checks(before: &BuildResults<'_>, now: &BuildResults<'_>) -> Changes {
    let mut earlier: BTreeMap<_, Vec<Named>> = BTreeMap::new();
    for named in before.checks_by_input() {
        earlier.entry(named.1.key().name).or_default().push(named);
    }
    let mut pairs: Vec<_> = now.checks_by_input().map(|new| (new, None)).collect();
    // A run may have several traces of one scenario, and each answers for one of the baseline's.
    let likenesses: [fn(Named, Named) -> bool; 3] = [
        |old, new| old.1.key() == new.1.key() && old.0 == new.0,
        |old, new| old.1.key() == new.1.key(),
        |old, new| [old.1, new.1].into_iter().all(has_records),
    ];
    for is_like in likenesses {
        for (new, twin) in pairs.iter_mut().filter(|(_, twin)| twin.is_none()) {
            let namesakes = earlier.entry(new.1.key().name).or_default();
            let place = namesakes.iter().position(|&old| is_like(old, *new));
            *twin = place.map(|place| namesakes.remove(place).1);
        }
    }

    let (mut all, mut added, library) = (Changes::default(), Vec::new(), Library::default());
    let exact = now.diffs.iter().all(|diff| diff.tolerance.is_none());
    let allow_skips = !now.diffs.iter().any(|diff| diff.has_open_skips());
    for (place, (new @ (_, check), twin)) in pairs.into_iter().enumerate() {
        let changes = match twin {
            Some(old) => frames::compare(old, check, exact),
            None => uncovered(check, allow_skips),
        };
        all.compared += usize::from(twin.is_some());
        if twin.is_none() {
            added.push(check.subject.name());
            // A later corpus may have changed it.
            let namesakes = earlier.entry(check.subject.name()).or_default();
            namesakes.pop_if(|_| is_bundled(new, &library));
        }
        let check = Some(place);
        (all.changes).extend(changes.into_iter().map(|it| Change { check, ..it }));
    }
    let mut retired = Vec::new();
    for (input, check) in earlier.into_values().flatten() {
        let (name, source) = (check.subject.name(), Source::from_argument(input.as_ref()));
        if matches!(source, Source::Bundled(_)) && source.existing().is_none() {
            retired.push(name);
        } else if check.summary.checked() > 0 {
            let detail = "this run has no result for it, as the baseline has it";
            all.changes.push(words::change(Kind::NewSkip, name, detail));
        }
    }
    (all.notes).extend(words::listed("Not in the baseline", &added));
    (all.notes).extend(words::listed("No longer in the corpus", &retired));
    all
}

/// What is wrong in a check that the baseline does not have.
fn uncovered(check: &Check, allow_skips: bool) -> Vec<Change> {
    let first = check.divergence.as_ref().map(|first| first.frame);
    let diverged = first.map(|frame| format!("from {} {frame}", check.subject.unit()));
    let skipped = check.skips().filter(|_| !allow_skips);
    let change = |(kind, what): (Kind, Option<String>)| {
        let detail = format!("the baseline does not have it ({})", what?);
        Some(words::change(kind, check.subject.name(), &detail))
    };
    let kinds = [(Kind::NewDivergence, diverged), (Kind::NewSkip, skipped)];
    kinds.into_iter().filter_map(change).collect()
}

/// A capture holds its answers too, so a new one is known only by its name.
fn has_records(check: &Check) -> bool {
    matches!(check.subject, Subject::Capture { .. }) && !check.frame_results().is_partial
}

/// A hunt's cases are its own, so its findings are matched by their causes.
fn compare_findings(before: &BuildResults<'_>, now: &BuildResults<'_>) -> Vec<Change> {
    let is_known = |it| (before.findings()).any(|old| old.can_cover(it) && old.is_named_like(it));
    let findings = now
        .findings()
        .map(|it| (it.name(), it.status, is_known(it)));
    let findings: BTreeSet<_> = findings.collect();
    let change = |(name, status, is_known): (String, Status, bool)| {
        let (kind, detail) = match (status, is_known) {
            (Status::New, false) => (Kind::NewDivergence, "a hunt found it"),
            (Status::Fixed, true) => (Kind::Fixed, "its scenario no longer shows it"),
            _ => return None,
        };
        Some(words::change(kind, &name, detail))
    };
    findings.into_iter().filter_map(change).collect()
}

fn is_bundled((input, check): Named, library: &Library) -> bool {
    let Subject::Trace { scenario } = &check.subject else {
        return matches!(Source::from_argument(input.as_ref()), Source::Bundled(_));
    };
    let case = (library.bundled(scenario)).and_then(|source| library.load(&source).ok());
    case.is_some_and(|case| check.frame_results().is_of(&case))
}

/// What decides whether a frame diverges.
fn strictness(results: &BuildResults<'_>) -> BTreeSet<String> {
    let settings = |it: &&DiffResult| {
        let accepted = Vec::from_iter(
            it.accepted
                .iter()
                .map(|it| (it.entry.address, &it.entry.patch)),
        );
        format!(
            "{:?}",
            (it.tolerance, it.lockstep, it.allowed, it.feel, accepted)
        )
    };
    results.diffs.iter().map(settings).collect()
}
