//! A report for a pull request's comment.

use std::fmt;
use std::fmt::Write;

use asheron_results::Verdict;
use asheron_results::values::count;

use crate::gate::Changes;
use crate::model::{Build, Card, Report, Status};

/// GitHub refuses a comment of over 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_TEXT: usize = 500;
/// How many of each list are shown. It is halved until all fits.
const LISTED: usize = 20;

pub fn markdown(report: &Report) -> String {
    let mut listed = LISTED;
    loop {
        let mut text = String::new();
        write_report(&mut text, report, listed).expect("a string takes any text");
        if text.len() <= MAX_BYTES || listed == 0 {
            return text;
        }
        listed /= 2;
    }
}

fn write_report(out: &mut String, report: &Report, listed: usize) -> fmt::Result {
    out.push_str("## Conformance with retail's physics\n\n");
    out.push_str(
        "| Build | Verdict | Functions that diverge | Suspected | Not exercised | Conform |\n",
    );
    out.push_str("|---|---|--:|--:|--:|--:|\n");
    for (place, build) in report.builds.iter().enumerate() {
        let mark = match build.verdict {
            Verdict::Conforms => '✓',
            Verdict::Diverged => '✗',
            Verdict::Skipped => '?',
        };
        write!(out, "| {} | {mark} {} |", code(&build.name), build.headline)?;
        for status in Status::ALL {
            let rows = report.functions.iter();
            write!(
                out,
                " {} |",
                rows.filter(|row| row.builds[place].status == status)
                    .count()
            )?;
        }
        out.push('\n');
    }
    for build in &report.builds {
        if report.builds.len() > 1 {
            writeln!(out, "\n## {}", code(&build.name))?;
        }
        write_build(out, build, listed)?;
    }
    Ok(())
}

fn write_build(out: &mut String, build: &Build, listed: usize) -> fmt::Result {
    write_list(out, build.basis.iter().map(|line| prose(line)), listed)?;
    if !build.errors.is_empty() {
        out.push_str("\n### Not everything could be checked\n");
        write_list(out, build.errors.iter().map(|error| code(error)), listed)?;
    }
    if let Some(changes) = &build.baseline {
        write_changes(out, changes, listed)?;
    }
    if !build.causes.is_empty() {
        out.push_str("\n### Causes, worst first\n");
        for (number, card) in (1..).zip(&build.causes).take(listed) {
            write_card(out, number, card)?;
        }
        write_rest(out, build.causes.len(), listed)?;
    }
    if build.unexplained > 0 {
        let frames = count(build.unexplained, "diverged frame");
        writeln!(
            out,
            "\nNo cause is known for {frames}, so a function that conforms may hold one."
        )?;
    }
    for (verdict, title) in [
        (Verdict::Diverged, "diverged"),
        (Verdict::Skipped, "with skips"),
    ] {
        let checks = build.checks.iter().filter(|it| it.verdict == verdict);
        let lines = checks.map(|it| format!("{}: {}", code(&it.name), prose(&it.detail)));
        write_folded(out, &format!("Checks {title}"), lines.collect(), listed)?;
    }
    let notes = build.notes.iter().map(|note| prose(note)).collect();
    write_folded(out, "Notes", notes, listed)
}

fn write_changes(out: &mut String, changes: &Changes, listed: usize) -> fmt::Result {
    let mark = if changes.is_worse() { '✗' } else { '✓' };
    writeln!(out, "\n### {mark} {}", changes.headline)?;
    for (is_worse, title) in [
        (true, "Newly broken"),
        (false, "Newly fixed, or newly seen"),
    ] {
        let some: Vec<_> = changes
            .changes
            .iter()
            .filter(|it| it.is_worse == is_worse)
            .collect();
        if !some.is_empty() {
            writeln!(out, "\n**{title}**")?;
        }
        let lines = some
            .iter()
            .map(|it| format!("{}: {}", code(&it.subject), prose(&it.text)));
        write_list(out, lines, listed)?;
    }
    (changes.notes.iter()).try_for_each(|note| writeln!(out, "\n{}", prose(note)))
}

fn write_card(out: &mut String, number: usize, card: &Card) -> fmt::Result {
    let first = card.suspects.first();
    let address = first
        .map(|it| format!(" {}", it.address))
        .unwrap_or_default();
    let (title, extent) = (html(&card.title), html(&card.extent));
    writeln!(
        out,
        "\n<details><summary>{number}. <code>{title}</code>{address}: {extent}</summary>\n"
    )?;
    if let Some(first) = first {
        writeln!(out, "{}\n", prose(&first.evidence))?;
    }
    writeln!(out, "{:?}. {}", card.confidence, prose(&card.why))?;
    if let [_, rivals @ ..] = &card.suspects[..]
        && !rivals.is_empty()
    {
        let names: Vec<_> = rivals.iter().map(|it| code(&it.function)).collect();
        writeln!(out, "\nNext suspects: {}", names.join(", "))?;
    }
    if let Some(command) = card.commands.first() {
        writeln!(out, "\n{}", code(command))?;
    }
    write_calls(out, card)?;
    out.write_str("\n</details>\n")
}

/// The first calls that differ in a cause's example.
fn write_calls(out: &mut String, card: &Card) -> fmt::Result {
    const BEFORE: usize = 3;
    const SHOWN: usize = 12;
    let Some(exhibit) = &card.exhibit else {
        return Ok(());
    };
    let moment = exhibit
        .frames
        .get(exhibit.key_frame.wrapping_sub(exhibit.start));
    let calls = moment.iter().flat_map(|moment| &moment.calls);
    let lines: Vec<_> = calls.filter_map(|&line| exhibit.lines.get(line)).collect();
    let Some(first) = lines.iter().position(|line| !line.starts_with(' ')) else {
        return Ok(());
    };
    let other = prose(exhibit.other_calls.as_deref().unwrap_or_default());
    writeln!(
        out,
        "\nCalls in that frame: `-` is retail, and `+` {other}.\n\n```diff"
    )?;
    for line in lines.iter().skip(first.saturating_sub(BEFORE)).take(SHOWN) {
        writeln!(out, "{}", one_line(line).replace('`', "'"))?;
    }
    out.write_str("```\n")
}

fn write_folded(out: &mut String, title: &str, lines: Vec<String>, listed: usize) -> fmt::Result {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "\n<details><summary>{title}: {}</summary>",
        lines.len()
    )?;
    write_list(out, lines.into_iter(), listed)?;
    out.write_str("\n</details>\n")
}

fn write_list(
    out: &mut String,
    lines: impl ExactSizeIterator<Item = String>,
    listed: usize,
) -> fmt::Result {
    let all = lines.len();
    if all > 0 {
        out.push('\n');
    }
    for line in lines.take(listed) {
        writeln!(out, "- {line}")?;
    }
    write_rest(out, all, listed)
}

fn write_rest(out: &mut String, all: usize, listed: usize) -> fmt::Result {
    match all.saturating_sub(listed) {
        0 => Ok(()),
        more => writeln!(out, "\nAnd {more} more, which the page lists."),
    }
}

fn one_line(text: &str) -> String {
    let letters = text
        .chars()
        .map(|it| if it.is_control() { ' ' } else { it });
    let cut = text.chars().nth(MAX_TEXT).map(|_| '…');
    letters.take(MAX_TEXT).chain(cut).collect()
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
