//! A result of `explain`.

use asheron_formats::Provenance;
use asheron_results::Divergence;
use asheron_results::explanation::{Explanation, Hit, LONE_FRAME, Owner, Parting, Shape, Step};
use asheron_results::values::{self, join, judged_side, prefixed, state};
use asheron_scenario::Hex;
use serde_json::Value;

use super::causes::describe_suspect;
use crate::text::{Text, bold, cyan, dim, red};

/// A step's changes share a line up to this width.
const WIDTH: usize = 120;
const PARTING_CHANGES_SHOWN: usize = 6;

/// Writes the summary first, since the tree can be long.
pub fn write_explanation(out: &mut Text, explanation: &Explanation) {
    let Explanation { frame, length, .. } = explanation;
    let name = bold(explanation.scenario.escape_debug());
    let verdict = prefixed(": ", explanation.verdict);
    out.line(format!("{name}  frame {frame} of {length}{verdict}\n"));
    // A motion case has no place.
    let known = |it| Some(state(it)).filter(|text| !text.is_empty());
    out.entries("Before", known(&explanation.state_before));
    out.entry("Input", values::input(&explanation.input));
    out.entries("After", known(&explanation.state_after));
    if let Some(divergence) = &explanation.divergence {
        let judged = judged_side(explanation.other_side.unwrap_or(Provenance::Retail));
        out.blank();
        out.entries("Differs", differences(divergence, judged));
        out.entries("Adds up", explanation.leans.iter().map(ToString::to_string));
    }
    if let Some(parting) = &explanation.parting {
        write_parting(out, parting);
    }
    out.blank();
    let hit = |(index, hit)| format!("{} {}", hit_number(index), describe_hit(hit));
    out.entries("Touched", explanation.hits.iter().enumerate().map(hit));
    if !explanation.hits.is_empty() {
        out.blank();
    }
    for step in &explanation.calls {
        write_step(out, step, 0);
    }
    let (shown, all) = (count(&explanation.calls), explanation.call_count);
    if shown < all {
        out.blank();
        out.line(dim(format!("{shown} of {all} calls; --all shows the rest")));
    }
    for note in &explanation.notes {
        out.line(format!("note: {note}"));
    }
}

fn count(steps: &[Step]) -> usize {
    steps.iter().map(|step| 1 + count(&step.calls)).sum()
}

fn hit_number(index: usize) -> String {
    cyan(format!("[{}]", index + 1))
}

fn differences(divergence: &Divergence, judged: &str) -> Vec<String> {
    let all = &divergence.differences;
    let are_all_close = all.iter().all(|field| field.within_tolerance);
    let mut lines = Vec::new();
    for it in all
        .iter()
        .filter(|it| are_all_close || !it.within_tolerance)
    {
        let [expected, actual] = values::sides(it);
        let sides = format!("{judged} has {actual}, retail {expected}");
        lines.push(format!("{}: {sides}  {}", it.field, values::size(it)));
    }
    if let Some(call) = &divergence.call {
        let [expected, actual] = [call.expected, call.actual].map(|side| match side {
            Some(call) => format!("{} → {}", call.function.name, call.result),
            None => "no call".to_owned(),
        });
        let sides = format!("{judged} has {actual}, retail {expected}");
        lines.push(format!("call {}: {sides}", call.index));
    }
    lines
}

