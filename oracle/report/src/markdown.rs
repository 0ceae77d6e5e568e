//! A report for a pull request's comment.

use asheron_results::baseline::Changes;
use asheron_results::picture::Picture;
use asheron_results::values::{join, prefixed};
use asheron_results::{Suspect, Verdict};

use crate::model::{Build, Card, Cell, Report, Status};
use crate::score;
use crate::text::{Text, mark, printable};
use crate::words::unexplained;

pub const TITLE: &str = "## Conformance with retail's physics";

/// GitHub refuses a comment of over 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_TEXT: usize = 500;

/// How many of each list are shown. It is halved until all fits.
const LISTED: usize = 20;

pub fn markdown(report: &Report) -> String {
    let mut listed = LISTED;
    loop {
        let text = Text::of(|out| write_report(out, report, listed)).plain();
        if text.len() <= MAX_BYTES || listed == 0 {
            return text;
        }
        listed /= 2;
    }
}

fn write_report(out: &mut Text, report: &Report, listed: usize) {
    out.line(format!("{TITLE}\n"));
    out.line("| Build | Verdict | Functions that diverge | Suspected | Undecided | Not exercised | Conform |");
    out.line("|---|---|--:|--:|--:|--:|--:|");
    for (place, build) in report.builds.iter().enumerate() {
        let verdict = format!("{} {}", mark(build.verdict), build.headline);
        let tally = report.tally(place).map(|(_, number)| number.to_string());
        let (name, tally) = (code(&build.name), tally.join(" | "));
        out.line(format!("| {name} | {verdict} | {tally} |"));
    }
    for (place, build) in report.builds.iter().enumerate() {
        if report.builds.len() > 1 {
            out.line(format!("\n## {}", code(&build.name)));
        }
        write_build(out, build, listed);
        write_functions(out, report, place, listed);
    }
}

/// Those that ran, the worst and then the least checked first.
fn write_functions(out: &mut Text, report: &Report, build: usize, listed: usize) {
    let cells = report
        .functions
        .iter()
        .map(|row| (row.name, &row.builds[build]));
    let mut ran: Vec<_> = cells
        .filter(|it| it.1.status != Status::NotExercised)
        .collect();
    ran.sort_by_key(|(_, cell)| {
        (
            cell.status,
            u64::from(cell.checked_sites) * 100 / u64::from(cell.sites.max(1)),
        )
    });
    let sites =
        |checked: u64, all: u64| (all > 0).then(|| format!("{checked} of {all} sites checked"));
    let sum = |count: fn(&Cell) -> u32| ran.iter().map(|it| u64::from(count(it.1))).sum();
    let total = sites(sum(|it| it.checked_sites), sum(|it| it.sites));
    let title = format!("Functions that ran{}", prefixed(", with ", total));
    let line = |&(name, cell): &(&str, &Cell)| {
        let sites = prefixed("; ", sites(cell.checked_sites.into(), cell.sites.into()));
        let (status, remark) = (cell.status.label(), prefixed("; ", cell.remark));
        item(name, &format!("{status}{sites}{remark}"))
    };
    write_folded(out, &title, ran.iter().map(line).collect(), listed);
}

fn write_build(out: &mut Text, build: &Build, listed: usize) {
    if let Some(now) = &build.score {
        let earlier = build.earlier_score.as_ref();
        out.line(format!(
            "\n**{}**\n",
            score::headline(now, earlier, build.earlier())
        ));
        out.line(format!(
            "| {} |\n|---|--:|--:|",
            score::HEADINGS.join(" | ")
        ));
        for row in score::rows(now, earlier) {
            out.line(format!("| {} |", row.join(" | ")));
        }
    }
    write_list(out, build.basis.iter().map(|line| prose(line)), listed);
    if !build.errors.is_empty() {
        out.line("\n### Not everything could be checked");
        write_list(out, build.errors.iter().map(|error| code(error)), listed);
    }
    if let Some(changes) = &build.baseline {
        write_changes(out, changes, listed);
    }
    if !build.causes.is_empty() {
        out.line("\n### Causes, in the order to fix them");
        for (number, card) in (1..).zip(&build.causes).take(listed) {
            write_card(out, number, card);
        }
        write_rest(out, build.causes.len().saturating_sub(listed));
    }
    if build.unexplained > 0 {
        out.line(format!("\n{}.", unexplained(build.unexplained)));
    }
    let checks = |verdict| {
        let checks = build.checks.iter().filter(|it| it.verdict == verdict);
        checks.map(|it| item(&it.name, &it.detail)).collect()
    };
    write_folded(out, "Checks diverged", checks(Verdict::Diverged), listed);
    write_folded(out, "Checks with skips", checks(Verdict::Skipped), listed);
    let notes = build.notes.iter().map(|note| prose(note)).collect();
    write_folded(out, "Notes", notes, listed);
}

