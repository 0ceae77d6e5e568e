//! What to fix, cause by cause.

use asheron_results::values::{count, join, prefixed};
use asheron_results::{Cause, Confidence, DiffResult, Suspect};

use crate::text::{Text, bold, dim, red};
use crate::words::extent;

const WIDTH: usize = 110;
const INDENT: &str = "    ";
/// Without `all`: this many causes in full, this many more as a line each, and so many suspects.
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 16;
const RIVALS: usize = 4;

pub(super) fn write_causes(out: &mut Text, result: &DiffResult, all: bool) {
    let total = result.causes.len();
    let title = match total {
        0 => return,
        1 => "1 cause".to_owned(),
        _ => format!("{}, in the order to fix them", count(total, "cause")),
    };
    out.line(format!("{} {}\n", red('✗'), bold(title)));
    let in_full = if all { total } else { IN_FULL };
    for (number, cause) in (1..).zip(&result.causes).take(in_full + IN_BRIEF) {
        let first = &cause.suspects[0];
        if number <= in_full {
            out.line(format!("{number:2}. {}", describe(first)));
            write_cause(out, cause, all);
        } else {
            let name = bold(&first.function) + &prefixed("  ", first.quirk.as_ref());
            out.line(format!("{number:2}. {name}  {}", extent(cause)));
        }
    }
    if total > in_full {
        let hint = dim(format!("--all shows each of the {total} in full"));
        out.line(format!("{INDENT}{hint}\n"));
    }
    if result.unexplained > 0 {
        let frames = count(result.unexplained, "more diverged frame");
        let advice = "Fix these first, and run it again.";
        paragraph(out, &format!("No cause was found for {frames}. {advice}"));
        out.blank();
    }
}

fn write_cause(out: &mut Text, cause: &Cause, all: bool) {
    let (first, rivals) = (&cause.suspects[0], &cause.suspects[1..]);
    paragraph(out, &first.evidence);
    // Without a quirk, the evidence itself names them.
    if first.quirk.is_some() && !first.missing_objects.is_empty() {
        let ids = join(first.missing_objects.iter().map(|it| it.describe()));
        paragraph(out, &format!("Missing in your build: {ids}"));
    }
    let confidence = match cause.confidence {
        Confidence::Sure => "Sure",
        Confidence::Likely => "Likely",
        Confidence::Guess => "A guess",
    };
    let why = lower_first(&cause.why);
    paragraph(out, &format!("{}. {confidence}: {why}", extent(cause)));
    if all {
        for rival in rivals {
            out.line(format!("{INDENT}or {}", describe(rival)));
            paragraph(out, &rival.evidence);
        }
    } else if !rivals.is_empty() {
        let names = join(rivals.iter().take(RIVALS).map(|rival| &rival.function));
        paragraph(out, &format!("Next suspects: {names}"));
    }
    if let Some(scenario) = &cause.example.scenario {
        let (input, frame) = (&cause.example.input, cause.example.frame);
        let place = match scenario.rsplit_once(" record ") {
            Some((_, record)) => format!("record {record}"),
            None => format!("frame {frame} of {scenario}"),
        };
        out.line(dim(format!("{INDENT}Example: {place}, in {input}")));
    }
    out.blank();
}

pub(super) fn describe(suspect: &Suspect) -> String {
    let source = suspect.source.as_deref().unwrap_or_default();
    format!("{}  {}  {source}", bold(&suspect.function), suspect.address)
}

fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(letters).collect()
}

fn paragraph(out: &mut Text, text: &str) {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(INDENT)
        .subsequent_indent(INDENT)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    out.line(textwrap::fill(text, options));
}
