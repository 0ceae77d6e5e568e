//! The hypotheses that have mattered in some diverged frame, and the weighing of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use asheron_physics::probe::{Switch, functions};
use asheron_physics::quirks::Quirk;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cost::{self, Tally};
use super::hypothesis::{Change, Hypothesis, Reach};
use super::study::Study;
use crate::parallel::par_map;

/// How hard a hypothesis is tried.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub failing: usize,
    pub passing: usize,
    /// So many broken frames show the rate well enough.
    pub broken: usize,
}

pub(super) const GLANCE: Effort = Effort {
    failing: 5,
    passing: 8,
    broken: 2,
};
pub(super) const THOROUGH: Effort = Effort {
    failing: 300,
    passing: 1500,
    broken: 30,
};
/// The best so many, with at most so many of one function, go on to each effort in turn.
const HEATS: [(usize, usize, Effort); 3] = [
    (usize::MAX, usize::MAX, GLANCE),
    (
        400,
        12,
        Effort {
            failing: 16,
            passing: 40,
            broken: 5,
        },
    ),
    (
        80,
        4,
        Effort {
            failing: 64,
            passing: 250,
            broken: 12,
        },
    ),
];

/// None that is so far behind the best goes on to each.
const MARGINS: [f32; 3] = [0.0, 6.0, 3.5];
/// A mutation that has broken so many passing samples is not exactly the build's bug.
pub(super) const BROKEN_TO_CLEAR: usize = 3;
/// A build that has one port's bug is likely to have its others, by so many nats.
const AKIN: f32 = -3.0;

#[derive(Default)]
pub(super) struct Pool {
    all: Vec<Hypothesis>,
    by_site: BTreeMap<Option<usize>, Vec<usize>>,
    /// By function: what is known beside the frames, as a change in the cost of naming it.
    pub hints: BTreeMap<usize, f32>,
    /// The ports whose known bugs the build has been found to have.
    pub ports: BTreeSet<&'static str>,
}

/// A hypothesis by its place in the pool, and how it stands.
#[derive(Clone)]
pub(super) struct Weighed {
    pub id: usize,
    pub tally: Tally,
    /// The less the better.
    pub score: f32,
}

impl Index<usize> for Pool {
    type Output = Hypothesis;

    fn index(&self, id: usize) -> &Hypothesis {
        &self.all[id]
    }
}

fn key(change: &Change) -> Option<usize> {
    change.switch().map(|it| it.site.index)
}

impl Pool {
    /// Adds a hypothesis, or what it has met to the one that is there.
    pub fn insert(&mut self, new: Hypothesis) -> usize {
        let peers = self.by_site.entry(key(&new.change)).or_default();
        let is_it =
            |&&id: &&usize| self.all[id].reach == new.reach && self.all[id].change == new.change;
        let Some(&id) = peers.iter().find(is_it) else {
            peers.push(self.all.len());
            self.all.push(new);
            return self.all.len() - 1;
        };
        let known = &mut self.all[id];
        // What it did under an earlier patch gives way.
        known.effects.retain(|it| !new.tried.contains(&it.sample));
        known.effects.extend(new.effects);
        known.tried.extend(new.tried);
        id
    }

    /// Whether the build has another bug of the port that this one is from.
    pub fn is_akin(&self, quirk: Quirk) -> bool {
        self.ports.iter().any(|port| quirk.name().starts_with(port))
    }

    pub fn has_broken(&self, switch: Switch, reach: Reach) -> bool {
        self.find(switch, reach)
            .is_some_and(|id| self[id].broken >= BROKEN_TO_CLEAR)
    }

    fn find(&self, switch: Switch, reach: Reach) -> Option<usize> {
        let mut peers = self.by_site.get(&Some(switch.site.index))?.iter().copied();
        peers.find(|&id| self[id].reach == reach && self[id].change == Change::Mutation(switch))
    }

    /// Whether a mutation has broken far more frames than it could account for.
    pub fn is_cleared(&self, study: &Study<'_>, switch: Switch, reach: Reach) -> bool {
        self.find(switch, reach).is_some_and(|id| {
            let tally = self.tally(study, id);
            tally.broken > 5.0 + 2.0 * tally.weights(&study.samples).0
        })
    }

    /// A known bug may have failed only for want of another, which is now applied.
    pub fn pardon_known_bugs(&mut self) {
        for &id in self.by_site.get(&None).into_iter().flatten() {
            let it = &mut self.all[id];
            if matches!(it.change, Change::Quirk(_)) {
                *it = Hypothesis::new(it.change.clone(), it.reach);
            }
        }
    }

    pub fn refute(&mut self, id: usize) {
        self.all[id].is_refuted = true;
    }

    pub fn tally(&self, study: &Study<'_>, id: usize) -> Tally {
        let Hypothesis { change, reach, .. } = &self.all[id];
        let hint = change
            .place()
            .and_then(|function| self.hints.get(&function));
        let is_akin = matches!(change, Change::Quirk(it) if self.is_akin(*it));
        let naming = cost::of_naming(change, *reach, study)
            + hint.unwrap_or(&0.0)
            + if is_akin { AKIN } else { 0.0 };
        Tally::new(&self.all[id], &study.samples, naming)
    }

    fn for_each(&mut self, ids: &[usize], work: impl Fn(&mut Hypothesis) + Sync) {
        let chosen: FixedBitSet = ids.iter().copied().collect();
        let all = self.all.iter_mut().enumerate();
        par_map(all.filter(|(id, _)| chosen.contains(*id)), |(_, it)| {
            work(it)
        });
    }

