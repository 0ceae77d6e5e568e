//! What to fix, cause by cause.

use asheron_results::values::{count, join, prefixed};
use asheron_results::{Cause, Confidence, DiffResult, Suspect};

use crate::commands;
use crate::text::{Text, bold, dim, printable, red, yellow};
use crate::words::{extent, unexplained};

const WIDTH: usize = 110;
const INDENT: &str = "    ";
/// Without `all`: this many causes in full, this many more as a line each, and so many suspects.
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 16;
const RIVALS: usize = 4;

const MEANINGS: [(Confidence, &str); 3] = [
    (
        Confidence::Sure,
        "Sure: one change to `physics`, our copy of retail's code, gives your results, and no other comes close.",
    ),
    (
        Confidence::Likely,
        "Likely: of all changes to `physics`, our copy of retail's code, this fits best. About one in four is wrong.",
    ),
    (
        Confidence::Guess,
        "A guess: nothing fits well, so it only says where to start looking.",
    ),
];

pub(super) fn write_causes(out: &mut Text, result: &DiffResult, all: bool) {
    if !result.causes.is_empty() {
        write_list(out, result, all);
    }
    if result.unexplained > 0 {
        let advice = match guesses(result) == result.causes.len() {
            true => "Give it more traces, those that agree too, or a build to ask with --live.",
            false => "Fix the causes above, and run it again.",
        };
        out.line(format!(
            "{} {}",
            yellow('?'),
            bold(unexplained(result.unexplained))
        ));
        paragraph(out, advice);
        out.blank();
    }
}

fn guesses(result: &DiffResult) -> usize {
    let causes = result.causes.iter();
    causes
        .filter(|it| it.confidence == Confidence::Guess)
        .count()
}

fn write_list(out: &mut Text, result: &DiffResult, all: bool) {
    let total = result.causes.len();
    let guesses = guesses(result);
    let guessed = format!(
        "{guesses} {}",
        if guesses == 1 { "guess" } else { "guesses" }
    );
    let mut title = match (total - guesses, guesses) {
        (0, _) => format!("{guessed} at a cause"),
        (causes, 0) => count(causes, "cause"),
        (causes, _) => format!("{} and {guessed}", count(causes, "cause")),
    };
    if total > guesses.max(1) {
        title += ", in the order to fix them";
    }
    out.line(format!("{} {}\n", red('✗'), bold(title)));
    let in_full = if all { total } else { IN_FULL };
    for (number, cause) in (1..).zip(&result.causes).take(in_full + IN_BRIEF) {
        let first = &cause.suspects[0];
        if number > in_full {
            let name = cause.headline.as_ref().unwrap_or(&first.function);
            let name = bold(name) + &prefixed("  ", first.quirk.as_ref());
            let doubt = prefixed(
                "  ",
                (cause.confidence == Confidence::Guess).then_some("(a guess)"),
            );
            out.line(format!("{number:2}. {name}  {}{doubt}", extent(cause)));
            continue;
        }
        match &cause.headline {
            Some(headline) => {
                out.line(format!("{number:2}. {}", bold(headline)));
                out.line(format!("{INDENT}{}", describe_suspect(first)));
            }
            None => out.line(format!("{number:2}. {}", describe_suspect(first))),
        }
        write_cause(out, result, cause, all);
    }
    if total > in_full {
        let hint = dim(format!("--all shows each of the {total} in full"));
        out.line(format!("{INDENT}{hint}\n"));
    }
    for (confidence, meaning) in MEANINGS {
        let shown = &result.causes[..total.min(in_full)];
        if shown.iter().any(|it| it.confidence == confidence) {
            out.line(dim(meaning));
        }
    }
    let hint = "To keep a difference on purpose: oracle accept NUMBER --reason \"why\", with this run's inputs and flags";
    out.line(format!("{}\n", dim(hint)));
}

fn write_cause(out: &mut Text, result: &DiffResult, cause: &Cause, all: bool) {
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
            out.line(format!("{INDENT}or {}", describe_suspect(rival)));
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
        // What came on standard input cannot be read again.
        if input != "-" {
            let explain = &commands::of_cause(result, cause, None)[0];
            out.line(format!("{INDENT}{}", printable(explain)));
        }
    }
    if !cause.advice.is_empty() {
        paragraph(out, &format!("What to do: {}", cause.advice));
    }
    out.blank();
}

/// Its name, and the address and source of a retail function.
pub fn describe_suspect(suspect: &Suspect) -> String {
    let address = prefixed("  ", suspect.retail_address());
    bold(&suspect.function) + &address + &prefixed("  ", suspect.source.as_ref())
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
