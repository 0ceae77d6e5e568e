//! The traces under study, and how each frame comes out with the bugs that have been found so far.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;

use asheron_engine::compare::{Compared, KeptFrame};
use asheron_results::Patch;

use super::fit::Fit;
use super::hypothesis::Change;
use super::samples::Samples;
use super::trace::{FrameResult, Trace};
use crate::parallel::par_map;

/// The most frames that are studied, of traces that diverge and of those that do not.
const MAX_DIVERGING: usize = 32_000;
const MAX_AGREEING: usize = 24_000;

/// One frame of one trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct At {
    pub trace: usize,
    pub frame: usize,
}

pub(super) struct Study<'a> {
    pub traces: Vec<Trace<'a>>,
    /// What the other side is taken to differ by: at first, what is allowed.
    pub patch: Patch,
    /// By trace. A trace's results end where it cannot be followed any further.
    pub results: Vec<Vec<FrameResult>>,
    /// By trace: how far off each frame that diverged was, before any cause was taken into account.
    pub first_errors: Vec<Vec<Option<f64>>>,
    pub samples: Samples,
    /// What the experiments have cost so far, in fuel.
    pub work: AtomicU64,
}

/// Some traces, played with one more change.
pub(super) struct Replayed(pub Vec<(usize, Vec<FrameResult>)>);

/// What a change does to the frames.
#[derive(Default)]
pub(super) struct Effects {
    /// Diverged frames that come to agree, or do in some field, in order.
    pub helped: Vec<At>,
    fixed_frames: Vec<At>,
    /// Diverged frames that change, and are no better.
    pub only_changed: usize,
    /// Those that it changes, and that are then wrong only in what it changed.
    pub near_misses: Vec<At>,
    /// Frames that agreed, and those of them that no longer do.
    pub agreeing: usize,
    pub broken: usize,
}

impl Effects {
    pub fn is_fixed(&self, at: At) -> bool {
        self.fixed_frames.binary_search(&at).is_ok()
    }
}

/// The traces of a run that there is time for. Those that diverge come first. Unless it `wants_all`,
/// those are left out that cannot bear on any of them.
pub(super) fn choose_traces<'a>(
    inputs: &'a [Compared],
    focus: Option<(&str, usize)>,
    wants_all: bool,
) -> Vec<Trace<'a>> {
    let inputs = inputs.iter().enumerate();
    let all = inputs.flat_map(|(index, input)| Trace::all_of(index, input, focus));
    let (diverging, agreeing): (Vec<_>, Vec<_>) = all.partition(Trace::diverges);
    // The ticks of motion cases are many, and speak of the motion layer alone.
    let needs_ticks = wants_all
        || diverging
            .iter()
            .any(|it| it.is_animated || it.is_a_motion_case());
    let mut traces = Vec::new();
    for (all, most) in [(diverging, MAX_DIVERGING), (agreeing, MAX_AGREEING)] {
        let (cases, scenarios): (Vec<_>, Vec<_>) =
            all.into_iter().partition(Trace::is_a_motion_case);
        traces.extend(thin(scenarios, most));
        traces.extend(thin(cases, if needs_ticks { most / 2 } else { 0 }));
    }
    traces
}

impl<'a> Study<'a> {
    pub fn new(traces: Vec<Trace<'a>>, patch: Patch) -> Self {
        let mut study = Study {
            traces: Vec::new(),
            patch,
            results: Vec::new(),
            first_errors: Vec::new(),
            samples: Samples::default(),
            work: AtomicU64::new(0),
        };
        study.add(traces);
        study
    }

    pub fn add(&mut self, traces: Vec<Trace<'a>>) {
        let first = self.traces.len();
        let results = par_map(&traces, |trace| trace.replay(&self.patch, &[]));
        let error = |it: &FrameResult| (!it.agrees).then_some(it.outcome.fit.metres);
        (self.first_errors).extend(results.iter().map(|it| it.iter().map(error).collect()));
        self.results.extend(results);
        self.traces.extend(traces);
        let added: Vec<usize> = (first..self.traces.len()).collect();
        self.note_set_ups(&added);
        let frames = added.iter().flat_map(|&trace| self.frames_of(trace));
        self.sample(frames.collect());
    }

    pub fn patch_of(&self, trace: usize) -> Patch {
        self.patch.and(&self.traces[trace].own)
    }

    /// Plays every trace that a change can reach, with that change.
    pub fn replay(&self, change: &Change) -> Replayed {
        let reached = (0..self.traces.len()).filter(|&it| self.samples.may_reach(change, it));
        Replayed(par_map(reached, |trace| {
            let patch = change.onto(self.patch_of(trace), trace);
            (
                trace,
                self.traces[trace].replay(&patch, &self.results[trace]),
            )
        }))
    }

