//! One divergence in full: the message that a porter acts on.

use std::io;
use std::io::Write;

use anstyle::Style;
use asheron_results::values::{actual_side, expected_side};
use asheron_results::{
    Call, CallDifference, Check, Difference, Divergence, Input, Suspect, values,
};

use crate::text::{BOLD, DIM, RED, headline};

/// Wider tables put the two sides on lines of their own.
const MAX_TABLE_WIDTH: usize = 118;

struct Row {
    label: String,
    sides: [String; 2],
    remark: String,
    style: Style,
}

pub fn write_divergence(
    out: &mut impl Write,
    input: &Input,
    check: &Check,
    divergence: &Divergence,
    exact: bool,
) -> io::Result<()> {
    writeln!(out, "{RED}✗{RED:#} {}", headline(check, divergence))?;
    let line = divergence
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    writeln!(out, "  {DIM}{}{line}{DIM:#}\n", input.name)?;

    let sides = [
        expected_side(check.expected),
        actual_side(check.expected, check.actual),
    ];
    let (decisive, close): (Vec<_>, Vec<_>) = divergence
        .differences
        .iter()
        .partition(|difference| exact || !difference.within_tolerance);
    let mut rows: Vec<Row> = decisive.into_iter().flat_map(difference_rows).collect();
    rows.extend(divergence.call.iter().map(call_row));
    write_table(out, sides, &rows)?;
    writeln!(out)?;

    if !close.is_empty() {
        let names: Vec<_> = close.iter().map(|difference| &*difference.field).collect();
        entry(
            out,
            "Close",
            &format!("{} (within tolerance)", names.join(", ")),
        )?;
    }
    write_context(out, check, divergence)?;
    writeln!(out)
}

fn write_context(out: &mut impl Write, check: &Check, divergence: &Divergence) -> io::Result<()> {
    if let Some(state) = &divergence.state_before {
        entry(out, "Before", &values::state(state))?;
    }
    if let Some(input) = &divergence.input {
        entry(out, "Input", &serde_json::to_string(input)?)?;
    }
    if let Some(call) = divergence
        .call
        .as_ref()
        .filter(|call| !call.within.is_empty())
    {
        let callers: Vec<_> = call.within.iter().map(|call| call.function.name).collect();
        let innermost = &callers[callers.len().saturating_sub(3)..];
        let cut = if innermost.len() < callers.len() {
            "… → "
        } else {
            ""
        };
        entry(out, "Inside", &format!("{cut}{}", innermost.join(" → ")))?;
    }
    if let Some(drift) = check
        .drift
        .filter(|drift| drift.largest > 0.0 && check.summary.skipped == 0)
    {
        let (largest, last) = (
            values::quantity(drift.largest, "m"),
            values::quantity(drift.last, "m"),
        );
        entry(
            out,
            "Drift",
            &format!(
                "{largest} at most (frame {}), {last} at the end",
                drift.largest_at_frame
            ),
        )?;
    }
    if check.weak {
        entry(
            out,
            "Weak",
            "the trace has no origin and velocity to restart from: the cause may lie some frames earlier",
        )?;
    }
    Ok(())
}

pub fn describe(suspect: &Suspect) -> String {
    let source = suspect.source.as_deref().unwrap_or_default();
    format!(
        "{BOLD}{}{BOLD:#}  {}  {source}",
        suspect.function, suspect.address
    )
}

fn entry(out: &mut impl Write, label: &str, text: &str) -> io::Result<()> {
    writeln!(out, "  {BOLD}{label:<8}{BOLD:#} {text}")
}

fn difference_rows(difference: &Difference) -> Vec<Row> {
    let alike = values::looks_alike(difference);
    let sides = [&difference.expected, &difference.actual];
    let mut rows = vec![Row {
        label: difference.field.to_string(),
        sides: sides.map(|side| values::reading(side, alike)),
        remark: values::size(difference),
        style: Style::new(),
    }];
    if alike {
        rows.push(Row {
            label: "  as bits".to_owned(),
            sides: sides.map(values::bits),
            remark: String::new(),
            style: DIM,
        });
    }
    rows
}

fn call_row(difference: &CallDifference) -> Row {
    let sides = [difference.expected, difference.actual];
    let deepest = sides.iter().flatten().map(|call| call.depth).max();
    let show = |call: Option<Call>| match call {
        Some(call) if difference.is_in_the_result() => {
            format!("{} returns {}", call.function.name, call.result)
        }
        Some(call) if Some(call.depth) == deepest => format!("calls {}", call.function.name),
        _ => "makes no such call".to_owned(),
    };
    let called = sides
        .iter()
        .flatten()
        .find(|call| Some(call.depth) == deepest);
    let remark = called
        .map(|call| call.address().to_string())
        .unwrap_or_default();
    Row {
        label: format!("call {}", difference.index),
        sides: sides.map(show),
        remark,
        style: Style::new(),
    }
}

fn write_table(out: &mut impl Write, headings: [&str; 2], rows: &[Row]) -> io::Result<()> {
    let widest = |cell: &dyn Fn(&Row) -> &str| {
        rows.iter()
            .map(|row| cell(row).chars().count())
            .max()
            .unwrap_or(0)
    };
    let label = widest(&|row| &row.label);
    let [left, right] =
        [0, 1].map(|side| widest(&|row| &row.sides[side]).max(headings[side].len()));

    if label + left + right + widest(&|row| &row.remark) + 10 <= MAX_TABLE_WIDTH {
        writeln!(
            out,
            "  {BOLD}{:label$}  {:left$}   {}{BOLD:#}",
            "", headings[0], headings[1]
        )?;
        for Row {
            label: name,
            sides: [ours, theirs],
            remark,
            style,
        } in rows
        {
            let text = format!("{name:label$}  {ours:left$}   {theirs:right$}   {remark}");
            writeln!(out, "  {style}{}{style:#}", text.trim_end())?;
        }
        return Ok(());
    }
    let heading = headings[0].len().max(headings[1].len());
    for Row {
        label: name,
        sides: [ours, theirs],
        remark,
        style,
    } in rows
    {
        writeln!(
            out,
            "  {style}{name:label$}  {:heading$}  {ours}{style:#}",
            headings[0]
        )?;
        let text = format!(
            "{:label$}  {:heading$}  {theirs}   {remark}",
            "", headings[1]
        );
        writeln!(out, "  {style}{}{style:#}", text.trim_end())?;
    }
    Ok(())
}
