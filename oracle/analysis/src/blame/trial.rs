//! One experiment: a frame played again under a probe.

use asheron_engine::replay::{Replay, recorded_calls};
use asheron_formats::{Case, World};
use asheron_physics::probe::{Probe, Switch};
use asheron_results::Patch;
use asheron_scenario::State;

use super::fit::{Fit, Grade};
use super::study::{At, Study};
use super::trace::Trace;

/// A trace with too little state to restart from may show an error some frames late.
const RUN_UP: usize = 3;

/// How much is run again under the probe. Each costs more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// The frame alone.
    Frame,
    /// The entry of the objects, and the frame.
    SetUp,
    /// That, and the frames before, for state that a trace does not carry.
    History,
    /// That, and the building of the world's geometry.
    Geometry,
}

/// What a trial came to.
pub(super) struct Trial {
    pub fit: Fit,
    pub state: State,
}

impl Study<'_> {
    /// `None` if the probe sent `physics` spinning or out of bounds.
    pub fn trial(&self, at: At, reach: Reach, probe: &mut Probe, fuel: u64) -> Option<Trial> {
        self.run(at, reach, probe, fuel, false)
    }

    fn run(
        &self,
        at: At,
        reach: Reach,
        probe: &mut Probe,
        fuel: u64,
        needs_own_stage: bool,
    ) -> Option<Trial> {
        let (trace, patch) = (&self.traces[at.trace], &self.quirks.into());
        let calls = &self.frame(at).calls;
        if calls.is_some() {
            *probe = std::mem::take(probe).recording(trace.segment.listed.functions());
        }
        let from_the_start = |mut replay: Replay| play(trace, &mut replay, 0, at.frame);
        let mut result = match reach {
            Reach::Frame if needs_own_stage => {
                let mut replay = trace.set_up(patch)?;
                probe.try_run(fuel, || self.play_from_snapshot(&mut replay, at))?
            }
            Reach::Frame => self.with_a_replay(at.trace, |replay| {
                probe.try_run(fuel, || self.play_from_snapshot(replay, at))
            })?,
            Reach::SetUp => probe.try_run(fuel, || {
                self.play_from_snapshot(&mut trace.set_up(patch)?, at)
            })?,
            Reach::History => probe.try_run(fuel, || from_the_start(trace.set_up(patch)?))?,
            Reach::Geometry => probe.try_run(fuel, || from_the_start(rebuild(trace, patch)?))?,
        }?;
        let is_alone = reach == Reach::Frame && !trace.is_weak();
        let same_calls = calls.as_ref().is_none_or(|theirs| {
            let ours = recorded_calls(probe);
            ours.ends_with(theirs) && (!is_alone || ours.len() == theirs.len())
        });
        if !same_calls {
            result.fit = result.fit.with_other_calls();
        }
        Some(result)
    }

    pub fn switched(&self, at: At, reach: Reach, switch: Switch, fuel: u64) -> Fit {
        let result = self.trial_of(at, reach, switch, fuel);
        result.map_or(Fit::HOPELESS, |result| result.fit)
    }

    pub fn trial_of(&self, at: At, reach: Reach, switch: Switch, fuel: u64) -> Option<Trial> {
        let edits_lists = switch.site.function().roles.edits_lists;
        let mut probe = Probe::new().switching(switch);
        self.run(at, reach, &mut probe, fuel, edits_lists)
    }

    /// Lends `work` a replay of the trace. If it gives `None`, the replay is taken to be damaged.
    pub fn with_a_replay<R>(
        &self,
        trace: usize,
        work: impl FnOnce(&mut Replay) -> Option<R>,
    ) -> Option<R> {
        let trace = &self.traces[trace];
        let idle = trace.idle.lock().unwrap().pop();
        let mut replay = idle.or_else(|| trace.set_up(&self.quirks.into()))?;
        let result = work(&mut replay)?;
        trace.idle.lock().unwrap().push(replay);
        Some(result)
    }

    fn play_from_snapshot(&self, replay: &mut Replay, at: At) -> Option<Trial> {
        let trace = &self.traces[at.trace];
        let first = (at.frame).saturating_sub(if trace.is_weak() { RUN_UP } else { 0 });
        replay.restore(&self.results[at.trace][first].before);
        play(trace, replay, first, at.frame)
    }
}

fn rebuild(trace: &Trace<'_>, patch: &Patch) -> Option<Replay> {
    let world = World::new(trace.segment.case.world.file.clone()).ok()?;
    let case = Case::new(trace.segment.case.scenario.clone(), world);
    Some(Replay::new(&case, patch).ok()?.judging_by(trace.rules))
}

/// The trial's probe runs round the replay, so calls are compared afterwards.
fn play(trace: &Trace<'_>, replay: &mut Replay, first: usize, last: usize) -> Option<Trial> {
    let segment = trace.segment;
    let theirs = |frame: usize| &segment.frames[frame].theirs;
    for frame in first..last {
        let judged = replay.follow(segment.input(frame), theirs(frame)).ok()?;
        if Fit::of(&judged.mismatch).grade() == Grade::Far && trace.is_weak() {
            return None;
        }
    }
    let mismatch = replay.attempt(segment.input(last), segment.observed(last).without_calls());
    Some(Trial {
        fit: Fit::of(&mismatch.ok()?),
        state: replay.state(),
    })
}
