//! From results to a report.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::{Error, Layer, Result};
use asheron_physics::quirks::Quirks;
use asheron_results::baseline::Changes;
use asheron_results::values::{count, error_size, join, prefixed, quirk_list, thousands};
use asheron_results::{CALLS, Check, DiffResult, Felt, Outcome, Subject, Verdict};

use crate::builds::BuildResults;
use crate::functions::{Statuses, rows};
use crate::model::{Build, CheckRow, Report};
use crate::words::{Total, acceptance, by_remark, closeness, provisos, totals};
use crate::{cards, gate, score};

const NAMES_SHOWN: usize = 6;

impl Report {
    /// A build is held to the baseline of its name, or else to the one with the empty name.
    /// `source_url` makes each function's link, from its `{file}` and `{line}`.
    pub fn new(
        builds: &[BuildResults<'_>],
        baselines: &[BuildResults<'_>],
        source_url: &str,
    ) -> Result<Self> {
        // A misspelt name would otherwise turn the gate off.
        let is_stray = |name: &&String| builds.iter().all(|build| build.name != **name);
        let names = baselines.iter().map(|baseline| &baseline.name);
        if let Some(name) = names.filter(|name| !name.is_empty()).find(is_stray) {
            let cause = format!("there is a baseline for {name:?}, and no build of that name");
            return Err(Error::new(cause));
        }
        let (mut described, mut statuses) = (Vec::new(), Vec::new());
        for results in builds {
            let named = |name: &str| baselines.iter().find(|baseline| baseline.name == name);
            let baseline = named(&results.name).or_else(|| named(""));
            let mut build = describe(results, baseline)?;
            let now = Statuses::new(results, &build.causes);
            let earlier = baseline.and_then(Statuses::of_baseline);
            build.score = score::of_build(results, &now);
            build.earlier_score = match (baseline, &results.diffs[..]) {
                (Some(it), _) => {
                    score::of_build(it, earlier.as_ref().unwrap_or(&Statuses::default()))
                }
                (None, [only]) => only.last_run.as_ref().map(|it| it.score.clone()),
                (None, _) => None,
            };
            statuses.push((now, earlier));
            described.push(build);
        }
        Ok(Report {
            builds: described,
            functions: rows(&statuses, source_url),
        })
    }
}

fn describe(results: &BuildResults<'_>, baseline: Option<&BuildResults<'_>>) -> Result<Build> {
    let (mut causes, mut notes) = (cards::of_diffs(&results.diffs), notes(results));
    for hunt in &results.hunts {
        cards::add_findings(hunt, &mut causes, &mut notes);
    }
    let found = results.findings().filter(|it| it.is_new()).count();
    let summary = results.summary();
    let errors = results.diffs.iter().flat_map(|diff| &diff.errors);
    let mut errors: Vec<String> = errors.map(ToString::to_string).collect();
    let has_hunted = (results.hunts.iter()).any(|it| it.total.frames + it.findings.len() > 0);
    if summary.checked() == 0 && !has_hunted && errors.is_empty() {
        errors.push("nothing was checked".to_owned());
    }
    let mut build = Build {
        name: results.name.clone(),
        verdict: match found {
            0 => summary.verdict(!errors.is_empty()),
            _ => Verdict::Diverged,
        },
        outcome: Outcome::default(),
        headline: String::new(),
        summary,
        score: None,
        earlier_score: None,
        basis: basis(results),
        unexplained: results.diffs.iter().copied().map(unexplained).sum(),
        causes,
        baseline: (baseline.map(|it| gate::compare(it, results))).transpose()?,
        checks: check_rows(results),
        errors,
        notes,
    };
    let has_open_skips = results.diffs.iter().any(|it| it.has_open_skips())
        || results.hunts.iter().any(|it| it.has_open_skips());
    let outcome = Outcome::of(build.verdict == Verdict::Diverged, has_open_skips);
    build.outcome = outcome.given(build.baseline.as_ref(), !build.errors.is_empty());
    let in_hunts: usize = results.hunts.iter().map(|hunt| hunt.skipped).sum();
    if in_hunts > 0 && build.verdict == Verdict::Conforms {
        build.verdict = Verdict::Skipped;
    }
    let narrowed: BTreeSet<_> = results.scopes().flat_map(|it| &it.narrowed).collect();
    let is_allowed = results
        .diffs
        .iter()
        .all(|it| it.allow_skips || it.summary.skipped == 0)
        && results
            .hunts
            .iter()
            .all(|it| it.allow_skips || it.skipped == 0);
    let is_known = build
        .baseline
        .as_ref()
        .map_or(!has_open_skips, Changes::accepts_skips);
    build.headline = headline(&build, found)
        + &provisos(summary.skipped + in_hunts, is_allowed, is_known, narrowed);
    Ok(build)
}

/// With --no-blame, that is all that diverged.
fn unexplained(diff: &DiffResult) -> usize {
    match diff.causes.is_empty() {
        true => diff.checks().map(|check| check.summary.diverged).sum(),
        false => diff.unexplained,
    }
}

fn headline(build: &Build, found: usize) -> String {
    let (summary, all) = (build.summary, count(build.checks.len(), "check"));
    let diverged = build.checks.iter().filter(|it| it.summary.diverged > 0);
    let is_only_a_hunt = build.errors.is_empty() && build.checks.is_empty();
    let mut headline = match (summary.checked(), diverged.count()) {
        (0, _) if found > 0 => "The hunt found faults".to_owned(),
        (0, _) if is_only_a_hunt => "The hunt found nothing new".to_owned(),
        (0, _) => "Nothing was checked".to_owned(),
        (_, 0) if summary.exact == summary.total() => format!("Exact in {all}"),
        (_, 0) => format!("Nothing diverged in {all}"),
        (_, diverged) => format!("{} of {all} diverged", thousands(diverged)),
    };
    if build.outcome == Outcome::Incomplete {
        headline = format!("Incomplete. {headline}");
    }
    let more = [
        (build.causes.len(), "cause"),
        (found, "new finding"),
        (build.errors.len(), "error"),
    ];
    let more = more.into_iter().filter(|&(number, _)| number > 0);
    headline.extend(more.map(|(number, noun)| format!("; {}", count(number, noun))));
    headline
}

fn basis(results: &BuildResults<'_>) -> Vec<String> {
    let line = |it: Total| format!("{} of {}: {}", it.units, it.sides, it.verdicts);
    let totals = totals(results.checks()).into_iter().map(line);
    let settings: BTreeSet<_> = results.diffs.iter().copied().map(strictness).collect();
    let hunts = results.hunts.iter().map(|hunt| {
        let cases = count(hunt.total.cases, "case");
        let skips = prefixed(", and skipped some: ", hunt.skip_reason.as_ref());
        format!("A hunt of {cases} tested {}{skips}", hunt.tested)
    });
    let fields: BTreeSet<_> = results.scopes().filter_map(|it| it.fields()).collect();
    let accepted = results
        .diffs
        .iter()
        .flat_map(|it| &it.accepted)
        .map(acceptance);
    let lines = totals.chain(settings).chain(fields).chain(hunts);
    lines.chain(BTreeSet::from_iter(accepted)).collect()
}

fn strictness(diff: &DiffResult) -> String {
    let mode = match diff.lockstep {
        true => "In lockstep",
        false => "Running free",
    };
    let mut line = match diff.tolerance {
        None => format!("{mode}, to the last bit"),
        Some(tolerance) => format!("{mode}; {}", closeness(tolerance)),
    };
    if diff.allowed != Quirks::NONE {
        line += &format!("; allowing {}", quirk_list(diff.allowed));
    }
    let layers = diff.layers.as_ref();
    if let Some(layers) = layers.filter(|it| it.len() < Layer::ALL.len()) {
        line += &format!("; the build's own layers: {}", join(layers));
    }
    line
}

fn notes(results: &BuildResults<'_>) -> Vec<String> {
    let remarks = by_remark(results.checks(), |check| {
        [check.notes.clone(), Vec::from_iter(caveat(check))].concat()
    });
    let line = |(remark, names): (String, Vec<&str>)| match names.len() {
        ..=NAMES_SHOWN => format!("{}: {remark}", names.join(", ")),
        many => format!("In {}: {remark}", count(many, "check")),
    };
    let general = results.diffs.iter().flat_map(|diff| &diff.notes).cloned();
    general.chain(remarks.into_iter().map(line)).collect()
}

/// What a check's verdict and its counts of functions leave out.
fn caveat(check: &Check) -> Option<String> {
    let frames = check.frame_results();
    let lacking = frames.lacking.iter();
    let lacking = lacking.filter(|&(field, it)| field != CALLS && *it == frames.checked);
    match (&check.subject, join(lacking.map(|(field, _)| field))) {
        (Subject::Trace { .. }, fields) if !fields.is_empty() => {
            Some(format!("not reported, and so not compared: {fields}"))
        }
        (Subject::Capture { .. }, _) => {
            Some("functions are counted in a sample of a capture's records".to_owned())
        }
        _ => None,
    }
}

fn check_rows(results: &BuildResults<'_>) -> Vec<CheckRow> {
    let mut versions: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for key in results.checks().map(Check::key) {
        (versions.entry(key.name).or_default()).insert(key.fingerprint);
    }
    let row = |(input, check): (&str, &Check)| {
        let key = check.key();
        CheckRow {
            name: match versions[key.name].len() {
                1 => key.name.to_owned(),
                _ => format!("{} #{:.6}", key.name, key.fingerprint),
            },
            input: input.to_owned(),
            unit: check.subject.unit(),
            verdict: check.summary.verdict(false),
            summary: check.summary,
            detail: detail(check),
            call_diff: check.frame_results().call_diff.clone(),
        }
    };
    results.checks_by_input().map(row).collect()
}

fn detail(check: &Check) -> String {
    let unit = check.subject.unit();
    let first = check.frame_results().diverged.first().map(|first| {
        let fields = join(first.errors.iter().map(|(field, error)| match &**field {
            "origin" => format!("origin by {}", error_size(field, error.unwrap_or(f32::NAN))),
            _ => field.clone(),
        }));
        format!("First diverges at {unit} {}, in {fields}.", first.frame)
    });
    let skipped = check.skips().map(|skips| skips + ".");
    let symptoms = (check.symptoms.iter()).map(|it| format!("Symptom: {it}."));
    let leans = check.leans.iter().map(|it| format!("Here {it}."));
    let parts: Vec<_> = first
        .into_iter()
        .chain(Felt::worst(check.felt.clone()).map(|it| format!("From frame {}, {it}.", it.frame)))
        .chain(leans)
        .chain(skipped)
        .chain(symptoms)
        .collect();
    parts.join(" ")
}
