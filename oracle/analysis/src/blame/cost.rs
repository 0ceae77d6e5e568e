//! How well a hypothesis accounts for frames: the length, in nats, of a description of them by it.
//!
//! A description names the change, says which of the frames in which it matters diverge, and gives
//! what is left of each one's error. The shortest is the likeliest.

use asheron_physics::probe::{Alteration, Domain, SiteKind, Switch};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::fit::REPRODUCED;
use super::hypothesis::{ADD_SHADOWS_TO_CELLS, Change, Effect, Hypothesis, Reach};
use super::samples::Samples;
use super::study::Study;

/// To give a frame's error, knowing nothing of it.
const ERROR: f32 = 8.0;
/// To say that a frame diverges, with no cause to go by.
const DIVERGES: f32 = 4.0;
pub(super) const UNEXPLAINED: f32 = ERROR + DIVERGES;
/// To say that a tie made one frame agree, though the build has the very change.
const TIE: f32 = 5.0;
/// A frame in which a change matters and that is put down to another counts as this much of one
/// that agrees.
const ANOTHERS: f32 = 0.15;
/// To name one of the functions.
const FUNCTION: f32 = 6.0;
/// Frames are not independent, so what their verdicts say counts only this much.
const TEMPER: f32 = 0.5;
/// To give a part of a bug's frames a bug of their own, and more for each.
const SPLIT: f32 = 8.0;
const SPLIT_EACH: f32 = 0.3;
/// A run of fewer frames is taken for a shrunk case.
const SHRUNK: usize = 16;

/// What naming a change costs before any frame is seen: the less, the commoner its kind.
pub(super) fn of_naming(change: &Change, reach: Reach, study: &Study<'_>) -> f32 {
    match change {
        Change::Lacking(feature) if feature.quirk().is_none() => FUNCTION + 1.0,
        Change::Input(.., Some(_)) => FUNCTION + 1.0 + libm::logf(study.traces.len() as f32),
        Change::Quirk(_) | Change::Lacking(_) | Change::Input(..) => FUNCTION - 0.5,
        Change::Missing(pieces, address) => {
            // A build that has the objects of many worlds is unlikely to lack those of one.
            let which = if *address == ADD_SHADOWS_TO_CELLS {
                libm::logf(study.traces.len() as f32)
            } else {
                0.5
            };
            // A shrunk case has too few frames to show that its one object is ever solid.
            let cases = study.traces.iter().map(|it| &it.segment.case.scenario);
            let is_shrunk = cases.map(|it| it.frames.len()).sum::<usize>() < SHRUNK;
            (if is_shrunk { 3.0 } else { 1.7 })
                + which
                + 3.0 * pieces.len() as f32
                + 0.5 * pieces.values().flatten().count() as f32
        }
        Change::Sometimes(switch) => of_mutation(*switch) + 1.0,
        Change::Mutation(switch) => of_mutation(*switch) + 0.2 * reach as u8 as f32,
    }
}

fn of_mutation(switch: Switch) -> f32 {
    let function = switch.function();
    // Sums are shared by so much that a bug in them is soon noticed. A long function has more room
    // for one that only resembles this mutation.
    let shared = if function.layer == "math" { 0.7 } else { 0.0 };
    FUNCTION + 3.5 + oddness(switch) + shared - 0.25 * libm::logf(function.sites().len() as f32)
}

/// How many nats rarer a mistake is than a missing statement or a wrong test. An odd one may still
/// stand in for some other mistake nearby.
pub(super) fn oddness(switch: Switch) -> f32 {
    let Switch {
        site,
        alteration,
        within,
        ..
    } = switch;
    use Alteration::{
        Add, KeepLeft, KeepRight, Level, Like, Offset, Operator, Return, Scale, Set, Skip, Up,
    };
    use SiteKind::{Arithmetic, Body, Comparison, Condition, Operand, Result, Value};
    let is_a_call = site.text.ends_with(')') && !site.text.contains("contains(");
    match (site.kind, alteration) {
        _ if within.is_some() => {
            1.0 + oddness(Switch {
                within: None,
                ..switch
            })
        }
        (_, Add(_)) => 1.5,
        (Body(_), _) => 0.3,
        (_, Like(other)) if !are_alike(site.text, other.text) => 3.5,
        (_, Like(_) | Return(_)) => 1.0,
        (Result(Domain::Flag | Domain::Outcome | Domain::State), _) => 1.0,
        (Result(_), _) => 1.5,
        (Condition, Skip) => 0.0,
        (_, Alteration::Again | Alteration::Both) => 1.0,
        (Condition, _) if is_a_call => 1.5,
        (Comparison("==" | "!="), Operator(_)) | (Comparison(_), Operator("==")) => 3.0,
        (Comparison("==" | "!="), Offset(_)) => 1.5,
        (Comparison("==" | "!="), _) => 0.5,
        (Operand, Set(0.0 | 1.0)) if !is_a_call => 1.0,
        (Operand, Level | Up | Scale(-1.0)) => 1.8,
        (Operand, _) => 2.0,
        (Arithmetic(_), KeepLeft | KeepRight) => 0.3,
        (Arithmetic(_), _) => 1.2,
        (Value(Domain::Bit), Set(0.0)) => 0.7,
        (Value(Domain::Bit), _) => 2.5,
        _ => 0.0,
    }
}

