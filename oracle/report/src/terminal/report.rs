//! A report in brief: each build's verdict, and how it differs from its baseline.

use asheron_results::Verdict;
use asheron_results::baseline::Changes;
use asheron_results::values::join;

use crate::model::Report;
use crate::score;
use crate::text::{Text, bold, dim, green, mark, printable, red, yellow};
use crate::words::unexplained;

/// Without `all`, so many of what is worse, and as many of the rest.
const LISTED: usize = 20;

pub fn write_report(out: &mut Text, report: &Report) {
    for (place, build) in report.builds.iter().enumerate() {
        let (mark, name) = (mark(build.verdict), bold(printable(&build.name)));
        out.line(format!("{mark} {name}  {}", build.headline));
        if let Some(now) = &build.score {
            out.line(format!(
                "  {}",
                score::headline(now, build.earlier_score.as_ref(), build.earlier())
            ));
        }
        let tally = (report.tally(place)).map(|(it, number)| format!("{} {number}", it.label()));
        out.line(format!("  functions: {}", join(tally)));
        if build.unexplained > 0 {
            out.line(format!("  {}", unexplained(build.unexplained)));
        }
        for line in &build.basis {
            out.line(dim(format!("  {}", printable(line))));
        }
        let skipped = build
            .checks
            .iter()
            .filter(|it| it.verdict == Verdict::Skipped);
        for check in skipped.take(LISTED) {
            out.line(printable(&format!("  {}: {}", check.name, check.detail)));
        }
        if let Some(changes) = &build.baseline {
            write_changes(out, changes, false);
        }
    }
}

pub(super) fn write_changes(out: &mut Text, changes: &Changes, all: bool) {
    let listed = if all { usize::MAX } else { LISTED };
    out.blank();
    for (is_worse, mark) in [(false, green('·')), (true, red('✗'))] {
        let mut some = changes.changes.iter().filter(|it| it.is_worse == is_worse);
        for change in some.by_ref().take(listed) {
            let (subject, text) = (printable(&change.subject), printable(&change.text));
            out.line(format!("  {mark} {}  {text}", bold(subject)));
        }
        if let more @ 1.. = some.count() {
            out.line(dim(format!("    and {more} more")));
        }
    }
    for note in &changes.notes {
        out.line(format!("  {} {}", yellow("note:"), printable(note)));
    }
    out.verdict(!changes.is_worse(), &changes.headline);
}
