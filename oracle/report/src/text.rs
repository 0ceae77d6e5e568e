//! An outcome for the terminal: the divergences, what was skipped, and the totals.

use std::collections::BTreeMap;
use std::io;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use asheron_results::values::{actual_side, count, expected_side};
use asheron_results::{Check, Counts, DiffResult, Divergence, Subject, values};
use indicatif::HumanCount;

use crate::causes::write_causes;
use crate::divergence::write_divergence;
use crate::symptoms::write_symptoms;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
/// Without `all`, this many divergences are shown in full, and this many more as a line each.
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 20;
const SKIPPED_NAMES: usize = 12;

/// Writes with ANSI styles. The outcome's errors are only counted: they belong on standard error.
pub fn write_text(out: &mut impl Write, outcome: &DiffResult, all: bool) -> io::Result<()> {
    let limit = |usual: usize| if all { usize::MAX } else { usual };
    write_causes(out, outcome, all)?;
    write_divergences(out, outcome, limit(IN_FULL))?;
    write_symptoms(out, outcome, limit(IN_BRIEF))?;
    write_remarks(out, outcome, limit(SKIPPED_NAMES))?;
    write_totals(out, outcome)?;
    write_verdict(out, outcome)
}

fn checks(outcome: &DiffResult) -> impl Iterator<Item = &Check> {
    outcome.inputs.iter().flat_map(|input| &input.checks)
}

pub fn headline(check: &Check, divergence: &Divergence) -> String {
    let mut details = Vec::new();
    if divergence.earlier.checked() > 0 {
        details.push(format!("{} before it", verdicts(&divergence.earlier)));
    }
    if check.summary.diverged > 1 {
        details.push(format!("{} diverged in all", check.summary.diverged));
    }
    let details = if details.is_empty() {
        String::new()
    } else {
        format!(" ({})", details.join("; "))
    };
    let (name, unit) = (check.subject.name(), check.subject.unit());
    format!(
        "{BOLD}{name}{BOLD:#}  diverged at {unit} {} of {}{details}",
        divergence.frame, check.length
    )
}

/// `30 exact, 2 close`
pub fn verdicts(counts: &Counts) -> String {
    let all = [
        (counts.exact, "exact"),
        (counts.close, "close"),
        (counts.rounding, "rounding"),
        (counts.diverged, "diverged"),
        (counts.skipped, "skipped"),
    ];
    let present = all.into_iter().filter(|&(number, _)| number > 0);
    let parts = present.map(|(number, verdict)| format!("{} {verdict}", HumanCount(number as u64)));
    parts.collect::<Vec<_>>().join(", ")
}

fn write_divergences(out: &mut impl Write, outcome: &DiffResult, in_full: usize) -> io::Result<()> {
    let exact = outcome.tolerance.is_none();
    let mut rest = Vec::new();
    let mut shown = 0;
    for input in &outcome.inputs {
        for check in &input.checks {
            let Some(divergence) = &check.divergence else {
                continue;
            };
            if shown < in_full {
                write_divergence(out, input, check, divergence, exact)?;
                shown += 1;
            } else {
                rest.push((check, divergence));
            }
        }
    }

    let listed = &rest[..rest.len().min(IN_BRIEF)];
    let width = listed
        .iter()
        .map(|(check, _)| check.subject.name().len())
        .max()
        .unwrap_or(0);
    for (check, divergence) in listed {
        let decisive = divergence
            .differences
            .iter()
            .find(|field| exact || !field.within_tolerance);
        let what = decisive.map_or("calls".to_owned(), |field| {
            format!("{} {}", field.field, values::size(field))
        });
        let (name, unit, frame) = (check.subject.name(), check.subject.unit(), divergence.frame);
        writeln!(
            out,
            "{RED}✗{RED:#} {name:width$}  {unit} {frame:<4} {}",
            what.trim_end()
        )?;
    }
    match (rest.len(), rest.len() - listed.len()) {
        (0, _) => Ok(()),
        (_, 0) => writeln!(out, "  {DIM}--all shows each in full{DIM:#}\n"),
        (_, more) => writeln!(
            out,
            "  {DIM}and {more} more; --all shows each in full{DIM:#}\n"
        ),
    }
}

