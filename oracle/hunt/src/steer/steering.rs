//! Spending a small, fixed share of a hunt on the sites that have not mattered yet.

use std::cmp::Reverse;
use std::collections::HashMap;

use asheron_engine::compare::{Options, Playback};
use asheron_physics::probe::{Function, Hit, Site, SiteKind, functions, sites};
use asheron_results::SiteCounts;
use fastrand::Rng;
use fixedbitset::FixedBitSet;

use super::study::{Study, Way, Witness};

/// At first one case in so many is studied, and in the end one in that many.
const OFTEN: usize = 4;
const SELDOM: usize = 128;
/// How many altered frames a study may play.
const ALLOWANCE: usize = 128;
/// In how many of a case's frames it tries one way.
const FRAMES_A_WAY: usize = 2;
/// Watching costs by the visit. So a function is watched in so few of the studies that it has this
/// many visits a study, which for a rare one is all of them.
const VISITS_A_STUDY: u64 = 300;
/// A site that outlasted so many altered frames was hard to make matter.
const HARD: usize = 8;
/// A lead is the least tried of so many.
const RIVALS: usize = 8;

/// The sites that a mistake can be put in, as blame counts them.
pub fn alterable_sites() -> FixedBitSet {
    let is_a_quirk = |site: &Site| site.text.trim_start_matches('!').starts_with("quirk!");
    let can_be_altered = |site: &&Site| {
        site.kind != SiteKind::Operand && !site.alterations().is_empty() && !is_a_quirk(site)
    };
    let mut alterable = FixedBitSet::with_capacity(sites().len());
    alterable.extend(sites().iter().filter(can_be_altered).map(|it| it.index));
    alterable
}

pub struct Steering {
    alterable: FixedBitSet,
    /// Those that have not mattered.
    open: FixedBitSet,
    branches: FixedBitSet,
    /// How many altered frames each way has had.
    spent: HashMap<Way, usize>,
    /// The ways through open sites, each with the plan that took it first.
    leads: Vec<(Way, usize)>,
    /// For each function: the studies that watched it, and their visits to its sites.
    watched: Vec<(u64, u64)>,
}

/// What the study of a case showed.
pub struct Outcome {
    pub witnesses: Vec<Witness>,
    branches: FixedBitSet,
    /// Every way through an open site, with the altered frames that it had.
    spent: Vec<(Way, usize)>,
    /// By function, for those that were watched.
    visits: Vec<Option<u64>>,
}

impl Default for Steering {
    fn default() -> Self {
        let alterable = alterable_sites();
        Steering {
            open: alterable.clone(),
            alterable,
            branches: no_branches(),
            spent: HashMap::new(),
            leads: Vec::new(),
            watched: vec![(0, 0); functions().len()],
        }
    }
}

/// A bit for each outcome of each site.
fn no_branches() -> FixedBitSet {
    FixedBitSet::with_capacity(sites().len() * u8::BITS as usize)
}

/// Arithmetic has the most visits, and its branches say the least about a case.
fn has_branches(function: &Function) -> bool {
    function.layer != "math"
}

impl Steering {
    /// Whether the case of this number is to be studied.
    pub fn is_due(case: usize) -> bool {
        case.is_multiple_of((case / 128).clamp(OFTEN, SELDOM))
    }

    /// A case that `was_kept` by an earlier hunt has something to show, and is watched whole.
    pub fn study(
        &self,
        playback: &Playback,
        options: &Options,
        number: usize,
        was_kept: bool,
    ) -> Option<Outcome> {
        let mut rng = Rng::with_seed(number as u64);
        let has_its_turn = |function: &&Function| {
            let (studies, visits) = self.watched[function.index];
            let period = (visits / studies.max(1) / VISITS_A_STUDY).max(1);
            rng.u64(..period) == 0 || was_kept && has_branches(function)
        };
        let watched: Vec<_> = functions().iter().filter(has_its_turn).collect();
        let mut visits = vec![None; functions().len()];
        watched.iter().for_each(|it| visits[it.index] = Some(0));
        let mut outcomes = vec![0; sites().len()];
        let mut study = Study::new(playback, options, &watched, |hit: &Hit| {
            *visits[hit.site.function().index].get_or_insert(0) += u64::from(hit.visits);
            outcomes[hit.site.index] |= hit.outcomes;
            self.open.contains(hit.site.index)
        })?;

        let mut branches = no_branches();
        for (site, outcomes) in sites().iter().zip(outcomes) {
            if outcomes != 0 && has_branches(site.function()) {
                let bits = (0..u8::BITS as usize).filter(|bit| outcomes >> bit & 1 == 1);
                branches.extend(bits.map(|bit| site.index * u8::BITS as usize + bit));
            }
        }
        let (witnesses, spent) = self.experiment(&mut study, &mut rng);
        Some(Outcome {
            witnesses,
            branches,
            spent,
            visits,
        })
    }

