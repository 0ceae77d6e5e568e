//! An adapter that reads the state before it has played the frame.

use std::borrow::Cow;
use std::collections::BTreeMap;

use asheron_engine::compare::{KeptFrame, Segment};
use asheron_results::{Confidence, Patch, Suspect};
use itertools::Itertools;

use super::conclusion::Conclusion;
use super::study::{At, spread};
use super::trace::{FrameResult, Trace};
use crate::parallel::par_map;

const TRACES_TRIED: usize = 24;
/// Fewer frames could fit by chance.
const LEAST_FIXED: usize = 3;

/// The trace with each state moved to the frame before. Any of its frames may diverge.
fn put_back<'a>(trace: &Trace<'a>, patch: &Patch) -> Trace<'a> {
    let later = trace.segment.frames.iter().skip(1);
    let mut segment = Segment {
        frames: later
            .map(|it| KeptFrame::new(it.theirs.clone(), true))
            .collect(),
        ..Segment::clone(&trace.segment)
    };
    let results = Trace::new(Cow::Borrowed(&segment), None).replay(patch, &[]);
    let diverged: Vec<bool> = results.iter().map(|it| !it.agrees).collect();
    for (index, frame) in segment.frames.iter_mut().enumerate() {
        frame.diverged = diverged.get(index) == Some(&true);
    }
    Trace::new(Cow::Owned(segment), trace.origin)
}

/// Whether most of the divergence goes when the states are put back a frame.
fn is_late(traces: &[Trace<'_>], patch: &Patch) -> bool {
    let diverged = |trace: &Trace<'_>, count: usize| {
        let frames = trace.segment.frames.iter().take(count);
        frames.filter(|it| it.diverged).count()
    };
    let diverging = traces.iter().filter(|it| it.diverges()).collect();
    let counts = par_map(spread(diverging, TRACES_TRIED), |trace| {
        let count = trace.segment.frames.len() - 1;
        (
            diverged(trace, count),
            diverged(&put_back(trace, patch), count),
        )
    });
    let (before, after) = counts
        .iter()
        .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    before >= after + LEAST_FIXED && after * 2 <= before
}

/// If the other side is late, says so, and puts its states back so that its other bugs show.
pub(super) fn put_right(traces: &mut Vec<Trace<'_>>, patch: &Patch) -> Option<Conclusion> {
    if !is_late(traces, patch) {
        return None;
    }
    let fixed_in = |(index, trace): (usize, &Trace<'_>), right: &Trace<'_>| {
        let is_fixed = |&(frame, _): &(usize, _)| {
            trace.asks(frame)
                && !right
                    .segment
                    .frames
                    .get(frame)
                    .is_some_and(|it| it.diverged)
        };
        let results = trace
            .replay(patch, &[])
            .into_iter()
            .enumerate()
            .filter(is_fixed);
        results
            .map(|(frame, it): (_, FrameResult)| {
                (
                    At {
                        trace: index,
                        frame,
                    },
                    it.outcome.fit,
                )
            })
            .collect::<Vec<_>>()
    };
    let right = par_map(&*traces, |trace| put_back(trace, patch));
    let frames = par_map(traces.iter().enumerate().zip(&right), |(old, new)| {
        fixed_in(old, new)
    });
    let frames: BTreeMap<_, _> = frames.into_iter().flatten().collect();
    *traces = right;
    let evidence = "What it reports for a frame is retail's state after the frame before.";
    let is_wide = frames.keys().map(|at| at.trace).dedup().count() >= LEAST_FIXED;
    Some(Conclusion {
        change: None,
        example: *frames.keys().next()?,
        headline: Some("Your build reports each state a frame late".to_owned()),
        suspects: vec![Suspect::outside("the adapter", evidence.to_owned())],
        confidence: if is_wide && !traces.iter().all(|it| it.is_weak) {
            Confidence::Sure
        } else {
            Confidence::Likely
        },
        why: format!(
            "Moving each state back a frame makes these {} frames agree.",
            frames.len()
        ),
        advice: "Read the mover's state after the frame's update, and not before.".to_owned(),
        frames,

        missing: BTreeMap::new(),
    })
}
