//! The frames that blame can rerun. However long an input is, only so many are kept.

use std::collections::BTreeSet;
use std::sync::Arc;

use asheron_formats::{Case, States};
use asheron_physics::probe::Function;
use asheron_results::{Call, Check, Divergence, FunctionList, Input, Patch, Tolerance};
use asheron_scenario::{Frame, MotionOutput, Snapshot};

use super::doubt::{Doubt, Error};
use super::ties::Tie;
use crate::replay::{FrameVerdict, Observed, Replay, Rules};

/// Of a longer trace, only the first stretch of this many frames that diverges is kept.
const MAX_SEGMENT: usize = 2000;
/// With this many frames kept, an input keeps only traces that diverge; with twice as many, none.
const MAX_FRAMES: usize = 24_000;
const MAX_DIVERGED_SAMPLES: usize = 96;
const MAX_AGREEING_SAMPLES: usize = 48;

/// The other side's frame.
#[derive(Clone)]
pub struct KeptFrame {
    pub theirs: States,
    pub diverged: bool,
    /// The tolerance that it fails, if it took other frames to show that it diverges.
    held_to: Option<Tolerance>,
    /// Where it diverged: its calls if it reports them, and the first function that they differ in.
    pub calls: Option<Vec<Call>>,
    pub culprit: Option<&'static Function>,
}

impl KeptFrame {
    pub fn new(mut theirs: States, diverged: bool) -> Self {
        // A mutated `physics` cannot list a tick's calls.
        if let Some(output) = theirs.motion.as_mut().filter(|it| it.has_calls()) {
            *output = Arc::new(MotionOutput::clone(output).without_calls());
        }
        KeptFrame {
            theirs,
            diverged,
            held_to: None,
            calls: None,
            culprit: None,
        }
    }
}

/// Consecutive frames of one scenario.
#[derive(Clone)]
pub struct Segment {
    pub case: Arc<Case>,
    pub rules: Rules,
    /// The functions that the other side reports.
    pub listed: Arc<FunctionList>,
    /// The first one's number, and what comes before it unless that is the set-up.
    pub start: usize,
    pub before: Option<Snapshot>,
    pub frames: Vec<KeptFrame>,
}

impl Segment {
    /// A scenario of one frame, which stands alone, and what a build made of it.
    pub(super) fn single(case: Case, rules: Rules, before: Snapshot, frame: KeptFrame) -> Self {
        Segment {
            case: Arc::new(case),
            rules,
            listed: Arc::default(),
            start: 0,
            before: Some(before),
            frames: vec![frame],
        }
    }

    /// A replay that stands before its first frame.
    pub fn replay(&self, patch: &Patch, rules: Rules) -> Option<Replay> {
        let mut replay = Replay::new(&self.case, patch).ok()?.judging_by(rules);
        self.before.iter().for_each(|start| replay.restore(start));
        Some(replay)
    }

    pub fn input(&self, frame: usize) -> &Frame {
        &self.case.scenario.frames[self.start + frame]
    }

    pub fn observed(&self, frame: usize) -> Observed<'_> {
        let KeptFrame {
            theirs,
            calls,
            held_to,
            ..
        } = &self.frames[frame];
        Observed {
            calls: calls.as_deref().map(|calls| (&*self.listed, calls)),
            held_to: *held_to,
            ..Observed::of(theirs)
        }
    }

    /// Judges one frame again, with another patch.
    pub fn judge(&self, frame: usize, patch: &Patch, theirs: Observed) -> Option<FrameVerdict> {
        let mut replay = self.replay(patch, self.rules)?;
        for (index, earlier) in self.frames[..frame].iter().enumerate() {
            replay.follow(self.input(index), &earlier.theirs).ok()?;
        }
        replay.step(self.input(frame), theirs).ok()
    }

    /// By the frame's number in the scenario.
    fn divergence(&self, number: usize, patch: &Patch) -> Option<Divergence> {
        let frame = (number.checked_sub(self.start)).filter(|&it| it < self.frames.len())?;
        let judged = self.judge(frame, patch, self.observed(frame).without_calls())?;
        let divergence = judged.divergence(number, None, self.input(frame));
        (!divergence.differences.is_empty()).then_some(divergence)
    }

    pub fn diverges(&self) -> bool {
        self.frames.iter().any(|frame| frame.diverged)
    }
}

/// An input's verdicts, and the frames that were kept of it.
pub struct Compared {
    pub input: Input,
    pub evidence: Evidence,
}