/// Skips and notes, each said once with the names that it applies to.
fn write_remarks(out: &mut impl Write, outcome: &DiffResult, limit: usize) -> io::Result<()> {
    let mut skips: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut notes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for check in checks(outcome) {
        if let Some(reason) = &check.skip_reason {
            skips.entry(reason).or_default().push(check.subject.name());
        }
        for note in &check.notes {
            notes.entry(note).or_default().push(check.subject.name());
        }
    }
    let any = !(skips.is_empty() && notes.is_empty() && outcome.notes.is_empty());
    for (label, remarks) in [("skipped", skips), ("note", notes)] {
        for (remark, names) in remarks {
            let listed = names[..names.len().min(limit)].join(", ");
            let more = match names.len().saturating_sub(limit) {
                0 => String::new(),
                more => format!(" and {more} more (--all lists them)"),
            };
            writeln!(out, "{YELLOW}{label}:{YELLOW:#} {remark}\n  {listed}{more}")?;
        }
    }
    for note in &outcome.notes {
        writeln!(out, "{YELLOW}note:{YELLOW:#} {note}")?;
    }
    if any { writeln!(out) } else { Ok(()) }
}

/// A line for each kind of evidence, since a recording and the reference do not weigh the same.
fn write_totals(out: &mut impl Write, outcome: &DiffResult) -> io::Result<()> {
    let mut totals = BTreeMap::new();
    for check in checks(outcome) {
        let units = match check.subject {
            Subject::Trace { .. } => (0, "trace", "frame"),
            Subject::Vectors { .. } => (1, "function", "vector"),
            Subject::Capture { .. } => (2, "file", "record"),
        };
        let (number, counts): &mut (usize, Counts) = totals
            .entry((check.expected, check.actual, units))
            .or_default();
        *number += 1;
        *counts += check.summary;
    }
    for ((expected, actual, (_, whole, part)), (number, counts)) in totals {
        let sides = format!(
            "{} against {}",
            actual_side(expected, actual),
            expected_side(expected)
        );
        writeln!(
            out,
            "  {sides}: {} of {}: {}",
            count(counts.total(), part),
            count(number, whole),
            verdicts(&counts)
        )?;
    }
    let drifts =
        checks(outcome).filter_map(|check| Some((check.drift?.largest, check.subject.name())));
    if let Some((metres, name)) = drifts
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|_| !outcome.lockstep)
    {
        writeln!(
            out,
            "  running free, the largest drift is {} ({name})",
            values::quantity(metres, "m")
        )?;
    }
    if let Some(tolerance) = outcome
        .tolerance
        .filter(|_| outcome.summary.exact < outcome.summary.checked())
    {
        let (position, velocity) = (
            values::quantity(tolerance.position, "m"),
            values::quantity(tolerance.velocity, "m/s"),
        );
        writeln!(
            out,
            "  {DIM}close is within {position} and {velocity}; see --tolerance{DIM:#}"
        )?;
    }
    Ok(())
}

fn write_verdict(out: &mut impl Write, outcome: &DiffResult) -> io::Result<()> {
    let summary = &outcome.summary;
    let checked = HumanCount(summary.checked() as u64);
    if summary.diverged > 0 {
        let diverged = checks(outcome)
            .filter(|check| check.divergence.is_some())
            .count();
        let all = count(checks(outcome).count(), "check");
        writeln!(out, "{RED}✗ {diverged} of {all} diverged{RED:#}")?;
    }
    if !outcome.errors.is_empty() {
        writeln!(
            out,
            "{RED}✗ not everything could be checked: {}{RED:#}",
            count(outcome.errors.len(), "error")
        )
    } else if summary.diverged > 0 {
        Ok(())
    } else if summary.skipped > 0 {
        writeln!(
            out,
            "{YELLOW}✓ nothing diverged in {checked} checked, but {} were skipped{YELLOW:#}",
            HumanCount(summary.skipped as u64)
        )
    } else if summary.exact == summary.checked() {
        writeln!(out, "{GREEN}✓ all {checked} are exact{GREEN:#}")
    } else {
        writeln!(
            out,
            "{GREEN}✓ nothing diverged in {checked} checked{GREEN:#}"
        )
    }
}