    /// The least tried ways go first, so that a site which can never matter costs less and less.
    fn experiment(&self, study: &mut Study, rng: &mut Rng) -> (Vec<Witness>, Vec<(Way, usize)>) {
        let mut ways: Vec<_> = std::mem::take(&mut study.ways).into_iter().collect();
        ways.sort_by_cached_key(|(way, _)| (self.spent_on(*way), rng.u32(..)));
        let (mut witnesses, mut spent, mut total) = (Vec::<Witness>::new(), Vec::new(), 0);
        for (way, mut frames) in ways {
            let (before, is_its) = (total, |it: &Witness| it.mutation.site.index == way.site);
            if total < ALLOWANCE && !witnesses.iter().any(is_its) {
                rng.shuffle(&mut frames);
                let is_hard = self.spent_on(way) >= HARD;
                let is_whole = way.is_in_set_up() || way.may_linger() && is_hard && rng.bool();
                witnesses.extend(way.mutations().find_map(|mutation| {
                    if is_whole {
                        let witness = study.throughout(mutation, way.is_in_set_up());
                        total += witness.map_or(study.length(), |it| it.frame + 1);
                        return witness;
                    }
                    frames.iter().take(FRAMES_A_WAY).find_map(|&frame| {
                        total += 1;
                        study.in_frame(mutation, frame)
                    })
                }));
            }
            spent.push((way, total - before));
        }
        (witnesses, spent)
    }

    fn spent_on(&self, way: Way) -> usize {
        self.spent.get(&way).copied().unwrap_or(0)
    }

    /// Says whether the case is worth keeping: it took a branch first, or made a hard site matter.
    /// If so, it is known from now on as `plan`.
    pub fn learn(&mut self, outcome: &Outcome, plan: Option<usize>) -> bool {
        let is_hard_won = |witness: &Witness| {
            let site = witness.mutation.site.index;
            let mut ways = outcome.spent.iter().filter(|it| it.0.site == site);
            self.open.contains(site) && ways.any(|it| self.spent_on(it.0) >= HARD)
        };
        let is_kept = !outcome.branches.is_subset(&self.branches)
            || outcome.witnesses.iter().any(is_hard_won);
        self.branches.union_with(&outcome.branches);
        for (watched, visits) in self.watched.iter_mut().zip(&outcome.visits) {
            if let Some(visits) = visits {
                *watched = (watched.0 + 1, watched.1 + visits);
            }
        }
        for &(way, frames) in &outcome.spent {
            if let Some(plan) = plan.filter(|_| is_kept && !self.spent.contains_key(&way)) {
                self.leads.push((way, plan));
            }
            *self.spent.entry(way).or_default() += frames;
        }
        for witness in &outcome.witnesses {
            self.open.remove(witness.mutation.site.index);
        }
        self.leads.retain(|it| self.open.contains(it.0.site));
        is_kept
    }

    /// A plan that runs a site which has not mattered, and seldom had the chance.
    pub fn lead(&self, rng: &mut Rng) -> Option<usize> {
        let rivals = (0..RIVALS).filter_map(|_| rng.choice(&self.leads));
        rivals.min_by_key(|it| self.spent_on(it.0)).map(|it| it.1)
    }

    pub fn branches(&self) -> usize {
        self.branches.count_ones(..)
    }

    pub fn counts(&self) -> SiteCounts {
        let alterable = |function: &Function| {
            let own = function.sites().iter().map(|it| it.index);
            own.filter(|&it| self.alterable.contains(it)).collect()
        };
        let mut unchecked: Vec<(_, Vec<_>)> =
            functions().iter().map(|it| (it, alterable(it))).collect();
        unchecked.retain(|(_, own)| !own.is_empty() && own.iter().all(|&it| self.open[it]));
        unchecked.sort_by_key(|(_, own)| Reverse(own.len()));
        let all = self.alterable.count_ones(..);
        SiteCounts {
            all,
            checked: all - self.open.count_ones(..),
            unchecked_functions: unchecked.iter().map(|it| it.0.name.to_string()).collect(),
        }
    }
}
