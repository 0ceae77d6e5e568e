//! A quick look at a playback under a patch, with no search for rounding.

use std::ops::RangeInclusive;

use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::{Excuses, Observed, Replay, Rules, Verdict};
use asheron_formats::States;
use asheron_results::Patch;

pub(crate) struct Lockstep {
    /// What `physics` makes of each frame, for as long as it can follow.
    pub ours: Vec<States>,
    /// The frames in which the other side has something else.
    pub wrong: Vec<usize>,
    rules: Rules,
}

/// How far a patch accounts for some wrong frames. The weakest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Account {
    None,
    Matters,
    Reproduces,
}

impl Lockstep {
    pub fn of(playback: &Playback, options: &Options) -> Self {
        Lockstep::up_to(playback, playback.records.len(), options)
    }

    pub fn up_to(playback: &Playback, last: usize, options: &Options) -> Self {
        let rules = options.rules(playback.source);
        let (mut ours, mut wrong) = (Vec::new(), Vec::new());
        if let Ok(replay) = Replay::new(&playback.case, &options.patch()) {
            let mut replay = replay.judging_by(rules);
            let frames = playback.case.scenario.frames.iter().zip(&playback.records);
            for (index, (frame, record)) in frames.take(last + 1).enumerate() {
                let states = record.states();
                let theirs = Observed::of(&states);
                let Ok(judged) = replay.step_with(frame, theirs, |_| Excuses::Leftovers) else {
                    break;
                };
                wrong.extend((judged.verdict == Verdict::Diverged).then_some(index));
                ours.push(judged.states);
                if judged.dead_end.is_some() {
                    break;
                }
            }
        }
        Lockstep { ours, wrong, rules }
    }

    pub fn is_right(&self, playback: &Playback) -> bool {
        self.wrong.is_empty() && self.ours.len() == playback.records.len()
    }

    /// Whether the two end this frame further apart than the tolerance.
    pub fn parts_from(&self, other: &Lockstep, frame: usize) -> bool {
        let both = self.ours.get(frame).zip(other.ours.get(frame));
        both.is_some_and(|(a, b)| !self.rules.compare_states(a, b).agrees())
    }
}

impl Account {
    /// The best that `patch` does for any wrong frame among these.
    pub fn of(
        patch: &Patch,
        playback: &Playback,
        frames: RangeInclusive<usize>,
        options: &Options,
    ) -> Self {
        let plain = Lockstep::up_to(playback, *frames.end(), options);
        let patched = Lockstep::up_to(playback, *frames.end(), &options.assuming(patch));
        let account = |&frame: &usize| {
            if frame < patched.ours.len() && !patched.wrong.contains(&frame) {
                Account::Reproduces
            } else if plain.parts_from(&patched, frame) {
                Account::Matters
            } else {
                Account::None
            }
        };
        let wrong = plain.wrong.iter().filter(|it| frames.contains(it));
        wrong.map(account).max().unwrap_or(Account::None)
    }
}
