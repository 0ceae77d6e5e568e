//! The frames as evidence: what each weighs, and which sites it reaches.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use asheron_physics::probe::{Alteration, Hit, Probe, Site, Switch, functions, sites};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::fit::stillness;
use super::hypothesis::{Change, Reach};
use super::study::{At, Study};
use super::trace::animates;
use crate::parallel::par_map;

/// A frame that needs more fuel than this is too slow to experiment on.
pub(super) const MAX_FUEL: u64 = 2_000_000;
/// Of the agreeing frames of a trace that take the same ways, so many are kept.
const ALIKE_PASSING: usize = 8;
/// The bits of [`Hit::outcomes`] that are even, such as false and COLLIDED, and those that are odd.
const WAYS: [u8; 2] = [0b0101_0101, 0b1010_1010];

/// A frame under the patch of its time. When a change to the patch alters it, it gives way to a new
/// sample, so what is known of a sample stays true.
pub(super) struct Sample {
    pub at: At,
    /// How many frames of its trace take the same ways and were sampled before it.
    pub rank: usize,
    /// A mover that is stuck for fifty frames is not fifty witnesses.
    pub weight: f32,
    /// How like its error it is to leave the wrong fields as they were before the frame. Any change
    /// that does nothing gets so far.
    pub stillness: f32,
    pub fuel: u64,
}

/// Samples are known by their place, and those that tell most come first.
#[derive(Default)]
pub(super) struct Samples {
    pub all: Vec<Sample>,
    /// Those that are current, by verdict.
    pub failing: FixedBitSet,
    pub passing: FixedBitSet,
    current: BTreeMap<At, usize>,
    /// The samples that take each of the two ways through each site.
    by_way: Vec<FixedBitSet>,
    /// By trace: its samples, and the sites of its set-up and of its frames.
    by_trace: Vec<Vec<usize>>,
    in_set_up: Vec<FixedBitSet>,
    in_frames: Vec<FixedBitSet>,
    /// The traces in which motion tables play.
    animated: FixedBitSet,
}

fn ways_taken(hit: &Hit) -> impl Iterator<Item = u32> {
    let taken = (0..2).filter(|&way| hit.outcomes & WAYS[way] != 0);
    taken.map(|way| (2 * hit.site.index + way) as u32)
}

impl Samples {
    pub fn retire(&mut self, at: At) {
        if let Some(sample) = self.current.remove(&at) {
            self.failing.remove(sample);
            self.passing.remove(sample);
        }
    }

    pub fn at(&self, at: At) -> Option<usize> {
        self.current.get(&at).copied()
    }

    pub fn of_trace(&self, trace: usize) -> &[usize] {
        &self.by_trace[trace]
    }

    pub fn weigh(&self, samples: impl Iterator<Item = usize>) -> f32 {
        samples.map(|sample| self.all[sample].weight).sum()
    }

    pub fn is_in_set_up(&self, site: &Site, trace: usize) -> bool {
        self.in_set_up[trace].contains(site.index) || site.function().roles.loading
    }

    pub fn is_in_frames(&self, site: &Site, trace: usize) -> bool {
        self.in_frames[trace].contains(site.index)
    }

    pub fn may_reach(&self, change: &Change, trace: usize) -> bool {
        let is_reached =
            |Switch { site, .. }| self.is_in_set_up(site, trace) || self.is_in_frames(site, trace);
        change.concerns(trace) && change.switch().is_none_or(is_reached)
    }

    /// The samples, current or not, whose frames visit a site.
    pub fn visiting(&self, site: &Site) -> FixedBitSet {
        self.taking(site, 0..2)
    }

    fn taking(&self, site: &Site, ways: std::ops::Range<usize>) -> FixedBitSet {
        let mut samples = FixedBitSet::with_capacity(self.all.len());
        ways.for_each(|way| samples.union_with(&self.by_way[2 * site.index + way]));
        samples
    }

    /// The samples in which a change could matter.
    pub fn exposed(&self, change: &Change, reach: Reach) -> FixedBitSet {
        let switch = change.switch();
        let switch = switch.filter(|_| !change.is_local());
        let mut exposed = match switch {
            Some(Switch {
                site, alteration, ..
            }) => match alteration {
                Alteration::Set(0.0) if site.is_decision() => self.taking(site, 1..2),
                Alteration::Set(1.0) if site.is_decision() => self.taking(site, 0..1),
                _ => self.visiting(site),
            },
            None => FixedBitSet::with_capacity(self.all.len()),
        };
        let is_remembered = animates(change.function());
        for (trace, samples) in self.by_trace.iter().enumerate() {
            let is_whole = match (switch, reach) {
                _ if is_remembered && self.animated.contains(trace) => {
                    self.may_reach(change, trace)
                }
                (Some(_), Reach::Frame) if is_remembered => false,
                (Some(_), Reach::Frame) => break,
                (Some(switch), Reach::SetUp) => self.is_in_set_up(switch.site, trace),
                _ => self.may_reach(change, trace),
            };
            if is_whole {
                exposed.extend(samples.iter().copied());
            }
        }
        exposed
    }
}

/// A frame and the ways that it takes.
struct Footprint {
    at: At,
    stillness: f32,
    is_failing: bool,
    rank: usize,
    fuel: u64,
    /// Shared among alike frames, as all of a study's are held at once.
    ways: Arc<[u32]>,
}

