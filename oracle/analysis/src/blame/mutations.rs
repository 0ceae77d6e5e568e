//! The search for a mutation that nobody has catalogued. A round finds one cause.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::{Hit, Site, SiteKind};
use itertools::Itertools;

use super::candidates::{Candidate, Tried};
use super::cause::Hypothesis;
use super::fit::{Grade, PARTIAL};
use super::ranking::Ranking;
use super::study::{At, Study, spread};
use super::survey::{FrameDetail, Spectrum, Survey, Way, is_decision};
use super::trial::Reach;
use super::weigh::{Scorer, Weighed};
use crate::parallel::par_map;

/// The diverged frames that each mutation is tried on.
const TARGETS: usize = 16;
/// The most of those that are scanned for mutations, in the first round and in later ones.
const SEEDS: [usize; 2] = [3, 1];
/// The most new mutations that one scan hands on to be weighed.
const CANDIDATES: usize = 500;
const CANDIDATES_BEYOND_THE_FRAME: usize = 60;
/// The most diverged frames on which a round's winner is tried.
const CONFIRMED: usize = 2000;

pub(super) struct Search<'a> {
    study: &'a Study<'a>,
    survey: Survey,
    rounds: usize,
    /// Whether frames that are within tolerance have had their one round.
    tried_close: bool,
}

/// What one round has learnt so far.
struct Round<'a> {
    scorer: Scorer<'a>,
    spectrum: Spectrum<'a>,
    /// The best first.
    weighed: Vec<Weighed>,
    /// The sites at which some mutation changes a seed's outcome.
    influential: BTreeSet<usize>,
}

impl<'a> Search<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        Search {
            study,
            survey: Survey::new(study),
            rounds: 0,
            tried_close: false,
        }
    }

    /// Finds the cause of some of the `open` frames.
    pub fn round(&mut self, open: &[At]) -> Option<Hypothesis> {
        let study = self.study;
        let usable = (open.iter()).filter(|&&at| self.survey.footprint(at).is_usable());
        let (far, close): (Vec<At>, Vec<At>) =
            usable.partition(|&&at| study.result(at).fit.grade() == Grade::Far);
        if far.is_empty() && std::mem::replace(&mut self.tried_close, true) {
            return None;
        }
        let diverged = if far.is_empty() { close } else { far };
        let detail = |&at: &At| FrameDetail::new(study, at, Reach::Frame);
        let targets: Vec<_> = par_map(&sample(&diverged), detail)
            .into_iter()
            .flatten()
            .collect();
        let mut round = Round {
            scorer: Scorer {
                study,
                survey: &self.survey,
                targets: &targets,
                diverged: diverged.len(),
            },
            spectrum: self.survey.spectrum(&diverged),
            weighed: Vec::new(),
            influential: BTreeSet::new(),
        };
        let seeds = round.search(self.rounds == 0);
        self.rounds += 1;
        let ranking = Ranking::new(
            &round.scorer,
            &round.spectrum,
            &round.weighed,
            &seeds,
            &round.influential,
            &diverged,
        );
        let frames = round.frames_of(&ranking, open, seeds.first()?.at);
        ranking.into_hypothesis(frames)
    }
}

/// Each trace's first diverged frame is the cleanest evidence, so those fill half of the sample.
fn sample(diverged: &[At]) -> Vec<At> {
    let mut firsts = diverged.to_vec();
    firsts.dedup_by_key(|at| at.trace);
    let mut sample = spread(firsts, TARGETS / 2);
    let others = diverged.iter().filter(|at| !sample.contains(at));
    sample.extend(spread(others.copied().collect(), TARGETS - sample.len()));
    sample
}

