//! One divergence in full: the message that a porter acts on.

use asheron_results::values::{self, actual_side, expected_side, join, prefixed, quantity};
use asheron_results::{Call, CallDifference, Check, Difference, Divergence};

use crate::text::{Text, bold, dim, red};
use crate::words::verdicts;

/// Wider tables put the two sides on lines of their own.
const MAX_TABLE_WIDTH: usize = 118;
const CALLERS_SHOWN: usize = 3;

/// A label, the expected side, the actual side, and a remark.
type Row = [String; 4];

pub(super) fn write_divergence(
    out: &mut Text,
    input: &str,
    check: &Check,
    divergence: &Divergence,
    exact: bool,
) {
    out.line(headline(check, divergence));
    out.line(dim(format!("  {input}{}", prefixed(":", divergence.line))));
    out.blank();

    let differences = divergence.differences.iter();
    let (decisive, close): (Vec<_>, Vec<_>) =
        differences.partition(|difference| exact || !difference.within_tolerance);
    let mut rows: Vec<Row> = decisive.into_iter().flat_map(difference_rows).collect();
    rows.extend(divergence.call.iter().map(call_row));
    write_table(out, check, &rows);
    out.blank();

    if !close.is_empty() {
        let names = join(close.iter().map(|difference| &difference.field));
        out.entry("Close", format!("{names} (within tolerance)"));
    }
    write_context(out, check, divergence);
    out.blank();
}

fn headline(check: &Check, divergence: &Divergence) -> String {
    let mut details = Vec::new();
    if divergence.earlier.checked() > 0 {
        details.push(format!("{} before it", verdicts(&divergence.earlier)));
    }
    if check.summary.diverged > 1 {
        details.push(format!("{} diverged in all", check.summary.diverged));
    }
    let (name, unit) = (bold(check.subject.name()), check.subject.unit());
    let place = format!("{unit} {} of {}", divergence.frame, check.length);
    let headline = format!("{} {name}  diverged at {place}", red('✗'));
    match details.is_empty() {
        true => headline,
        false => format!("{headline} ({})", details.join("; ")),
    }
}

fn write_context(out: &mut Text, check: &Check, divergence: &Divergence) {
    out.entries("Adds up", check.leans.iter().map(ToString::to_string));
    out.entries("Before", divergence.state_before.iter().map(values::state));
    out.entries("Input", divergence.input.iter().map(values::input));
    let within = divergence.call.iter().flat_map(|call| &call.within);
    let mut callers: Vec<_> = within.map(|call| call.function.name).collect();
    if let outer @ 1.. = callers.len().saturating_sub(CALLERS_SHOWN) {
        callers.splice(..outer, ["…"]);
    }
    if !callers.is_empty() {
        out.entry("Inside", callers.join(" → "));
    }
    let is_whole = check.summary.skipped == 0;
    if let Some(drift) = check.drift.filter(|it| it.largest > 0.0 && is_whole) {
        let [largest, last] = [drift.largest, drift.last].map(|metres| quantity(metres, "m"));
        let largest = format!("{largest} at most (frame {})", drift.largest_at_frame);
        out.entry("Drift", format!("{largest}, {last} at the end"));
    }
    if check.weak {
        let text = "the trace has no origin and velocity to restart from: the cause may lie some frames earlier";
        out.entry("Weak", text);
    }
}

fn difference_rows(difference: &Difference) -> Vec<Row> {
    let [expected, actual] = values::sides(difference);
    let field = difference.field.to_string();
    let mut rows = vec![[field, expected, actual, values::size(difference)]];
    if values::looks_alike(difference) {
        let [expected, actual] = [&difference.expected, &difference.actual].map(values::bits);
        rows.push(["  as bits", &expected, &actual, ""].map(dim));
    }
    rows
}

fn call_row(difference: &CallDifference) -> Row {
    let sides = [difference.expected, difference.actual];
    let deepest = sides.iter().flatten().map(|call| call.depth).max();
    let is_deepest = |call: &Call| Some(call.depth) == deepest;
    let [expected, actual] = sides.map(|call| match call {
        Some(call) if difference.is_in_the_result() => {
            format!("{} returns {}", call.function.name, call.result)
        }
        Some(call) if is_deepest(&call) => format!("calls {}", call.function.name),
        _ => "makes no such call".to_owned(),
    });
    let called = sides.into_iter().flatten().find(is_deepest);
    let address = prefixed("", called.map(|call| call.address()));
    let label = format!("call {}", difference.index);
    [label, expected, actual, address]
}

fn write_table(out: &mut Text, check: &Check, rows: &[Row]) {
    let left = expected_side(check.expected);
    let right = actual_side(check.expected, check.actual);
    let side_by_side = |out: &mut Text| {
        let headings = [["", left, right, ""].map(bold)];
        for [label, expected, actual, remark] in headings.iter().chain(rows) {
            // Values have spaces inside them, and need more between them.
            let [actual, remark] = [actual, remark].map(|cell| format!(" {cell}"));
            out.row(&[&"", label, expected, &actual, &remark]);
        }
    };
    let fits = |line: &str| line.chars().count() <= MAX_TABLE_WIDTH;
    if Text::of(side_by_side).plain().lines().all(fits) {
        return side_by_side(out);
    }
    for [label, expected, actual, remark] in rows {
        out.row(&[&"", label, &left, expected]);
        out.row(&[&"", &"", &right, &format!("{actual}  {remark}")]);
    }
}
