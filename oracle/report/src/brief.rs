//! A report for the terminal: each build's verdict, and how it differs from its baseline.

use std::io;
use std::io::Write;

use asheron_results::Verdict;

use crate::gate::Changes;
use crate::model::{Report, Status};
use crate::text::{BOLD, DIM, GREEN, RED, YELLOW};

/// Without `all`, so many of what is worse, and as many of the rest.
const LISTED: usize = 20;

pub fn write_brief(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for (place, build) in report.builds.iter().enumerate() {
        let (mark, style) = match build.verdict {
            Verdict::Conforms => ('✓', GREEN),
            Verdict::Diverged => ('✗', RED),
            Verdict::Skipped => ('?', YELLOW),
        };
        let (name, headline) = (printable(&build.name), &build.headline);
        writeln!(
            out,
            "{style}{mark}{style:#} {BOLD}{name}{BOLD:#}  {headline}"
        )?;
        let tally = Status::ALL.map(|status| {
            let rows = report.functions.iter();
            let number = rows
                .filter(|row| row.builds[place].status == status)
                .count();
            format!("{} {number}", status.label())
        });
        writeln!(out, "  functions: {}", tally.join(", "))?;
        if let Some(changes) = &build.baseline {
            write_changes(out, changes, false)?;
        }
    }
    Ok(())
}

pub fn write_changes(out: &mut dyn Write, changes: &Changes, all: bool) -> io::Result<()> {
    let listed = if all { usize::MAX } else { LISTED };
    writeln!(out)?;
    for (is_worse, mark, style) in [(false, '·', GREEN), (true, '✗', RED)] {
        let mut some = changes.changes.iter().filter(|it| it.is_worse == is_worse);
        for change in some.by_ref().take(listed) {
            let (subject, text) = (printable(&change.subject), printable(&change.text));
            writeln!(
                out,
                "  {style}{mark}{style:#} {BOLD}{subject}{BOLD:#}  {text}"
            )?;
        }
        if let more @ 1.. = some.count() {
            writeln!(out, "    {DIM}and {more} more{DIM:#}")?;
        }
    }
    for note in &changes.notes {
        writeln!(out, "  {YELLOW}note:{YELLOW:#} {}", printable(note))?;
    }
    let (mark, style) = if changes.is_worse() {
        ('✗', RED)
    } else {
        ('✓', GREEN)
    };
    writeln!(out, "{style}{mark} {}{style:#}", changes.headline)
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
