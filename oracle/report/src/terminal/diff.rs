//! A result of `diff`: the causes, the divergences, what was skipped, and the totals.

use asheron_results::values::{self, count, quantity, some_of, thousands};
use asheron_results::{Check, DiffResult, Felt, LastRun};

use super::causes::write_causes;
use super::divergence::write_divergence;
use super::report::write_changes;
use crate::score;
use crate::text::{Text, bold, dim, green, printable, red, yellow};
use crate::words::{acceptance, by_remark, closeness, provisos, totals};

/// Without `all`, this many divergences are shown in full, and this many more as a line each.
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 20;
const SKIPPED_NAMES: usize = 12;
const CHANGED_NAMES: usize = 6;

/// What is known before blame starts.
pub fn write_early_verdict(out: &mut Text, diverged: usize, checks: usize) {
    let verdict = red(format!("✗ {}", how_many_diverged(diverged, checks)));
    out.line(format!("{verdict}. Looking for the causes…\n"));
}

fn how_many_diverged(diverged: usize, checks: usize) -> String {
    format!("{diverged} of {} diverged", count(checks, "check"))
}

/// The result's errors are only counted: they belong on standard error.
pub fn write_diff(out: &mut Text, result: &DiffResult, all: bool) {
    let limit = |usual: usize| if all { usize::MAX } else { usual };
    write_causes(out, result, all);
    match result.feel {
        true => write_felt(out, result, limit(IN_BRIEF)),
        false => write_divergences(out, result, limit(IN_FULL)),
    }
    write_symptoms(out, result, limit(IN_BRIEF));
    write_remarks(out, result, limit(SKIPPED_NAMES));
    write_accepted(out, result);
    write_score(out, result, limit(CHANGED_NAMES));
    write_totals(out, result);
    write_verdict(out, result);
    if let Some(changes) = &result.baseline {
        write_changes(out, changes, all);
    }
}

fn write_divergences(out: &mut Text, result: &DiffResult, in_full: usize) {
    let exact = result.tolerance.is_none();
    let checks = result.checks_by_input();
    let mut rest = checks.filter_map(|(input, it)| Some((input, it, it.divergence.as_ref()?)));
    for (input, check, divergence) in rest.by_ref().take(in_full) {
        write_divergence(out, input, check, divergence, exact);
    }
    let rest: Vec<_> = rest.collect();
    for (_, check, divergence) in rest.iter().take(IN_BRIEF) {
        let mut differences = divergence.differences.iter();
        let what = match differences.find(|field| exact || !field.within_tolerance) {
            Some(field) => format!("{} {}", field.field, values::size(field)),
            None => "calls".to_owned(),
        };
        let name = format!("{} {}", red('✗'), check.subject.name());
        let (unit, frame) = (check.subject.unit(), divergence.frame);
        out.row(&[&name, &format!("{unit} {frame:<4} {what}")]);
    }
    if !rest.is_empty() {
        out.line(dim(match rest.len().saturating_sub(IN_BRIEF) {
            0 => "  --all shows each in full".to_owned(),
            more => format!("  and {more} more; --all shows each in full"),
        }));
        out.blank();
    }
}

fn write_felt(out: &mut Text, result: &DiffResult, limit: usize) {
    let worst = |it: &'_ Check| Some((it.subject.name().to_owned(), Felt::worst(it.felt.clone())?));
    let mut all: Vec<_> = result.checks().filter_map(worst).collect();
    if all.is_empty() {
        return;
    }
    all.sort_by(|a, b| b.1.by_severity(&a.1));
    out.line(bold("What a player would notice, the worst first"));
    for (name, felt) in all.iter().take(limit) {
        out.row(&[&"", name, &format!("from frame {}, {felt}", felt.frame)]);
    }
    if let more @ 1.. = all.len().saturating_sub(limit) {
        out.line(dim(format!("  and {more} more; --all lists them")));
    }
    out.blank();
}

fn write_accepted(out: &mut Text, result: &DiffResult) {
    for accepted in &result.accepted {
        let mark = if accepted.frames == 0 {
            yellow('!')
        } else {
            green('·')
        };
        out.line(format!("{mark} {}", printable(&acceptance(accepted))));
    }
    if !result.accepted.is_empty() {
        out.blank();
    }
}

