//! An explanation, for a terminal.

use std::io;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use asheron_formats::Provenance;
use asheron_results::explanation::{Explanation, Hit, Owner, Parting, Shape, Step};
use asheron_results::values::state;
use asheron_results::{Divergence, values};
use asheron_scenario::Hex;
use serde_json::Value;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const CYAN: Style = AnsiColor::Cyan.on_default();
/// A step's changes share a line up to this width.
const WIDTH: usize = 120;
const PARTING_CHANGES_SHOWN: usize = 6;

/// Writes the summary first, since the tree can be long.
pub fn write_explanation(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let Explanation { frame, length, .. } = explanation;
    let name = explanation.scenario.escape_debug();
    let verdict = explanation.verdict.map(|verdict| format!(": {verdict}"));
    let verdict = verdict.unwrap_or_default();
    writeln!(
        out,
        "{BOLD}{name}{BOLD:#}  frame {frame} of {length}{verdict}\n"
    )?;
    entry(out, "Before", &state(&explanation.state_before))?;
    entry(out, "Input", &serde_json::to_string(&explanation.input)?)?;
    entry(out, "After", &state(&explanation.state_after))?;
    if let Some(divergence) = &explanation.divergence {
        write_differences(out, divergence, explanation.other_side)?;
    }
    if let Some(parting) = &explanation.parting {
        write_parting(out, parting)?;
    }
    writeln!(out)?;
    for (index, hit) in explanation.hits.iter().enumerate() {
        let label = if index == 0 { "Touched" } else { "" };
        entry(
            out,
            label,
            &format!("{CYAN}[{}]{CYAN:#} {}", index + 1, describe(hit)),
        )?;
    }
    if !explanation.hits.is_empty() {
        writeln!(out)?;
    }
    for step in &explanation.calls {
        write_step(out, step, 0)?;
    }
    let (shown, all) = (count(&explanation.calls), explanation.call_count);
    if shown < all {
        writeln!(
            out,
            "\n{DIM}{shown} of {all} calls; --all shows the rest{DIM:#}"
        )?;
    }
    (explanation.notes.iter()).try_for_each(|note| writeln!(out, "note: {note}"))
}

fn count(steps: &[Step]) -> usize {
    steps.iter().map(|step| 1 + count(&step.calls)).sum()
}

fn entry(out: &mut dyn Write, label: &str, text: &str) -> io::Result<()> {
    writeln!(out, "  {BOLD}{label:<8}{BOLD:#} {text}")
}

fn write_differences(
    out: &mut dyn Write,
    divergence: &Divergence,
    other_side: Option<Provenance>,
) -> io::Result<()> {
    let judged = match other_side {
        Some(Provenance::Build) => "your build",
        Some(Provenance::Physics) => "the file",
        _ => "physics",
    };
    writeln!(out)?;
    let differences = &divergence.differences;
    let has_wide = differences.iter().any(|field| !field.within_tolerance);
    let shown = differences
        .iter()
        .filter(|d| !(has_wide && d.within_tolerance));
    let mut label = "Differs";
    for difference in shown {
        let alike = values::looks_alike(difference);
        let [expected, actual] =
            [&difference.expected, &difference.actual].map(|side| values::reading(side, alike));
        let text = format!(
            "{}: {judged} has {actual}, retail {expected}  {}",
            difference.field,
            values::size(difference)
        );
        entry(out, std::mem::take(&mut label), text.trim_end())?;
    }
    if let Some(call) = &divergence.call {
        let [expected, actual] = [call.expected, call.actual].map(|side| {
            side.map_or("no call".to_owned(), |call| {
                format!("{} → {}", call.function.name, call.result)
            })
        });
        let text = format!(
            "call {}: {judged} has {actual}, retail {expected}",
            call.index
        );
        entry(out, label, &text)?;
    }
    Ok(())
}

fn write_parting(out: &mut dyn Write, parting: &Parting) -> io::Result<()> {
    let Some((suspect, others)) = parting.suspects.split_first() else {
        return Ok(());
    };
    writeln!(out)?;
    let source = suspect.source.as_deref().unwrap_or_default();
    let confidence = format!("{:?}", parting.confidence).to_lowercase();
    let (function, address) = (&suspect.function, suspect.address);
    let heading = format!("{BOLD}{function}{BOLD:#}  {address}  {source}  ({confidence})");
    entry(out, "Suspect", &heading)?;
    entry(out, "", &suspect.evidence)?;
    if let Some(decision) = &parting.decision {
        let sides = decision.operands.map(|[left, right]| {
            let [left, right] = unlike(&left.into(), &right.into());
            format!(" ({left} against {right})")
        });
        let (text, holds, sides) = (decision.text, decision.holds, sides.unwrap_or_default());
        let text = format!(
            "`{text}` is {holds} in retail{sides}, and {} with this bug",
            !holds
        );
        entry(out, "Decision", &text)?;
        entry(
            out,
            "",
            &format!("in {}  {}", decision.function, decision.source),
        )?;
    }
    let result = parting
        .result
        .iter()
        .map(|r| format!("returns {}", show(r)));
    let changes = parting.changes.iter().map(|change| {
        let [ours, theirs] = unlike(&change.before, &change.after);
        format!("leaves {} {theirs}, not {ours}", change.field)
    });
    let mut effects = result.chain(changes);
    let mut label = "Then ◀";
    for effect in effects.by_ref().take(PARTING_CHANGES_SHOWN) {
        entry(out, std::mem::take(&mut label), &effect)?;
    }
    if let more @ 1.. = effects.count() {
        entry(out, "", &format!("and {more} more"))?;
    }
    if !others.is_empty() {
        let names: Vec<_> = others.iter().map(|other| &*other.function).collect();
        entry(out, "Or", &names.join(", "))?;
    }
    Ok(())
}

