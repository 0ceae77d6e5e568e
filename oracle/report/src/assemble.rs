//! From results to a report.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::{Layer, Result};
use asheron_results::hunt::Standing;
use asheron_results::values::{actual_side, count, error_size, expected_side, quantity};
use asheron_results::{CALLS, Counts, Subject, Verdict};
use indicatif::HumanCount;

use crate::builds::{Baselines, Results};
use crate::gate::Changes;
use crate::model::{Build, CheckRow, Report};
use crate::rows::{Standings, rows};
use crate::saved::{SavedCheck, SavedDiff};
use crate::text::verdicts;
use crate::{cards, findings};

const NAMES_SHOWN: usize = 6;

impl Report {
    /// `source_url` makes each function's link, from its `{file}` and `{line}`.
    pub fn new(builds: &[Results], baselines: &Baselines, source_url: &str) -> Result<Self> {
        baselines.require_builds(builds)?;
        let (mut described, mut standings) = (Vec::new(), Vec::new());
        for results in builds {
            let baseline = baselines.of(results);
            let build = describe(results, baseline)?;
            // A baseline that was made with --no-blame says nothing of functions.
            let is_blamed = |it: &&Results| {
                let mut diffs = it.diffs.iter();
                it.summary().diverged == 0 || diffs.any(|diff| !diff.causes.is_empty())
            };
            let earlier = baseline.filter(is_blamed).filter(|it| !it.diffs.is_empty());
            let earlier = earlier.map(|it| Standings::new(it, &cards::of_diffs(&it.diffs)));
            standings.push((Standings::new(results, &build.causes), earlier));
            described.push(build);
        }
        Ok(Report {
            builds: described,
            functions: rows(&standings, source_url),
        })
    }
}

fn describe(results: &Results, baseline: Option<&Results>) -> Result<Build> {
    let mut causes = cards::of_diffs(&results.diffs);
    let mut notes = notes(results);
    let mut found = 0;
    for (folder, hunt) in &results.hunts {
        findings::add(folder, hunt, &mut causes, &mut notes);
        found += hunt.count(Standing::New);
    }
    let summary = results.summary();
    let errors = results.diffs.iter().flat_map(|diff| &diff.errors);
    let mut errors: Vec<String> = errors.map(ToString::to_string).collect();
    let mut hunts = results.hunts.iter();
    let has_hunted = hunts.any(|(_, hunt)| hunt.total.frames > 0 || !hunt.findings.is_empty());
    if summary.checked() == 0 && !has_hunted && errors.is_empty() {
        errors.push("nothing was checked".to_owned());
    }
    let unexplained = results.diffs.iter().map(|diff| diff.unexplained as usize);
    let mut build = Build {
        name: results.name.clone(),
        verdict: match verdict(summary) {
            _ if found > 0 => Verdict::Diverged,
            Verdict::Conforms if !errors.is_empty() => Verdict::Skipped,
            verdict => verdict,
        },
        headline: String::new(),
        summary,
        basis: basis(results),
        causes,
        unexplained: unexplained.sum(),
        baseline: (baseline.map(|it| Changes::between(it, results))).transpose()?,
        checks: check_rows(results),
        errors,
        notes,
    };
    if summary.diverged > 0 && build.causes.is_empty() {
        build.unexplained = summary.diverged;
    }
    build.headline = headline(&build, found);
    Ok(build)
}

fn verdict(counts: Counts) -> Verdict {
    match counts {
        Counts { diverged: 1.., .. } => Verdict::Diverged,
        Counts { skipped: 0, .. } if counts.checked() > 0 => Verdict::Conforms,
        _ => Verdict::Skipped,
    }
}

fn headline(build: &Build, found: usize) -> String {
    let (summary, all) = (build.summary, count(build.checks.len(), "check"));
    let checks = build.checks.iter();
    let mut parts = vec![match checks.filter(|it| it.summary.diverged > 0).count() {
        _ if summary.checked() == 0 => match found {
            0 if !build.errors.is_empty() || !build.checks.is_empty() => {
                "Nothing was checked".to_owned()
            }
            0 => "The hunt found nothing new".to_owned(),
            _ => "The hunt found faults".to_owned(),
        },
        0 if summary.exact == summary.total() => format!("Exact in {all}"),
        0 => format!("Nothing diverged in {all}"),
        diverged => format!("{} of {all} diverged", HumanCount(diverged as u64)),
    }];
    let more = [
        (build.causes.len(), "cause"),
        (found, "new finding"),
        (summary.skipped, "skip"),
        (build.errors.len(), "error"),
    ];
    let more = more.into_iter().filter(|&(number, _)| number > 0);
    parts.extend(more.map(|(number, noun)| count(number, noun)));
    parts.join("; ")
}