fn write_score(out: &mut Text, result: &DiffResult, limit: usize) {
    let Some(now) = &result.score else {
        return;
    };
    let earlier = result.last_run.as_ref().map(|it| &it.score);
    out.line(bold(score::headline(now, earlier, "the last run")));
    let rows = std::iter::once(score::HEADINGS.map(dim)).chain(score::rows(now, earlier));
    for [layer, frames, functions] in rows {
        out.row(&[&"", &layer, &frames, &functions]);
    }
    if now.not_asked > 0 {
        let frames = count(now.not_asked, "frame");
        out.line(dim(format!(
            "  The score also counts {frames} that the build does not play yet."
        )));
    }
    if let Some(LastRun { fixed, broke, .. }) = &result.last_run {
        for (label, names) in [(green("Fixed:"), fixed), (red("Broke:"), broke)] {
            if !names.is_empty() {
                out.line(format!("  {label} {}", printable(&some_of(names, limit))));
            }
        }
    }
    out.blank();
}

/// What the detectors saw, with what retail does not share first.
fn write_symptoms(out: &mut Text, result: &DiffResult, limit: usize) {
    let mut symptoms = Vec::new();
    for check in result.checks() {
        symptoms.extend(check.symptoms.iter().map(|it| (check.subject.name(), it)));
    }
    if symptoms.is_empty() {
        return;
    }
    symptoms.sort_by_key(|(_, symptom)| !symptom.is_a_fault());
    out.line(bold("Symptoms"));
    for (scenario, symptom) in symptoms.iter().take(limit) {
        out.row(&[&"", &symptom.kind, &format!("{scenario}: {symptom}")]);
    }
    if let more @ 1.. = symptoms.len().saturating_sub(limit) {
        out.line(dim(format!("  and {more} more; --all lists them")));
    }
    out.blank();
}

fn write_remarks(out: &mut Text, result: &DiffResult, limit: usize) {
    let skips = by_remark(result.checks(), |check| check.skip_reason.clone());
    let notes = by_remark(result.checks(), |check| check.notes.clone());
    if skips.is_empty() && notes.is_empty() && result.notes.is_empty() {
        return;
    }
    for (label, remarks) in [("skipped:", skips), ("note:", notes)] {
        for (remark, names) in remarks {
            let hint = (names.len() > limit).then_some(" (--all lists them)");
            out.line(format!("{} {remark}", yellow(label)));
            out.line(format!(
                "  {}{}",
                some_of(&names, limit),
                hint.unwrap_or("")
            ));
        }
    }
    for note in &result.notes {
        out.line(format!("{} {note}", yellow("note:")));
    }
    out.blank();
}

fn write_totals(out: &mut Text, result: &DiffResult) {
    for total in totals(result.checks()) {
        let extent = format!("{} of {}", total.units, total.checks);
        out.line(format!("  {}: {extent}: {}", total.sides, total.verdicts));
    }
    let drifts = (result.checks()).filter_map(|it| Some((it.drift?.largest, it.subject.name())));
    let largest = drifts.max_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((metres, name)) = largest.filter(|_| !result.lockstep) {
        let drift = format!("{} ({name})", quantity(metres, "m"));
        out.line(format!("  running free, the largest drift is {drift}"));
    }
    let leans = result
        .checks()
        .flat_map(|it| it.leans.iter().map(move |lean| (it, lean)));
    if let Some((check, lean)) = leans.max_by_key(|(_, lean)| lean.frames) {
        out.line(format!("  in {}, {lean}", check.subject.name()));
    }
    let is_inexact = result.summary.exact < result.summary.checked();
    if let Some(tolerance) = result.tolerance.filter(|_| is_inexact) {
        out.line(dim(format!("  {}; see --tolerance", closeness(tolerance))));
    }
}

fn write_verdict(out: &mut Text, result: &DiffResult) {
    let summary = result.summary;
    let is_known = result
        .baseline
        .as_ref()
        .is_some_and(|it| it.accepts_skips());
    let checked = thousands(summary.checked());
    let mut line = if summary.diverged > 0 {
        let diverged = result.checks().filter(|check| check.divergence.is_some());
        how_many_diverged(diverged.count(), result.checks().count())
    } else if summary.exact == summary.total() && result.errors.is_empty() {
        format!("all {checked} are exact")
    } else {
        format!("nothing diverged in {checked} checked")
    };
    // No flag accepts the skips of a run with errors.
    let skipped = if result.errors.is_empty() {
        summary.skipped
    } else {
        0
    };
    line += &provisos(
        skipped,
        result.allow_skips,
        is_known,
        &result.scope.narrowed,
    );
    if let errors @ 1.. = result.errors.len() {
        line += &format!(
            "; not everything could be checked: {}",
            count(errors, "error")
        );
    }
    if let Some(fields) = result.scope.fields() {
        out.line(dim(format!("  {fields}")));
    }
    match summary.diverged {
        0 => out.outcome(result.outcome, line),
        _ => out.verdict(false, line),
    }
}