    /// Tries each on those of these samples in which it could matter.
    pub fn test_on(&mut self, study: &Study<'_>, ids: &[usize], samples: &FixedBitSet) {
        self.for_each(ids, |hypothesis| {
            let exposed = study.samples.exposed(&hypothesis.change, hypothesis.reach);
            study.test(hypothesis, exposed.intersection(samples));
        });
    }

    pub fn test(&mut self, study: &Study<'_>, ids: &[usize], effort: Effort) {
        self.for_each(ids, |hypothesis| test(study, hypothesis, effort));
    }

    /// The best first.
    pub fn rank(
        &self,
        study: &Study<'_>,
        ids: &[usize],
        score: &(dyn Fn(usize, &Tally) -> f32 + Sync),
    ) -> Vec<Weighed> {
        let weigh = |&id: &usize| {
            let tally = self.tally(study, id);
            let score = score(id, &tally);
            Weighed { id, tally, score }
        };
        let mut weighed = par_map(ids, weigh);
        weighed.sort_by(|a, b| a.score.total_cmp(&b.score).then(a.id.cmp(&b.id)));
        weighed
    }

    /// Tries the hopeful ever harder. Gives those that have been tried hard enough, the best first.
    pub fn weigh(
        &mut self,
        study: &Study<'_>,
        ids: &[usize],
        score: &(dyn Fn(usize, &Tally) -> f32 + Sync),
    ) -> Vec<Weighed> {
        let mut entrants: Vec<Weighed> = Vec::new();
        let mut complete = Vec::new();
        for (heat, (most, of_one, effort)) in HEATS.into_iter().enumerate() {
            let mut waiting = std::mem::take(&mut entrants);
            // One that falls back lets another in, which has yet to be tried as hard.
            for round in 0..3 {
                let chosen = match (heat, round) {
                    (0, 0) => ids.to_vec(),
                    _ => {
                        let field = entrants
                            .iter()
                            .merge_by(&waiting, |a, b| a.score <= b.score);
                        let mut field = field.peekable();
                        let limit = field.peek().map_or(0.0, |best| best.score + MARGINS[heat]);
                        let field = field.take_while(|it| it.score < limit);
                        let leaders = self.leaders(field, most >> round, of_one);
                        let is_new = |it: &mut Weighed| leaders.contains(&it.id);
                        waiting.extract_if(.., is_new).map(|it| it.id).collect()
                    }
                };
                self.test(study, &chosen, effort);
                entrants.extend(self.rank(study, &chosen, score));
                entrants.sort_by(|a, b| a.score.total_cmp(&b.score));
            }
            complete.extend(waiting.into_iter().filter(|it| it.tally.is_complete));
        }
        entrants.extend(complete);
        entrants.sort_by(|a, b| a.score.total_cmp(&b.score));
        entrants
    }

    /// The first `most`, passing over those of a function that has `of_one` already.
    pub fn leaders<'w>(
        &self,
        ranked: impl IntoIterator<Item = &'w Weighed>,
        most: usize,
        of_one: usize,
    ) -> Vec<usize> {
        let mut counts = vec![0; functions().len() + 1];
        let has_room = |&id: &usize| {
            let count = &mut counts[self.all[id].change.place().map_or(0, |it| it + 1)];
            *count += 1;
            *count <= of_one
        };
        ranked
            .into_iter()
            .map(|it| it.id)
            .filter(has_room)
            .take(most)
            .collect()
    }
}

pub(super) fn test(study: &Study<'_>, hypothesis: &mut Hypothesis, effort: Effort) {
    /// Passing samples are tried so many at a time.
    const BATCH: usize = 8;
    /// A sample that needs more counts as several.
    const FUEL_EACH: u64 = 3000;
    let samples = &study.samples;
    let exposed = samples.exposed(&hypothesis.change, hypothesis.reach);
    // Once a trace is set up, its other frames come cheap.
    let with_their_traces = |hypothesis: &Hypothesis, chosen: Vec<usize>| match hypothesis.reach {
        Reach::History => {
            let traces = chosen.iter().map(|&it| samples.all[it].at.trace).unique();
            let all = traces.flat_map(|trace| samples.of_trace(trace)).copied();
            all.filter(|&it| samples.failing.contains(it) || samples.passing.contains(it))
                .collect()
        }
        _ => chosen,
    };
    let share = if hypothesis.reach == Reach::Frame {
        1
    } else {
        3
    };
    let first = |verdict, count: usize| {
        let mut fuel = FUEL_EACH * count.div_ceil(share) as u64;
        let can_afford = move |&sample: &usize| {
            let has_fuel = fuel > 0;
            fuel = fuel.saturating_sub(samples.all[sample].fuel.max(FUEL_EACH));
            has_fuel
        };
        exposed
            .intersection(verdict)
            .take_while(can_afford)
            .collect_vec()
    };
    study.test(
        hypothesis,
        with_their_traces(hypothesis, first(&samples.failing, effort.failing)),
    );
    let mut untried = first(&samples.passing, effort.passing);
    untried.retain(|it| !hypothesis.tried.contains(it));
    for batch in untried.chunks(BATCH.min(effort.broken)) {
        if hypothesis.broken >= effort.broken {
            break;
        }
        study.test(hypothesis, with_their_traces(hypothesis, batch.to_vec()));
    }
}