    pub fn effects_of(&self, replayed: &Replayed) -> Effects {
        let mut effects = Effects::default();
        for (trace, results) in &replayed.0 {
            for (at, old) in self.frames_of(*trace).zip(&self.results[*trace]) {
                let (new, before) = (results.get(at.frame), &old.outcome.fit);
                effects.agreeing += usize::from(old.agrees);
                if let Some(new) = new.filter(|it| !it.agrees && it.outcome.fit != *before) {
                    let moved = self.traces[*trace]
                        .rules
                        .compare_states(&new.outcome.states, &old.outcome.states);
                    effects.near_misses.extend(
                        new.outcome
                            .fit
                            .is_wrong_within(&Fit::of(&moved))
                            .then_some(at),
                    );
                }
                match new {
                    // Later frames are lost only because an earlier one broke.
                    None => {
                        effects.broken += usize::from(
                            at.frame == results.len()
                                && old.agrees
                                && results.last().is_none_or(|it| it.agrees),
                        )
                    }
                    Some(new) if old.agrees => {
                        effects.broken += usize::from(!new.agrees && before.agrees())
                    }
                    Some(_) if self.samples.at(at).is_none() => {}
                    Some(new) if new.agrees => {
                        effects.helped.push(at);
                        effects.fixed_frames.push(at);
                    }
                    Some(new) if new.outcome.fit.fixes_a_field_of(before) => {
                        effects.helped.push(at)
                    }
                    Some(new) => effects.only_changed += usize::from(new.outcome.fit != *before),
                }
            }
        }
        effects
    }

    /// Takes the other side to have this change too, so that the next bug shows.
    pub fn apply(&mut self, change: &Change, replayed: Replayed) {
        let mut renewed = Vec::new();
        for (trace, results) in replayed.0 {
            let old = std::mem::replace(&mut self.results[trace], results);
            let new = &self.results[trace];
            for frame in 0..old.len().max(new.len()) {
                let is_the_same = old
                    .get(frame)
                    .zip(new.get(frame))
                    .is_some_and(|(old, new)| {
                        old.agrees == new.agrees
                            && (old.agrees || old.outcome.fit == new.outcome.fit)
                    });
                if !is_the_same {
                    self.samples.retire(At { trace, frame });
                    renewed.extend((frame < new.len()).then_some(At { trace, frame }));
                }
            }
            self.traces[trace].idle = Default::default();
        }
        if change.is_local() {
            for (index, trace) in self.traces.iter_mut().enumerate() {
                trace.own = change.onto(std::mem::take(&mut trace.own), index);
            }
        } else {
            self.patch = change.onto(self.patch.clone(), 0);
        }
        self.sample(renewed);
    }

    /// Takes a mutation out of the patch again, if all that agrees in these traces does without it.
    pub fn withdraw(&mut self, change: &Change, traces: &BTreeSet<usize>) -> bool {
        let Change::Mutation(switch) = change else {
            return false;
        };
        // Snapshots belong to the geometry that they were taken in.
        if switch.site.function().roles.loading {
            return false;
        }
        let mut without = self.patch.clone();
        without.mutations.retain(|it| it != switch);
        let does_without = |&index: &usize| {
            let (trace, old) = (&self.traces[index], &self.results[index]);
            let new = trace.replay(&without.and(&trace.own), old);
            new.len() >= old.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|(old, new)| new.agrees || !old.agrees)
        };
        let is_needless = traces.iter().all(does_without);
        if is_needless {
            self.patch = without;
        }
        is_needless
    }

    /// A made case that diverges speaks only of the suspects that it was made for.
    pub fn forget_made_failures(&mut self) {
        let failing = self
            .samples
            .failing
            .ones()
            .map(|it| self.samples.all[it].at);
        let made: Vec<At> = failing
            .filter(|at| self.traces[at.trace].origin.is_none())
            .collect();
        made.into_iter().for_each(|at| self.samples.retire(at));
    }

    pub fn result(&self, at: At) -> &FrameResult {
        &self.results[at.trace][at.frame]
    }

    pub fn frame(&self, at: At) -> &KeptFrame {
        &self.traces[at.trace].segment.frames[at.frame]
    }

    pub fn frames_of(&self, trace: usize) -> impl Iterator<Item = At> + use<> {
        (0..self.results[trace].len()).map(move |frame| At { trace, frame })
    }

    pub fn is_asked(&self, at: At) -> bool {
        self.traces[at.trace].asks(at.frame)
    }

    /// The frames that diverged, and still do.
    pub fn open_frames(&self) -> impl Iterator<Item = At> {
        let frames = (0..self.traces.len()).flat_map(|trace| self.frames_of(trace));
        frames.filter(|&at| self.is_asked(at) && !self.result(at).agrees)
    }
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