fn write_changes(out: &mut Text, changes: &Changes, listed: usize) {
    let mark = if changes.is_worse() { '✗' } else { '✓' };
    out.line(format!("\n### {mark} {}", changes.headline));
    let (worse, rest): (Vec<_>, Vec<_>) = changes.changes.iter().partition(|it| it.is_worse);
    for (title, some) in [
        ("Newly broken", worse),
        ("Newly fixed, or newly seen", rest),
    ] {
        if !some.is_empty() {
            out.line(format!("\n**{title}**"));
        }
        let lines = some.iter().map(|it| item(&it.subject, &it.text));
        write_list(out, lines, listed);
    }
    for note in &changes.notes {
        out.line(format!("\n{}", prose(note)));
    }
}

fn write_card(out: &mut Text, number: usize, card: &Card) {
    let (cause, first) = (&card.cause, card.cause.suspects.first());
    let address = prefixed(" ", first.and_then(Suspect::retail_address));
    let name = html(first.map_or(&card.title, |it| &it.function));
    let lead =
        (cause.headline.as_ref()).map_or(String::new(), |it| html(&it.replace('`', "")) + ", in ");
    let summary = format!(
        "{number}. {lead}<code>{name}</code>{address}: {}",
        html(&card.extent)
    );
    out.line(format!("\n<details><summary>{summary}</summary>\n"));
    if let Some(first) = first {
        out.line(format!("{}\n", prose(&first.evidence)));
    }
    out.line(format!("{:?}. {}", cause.confidence, prose(&cause.why)));
    if cause.suspects.len() > 1 {
        let names = join(cause.suspects[1..].iter().map(|it| code(&it.function)));
        out.line(format!("\nNext suspects: {names}"));
    }
    // It is never cut, and its one line cannot end the block.
    if let Some(command) = card.commands.first() {
        out.line(format!("\n```sh\n{}\n```", printable(command)));
    }
    if let Some(picture) = &card.picture {
        write_calls(out, picture);
    }
    if !cause.advice.is_empty() {
        out.line(format!("\nWhat to do: {}", prose(&cause.advice)));
    }
    out.line("\n</details>");
}

/// The first calls that differ in a cause's example.
fn write_calls(out: &mut Text, picture: &Picture) {
    const BEFORE: usize = 3;
    const SHOWN: usize = 12;
    let place = picture.key_frame.wrapping_sub(picture.start);
    let calls = (picture.frames.get(place).into_iter()).flat_map(|frame| &frame.calls);
    let lines: Vec<_> = calls.filter_map(|&line| picture.lines.get(line)).collect();
    let Some(first) = lines.iter().position(|line| !line.starts_with(' ')) else {
        return;
    };
    let other = prose(picture.other_calls.as_deref().unwrap_or_default());
    let legend = format!("`-` is retail, and `+` {other}");
    out.line(format!("\nCalls in that frame: {legend}.\n\n```diff"));
    for line in lines.iter().skip(first.saturating_sub(BEFORE)).take(SHOWN) {
        out.line(one_line(line).replace('`', "'"));
    }
    out.line("```");
}

fn write_folded(out: &mut Text, title: &str, lines: Vec<String>, listed: usize) {
    if let number @ 1.. = lines.len() {
        out.line(format!("\n<details><summary>{title}: {number}</summary>"));
        write_list(out, lines.into_iter(), listed);
        out.line("\n</details>");
    }
}

fn write_list(out: &mut Text, mut lines: impl ExactSizeIterator<Item = String>, listed: usize) {
    if lines.len() > 0 {
        out.blank();
    }
    for line in lines.by_ref().take(listed) {
        out.line(format!("- {line}"));
    }
    write_rest(out, lines.len());
}

fn write_rest(out: &mut Text, more: usize) {
    if more > 0 {
        out.line(format!("\nAnd {more} more, which the page lists."));
    }
}

fn item(name: &str, text: &str) -> String {
    format!("{}: {}", code(name), prose(text))
}

fn one_line(text: &str) -> String {
    let cut = text.chars().nth(MAX_TEXT).map(|_| '…');
    printable(text).chars().take(MAX_TEXT).chain(cut).collect()
}

/// For a line of HTML, in which Markdown means nothing. An invisible space stops a mention.
fn html(text: &str) -> String {
    quick_xml::escape::partial_escape(one_line(text)).replace('@', "@\u{200B}")
}

/// Text in which nothing is markup, a link or a mention.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for letter in html(text).chars() {
        if "\\`*_[]|~#!$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn code(text: &str) -> String {
    match text.contains(['`', '|', '<', '>']) || text.trim().is_empty() {
        true => format!("<code>{}</code>", plain(text).replace('\u{200B}', "")),
        false => format!("`{}`", one_line(text)),
    }
}

/// Our own sentences mark code with backticks, and may quote anything.
fn prose(text: &str) -> String {
    let text = one_line(text);
    let part = |(place, part): (usize, &str)| match place % 2 {
        0 => plain(part)
            .replace("://", ":\u{200B}//")
            .replace("www.", "www\u{200B}."),
        _ => code(part),
    };
    text.split('`').enumerate().map(part).collect()
}