fn describe(hit: &Hit) -> String {
    let vector = |floats: &[f32]| show(&floats.into());
    let shape = match &hit.shape {
        Shape::Polygon { id, plane, .. } => {
            let id = id.map(|id| format!(" {id}")).unwrap_or_default();
            format!("polygon{id} with normal {}", vector(&plane[..3]))
        }
        Shape::Sphere { center, radius } => {
            format!("sphere at {} of radius {radius}", vector(center))
        }
        Shape::CylSphere {
            low_pt,
            height,
            radius,
        } => format!(
            "cylsphere at {} of radius {radius} and height {height}",
            vector(low_pt)
        ),
        Shape::Terrain { plane } => format!("terrain with normal {}", vector(&plane[..3])),
    };
    let named =
        |what: &str, id: Option<Hex>| id.map(|id| format!("{what}{id}")).unwrap_or_default();
    match hit.owner {
        Some(Owner::Object {
            id,
            setup,
            origin,
            part,
            gfxobj,
        }) => {
            let part = part
                .map(|part| format!(", part {part}"))
                .unwrap_or_default();
            let (setup, gfxobj) = (named(", setup ", setup), named(", gfxobj ", gfxobj));
            format!(
                "{shape}, of object {id} at {}{setup}{part}{gfxobj}",
                vector(&origin)
            )
        }
        Some(Owner::Building { gfxobj }) => {
            format!("{shape}, of a building{}", named(", gfxobj ", gfxobj))
        }
        Some(Owner::Cell { id }) => format!("{shape}, of cell {id}"),
        None => shape,
    }
}

fn write_step(out: &mut dyn Write, step: &Step, depth: usize) -> io::Result<()> {
    let indent = format!("{DIM}{}{DIM:#}", "│ ".repeat(depth));
    // A shape that was hit is described above.
    let arguments =
        (step.arguments.iter()).filter(|(name, _)| step.hits.is_empty() || *name != "this");
    let arguments: Vec<_> = arguments
        .map(|(name, value)| format!("{name} {}", show(value)))
        .collect();
    write!(
        out,
        "{indent}{BOLD}{}{BOLD:#}({})",
        step.function,
        arguments.join(", ")
    )?;
    if let Some(result) = step.result.as_ref().filter(|result| !result.is_null()) {
        write!(out, " → {}", show(result))?;
    }
    for hit in &step.hits {
        write!(out, " {CYAN}[{}]{CYAN:#}", hit + 1)?;
    }
    let source = step.source.trim_start_matches("physics/src/");
    write!(out, "  {DIM}{source}{DIM:#}")?;
    if step.parts_here {
        write!(out, "  {RED}◀ parts here{RED:#}")?;
    }
    writeln!(out)?;
    for callee in &step.calls {
        write_step(out, callee, depth + 1)?;
    }

    let mut lines: Vec<String> = Vec::new();
    for change in &step.changes {
        let [_, after] = unlike(&change.before, &change.after);
        let text = format!("{} = {}", change.field, flagged(&change.field, after));
        match lines.last_mut() {
            Some(line) if 2 * depth + line.len() + text.len() + 4 <= WIDTH => {
                *line += &format!("; {text}");
            }
            _ => lines.push(text),
        }
    }
    for line in lines {
        writeln!(out, "{indent}{DIM}└{DIM:#} {line}")?;
    }
    if let Some(repeat) = step.repeat {
        let what = match repeat.span {
            1 => step.function.to_owned(),
            span => format!("the {span} calls that end with {}", step.function),
        };
        let times = values::count(repeat.times, "more time");
        writeln!(
            out,
            "{indent}{DIM}↻ {what}, {times}, with the same results{DIM:#}"
        )?;
    }
    Ok(())
}

fn flagged(field: &str, text: String) -> String {
    match text.parse() {
        Ok(bits) if field == "transient_state" => values::flags(bits),
        _ => text,
    }
}

/// Two values, with all their digits if it takes those to tell them apart.
fn unlike(a: &Value, b: &Value) -> [String; 2] {
    let short = [a, b].map(show);
    if short[0] == short[1] && a != b {
        [a, b].map(|value| render(value, true))
    } else {
        short
    }
}

fn show(value: &Value) -> String {
    render(value, false)
}

fn render(value: &Value, all_digits: bool) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            let wide = number.as_f64().unwrap_or_default();
            match wide as f32 {
                // Adding zero takes the sign off one that was rounded from below.
                _ if !all_digits => ((wide * 1e4).round() / 1e4 + 0.0).to_string(),
                narrow if f64::from(narrow) == wide => format!("{narrow:?}"),
                _ => format!("{wide:?}"),
            }
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| render(item, all_digits)).collect();
            format!("({})", items.join(" "))
        }
        Value::Object(fields) => {
            // A polygon is known by its plane, and most frames are not turned.
            let is_telling = |(name, value): &(&String, &Value)| {
                *name != "vertices" && (*name != "quat" || show(value) != "(1 0 0 0)")
            };
            let field = |(name, value)| format!("{name} {}", render(value, all_digits));
            let fields: Vec<_> = fields.iter().filter(is_telling).map(field).collect();
            format!("{{{}}}", fields.join(", "))
        }
        _ => value.to_string(),
    }
}
