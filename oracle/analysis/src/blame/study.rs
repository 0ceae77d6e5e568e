//! The traces under study, and how each of their frames comes out with some quirks switched on.

use std::sync::Mutex;

use asheron_engine::compare::{Compared, KeptFrame, Options};
use asheron_physics::quirks::{Quirk, Quirks};
use itertools::Itertools;

use super::trace::{FrameResult, Trace};
use crate::parallel::par_map;

/// The most frames that are studied, of traces that diverge and of those that do not.
const MAX_DIVERGING: usize = 24_000;
const MAX_AGREEING: usize = 18_000;

/// One frame of one trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct At {
    pub trace: usize,
    pub frame: usize,
}

/// By trace. A trace's results end where it cannot be followed any further.
pub(super) type FrameResults = Vec<Vec<FrameResult>>;

pub(super) struct Study<'a> {
    /// Those that diverge come first.
    pub traces: Vec<Trace<'a>>,
    pub allowed: Quirks,
    /// Those that the other side is taken to have: at first, the allowed ones.
    pub quirks: Quirks,
    /// Those that are never tried.
    pub forgotten: Quirks,
    pub results: FrameResults,
}

impl<'a> Study<'a> {
    pub fn new(inputs: &'a [Compared], options: &Options, focus: Option<(&str, usize)>) -> Self {
        let segments = inputs
            .iter()
            .enumerate()
            .flat_map(|(index, input)| Trace::all_of(index, input, focus));
        let (diverging, agreeing): (Vec<_>, Vec<_>) = segments.partition(Trace::diverges);
        let mut traces = thin(diverging, MAX_DIVERGING);
        if !traces.is_empty() {
            traces.extend(thin(agreeing, MAX_AGREEING));
        }
        let replay = |trace: &Trace<'_>| trace.replay(&options.patch(), &[]);
        let results: FrameResults = par_map(&traces, replay);
        Study {
            traces,
            allowed: options.allowed,
            quirks: options.allowed,
            forgotten: (Quirk::ALL.iter().copied().filter(|_| options.blind)).collect(),
            results,
        }
    }

    pub fn replay_trace(&self, trace: usize, quirks: Quirks) -> Vec<FrameResult> {
        self.traces[trace].replay(&quirks.into(), &self.results[trace])
    }

    /// Every trace under other quirks.
    pub fn replay(&self, quirks: Quirks) -> FrameResults {
        self.replay_first(self.traces.len(), quirks)
    }

    /// The same for only the traces that diverge.
    pub fn replay_diverging(&self, quirks: Quirks) -> FrameResults {
        self.replay_first(self.traces.partition_point(Trace::diverges), quirks)
    }

    fn replay_first(&self, count: usize, quirks: Quirks) -> FrameResults {
        let replay = |trace| self.replay_trace(trace, quirks);
        par_map(0..count, replay)
    }

    pub fn adopt(&mut self, quirks: Quirks, results: FrameResults) {
        (self.quirks, self.results) = (quirks, results);
        for trace in &mut self.traces {
            trace.idle = Mutex::default();
        }
    }

    pub fn result(&self, at: At) -> &FrameResult {
        &self.results[at.trace][at.frame]
    }

    pub fn frame(&self, at: At) -> &'a KeptFrame {
        &self.traces[at.trace].segment.frames[at.frame]
    }

    pub fn frames(&self) -> impl Iterator<Item = At> {
        let traces = self.results.iter().enumerate();
        traces.flat_map(|(trace, results)| (0..results.len()).map(move |frame| At { trace, frame }))
    }

    /// Whether the frame diverged, and its cause is asked for.
    pub fn is_asked(&self, at: At) -> bool {
        self.traces[at.trace].asks(at.frame)
    }

    /// The frames that diverged, and still do.
    pub fn unexplained(&self) -> Vec<At> {
        let is_open = |&at: &At| self.is_asked(at) && !self.result(at).agrees;
        self.frames().filter(is_open).collect()
    }

    /// The frames that agree with no excuse.
    pub fn passing(&self) -> impl Iterator<Item = At> {
        self.frames().filter(|&at| self.result(at).fit.agrees())
    }
}

/// The traces that some frames are in, given the frames in order.
pub(super) fn traces_of(frames: &[At]) -> Vec<usize> {
    frames.iter().map(|at| at.trace).dedup().collect()
}

/// An even choice of traces that have about `most` frames between them.
fn thin(traces: Vec<Trace<'_>>, most: usize) -> Vec<Trace<'_>> {
    let frames: usize = traces.iter().map(|trace| trace.segment.frames.len()).sum();
    let count = (traces.len() * most).div_ceil(frames.max(1));
    spread(traces, count)
}

/// At most `count` items, evenly spaced, starting with the first.
pub(super) fn spread<T>(items: Vec<T>, count: usize) -> Vec<T> {
    let all = items.len();
    let keep = |(index, item)| (index * count % all < count).then_some(item);
    items.into_iter().enumerate().filter_map(keep).collect()
}