impl Compared {
    /// Gives the check of a frame that was asked about, and if `is_new`, counts it as diverged after all.
    pub(super) fn overturn(&mut self, doubt: Doubt, is_new: bool) -> Option<&mut Check> {
        let (counted, new) = (doubt.counted?, doubt.divergence);
        let check = self.input.checks.iter_mut().find(|it| {
            let mut summary = it.summary;
            it.subject.name() == doubt.case.scenario.name
                && (!is_new || *counted.count_in(&mut summary) > 0)
        })?;
        if !is_new {
            return Some(check);
        }
        let segments = self.evidence.segments.iter_mut();
        let mut own = segments.filter(|it| Arc::ptr_eq(&it.case, &doubt.case));
        if let Some(frame) = own.find_map(|it| it.frames.get_mut(new.frame.checked_sub(it.start)?))
        {
            (frame.diverged, frame.held_to) = (true, Some(doubt.held_to));
        }
        *counted.count_in(&mut check.summary) -= 1;
        check.summary.diverged += 1;
        if let Some(frame_results) = &mut check.frame_results {
            frame_results.add_miss(new.frame, &new.differences, new.call.is_some(), false);
        }
        if (check.divergence.as_ref()).is_none_or(|first| new.frame < first.frame) {
            check.divergence = Some(new);
        }
        Some(check)
    }
}

/// What one input's frames show.
#[derive(Default)]
pub struct Evidence {
    segments: Vec<Segment>,
    /// In all but the last segment.
    frames: usize,
    /// Samples of a capture's records.
    pub(super) diverged: Reservoir<MAX_DIVERGED_SAMPLES>,
    pub(super) agreeing: Reservoir<MAX_AGREEING_SAMPLES>,
    /// The frames that passed as rounding, each with the ties whose tipping gives it.
    pub(super) tipped: Vec<(Vec<Tie>, Doubt)>,
    /// Those that passed with an error of more than noise.
    pub(super) errors: Vec<(Error, Doubt)>,
}

impl Evidence {
    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        let samples = self.diverged.kept.iter().chain(&self.agreeing.kept);
        self.segments.iter().chain(samples)
    }

    /// [`Check::excuse`], after which the check shows the first divergence that is left.
    pub fn excuse(&self, check: &mut Check, frames: &BTreeSet<usize>, patch: &Patch) -> usize {
        let excused = check.excuse(frames);
        let is_stale = (check.divergence.as_ref()).is_some_and(|it| frames.contains(&it.frame));
        let first = check.diverged_frames().next().filter(|_| is_stale);
        let mut own = (self.segments()).filter(|it| it.case.scenario.name == check.subject.name());
        if let Some(next) = own.find_map(|it| it.divergence(first?, patch)) {
            check.divergence = Some(next);
        }
        excused
    }

    /// Adds frame `index` to the segment that it continues, or else to an `empty` one.
    pub(super) fn record(
        &mut self,
        case: &Arc<Case>,
        index: usize,
        frame: KeptFrame,
        empty: impl FnOnce() -> Segment,
    ) {
        if let Some(last) = self.segments.last_mut() {
            let is_later = Arc::ptr_eq(&last.case, case) && index > last.start;
            let is_full = last.frames.len() == MAX_SEGMENT;
            if is_later && !is_full && index == last.start + last.frames.len() {
                return last.frames.push(frame);
            }
            let diverges = last.diverges();
            if is_later && diverges || self.frames >= 2 * MAX_FRAMES {
                return;
            }
            if !diverges && (is_later || self.frames >= MAX_FRAMES) {
                self.segments.pop();
            } else {
                self.frames += last.frames.len();
            }
        }
        let mut segment = empty();
        segment.frames.push(frame);
        self.segments.push(segment);
    }
}

/// A uniform sample of a stream, and the same one on every run.
#[derive(Default)]
pub(super) struct Reservoir<const SIZE: usize> {
    pub kept: Vec<Segment>,
    offered: u64,
}

impl<const SIZE: usize> Reservoir<SIZE> {
    pub fn offer(&mut self, segment: impl FnOnce() -> Segment) {
        self.offered += 1;
        if self.kept.len() < SIZE {
            return self.kept.push(segment());
        }
        let slot = fastrand::Rng::with_seed(self.offered).u64(..self.offered);
        if let Some(kept) = self.kept.get_mut(slot as usize) {
            *kept = segment();
        }
    }
}
