//! What to fix, cause by cause.

use std::borrow::Borrow;
use std::io;
use std::io::Write;

use asheron_results::values::{count, quantity};
use asheron_results::{Cause, Confidence, DiffResult, Suspect};

use crate::divergence::describe;
use crate::text::{BOLD, DIM, RED};

const WIDTH: usize = 110;
const INDENT: &str = "    ";
/// Without `all`: this many causes in full, this many more as a line each, and so many suspects.
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 16;
const RIVALS: usize = 4;

pub fn write_causes(out: &mut impl Write, outcome: &DiffResult, all: bool) -> io::Result<()> {
    let causes = &outcome.causes;
    if causes.is_empty() {
        return Ok(());
    }
    let (in_full, listed) = match all {
        true => (causes.len(), causes.len()),
        false => (IN_FULL, IN_FULL + IN_BRIEF),
    };
    let order = if causes.len() > 1 {
        ", in the order to fix them"
    } else {
        ""
    };
    writeln!(
        out,
        "{RED}✗{RED:#} {BOLD}{}{order}{BOLD:#}\n",
        count(causes.len(), "cause")
    )?;
    for (number, cause) in (1..).zip(causes).take(listed) {
        if number <= in_full {
            write_cause(out, number, cause, all)?;
        } else {
            let suspect = &cause.suspects[0];
            let quirk = suspect.quirk.as_ref().map(|quirk| format!("  {quirk}"));
            let (function, quirk) = (&suspect.function, quirk.unwrap_or_default());
            writeln!(
                out,
                "{number:2}. {BOLD}{function}{BOLD:#}{quirk}  {}",
                extent_of(cause)
            )?;
        }
    }
    if causes.len() > in_full {
        writeln!(
            out,
            "{INDENT}{DIM}--all shows each of the {} in full{DIM:#}\n",
            causes.len()
        )?;
    }
    if outcome.unexplained > 0 {
        let frames = count(outcome.unexplained, "more diverged frame");
        writeln!(
            out,
            "{INDENT}No cause was found for {frames}. Fix these first, and run it again.\n"
        )?;
    }
    Ok(())
}

fn write_cause(out: &mut impl Write, number: usize, cause: &Cause, all: bool) -> io::Result<()> {
    let [first, rivals @ ..] = &cause.suspects[..] else {
        return Ok(());
    };
    writeln!(out, "{number:2}. {}", describe(first))?;
    paragraph(out, &first.evidence)?;
    // Without a quirk, the evidence itself names them.
    if first.quirk.is_some() && !first.missing_objects.is_empty() {
        let ids: Vec<_> = first
            .missing_objects
            .iter()
            .map(|it| it.describe())
            .collect();
        paragraph(out, &format!("Missing in your build: {}", ids.join(", ")))?;
    }
    let confidence = match cause.confidence {
        Confidence::Sure => "Sure",
        Confidence::Likely => "Likely",
        Confidence::Guess => "A guess",
    };
    paragraph(
        out,
        &format!(
            "{}. {confidence}: {}",
            extent_of(cause),
            lower_first(&cause.why)
        ),
    )?;
    if all {
        for rival in rivals {
            writeln!(out, "{INDENT}or {}", describe(rival))?;
            paragraph(out, &rival.evidence)?;
        }
    } else if !rivals.is_empty() {
        let name = |rival: &Suspect| rival.function.clone();
        let names: Vec<String> = rivals.iter().take(RIVALS).map(name).collect();
        paragraph(out, &format!("Next suspects: {}", names.join(", ")))?;
    }
    let example = &cause.example;
    if let Some(scenario) = &example.scenario {
        let (input, frame) = (&example.input, example.frame);
        let place = match scenario.rsplit_once(" record ") {
            Some((_, record)) => format!("record {record}"),
            None => format!("frame {frame} of {scenario}"),
        };
        writeln!(out, "{INDENT}{DIM}Example: {place}, in {input}{DIM:#}")?;
    }
    writeln!(out)
}

fn extent_of(cause: &Cause) -> String {
    let scenarios = cause.scenarios.len();
    extent(cause.frames, scenarios, cause.largest_error, &cause.fields)
}

/// `214 frames in 17 scenarios, up to 9.2 cm off`
pub fn extent(
    frames: usize,
    scenarios: usize,
    largest_error: Option<f64>,
    fields: &[impl Borrow<str>],
) -> String {
    if scenarios == 0 {
        return count(frames, "wrong answer");
    }
    let (frames, scenarios) = (count(frames, "frame"), count(scenarios, "scenario"));
    let effect = match largest_error {
        Some(metres) if metres >= 1e-3 => format!(", up to {} off", quantity(metres, "m")),
        _ if fields.is_empty() => String::new(),
        _ => format!(", only in {}", fields.join(", ")),
    };
    format!("{frames} in {scenarios}{effect}")
}

fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(letters).collect()
}

fn paragraph(out: &mut impl Write, text: &str) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(INDENT)
        .subsequent_indent(INDENT)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    writeln!(out, "{}", textwrap::fill(text, options))
}
