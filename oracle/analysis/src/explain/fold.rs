//! From a frame's thousand calls to the few dozen that matter.

use std::ops::Range;

use asheron_results::explanation::{Change, Repeat, Step};
use asheron_results::location;
use asheron_scenario::Hex;

use super::changes::{changes, is_of_a_cache, small_arguments};
use super::probed::Entry;

/// The longest run of calls whose repeats are folded.
const MAX_SPAN: usize = 4;

/// The call at `index`, and those inside it.
pub(super) fn extent(calls: &[Entry], index: usize) -> Range<usize> {
    let inside = calls[index + 1..].iter();
    let inside = inside.take_while(|call| call.depth > calls[index].depth);
    index..index + 1 + inside.count()
}

pub(super) struct Folder<'a> {
    pub calls: &'a [Entry],
    /// The hit that each call made.
    pub hits: &'a [Option<usize>],
    /// The place of the call in which the sides part.
    pub parting: Option<usize>,
    pub unfolded: bool,
}

impl Folder<'_> {
    /// The calls in `range` as a tree.
    pub fn siblings(&self, mut range: Range<usize>) -> Vec<Step> {
        let mut steps = Vec::new();
        while !range.is_empty() {
            let extent = extent(self.calls, range.start);
            let step = self.step(range.start, self.siblings(extent.start + 1..extent.end));
            if self.unfolded || tells_something(&self.calls[range.start], &step) {
                steps.push(step);
            } else {
                steps.extend(step.calls);
            }
            range.start = extent.end;
        }
        match self.unfolded {
            true => steps,
            false => fold_repeats(steps),
        }
    }

    fn step(&self, index: usize, calls: Vec<Step>) -> Step {
        let call = &self.calls[index];
        let inspected = call.inspected.as_ref();
        let mut own = inspected.map(changes).unwrap_or_default();
        own.retain(|change| self.unfolded || !is_of_a_cache(change));
        own.retain(|change| !calls.iter().any(|callee| is_made_by(change, callee)));
        Step {
            function: call.function.name,
            address: Hex(call.function.address),
            source: location(call.function),
            arguments: inspected.map(small_arguments).unwrap_or_default(),
            result: call.result.clone(),
            changes: own,
            hits: self.hits[index].into_iter().collect(),
            parts_here: self.parting == Some(index),
            repeat: None,
            calls,
        }
    }
}

fn is_made_by(change: &Change, step: &Step) -> bool {
    let is_the_same = |made: &Change| made.field == change.field && made.after == change.after;
    step.changes.iter().any(is_the_same) || step.calls.iter().any(|step| is_made_by(change, step))
}

fn tells_something(call: &Entry, step: &Step) -> bool {
    if step.parts_here || !step.hits.is_empty() {
        return true;
    }
    let roles = call.function.roles;
    if roles.bookkeeping || roles.contact_test {
        return false;
    }
    let passes_it_on =
        roles.relay && (step.calls.last()).is_some_and(|last| last.result == step.result);
    let acts = call.is_obstructed() || !step.calls.is_empty();
    !step.changes.is_empty() || acts && !passes_it_on
}

fn fold_repeats(mut steps: Vec<Step>) -> Vec<Step> {
    let mut start = 0;
    while start < steps.len() {
        for span in 1..=MAX_SPAN {
            let mut runs = steps[start..].chunks_exact(span);
            let Some(first) = runs.next() else { break };
            let times = runs.take_while(|run| are_alike(first, run)).count();
            if times > 0 {
                steps.drain(start + span..start + span * (times + 1));
                start += span - 1;
                steps[start].repeat = Some(Repeat { span, times });
                break;
            }
        }
        start += 1;
    }
    steps
}

/// The same functions, with the same verdicts, on the same shapes.
fn are_alike(first: &[Step], again: &[Step]) -> bool {
    let is_alike = |(a, b): (&Step, &Step)| {
        let repeats = |step: &Step| step.repeat.map(|repeat| (repeat.span, repeat.times));
        let is_a_verdict = (a.result.as_ref()).is_none_or(|r| r.is_string() || r.is_i64());
        a.address == b.address
            && (a.result == b.result || !is_a_verdict)
            && a.hits == b.hits
            && repeats(a) == repeats(b)
            && !b.parts_here
            && are_alike(&a.calls, &b.calls)
    };
    first.len() == again.len() && first.iter().zip(again).all(is_alike)
}