/// Whether two expressions share a word, so that one could be typed for the other.
fn are_alike(a: &str, b: &str) -> bool {
    let words = |text| {
        str::split(text, |it: char| !it.is_alphabetic())
            .filter(|it| it.len() > 2 && !["self", "store"].contains(it))
    };
    words(a).any(|word| words(b).contains(&word))
}

pub(super) fn of_not_explaining(samples: &Samples, frames: impl Iterator<Item = usize>) -> f32 {
    UNEXPLAINED * samples.weigh(frames)
}

/// To say which frames diverge, of those in which a change matters.
fn of_verdicts(diverged: f32, agreeing: f32) -> f32 {
    let gamma = libm::lgammaf;
    let at_any_rate =
        gamma(diverged + agreeing + 2.0) - gamma(diverged + 1.0) - gamma(agreeing + 1.0);
    -log_sum([-at_any_rate, -TIE * agreeing]) + std::f32::consts::LN_2
}

pub(super) fn log_sum(logs: impl IntoIterator<Item = f32> + Clone) -> f32 {
    let most = logs.clone().into_iter().fold(f32::MIN, f32::max);
    most + libm::logf(logs.into_iter().map(|it| libm::expf(it - most)).sum())
}

/// A hypothesis's effects on the current samples, scaled up to those that it was not tried on.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub naming: f32,
    /// On failing samples, the most alike first.
    pub failing: Vec<Effect>,
    /// How much each of those stands for.
    scale: f32,
    /// The weight of the passing samples that it breaks.
    pub broken: f32,
    /// From 0 to 1: how nearly it reproduces all the frames in which it matters.
    pub exactness: f32,
    /// Whether it has met every sample in which it could matter.
    pub is_complete: bool,
}

/// The frames that a hypothesis accounts for most cheaply.
#[derive(Clone, Default)]
pub(super) struct Claim {
    pub samples: Vec<usize>,
    /// For each unit of weight.
    pub price: f32,
}

impl Tally {
    pub fn new(hypothesis: &Hypothesis, samples: &Samples, naming: f32) -> Self {
        let exposed = samples.exposed(&hypothesis.change, hypothesis.reach);
        let mut is_complete = true;
        let mut scale = |verdict: &FixedBitSet| {
            let mut all = exposed.clone();
            all.intersect_with(verdict);
            let tried = hypothesis.tried.iter().copied();
            let tried = tried.filter(|&it| all.contains(it)).collect_vec();
            let has_met_all = tried.len() == all.count_ones(..);
            is_complete &= has_met_all;
            match has_met_all || tried.is_empty() {
                true => 1.0,
                false => samples.weigh(all.ones()) / samples.weigh(tried.into_iter()),
            }
        };
        let effects = hypothesis.effects.iter().copied();
        let broken = effects.clone().map(|it| it.sample);
        let broken = samples.weigh(broken.filter(|&it| samples.passing.contains(it)));
        let failing = effects.filter(|it| samples.failing.contains(it.sample));
        let mut tally = Tally {
            naming,
            exactness: 0.0,
            failing: failing
                .sorted_by(|a, b| b.likeness.total_cmp(&a.likeness))
                .collect(),
            broken: broken * scale(&samples.passing),
            scale: scale(&samples.failing),
            is_complete,
        };
        let (all, reproduced) = tally.weights(samples);
        // Where there are several bugs, another is behind some of its frames.
        let share = reproduced / (0.75 * all + tally.broken).max(f32::MIN_POSITIVE);
        tally.exactness = share.min(1.0).powi(2);
        tally
    }

