//! One trace, played again in lockstep.

use std::borrow::Cow;
use std::sync::Mutex;

use asheron_engine::compare::{Compared, Segment};
use asheron_engine::replay::{Excuses, Mismatch, Observed, Replay, Restart, Rules, Verdict};
use asheron_formats::Offer;
use asheron_physics::probe::{Function, Probe};
use asheron_results::Patch;
use asheron_scenario::Snapshot;

use super::fit::{Fit, Outcome};

/// In one replay, so many frames may be searched for rounding in vain.
const MAX_VAIN_NUDGING: usize = 4;

/// Where a trace stands in the run.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    /// Its input's place in the run, and its own place in that input.
    pub input: usize,
    pub place: usize,
    pub name: &'a str,
}

/// A segment of a trace, ready to be replayed.
pub(super) struct Trace<'a> {
    /// `None` for a case that blame made itself, which is evidence and needs no cause.
    pub origin: Option<Origin<'a>>,
    pub segment: Cow<'a, Segment>,
    pub rules: Rules,
    /// What the other side has been found to differ by in this trace alone.
    pub own: Patch,
    /// If any, the one diverged frame that is asked about.
    focus: Option<usize>,
    /// Whether it has too little state to restart from.
    pub is_weak: bool,
    /// Whether it is a scenario in which motion tables play.
    pub is_animated: bool,
    /// Set up under the study's patch, and not in use.
    pub idle: Mutex<Vec<Replay>>,
}

/// How one frame came out.
pub(super) struct FrameResult {
    pub before: Snapshot,
    pub outcome: Outcome,
    /// It may agree though it does not fit: by rounding, or as only leftovers differ.
    pub agrees: bool,
}

/// Whether it has a part in what an object's animation does.
pub(super) fn animates(function: &Function) -> bool {
    function.layer == "motion" || function.roles.animation || function.roles.poses
}

impl<'a> Trace<'a> {
    pub fn new(segment: Cow<'a, Segment>, origin: Option<Origin<'a>>) -> Self {
        let mut frames = segment.frames.iter();
        Trace {
            origin,
            rules: Rules {
                restart: Restart::IfPossible,
                ..segment.rules
            },
            own: Patch::RETAIL,
            focus: None,
            is_weak: !frames.any(|frame| frame.theirs.can_restart()),
            is_animated: segment.case.needs().contains(&Offer::Keys),
            idle: Mutex::default(),
            segment,
        }
    }

    /// One for each segment of the input at `index`. `focus` is a scenario's name and a frame.
    pub fn all_of(index: usize, input: &'a Compared, focus: Option<(&str, usize)>) -> Vec<Self> {
        let trace = |(place, segment): (usize, &'a Segment)| {
            let origin = Origin {
                input: index,
                place,
                name: &input.input.name,
            };
            Trace {
                focus: focus.map(|(name, frame)| match segment.case.scenario.name == name {
                    true => frame.wrapping_sub(segment.start),
                    false => usize::MAX,
                }),
                ..Trace::new(Cow::Borrowed(segment), Some(origin))
            }
        };
        input.evidence.segments().enumerate().map(trace).collect()
    }

    pub fn is_a_motion_case(&self) -> bool {
        self.segment.case.is_a_motion_case()
    }

    /// Whether what a function does in one frame lives on, unreported, in the next.
    pub fn remembers(&self, function: &Function) -> bool {
        self.is_animated && animates(function)
    }

    pub fn scenario(&self) -> &str {
        &self.segment.case.scenario.name
    }

    /// Whether the frame diverged, and its cause is asked for.
    pub fn asks(&self, frame: usize) -> bool {
        self.origin.is_some()
            && self.segment.frames[frame].diverged
            && self.focus.is_none_or(|only| only == frame)
    }

    pub fn asked(&self) -> impl Iterator<Item = usize> {
        (0..self.segment.frames.len()).filter(|&frame| self.asks(frame))
    }

    pub fn diverges(&self) -> bool {
        self.asked().next().is_some()
    }

    /// Of a frame that disagrees: whether its cause is wanted. Once one bug is applied, a weak trace
    /// can be followed to a divergence that nobody has seen yet.
    pub fn needs_a_cause(&self, frame: usize) -> bool {
        self.asks(frame) || self.is_weak && self.focus.is_none() && self.diverges()
    }

    /// Whether a frame that disagrees is the other side's doing. A weak trace was judged only as far
    /// as its first divergence.
    pub fn may_fail(&self, frame: usize) -> bool {
        self.segment.frames[frame].diverged || self.is_weak && self.diverges()
    }

    pub fn set_up(&self, patch: &Patch) -> Option<Replay> {
        self.segment.replay(patch, self.rules)
    }

    /// Plays one frame, with no excuse.
    pub fn attempt(&self, replay: &mut Replay, frame: usize, patch: &Patch) -> Option<Outcome> {
        let theirs = self.observe(replay, frame, patch);
        let mismatch = replay.attempt(self.segment.input(frame), theirs).ok()?;
        Some(Outcome {
            states: replay.states(),
            fit: Fit::of(&mismatch),
        })
    }

    /// The other side's frame. Where its calls are compared, `replay` is made to record ours.
    pub fn observe(&self, replay: &mut Replay, frame: usize, patch: &Patch) -> Observed<'_> {
        let mut theirs = self.segment.observed(frame);
        // What is left out is still called on, where a build that lacks it makes no call at all.
        theirs.calls.take_if(|_| !patch.removed.is_empty());
        if let Some((listed, _)) = theirs.calls {
            replay.watch(Some(Probe::new().recording(listed.functions())));
        }
        theirs
    }

    /// Plays it all. The results that are `known` from another patch spare some experiments.
    pub fn replay(&self, patch: &Patch, known: &[FrameResult]) -> Vec<FrameResult> {
        let mut results = Vec::with_capacity(self.segment.frames.len());
        let Some(mut replay) = self.set_up(patch) else {
            return results;
        };
        let mut in_vain = 0;
        for (frame, kept) in self.segment.frames.iter().enumerate() {
            let (mut fit, mut chosen) = (Fit::default(), Excuses::None);
            let excuses = |mismatch: &Mismatch| {
                fit = Fit::of(mismatch);
                chosen = match known.get(frame) {
                    _ if fit.agrees() => Excuses::None,
                    // The judge has tried them all.
                    None if kept.diverged && known.is_empty() => Excuses::None,
                    Some(known) if known.outcome.fit == fit && !known.agrees => Excuses::None,
                    _ if in_vain >= MAX_VAIN_NUDGING => Excuses::Leftovers,
                    _ => Excuses::ALL,
                };
                chosen
            };
            let theirs = self.observe(&mut replay, frame, patch);
            let Ok(judged) = replay.step_with(self.segment.input(frame), theirs, excuses) else {
                break;
            };
            let agrees = judged.verdict != Verdict::Diverged;
            in_vain += usize::from(chosen == Excuses::ALL && !agrees);
            results.push(FrameResult {
                before: judged.before,
                outcome: Outcome {
                    states: judged.states,
                    fit,
                },
                agrees,
            });
            if judged.dead_end.is_some() {
                break;
            }
        }
        results
    }
}
