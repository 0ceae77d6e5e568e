//! Over a whole run: the ties that a build tips too regularly for it to be rounding.

use std::slice;

use asheron_formats::Provenance;
use asheron_results::Patch;

use super::evidence::{Compared, Segment};
use super::ties::{Experiment, Tie};
use crate::replay::Verdict;

/// So many frames make a habit: of a tie to the bit, and of a nearer one, which is a coin's toss.
const EXACT_TIPS: usize = 3;
const NEAR_TIPS: usize = 6;
/// Rounding leaves a tie as retail has it more often than once for this many that it tips.
const TIPPED_FOR_EACH_LEFT: usize = 4;

/// Overturns the verdicts of the frames in which such a tie was tipped.
pub(super) fn settle_ties(inputs: &mut [Compared], allowed: &Patch) {
    let mut counts: Vec<(Tie, usize)> = Vec::new();
    let tipped = inputs.iter().flat_map(|it| &it.evidence.tipped);
    for &tie in tipped.flat_map(|(ties, _)| ties) {
        match counts.iter_mut().find(|(known, _)| *known == tie) {
            Some((_, count)) => *count += 1,
            None => counts.push((tie, 1)),
        }
    }
    counts.retain(|&(tie, tips)| {
        let segments = inputs.iter().flat_map(|it| it.evidence.segments());
        let mut left = segments.flat_map(|segment| frames_left(tie, segment, allowed));
        tips >= if tie.is_exact { EXACT_TIPS } else { NEAR_TIPS }
            && left.nth(tips / TIPPED_FOR_EACH_LEFT).is_none()
    });
    for input in inputs {
        for (ties, doubt) in std::mem::take(&mut input.evidence.tipped) {
            let habit = counts.iter().find(|(tie, _)| ties.contains(tie));
            let Some(((tie, _), check)) =
                habit.and_then(|it| Some((it, input.overturn(doubt, true)?)))
            else {
                continue;
            };
            let note = format!(
                "`{}` in {} compares nearly equal numbers, and the build decides it the same way every time, so rounding is not the reason",
                tie.site.text,
                tie.site.function().name
            );
            if !check.notes.contains(&note) {
                check.notes.push(note);
            }
        }
    }
}

/// The frames in which the tie comes up and matters, and the build goes retail's way.
fn frames_left(tie: Tie, segment: &Segment, allowed: &Patch) -> impl Iterator<Item = usize> {
    let rules = segment.rules;
    let mut replay = (segment.replay(allowed, rules)).filter(|_| rules.source == Provenance::Build);
    let mut spare = None;
    (0..segment.frames.len()).filter(move |&index| {
        let (input, theirs) = (segment.input(index), &segment.frames[index].theirs);
        let judged = replay.as_mut().and_then(|it| it.follow(input, theirs).ok());
        let Some(judged) =
            judged.filter(|it| matches!(it.verdict, Verdict::Exact | Verdict::Close))
        else {
            return false;
        };
        let mut experiment = Experiment {
            case: &segment.case,
            allowed,
            rules,
            before: &judged.before,
            input,
            theirs: segment.observed(index),
            spare: &mut spare,
        };
        let tippings = experiment.ties(slice::from_ref(tie.site.function()));
        let mut alike = tippings.into_iter().filter(|(other, _)| *other == tie);
        alike.any(|(_, mutation)| !experiment.agrees_with(&mutation.into()))
    })
}