    /// The weight of the failing samples in which it matters, and of those that it reproduces.
    pub fn weights(&self, samples: &Samples) -> (f32, f32) {
        let weigh = |least: f32| {
            let alike = self.failing.iter().take_while(|it| it.likeness >= least);
            self.scale * samples.weigh(alike.map(|it| it.sample))
        };
        (weigh(0.0), weigh(REPRODUCED))
    }

    /// Whether it breaks no more than ties would.
    pub fn is_clean(&self, samples: &Samples) -> bool {
        self.broken <= 0.02 * self.weights(samples).0
    }

    /// Of the samples that are `open`, and at least as far as those that are as like as `least`.
    pub fn claim(&self, samples: &Samples, open: &FixedBitSet, least: f32) -> Claim {
        let all = self.weights(samples).0;
        let effects = self
            .failing
            .iter()
            .filter(|it| open.contains(it.sample))
            .collect_vec();
        let (mut weight, mut errors) = (0.0, 0.0);
        let mut best = (f32::INFINITY, 0);
        for (place, effect) in effects.iter().enumerate() {
            let more = self.scale * samples.all[effect.sample].weight;
            (weight, errors) = (
                weight + more,
                errors + more * (ERROR - self.saving(samples, effect)),
            );
            // Only a clear step down in likeness parts one bug's frames from another's.
            let step = |it: &Effect| (it.likeness * 4.0 + 0.5) as u8;
            let is_a_step = effects
                .get(place + 1)
                .is_none_or(|next| step(next) < step(effect));
            if is_a_step && effect.likeness <= least {
                let price = self.describe(weight, errors, all) / weight;
                if price < best.0 {
                    best = (price, place + 1);
                }
            }
        }
        Claim {
            samples: effects[..best.1].iter().map(|it| it.sample).collect(),
            price: best.0,
        }
    }

    /// The length of its description of these samples, on all of which it has been tried.
    pub fn cost_of(&self, samples: &Samples, frames: &FixedBitSet, total: f32) -> f32 {
        let (mut weight, mut errors) = (0.0, 0.0);
        for effect in self.failing.iter().filter(|it| frames.contains(it.sample)) {
            let more = samples.all[effect.sample].weight;
            (weight, errors) = (
                weight + more,
                errors + more * (ERROR - self.saving(samples, effect)),
            );
        }
        self.describe(weight, errors, self.weights(samples).0) + UNEXPLAINED * (total - weight)
    }

    /// What it saves on a frame's error, for each unit of weight. Where doing nothing would be as
    /// like, a likeness counts only if the change gives its other frames too.
    fn saving(&self, samples: &Samples, effect: &Effect) -> f32 {
        let shared = effect.likeness.min(samples.all[effect.sample].stillness);
        ERROR * (effect.likeness - (1.0 - 0.9 * self.exactness) * shared)
    }

    /// About what it adds to the description to take these samples on as well.
    pub fn cost_of_more(&self, samples: &Samples, frames: &FixedBitSet) -> f32 {
        let all = self.weights(samples).0;
        let each = TEMPER * libm::logf((all + self.broken + 2.0) / (all + 1.0));
        let own = self.failing.iter().filter(|it| frames.contains(it.sample));
        let saved = own
            .map(|it| samples.all[it.sample].weight * (DIVERGES - each + self.saving(samples, it)));
        UNEXPLAINED * samples.weigh(frames.ones()) - saved.sum::<f32>()
    }

    /// To give some frames a bug of their own, though this wider one accounts for them as well as
    /// their own best does: `likeness`. Among so many mutations, some always pick a part out of a
    /// bug's frames.
    pub fn cost_of_a_split(&self, samples: &Samples, frames: &FixedBitSet, likeness: f32) -> f32 {
        let (all, weight) = (self.weights(samples).0, samples.weigh(frames.ones()));
        let alike = self
            .failing
            .iter()
            .filter(|it| it.likeness >= likeness && frames.contains(it.sample));
        let share = samples.weigh(alike.map(|it| it.sample)) / weight;
        match share >= 0.7 && self.broken < 6.0 * all {
            true => share * (SPLIT + SPLIT_EACH * weight),
            false => 0.0,
        }
    }

    fn describe(&self, weight: f32, errors: f32, all: f32) -> f32 {
        let others = ANOTHERS * (all - weight).max(0.0);
        self.naming + errors + TEMPER * of_verdicts(weight, self.broken + others)
    }
}
