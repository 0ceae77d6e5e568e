//! One experiment: some frames played again with a change.

use std::sync::atomic::Ordering::Relaxed;

use asheron_engine::replay::{Excuses, Observed, Replay};
use asheron_physics::probe::{Alteration, Probe, Switch, Visit};
use asheron_results::Patch;
use itertools::Itertools;

use super::fit::{Fit, Outcome, REPRODUCED, WHOLLY, likeness};
use super::hypothesis::{Change, Effect, Hypothesis, Reach};
use super::study::{At, Study};
use super::trace::animates;

/// A trace with too little state to restart from may show an error some frames late.
const RUN_UP: usize = 3;
/// The most visits to one site in one frame that are altered singly.
const SINGLE_VISITS: usize = 8;
/// What a frame and a set-up cost beside their fuel.
const FRAME_WORK: u64 = 600;
const SET_UP_WORK: u64 = 2000;
const GEOMETRY_WORK: u64 = 30_000;
/// Of a frame before the one that is asked about.
const EARLIER_FUEL: u64 = 100_000;

impl Study<'_> {
    /// Tries a hypothesis on those of the samples that it has not met.
    pub fn test(&self, hypothesis: &mut Hypothesis, samples: impl IntoIterator<Item = usize>) {
        let Hypothesis {
            change,
            reach,
            tried,
            effects,
            broken,
            ..
        } = hypothesis;
        let mut samples = samples
            .into_iter()
            .filter(|&it| tried.insert(it))
            .collect_vec();
        samples.sort_by_key(|&it| self.samples.all[it].at);
        let trace = |&sample: &usize| self.samples.all[sample].at.trace;
        for samples in samples.chunk_by(|a, b| trace(a) == trace(b)) {
            let outcomes = self.outcomes(change, *reach, samples);
            for (&sample, outcome) in samples.iter().zip(outcomes) {
                let Some(mut likeness) = self.effect(sample, outcome) else {
                    continue;
                };
                if let Change::Sometimes(switch) = change
                    && likeness < REPRODUCED
                    && self.samples.failing.contains(sample)
                    && self.single_visit(*switch, sample).is_some()
                {
                    likeness = WHOLLY;
                }
                *broken += usize::from(self.samples.passing.contains(sample));
                effects.push(Effect { sample, likeness });
            }
        }
    }

    /// `None` if the change does not matter there. One that spins or crashes does.
    fn effect(&self, sample: usize, new: Option<Outcome>) -> Option<f32> {
        let Some(new) = new else { return Some(0.0) };
        if self.samples.passing.contains(sample) {
            return (!new.fit.agrees()).then_some(0.0);
        }
        let at = self.samples.all[sample].at;
        let (trace, old) = (&self.traces[at.trace], &self.result(at).outcome);
        if new.fit == old.fit {
            return None;
        }
        let theirs = trace.segment.observed(at.frame);
        let before = Observed {
            held_to: theirs.held_to,
            ..Observed::of(&old.states)
        };
        let dt = trace.segment.input(at.frame).dt;
        let moved = Fit::of(&trace.rules.compare(&new.states, &[], before, dt));
        let matters = !moved.agrees()
            || new.fit.agrees()
            || new.fit.has_other_calls() != old.fit.has_other_calls();
        matters.then(|| likeness(old, &new, &moved, theirs.states))
    }

    /// The switch at the one visit, if any, that gives the other side's state.
    pub fn single_visit(&self, switch: Switch, sample: usize) -> Option<Switch> {
        let visits = self.visits(switch, sample);
        let changes = |it: &&Visit| switch.alteration != Alteration::Set(it.outcome.into());
        let gap = |visit: &Visit| visit.operands.map_or(0.0, |sides| sides.gap());
        let changed = visits.iter().filter(changes).filter(|_| visits.len() > 1);
        let nearest = changed.sorted_by(|a, b| gap(a).total_cmp(&gap(b)));
        let single = |visit: &Visit| Switch {
            visit: Some(visit.number),
            ..switch
        };
        nearest.take(SINGLE_VISITS).map(single).find(|&single| {
            let outcome = self.outcome(&Change::Mutation(single), Reach::Frame, sample);
            outcome.is_some_and(|it| it.fit.agrees())
        })
    }

    fn visits(&self, switch: Switch, sample: usize) -> Vec<Visit> {
        let at = self.samples.all[sample].at;
        let visits = self.with_a_replay(at.trace, &self.patch_of(at.trace), |replay| {
            let probe = Probe::new().covering([switch.site.function()]);
            replay.watch(Some(probe.with_trail()));
            replay.set_fuel(self.allowance(sample));
            replay.restore(&self.result(at).before);
            (replay.play(self.traces[at.trace].segment.input(at.frame))).ok()?;
            let trail = replay.probe()?.trail().iter();
            Some(
                trail
                    .filter(|it| it.site.index == switch.site.index)
                    .copied()
                    .collect(),
            )
        });
        visits.unwrap_or_default()
    }

    pub fn outcome(&self, change: &Change, reach: Reach, sample: usize) -> Option<Outcome> {
        self.outcomes(change, reach, &[sample]).pop().flatten()
    }

    /// Of some samples of one trace, in order of time.
    fn outcomes(&self, change: &Change, reach: Reach, samples: &[usize]) -> Vec<Option<Outcome>> {
        let index = self.samples.all[samples[0]].at.trace;
        let (trace, patch) = (
            &self.traces[index],
            change.onto(self.patch_of(index), index),
        );
        let roles = change.switch().map(|it| it.site.function().roles);
        let set_up = || {
            let is_loading = roles.is_some_and(|it| it.loading);
            self.spend(if is_loading {
                GEOMETRY_WORK
            } else {
                SET_UP_WORK
            });
            trace.set_up(&patch)
        };
        // A mutation's effect may be slow to show in a weak trace, but there are too many of them.
        let is_slow_to_show = trace.is_weak && change.switch().is_none();
        // A tick of a motion case reports all that the next depends on in retail. A known bug may keep more.
        let keeps_more = matches!(change, Change::Quirk(_)) && animates(change.function());
        let is_told_all = trace.is_a_motion_case() && !trace.is_weak && !keeps_more;
        if reach == Reach::History && !is_told_all
            || is_slow_to_show
            || trace.remembers(change.function())
        {
            return self.replayed_from_the_start(set_up(), samples, &patch);
        }
        let needs_own_stage = reach == Reach::SetUp || roles.is_some_and(|it| it.edits_lists);
        let mut own = None;
        let outcome = |&sample: &usize| {
            if !needs_own_stage {
                return self.with_a_replay(index, &patch, |it| self.play(it, sample, &patch, true));
            }
            let at = self.samples.all[sample].at;
            let (is_new, mut replay) = (own.is_none(), own.take().or_else(set_up)?);
            let is_in_place = is_new && at.frame == 0;
            let outcome = self.play(&mut replay, sample, &patch, !is_in_place)?;
            own = Some(replay);
            Some(outcome)
        };
        samples.iter().map(outcome).collect()
    }

    /// Lends `work` a replay of the trace. If it gives `None`, the replay is taken to be damaged.
    pub fn with_a_replay<R>(
        &self,
        index: usize,
        patch: &Patch,
        work: impl FnOnce(&mut Replay) -> Option<R>,
    ) -> Option<R> {
        let trace = &self.traces[index];
        let idle = trace.idle.lock().unwrap().pop();
        let mut replay = idle.or_else(|| trace.set_up(&self.patch_of(index)))?;
        replay.set_patch(&trace.segment.case, patch);
        let result = work(&mut replay)?;
        trace.idle.lock().unwrap().push(replay);
        Some(result)
    }

    fn play(
        &self,
        replay: &mut Replay,
        sample: usize,
        patch: &Patch,
        restores: bool,
    ) -> Option<Outcome> {
        let At {
            trace: index,
            frame,
        } = self.samples.all[sample].at;
        let trace = &self.traces[index];
        let first = frame.saturating_sub(if trace.is_weak { RUN_UP } else { 0 });
        if restores {
            replay.restore(&self.results[index][first].before);
        }
        replay.set_fuel(EARLIER_FUEL);
        for earlier in first..frame {
            self.spend(FRAME_WORK + self.samples.all[sample].fuel / 2);
            let theirs = &trace.segment.frames[earlier].theirs;
            let judged = replay.follow(trace.segment.input(earlier), theirs).ok()?;
            if Fit::of(&judged.mismatch).is_far()
                && self.results[index][earlier].outcome.fit.agrees()
            {
                return None;
            }
        }
        self.spend(FRAME_WORK + self.samples.all[sample].fuel / 2);
        replay.set_fuel(self.allowance(sample));
        trace.attempt(replay, frame, patch)
    }

    fn replayed_from_the_start(
        &self,
        replay: Option<Replay>,
        samples: &[usize],
        patch: &Patch,
    ) -> Vec<Option<Outcome>> {
        let at = |place: usize| self.samples.all[samples[place]].at;
        let (index, last) = (at(0).trace, at(samples.len() - 1).frame);
        let (trace, mut outcomes) = (&self.traces[index], Vec::new());
        let play = |mut replay: Replay| {
            for frame in 0..=last {
                let sample = self.samples.at(At {
                    trace: index,
                    frame,
                });
                let fuel = sample.map_or(FRAME_WORK, |it| self.samples.all[it].fuel);
                self.spend(FRAME_WORK + fuel / 2);
                replay.set_fuel(EARLIER_FUEL + 3 * fuel);
                let (input, theirs) = (
                    trace.segment.input(frame),
                    trace.observe(&mut replay, frame, patch),
                );
                let judged = replay.step_with(input, theirs, |_| Excuses::None).ok()?;
                if at(outcomes.len()).frame == frame {
                    let (states, fit) = (judged.states, Fit::of(&judged.mismatch));
                    outcomes.push(Some(Outcome { states, fit }));
                }
                if judged.dead_end.is_some() && self.results[index][frame].outcome.fit.agrees() {
                    break;
                }
            }
            Some(())
        };
        replay.and_then(play);
        outcomes.resize(samples.len(), None);
        outcomes
    }

    /// Enough for a changed run that is not spinning.
    fn allowance(&self, sample: usize) -> u64 {
        3 * self.samples.all[sample].fuel + 3000
    }

    fn spend(&self, work: u64) {
        self.work.fetch_add(work, Relaxed);
    }
}
