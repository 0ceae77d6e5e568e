//! One trace, played again in lockstep.

use std::sync::Mutex;

use asheron_engine::compare::{Compared, Segment};
use asheron_engine::replay::{Excuses, Mismatch, Observed, Replay, Restart, Rules, Verdict};
use asheron_physics::probe::Probe;
use asheron_results::Patch;
use asheron_scenario::Snapshot;

use super::fit::{Fit, Grade};

/// A segment of a trace, ready to be replayed.
pub(super) struct Trace<'a> {
    /// Its input's place in the run, and its own place in that input.
    pub input: usize,
    pub place: usize,
    pub name: &'a str,
    pub segment: &'a Segment,
    pub rules: Rules,
    /// If any, the one diverged frame that is asked about.
    focus: Option<usize>,
    compares_calls: bool,
    /// Set up under the study's quirks, and not in use.
    pub idle: Mutex<Vec<Replay>>,
}

/// How one frame came out.
pub(super) struct FrameResult {
    pub before: Snapshot,
    pub fit: Fit,
    /// It may agree though it does not fit: by rounding, or as only leftovers differ.
    pub agrees: bool,
}

impl<'a> Trace<'a> {
    /// One for each segment of the input at `index`. `focus` is a scenario's name and a frame.
    pub fn all_of(index: usize, input: &'a Compared, focus: Option<(&str, usize)>) -> Vec<Self> {
        let trace = |(place, segment): (usize, &'a Segment)| Trace {
            input: index,
            place,
            name: &input.input.name,
            segment,
            rules: Rules {
                restart: Restart::IfPossible,
                ..segment.rules
            },
            focus: focus.map(|(name, frame)| match segment.case.scenario.name == name {
                true => frame.wrapping_sub(segment.start),
                false => usize::MAX,
            }),
            compares_calls: true,
            idle: Mutex::default(),
        };
        input.evidence.segments().enumerate().map(trace).collect()
    }

    pub fn without_calls(&self) -> Self {
        Trace {
            compares_calls: false,
            idle: Mutex::default(),
            ..*self
        }
    }

    pub fn scenario(&self) -> &'a str {
        &self.segment.case.scenario.name
    }

    pub fn asks(&self, frame: usize) -> bool {
        self.segment.frames[frame].diverged && self.focus.is_none_or(|only| only == frame)
    }

    pub fn diverges(&self) -> bool {
        (0..self.segment.frames.len()).any(|frame| self.asks(frame))
    }

    /// Whether it has too little state to restart from.
    pub fn is_weak(&self) -> bool {
        !(self.segment.frames.iter()).any(|frame| Observed::of(&frame.theirs).can_restart())
    }

    pub fn set_up(&self, patch: &Patch) -> Option<Replay> {
        self.segment.replay(patch, self.rules)
    }

    /// Plays one frame, with no excuse.
    pub fn attempt(&self, replay: &mut Replay, frame: usize) -> Option<Fit> {
        let theirs = self.observe(replay, frame);
        let mismatch = replay.attempt(self.segment.input(frame), theirs).ok()?;
        Some(Fit::of(&mismatch))
    }

    /// The other side's frame. Where its calls are kept, `replay` is made to record ours.
    fn observe(&self, replay: &mut Replay, frame: usize) -> Observed<'a> {
        let mut theirs = self.segment.observed(frame);
        theirs.calls = theirs.calls.filter(|_| self.compares_calls);
        replay.watch((theirs.calls).map(|(listed, _)| Probe::new().recording(listed.functions())));
        theirs
    }

    /// Plays it all. The results that are `known` from another patch spare some experiments.
    pub fn replay(&self, patch: &Patch, known: &[FrameResult]) -> Vec<FrameResult> {
        let mut results = Vec::with_capacity(self.segment.frames.len());
        let Some(mut replay) = self.set_up(patch) else {
            return results;
        };
        for frame in 0..self.segment.frames.len() {
            let mut fit = Fit::default();
            let excuses = |mismatch: &Mismatch| {
                fit = Fit::of(mismatch);
                match known.get(frame) {
                    _ if fit.agrees() => Excuses::None,
                    Some(known) if known.fit == fit && !known.agrees => Excuses::None,
                    Some(known) if known.fit == fit => Excuses::ALL,
                    // The other patch fixed it, and this one does not.
                    Some(known)
                        if known.agrees && self.asks(frame) && fit.grade() == Grade::Far =>
                    {
                        Excuses::Leftovers
                    }
                    _ => Excuses::ALL,
                }
            };
            let theirs = self.observe(&mut replay, frame);
            let Ok(judged) = replay.step_with(self.segment.input(frame), theirs, excuses) else {
                break;
            };
            results.push(FrameResult {
                before: judged.before,
                fit,
                agrees: judged.verdict != Verdict::Diverged,
            });
            if judged.dead_end.is_some() {
                break;
            }
        }
        results
    }
}