impl Study<'_> {
    pub(super) fn note_set_ups(&mut self, added: &[usize]) {
        let visited = |&trace: &usize| {
            let hits = self.set_up_hits(trace);
            let mut visited = FixedBitSet::with_capacity(sites().len());
            visited.extend(hits.iter().map(|hit| hit.site.index));
            visited
        };
        let visited = par_map(added, visited);
        let samples = &mut self.samples;
        samples.in_set_up.extend(visited);
        (samples.animated).extend(
            added
                .iter()
                .copied()
                .filter(|&it| self.traces[it].is_animated),
        );
        samples.by_trace.resize(self.traces.len(), Vec::new());
        let none = FixedBitSet::with_capacity(sites().len());
        samples.in_frames.resize(self.traces.len(), none);
        (samples.by_way).resize(2 * sites().len(), FixedBitSet::new());
    }

    pub(super) fn set_up_hits(&self, trace: usize) -> Vec<Hit> {
        let (mut probe, case) = (
            Probe::new().covering(functions()),
            &self.traces[trace].segment.case,
        );
        drop(probe.run(|| self.patch.quirks.run(|| case.stage())));
        probe.coverage().to_vec()
    }

    /// Makes samples of these frames, which are in order.
    pub(super) fn sample(&mut self, frames: Vec<At>) {
        let by_trace = frames.chunk_by(|a, b| a.trace == b.trace);
        let footprints = par_map(by_trace, |frames| self.footprints(frames));
        let mut footprints: Vec<Footprint> = footprints.into_iter().flatten().collect();
        // Heavier and cheaper samples tend to come first.
        let mut rng = fastrand::Rng::with_seed(0);
        let dearness = |it: &Footprint| {
            let earlier = it.at.frame as u64 * u64::from(self.traces[it.at.trace].is_animated);
            (1 + it.rank as u64).pow(2) * ((it.fuel + 1000) * (1 + earlier)).isqrt()
        };
        footprints.sort_by_cached_key(|it| dearness(it) * rng.u64(200..1200));

        let samples = &mut self.samples;
        let count = samples.all.len() + footprints.len();
        samples.failing.grow(count);
        samples.passing.grow(count);
        for Footprint {
            at,
            stillness,
            is_failing,
            rank,
            fuel,
            ways,
        } in footprints
        {
            let sample = samples.all.len();
            let weight = 1.0 / (1.0 + rank as f32).powi(2);
            samples.all.push(Sample {
                at,
                stillness,
                rank,
                weight,
                fuel,
            });
            samples.current.insert(at, sample);
            samples.by_trace[at.trace].push(sample);
            samples.failing.set(sample, is_failing);
            samples.passing.set(sample, !is_failing);
            for &way in &*ways {
                samples.by_way[way as usize].grow(count);
                samples.by_way[way as usize].insert(sample);
                samples.in_frames[at.trace].insert(way as usize / 2);
            }
        }
    }

    /// Of some frames of one trace.
    fn footprints(&self, frames: &[At]) -> Vec<Footprint> {
        let trace = &self.traces[frames[0].trace];
        let is_failing = |at: At| !self.result(at).agrees;
        let is_evidence = |&&at: &&At| match is_failing(at) {
            true => trace.may_fail(at.frame),
            false => self.result(at).outcome.fit.agrees(),
        };
        // Out of order, so that the first few of a long run of alike frames span it.
        let mut frames = frames.iter().filter(is_evidence).copied().collect_vec();
        fastrand::Rng::with_seed(0).shuffle(&mut frames);
        let mut alike = BTreeMap::new();
        let mut footprints = Vec::new();
        self.cover(&frames, |at, probe| {
            let ways = probe.coverage().iter().flat_map(ways_taken).collect_vec();
            let mut hasher = DefaultHasher::new();
            (is_failing(at), &ways).hash(&mut hasher);
            let first = || (0, Arc::<[u32]>::from(ways));
            let (seen, ways) = alike.entry(hasher.finish()).or_insert_with(first);
            if is_failing(at) || *seen < ALIKE_PASSING {
                footprints.push(Footprint {
                    at,
                    stillness: self.stillness(at).unwrap_or(0.0),
                    is_failing: is_failing(at),
                    rank: *seen,
                    fuel: probe.fuel_spent(),
                    ways: ways.clone(),
                });
            }
            *seen += 1;
        });
        footprints
    }

    fn stillness(&self, at: At) -> Option<f32> {
        let (trace, result) = (&self.traces[at.trace], self.result(at));
        let before = &trace.segment.frames[at.frame.checked_sub(1).filter(|_| !result.agrees)?];
        let moved = trace
            .rules
            .compare_states(&before.theirs, &self.frame(at).theirs);
        Some(stillness(&result.outcome.fit, moved))
    }

    /// Plays some frames of one trace with every site covered, and shows `look` each that ends.
    pub(super) fn cover(&self, frames: &[At], mut look: impl FnMut(At, &Probe)) {
        let mut replay = None;
        for &at in frames {
            let trace = &self.traces[at.trace];
            let watched = || {
                let mut replay = trace.set_up(&self.patch_of(at.trace))?;
                replay.watch(Some(Probe::new().covering(functions())));
                replay.set_fuel(MAX_FUEL);
                Some(replay)
            };
            replay = replay.or_else(watched).and_then(|mut replay| {
                replay.restore(&self.result(at).before);
                replay.play(trace.segment.input(at.frame)).ok()?;
                look(at, replay.probe()?);
                Some(replay)
            });
        }
    }
}
