//! Two sequences of calls, as lines of a diff: ` ` for both sides, `-` for retail, `+` for the other.

use std::ops::Range;

use asheron_formats::Return;
use asheron_results::Call;
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

/// Only so many lines from the first difference on are matched up, since that takes quadratic time.
const MAX_MATCHED: usize = 1500;
const MAX_SHOWN: usize = 60;
const CONTEXT: usize = 4;
const GAP: &str = " ⋯";

/// Every call that differs, with a few around it.
pub fn unified(retail: &[Call], other: &[Call]) -> Vec<String> {
    let [retail, other] = [retail, other].map(|calls| outline(calls, &|_| true));
    diff(&retail, &other)
}

/// The calls that matter and their callers, with what the other side does otherwise. If the two
/// sides differ only in the rest, all calls are compared.
pub fn overview(
    retail: &[Call],
    other: Option<&[Call]>,
    matters: &dyn Fn(&Call) -> bool,
) -> Vec<String> {
    let ours = outline(retail, matters);
    let Some(other) = other.filter(|other| *other != retail) else {
        return cut(ours.iter().map(|line| format!(" {line}")).collect());
    };
    match outline(other, matters) {
        theirs if theirs == ours => unified(retail, other),
        theirs => diff(&ours, &theirs),
    }
}

fn diff(retail: &[String], other: &[String]) -> Vec<String> {
    let alike = retail.iter().zip(other).take_while(|(a, b)| a == b).count();
    let [old, new] = [retail, other].map(|lines| &lines[..lines.len().min(alike + MAX_MATCHED)]);
    let mut lines = Vec::new();
    let mut next = 0;
    for group in group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT) {
        let start = group.first().map_or(next, |op| op.old_range().start);
        lines.extend(lead_in(old, next..start));
        for change in group.iter().flat_map(|op| op.iter_changes(old, new)) {
            lines.push(format!("{}{}", change.tag(), change.value_ref()));
        }
        next = group.last().map(DiffOp::old_range).map_or(next, |r| r.end);
    }
    lines.extend((next < retail.len()).then(|| GAP.to_owned()));
    cut(lines)
}

/// For lines that are left out: those among them that the next line is inside, and a gap.
fn lead_in(lines: &[String], omitted: Range<usize>) -> Vec<String> {
    let indent = |line: &String| line.len() - line.trim_start().len();
    let mut depth = lines.get(omitted.end).map_or(0, indent);
    let mut callers = Vec::new();
    for line in lines[omitted.clone()].iter().rev() {
        if indent(line) < depth {
            depth = indent(line);
            callers.push(format!(" {line}"));
        }
    }
    callers.reverse();
    callers.extend((callers.len() < omitted.len()).then(|| GAP.to_owned()));
    callers
}

fn cut(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_SHOWN {
        lines.truncate(MAX_SHOWN);
        lines.push(GAP.to_owned());
    }
    lines
}

/// A line for each call that is kept, indented by its depth. A call that comes again at once, with
/// all that is inside it, is written once.
fn outline(calls: &[Call], keep: &dyn Fn(&Call) -> bool) -> Vec<String> {
    let mut siblings = Vec::new();
    let mut rest = calls;
    while let Some((call, later)) = rest.split_first() {
        let inside = later.iter().take_while(|next| next.depth > call.depth);
        let (inside, after) = later.split_at(inside.count());
        // Nothing that a client does is nested so deeply, but a trace may say that it is.
        let inner = match call.depth < MAX_SHOWN {
            true => outline(inside, keep),
            false => Vec::new(),
        };
        if keep(call) || !inner.is_empty() {
            siblings.push((line(call), inner));
        }
        rest = after;
    }
    let mut lines = Vec::new();
    for run in siblings.chunk_by(|a, b| a == b) {
        let (line, inner) = &run[0];
        lines.push(match run.len() {
            1 => line.clone(),
            times => format!("{line}  ×{times}"),
        });
        lines.extend(inner.iter().map(|line| format!(" {line}")));
    }
    lines
}

fn line(call: &Call) -> String {
    match call.result {
        Return::Nothing => call.function.name.to_owned(),
        result => format!("{} → {result}", call.function.name),
    }
}