fn write_parting(out: &mut Text, parting: &Parting) {
    let Some((suspect, others)) = parting.suspects.split_first() else {
        return;
    };
    out.blank();
    out.entries("Cause", parting.headline.iter().map(bold));
    let confidence = parting
        .confidence
        .map(|it| format!("({it:?})").to_lowercase());
    out.entry(
        "Suspect",
        describe_suspect(suspect) + &prefixed("  ", confidence),
    );
    out.entry("", &suspect.evidence);
    if let Some(decision) = &parting.decision {
        let sides = decision.operands.map(|[a, b]| unlike(&a.into(), &b.into()));
        let sides = prefixed(" ", sides.map(|[a, b]| format!("({a} against {b})")));
        let (text, holds, theirs) = (decision.text, decision.holds, !decision.holds);
        let what = format!("`{text}` is {holds} in retail{sides}, and {theirs} with this bug");
        let place = format!("in {}  {}", decision.function, decision.source);
        out.entries("Decision", [what, place]);
    }
    let result = (parting.result.iter()).map(|it| format!("returns {}", show(it)));
    let mut effects = result.chain(parting.changes.iter().map(|change| {
        let [ours, theirs] = unlike(&change.before, &change.after);
        format!("leaves {} {theirs}, not {ours}", change.field)
    }));
    out.entries("Then ◀", effects.by_ref().take(PARTING_CHANGES_SHOWN));
    if let more @ 1.. = effects.count() {
        out.entry("", format!("and {more} more"));
    }
    if !others.is_empty() {
        out.entry("Or", join(others.iter().map(|other| &other.function)));
    }
    if !parting.advice.is_empty() {
        out.entry("Next", &parting.advice);
    }
    if parting.confidence.is_some() {
        out.entry("Beware", LONE_FRAME);
    }
}

fn describe_hit(hit: &Hit) -> String {
    let vector = |floats: &[f32]| show(&floats.into());
    let shape = match &hit.shape {
        Shape::Polygon { id, plane, .. } => {
            let id = prefixed(" ", *id);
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
    let mesh = |gfxobj: Option<Hex>| prefixed(", gfxobj ", gfxobj);
    match hit.owner {
        Some(Owner::Object {
            id,
            setup,
            origin,
            part,
            gfxobj,
        }) => {
            let details = prefixed(", setup ", setup) + &prefixed(", part ", part) + &mesh(gfxobj);
            format!("{shape}, of object {id} at {}{details}", vector(&origin))
        }
        Some(Owner::Building { gfxobj }) => format!("{shape}, of a building{}", mesh(gfxobj)),
        Some(Owner::Cell { id }) => format!("{shape}, of cell {id}"),
        None => shape,
    }
}

fn write_step(out: &mut Text, step: &Step, depth: usize) {
    let indent = dim("│ ".repeat(depth));
    // A shape that was hit is described above.
    let arguments =
        (step.arguments.iter()).filter(|(name, _)| step.hits.is_empty() || *name != "this");
    let arguments = join(arguments.map(|(name, value)| format!("{name} {}", show(value))));
    let result = step.result.as_ref().filter(|result| !result.is_null());
    let mut line = format!("{indent}{}({arguments})", bold(step.function));
    line += &prefixed(" → ", result.map(show));
    line.extend(step.hits.iter().map(|&hit| format!(" {}", hit_number(hit))));
    let source = dim(step.source.trim_start_matches("physics/src/"));
    let marker = prefixed("  ", step.parts_here.then(|| red("◀ parts here")));
    out.line(format!("{line}  {source}{marker}"));
    for callee in &step.calls {
        write_step(out, callee, depth + 1);
    }

    let mut lines: Vec<String> = Vec::new();
    for change in &step.changes {
        let [_, after] = unlike(&change.before, &change.after);
        let text = match after.parse() {
            Ok(bits) if change.field == "transient_state" => values::flags(bits),
            _ => after,
        };
        let text = format!("{} = {text}", change.field);
        match lines.last_mut() {
            Some(line) if 2 * depth + line.len() + text.len() + 4 <= WIDTH => {
                *line += &format!("; {text}");
            }
            _ => lines.push(text),
        }
    }
    for line in lines {
        out.line(format!("{indent}{} {line}", dim('└')));
    }
    if let Some(repeat) = step.repeat {
        let what = match repeat.span {
            1 => step.function.to_owned(),
            span => format!("the {span} calls that end with {}", step.function),
        };
        let times = values::count(repeat.times, "more time");
        out.line(indent + &dim(format!("↻ {what}, {times}, with the same results")));
    }
}

/// Two values, with all their digits if it takes those to tell them apart.
fn unlike(a: &Value, b: &Value) -> [String; 2] {
    let all_digits = show(a) == show(b) && a != b;
    [a, b].map(|value| render(value, all_digits))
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
            format!("{{{}}}", join(fields.iter().filter(is_telling).map(field)))
        }
        _ => value.to_string(),
    }
}