/// A line for each kind of evidence, since a recording and the reference do not weigh the same.
fn basis(results: &Results) -> Vec<String> {
    let mut totals: BTreeMap<_, Counts> = BTreeMap::new();
    for (_, check) in results.checks() {
        let unit = match check.subject {
            Subject::Vectors { .. } => "vector",
            _ => check.subject.unit(),
        };
        *totals
            .entry((check.expected, check.actual, unit))
            .or_default() += check.summary;
    }
    let total = |((expected, actual, unit), counts): ((_, _, &str), Counts)| {
        let (actual, expected) = (actual_side(expected, actual), expected_side(expected));
        let (number, verdicts) = (count(counts.total(), unit), verdicts(&counts));
        format!("{number} of {actual} against {expected}: {verdicts}")
    };
    let mut lines: Vec<String> = totals.into_iter().map(total).collect();
    lines.extend(
        results
            .diffs
            .iter()
            .map(strictness)
            .collect::<BTreeSet<_>>(),
    );
    lines.extend(results.hunts.iter().map(|(_, it)| findings::effort(it)));
    lines
}

fn strictness(diff: &SavedDiff) -> String {
    let mode = if diff.lockstep {
        "In lockstep"
    } else {
        "Running free"
    };
    let mut line = match diff.tolerance {
        None => format!("{mode}, to the last bit"),
        Some(it) => {
            let (position, velocity) = (quantity(it.position, "m"), quantity(it.velocity, "m/s"));
            format!("{mode}; close is within {position} and {velocity}")
        }
    };
    if let Some(quirks) = diff.allowed() {
        line += &format!("; allowing {quirks}");
    }
    if let Some(layers) = diff
        .layers
        .as_ref()
        .filter(|it| it.len() < Layer::ALL.len())
    {
        line += &format!("; the build's own layers: {}", layers.join(", "));
    }
    line
}

/// Each said once, with the checks that it applies to.
fn notes(results: &Results) -> Vec<String> {
    let mut remarks: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (_, check) in results.checks() {
        let ledger = &check.ledger;
        let unknown = (ledger.lacking.iter())
            .filter(|&(field, frames)| field != CALLS && *frames == ledger.checked)
            .map(|(field, _)| &**field);
        let unknown = unknown.collect::<Vec<_>>().join(", ");
        let is_a_trace = matches!(check.subject, Subject::Trace { .. });
        let unknown = (is_a_trace && !unknown.is_empty())
            .then(|| format!("not reported, and so not compared: {unknown}"));
        let sampled = matches!(check.subject, Subject::Capture { .. })
            .then(|| "functions are counted in a sample of a capture's records".to_owned());
        for remark in check.notes.iter().cloned().chain(unknown).chain(sampled) {
            remarks
                .entry(remark)
                .or_default()
                .push(check.subject.name());
        }
    }
    let line = |(remark, names): (String, Vec<&str>)| match names.len() {
        ..=NAMES_SHOWN => format!("{}: {remark}", names.join(", ")),
        many => format!("In {}: {remark}", count(many, "check")),
    };
    let general = results.diffs.iter().flat_map(|diff| &diff.notes).cloned();
    general.chain(remarks.into_iter().map(line)).collect()
}

fn check_rows(results: &Results) -> Vec<CheckRow> {
    let mut versions: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for key in results.checks().map(|(_, check)| check.key()) {
        versions
            .entry(key.name)
            .or_default()
            .insert(key.fingerprint);
    }
    let row = |(input, check): (&str, &SavedCheck)| {
        let key = check.key();
        CheckRow {
            name: match versions[key.name].len() {
                1 => key.name.to_owned(),
                _ => format!("{} #{:.6}", key.name, key.fingerprint),
            },
            input: input.to_owned(),
            unit: check.subject.unit(),
            verdict: verdict(check.summary),
            summary: check.summary,
            detail: detail(check),
            call_diff: check.ledger.call_diff.clone(),
        }
    };
    results.checks().map(row).collect()
}

fn detail(check: &SavedCheck) -> String {
    let unit = check.subject.unit();
    let first = check.ledger.diverged.first().map(|miss| {
        let field = |(field, error): (&String, &Option<f32>)| match &**field {
            "origin" => format!("origin by {}", error_size(field, error.unwrap_or(f32::NAN))),
            _ => field.clone(),
        };
        let fields: Vec<_> = miss.errors.iter().map(field).collect();
        format!(
            "First diverges at {unit} {}, in {}.",
            miss.frame,
            fields.join(", ")
        )
    });
    let skipped = (check.skip_reason.as_ref())
        .map(|reason| format!("{} skipped: {reason}.", count(check.summary.skipped, unit)));
    let symptoms = (check.symptoms.iter()).map(|it| format!("Symptom: {it}."));
    let parts: Vec<_> = first.into_iter().chain(skipped).chain(symptoms).collect();
    parts.join(" ")
}