impl<'a> Round<'a> {
    /// Tries ever dearer kinds of mutation until one fits. Returns the frames that it scanned.
    fn search(&mut self, is_first: bool) -> Vec<&'a FrameDetail> {
        let most_seeds = SEEDS[usize::from(!is_first)];
        let study = self.scorer.study;
        let mut seeds: Vec<&FrameDetail> = Vec::new();
        while seeds.len() < most_seeds && !self.is_settled() {
            let Some(seed) = self.next_seed(&seeds) else {
                break;
            };
            seeds.push(seed);
            let mut hits = self.by_suspicion(seed);
            self.consider(seed.scan(study, &hits));
            if seeds.len() == 1 && !self.is_settled() {
                hits.retain(|hit| self.influential.contains(&hit.site.index));
                let mut tried = seed.scan_factors(study, &hits);
                hits.retain(|hit| hit.site.kind == SiteKind::Operand);
                tried.extend(seed.scan_mix_ups(study, &hits));
                self.consider(tried);
            }
        }
        for reach in [Reach::SetUp, Reach::History, Reach::Geometry] {
            if let Some(seed) = seeds.first().filter(|_| is_first && !self.is_settled()) {
                self.scan_beyond(seed, reach);
            }
        }
        seeds
    }

    /// Whether one mutation accounts for nearly all the frames, and breaks nothing.
    fn is_settled(&self) -> bool {
        let best = self.weighed.first();
        best.is_some_and(|best| best.is_clean() && best.recall >= 0.8)
    }

    /// A frame that the best mutation so far does not reproduce, of another trace, and quick to run.
    fn next_seed(&self, seeds: &[&FrameDetail]) -> Option<&'a FrameDetail> {
        let targets = self.scorer.targets.iter();
        let unused = targets.filter(|target| seeds.iter().all(|seed| seed.at != target.at));
        unused.min_by_key(|target| {
            let explains = |best: &Weighed| self.scorer.credit(best.candidate, target.at) > PARTIAL;
            let is_explained = self.weighed.first().is_some_and(explains);
            let is_alike = seeds.iter().any(|seed| seed.at.trace == target.at.trace);
            // With several bugs, a frame that lacks the most suspicious branch has a rarer one.
            let suspicion = target.hits.iter().map(|it| self.spectrum.suspicion_of(it));
            let typicality = (suspicion.fold(0.0, f64::max) * 20.0) as i32;
            (is_explained, is_alike, -typicality, target.footprint.fuel)
        })
    }

    fn by_suspicion<'c>(&self, seed: &'c FrameDetail) -> Vec<&'c Hit> {
        let suspicion = |hit: &Hit| self.spectrum.suspicion_of(hit);
        let by_suspicion = |a: &&Hit, b: &&Hit| suspicion(b).total_cmp(&suspicion(a));
        seed.retail_hits().sorted_by(by_suspicion).collect()
    }

    /// Tries the sites that run only before the seed's frame, the rarest first.
    fn scan_beyond(&mut self, seed: &FrameDetail, reach: Reach) {
        let study = self.scorer.study;
        let lesser = match reach {
            Reach::Frame | Reach::SetUp => Reach::Frame,
            Reach::History => Reach::SetUp,
            Reach::Geometry => Reach::History,
        };
        let [wide, narrow] = [reach, lesser].map(|it| FrameDetail::new(study, seed.at, it));
        let is_from_the_start = study.traces[seed.at.trace].segment.before.is_none();
        let Some((wide, narrow)) = wide.zip(narrow).filter(|_| is_from_the_start) else {
            return;
        };
        let visits = narrow.hits.iter().map(|hit| (hit.site.index, hit.visits));
        let visits: BTreeMap<_, _> = visits.collect();
        let runs_earlier = |hit: &&Hit| match visits.get(&hit.site.index) {
            // Of what runs in every frame, only the motion layer keeps state of its own.
            Some(&later) if reach == Reach::History => {
                hit.visits > later && hit.site.function().layer == "motion"
            }
            Some(&later) => hit.visits > later,
            None => true,
        };
        let mut hits: Vec<&Hit> = wide.retail_hits().filter(runs_earlier).collect();
        let commonness = |hit: &Hit| Way::taken(hit).map(|way| self.spectrum.counts(way).1).min();
        hits.sort_by_key(|hit| (hit.site.kind == SiteKind::Operand, commonness(hit)));
        self.consider(wide.scan(study, &hits));
    }

    /// Weighs the mutations that helped, and the other mutations at the sites of those that reproduced.
    fn consider(&mut self, mut tried: Vec<Tried>) {
        let site = |tried: &Tried| -> &'static Site { tried.candidate.switch.site };
        let mattering = tried.iter().filter(|tried| tried.matters);
        self.influential
            .extend(mattering.map(|tried| site(tried).index));
        tried.retain(Tried::helps);
        tried.sort_by(|a, b| b.credit.total_cmp(&a.credit));
        let mut candidates: Vec<Candidate> = Vec::new();
        for tried in &tried {
            let reach = tried.candidate.reach;
            let most = match reach {
                Reach::Frame => CANDIDATES,
                _ => CANDIDATES_BEYOND_THE_FRAME,
            };
            // What only comes nearer is worth less trouble.
            let reproduces = tried.credit > PARTIAL;
            if candidates.len() >= if reproduces { most } else { most / 4 } {
                break;
            }
            let mut switches = vec![tried.candidate.switch];
            if reproduces && is_decision(site(tried)) {
                let always = |alteration| site(tried).always(alteration);
                switches.extend(site(tried).alterations().into_iter().map(always));
            }
            for switch in switches {
                let candidate = Candidate { switch, reach };
                let is_known = self.weighed.iter().any(|it| it.candidate == candidate);
                if !is_known && !candidates.contains(&candidate) {
                    candidates.push(candidate);
                }
            }
        }
        self.scorer.weigh(&mut self.weighed, candidates);
    }

    /// The open frames that go with the round's first suspect.
    fn frames_of(&self, ranking: &Ranking<'_>, open: &[At], seed: At) -> Vec<At> {
        let reaches = |at: At, ways: &[Way]| self.scorer.survey.footprint(at).has_any(ways);
        let belongs = |&(place, &at): &(usize, &At)| match ranking.winner() {
            Some(best) if best.is_clean() && (place < CONFIRMED || best.recall < 0.8) => {
                self.scorer.credit(best.candidate, at) > PARTIAL
            }
            Some(best) if best.candidate.reach != Reach::Frame || best.recall < 0.6 => {
                at == seed || self.scorer.credit(best.candidate, at) > 0.0
            }
            // The true mutation is not quite this one, so its frames are those that come this way.
            Some(best) => reaches(at, &Way::changed_by(&best.candidate.switch)),
            None => at == seed || reaches(at, ranking.likeliest_way().as_slice()),
        };
        let own = par_map(open.iter().enumerate(), |it| belongs(&it).then_some(*it.1));
        own.into_iter().flatten().collect()
    }
}
