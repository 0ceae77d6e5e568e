//! Looking into one diverged frame, with ever dearer kinds of change until one is conclusive.

use asheron_physics::probe::Alteration;
use asheron_physics::quirks::Quirk;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::agenda::Depth;
use super::cost::{Claim, Tally, oddness};
use super::cover::jury;
use super::features::{FEATURES, INPUTS};
use super::fit::{EASED, REPRODUCED};
use super::fitting::fit_factor;
use super::hypothesis::{Change, Effect, Hypothesis, Reach};
use super::pool::{BROKEN_TO_CLEAR, Effort, Weighed};
use super::proposals::Seed;
use super::search::Search;
use super::world::find_missing;
use crate::parallel::par_map;

/// A change that reproduces this weight of frames, and breaks none, need not wait for the rest.
const CONCLUSIVE: f32 = 4.0;
/// So many of an inconclusive inquiry's best are kept, with so many of one function.
const FINALISTS: (usize, usize) = (36, 2);

/// Building geometry is slow, so only the first deep inquiries try mutations of that.
const GEOMETRY_SEEDS: usize = 12;
/// The failing samples that a known bug is tried on. It has no site to say where it could matter.
const PANEL: usize = 400;
/// So many clean changes are tried on many passing samples before an inquiry goes on.
const LEADS: usize = 12;

impl Search<'_> {
    /// Whether it found a bug.
    pub(super) fn inquire(&mut self, sample: usize, depth: Depth) -> bool {
        self.seeds.insert(sample);
        let rare = match depth {
            Depth::Usual => Vec::new(),
            _ => self.rare(sample, true),
        };
        (depth == Depth::Counts || self.has_a_lead(sample, &rare, depth))
            && self.weigh_all(sample, rare, depth)
    }

    /// Whether one of the changes that matter in the seed is conclusive, and has been applied.
    fn weigh_all(&mut self, sample: usize, rare: Vec<usize>, depth: Depth) -> bool {
        let seed = Seed::new(&self.study, sample);
        let mut found = seed.usual(&|_, _| true);
        found.extend(self.known(&seed, sample));
        let mut ids = self.enter(found);
        let is_a_quirk = |&id: &usize| matches!(self.pool[id].change, Change::Quirk(_));
        let quirks = ids.iter().copied().filter(is_a_quirk).collect_vec();
        let panel = self.study.samples.failing.ones().take(PANEL).collect();
        self.pool.test_on(&self.study, &quirks, &panel);
        ids.extend(rare);
        if depth > Depth::Usual {
            ids.extend(self.by_caller(sample, &ids));
        }
        let mut weighed = self.weigh_for(sample, &ids, EASED);
        let mut is_conclusive = self.is_conclusive(sample, &weighed, depth);
        // A rarer mistake elsewhere may look the same.
        if is_conclusive
            && depth == Depth::Usual
            && self.pool[weighed[0].id].change.switch().is_some()
        {
            ids.extend(self.rare(sample, false));
            weighed = self.weigh_for(sample, &ids, EASED);
            is_conclusive = self.is_conclusive(sample, &weighed, depth);
        }
        if is_conclusive {
            let claim = self.claim(sample, &weighed[0]);
            // What is of one trace alone has to wait until all have been seen.
            let general = weighed
                .iter()
                .filter(|it| !self.pool[it.id].change.is_local());
            let ids = general.map(|it| it.id).collect_vec();
            if self.adopt_the_best(&ids, claim.samples.into_iter().collect()) {
                return true;
            }
        }
        let is_reproduced = |best: &Weighed| best.tally.exactness > 0.4;
        if depth == Depth::Counts && !weighed.first().is_some_and(is_reproduced) {
            weighed = self.weigh_for(sample, &ids, 0.0);
        }
        (self.finalists).extend(self.pool.leaders(&weighed, FINALISTS.0, FINALISTS.1));
        if let Some(best) = weighed.first() {
            let claim = self.claim(sample, best).samples;
            self.agenda.note(&claim, depth, is_reproduced(best));
            // Other seeds would only find other parts of the same.
            let wider = self
                .wider(sample, &weighed)
                .map(|id| self.pool.tally(&self.study, id).failing);
            let given = wider
                .into_iter()
                .flatten()
                .filter(|it| it.likeness >= REPRODUCED);
            self.agenda
                .note(&given.map(|it| it.sample).collect_vec(), depth, false);
        }
        false
    }

    /// Whether some change helps in the seed, breaks nothing, and reproduces enough to be conclusive.
    /// This is quick, since most mutations are soon cleared for good.
    fn has_a_lead(&mut self, sample: usize, rare: &[usize], depth: Depth) -> bool {
        let (seed, pool) = (Seed::new(&self.study, sample), &self.pool);
        let mut found = seed.usual(&|switch, reach| !pool.has_broken(switch, reach));
        found.extend(self.known(&seed, sample));
        found.retain(|it| it.effects[0].likeness >= EASED);
        let mut ids = self.enter(found);
        ids.extend(
            rare.iter()
                .filter(|&&id| self.pool[id].likeness_in(sample) >= Some(EASED)),
        );
        ids.retain(|id| !self.finalists.contains(id) && !self.pool[*id].is_refuted);
        for (failing, passing) in [(0, 8), (0, 48), (24, 48), (24, 400)] {
            ids.retain(|&id| self.pool[id].broken < BROKEN_TO_CLEAR);
            let effort = Effort {
                failing,
                passing,
                broken: BROKEN_TO_CLEAR,
            };
            self.pool.test(&self.study, &ids, effort);
            if failing > 0 {
                let ranked = self.pool.rank(&self.study, &ids, &|_, it| {
                    -it.weights(&self.study.samples).1
                });
                if ranked.iter().any(|it| self.can_apply(it)) && passing > 100 {
                    self.agenda.promising.insert(sample);
                }
                let hopeful = ranked
                    .iter()
                    .filter(|it| self.is_enough(it, depth) || passing < 100 && self.can_apply(it))
                    .take(LEADS);
                ids = hopeful.map(|it| it.id).collect();
            }
        }
        !ids.is_empty()
    }

    /// Sums that help in the seed and break other frames may be wrong for only one of their callers.
    fn by_caller(&mut self, sample: usize, ids: &[usize]) -> Vec<usize> {
        let sum = |it: &Hypothesis| match it.change {
            Change::Mutation(switch) if it.likeness_in(sample) >= Some(REPRODUCED) => {
                let is_shared = switch.function().layer == "math" && switch.within.is_none();
                (is_shared && oddness(switch) <= 1.5).then_some((switch, it.reach))
            }
            _ => None,
        };
        let sums = ids.iter().filter(|&&id| sum(&self.pool[id]).is_some());
        let sums = sums.copied().collect_vec();
        let effort = Effort {
            failing: 0,
            passing: 400,
            broken: 1,
        };
        self.pool.test(&self.study, &sums, effort);
        let breaking = sums
            .iter()
            .map(|&id| &self.pool[id])
            .filter(|it| it.broken > 0);
        let found = Seed::new(&self.study, sample).by_caller(breaking.filter_map(sum).collect());
        let effects = sums.iter().flat_map(|&id| &self.pool[id].effects);
        let mut broken: FixedBitSet = effects.map(|it| it.sample).collect();
        broken.intersect_with(&self.study.samples.passing);
        let mut ids = self.enter(found);
        self.pool.test_on(&self.study, &ids, &broken);
        ids.retain(|&id| self.pool[id].broken == 0);
        ids
    }

    /// The changes that are too dear to try on every seed.
    fn rare(&mut self, sample: usize, with_geometry: bool) -> Vec<usize> {
        if let Some(ids) = self.rare_by_seed.get(&sample) {
            return ids.clone();
        }
        let (pool, study) = (&self.pool, &self.study);
        let is_open = |switch, reach| !pool.is_cleared(study, switch, reach);
        let with_geometry =
            with_geometry && self.rare_by_seed.len() < GEOMETRY_SEEDS + self.findings.len();
        let seed = Seed::new(study, sample);
        let mut found = seed.unusual();
        let trace = study.samples.all[sample].at.trace;
        // A motion case has no world, and its ticks report all their state.
        if !study.traces[trace].is_a_motion_case() {
            found.extend(seed.in_set_up(with_geometry, &is_open));
            found.extend(seed.in_history(&is_open));
            let missing = find_missing(study, [trace], None);
            found.extend(missing.and_then(|it| seed.attempt(it, Reach::History)));
        }
        let ids = self.enter(found);
        self.rare_by_seed.insert(sample, ids.clone());
        ids
    }

    /// The known bugs that have not been found, and the allowed ones, which may have been fixed.
    pub(super) fn untried_quirks(&self) -> Vec<(Change, Reach)> {
        let is_untried = |&quirk: &Quirk| {
            let is_a_feature = FEATURES.iter().any(|it| it.quirk() == Some(quirk));
            let is_found = self.findings.iter().any(|it| it.quirk() == Some(quirk));
            !is_found
                && (self.study.patch.quirks.contains(quirk) || !self.is_blind && !is_a_feature)
        };
        let reach = |quirk: Quirk| match quirk.description().needs_history {
            true => Reach::History,
            false => Reach::Frame,
        };
        let quirks = Quirk::ALL.iter().copied().filter(is_untried);
        quirks.map(|it| (Change::Quirk(it), reach(it))).collect()
    }

    /// Takes for seeds the frames that known bugs reproduce, which saves seeking them.
    pub(super) fn follow_known_bugs(&mut self) {
        const ATTEMPTS: usize = 2;
        let mut attempts = Vec::new();
        loop {
            let quirks = self.untried_quirks().into_iter();
            let ids = self.enter(
                quirks
                    .map(|(change, reach)| Hypothesis::new(change, reach))
                    .collect(),
            );
            let samples = &self.study.samples;
            self.pool.test_on(
                &self.study,
                &ids,
                &samples.failing.ones().take(PANEL).collect(),
            );
            let ranked = self
                .pool
                .rank(&self.study, &ids, &|_, it| -it.weights(samples).1);
            let mut has_found = false;
            for Weighed { id, tally, .. } in ranked {
                let samples = &self.study.samples;
                let is_a_seed = |it: &&Effect| {
                    let at = samples.all[it.sample].at;
                    it.likeness >= REPRODUCED
                        && samples.failing.contains(it.sample)
                        && self.study.is_asked(at)
                };
                let Some(seed) = tally.failing.iter().find(is_a_seed).map(|it| it.sample) else {
                    continue;
                };
                self.pool.test(
                    &self.study,
                    &[id],
                    Effort {
                        failing: 64,
                        passing: 400,
                        broken: BROKEN_TO_CLEAR,
                    },
                );
                let tally = self.pool.tally(&self.study, id);
                let is_hopeful = self.is_enough(
                    &Weighed {
                        id,
                        tally,
                        score: 0.0,
                    },
                    Depth::Usual,
                );
                if is_hopeful && attempts.iter().filter(|&&it| it == id).count() < ATTEMPTS {
                    attempts.push(id);
                    self.seeds.insert(seed);
                    has_found |= self.weigh_all(seed, Vec::new(), Depth::Usual);
                }
            }
            if !has_found {
                return;
            }
        }
    }

    /// The known bugs, the features and the inputs.
    fn known(&self, seed: &Seed<'_, '_>, sample: usize) -> Vec<Hypothesis> {
        let mut changes = self.untried_quirks();
        changes.extend(FEATURES.iter().map(|it| (Change::Lacking(it), it.reach())));
        let trace = self.study.samples.all[sample].at.trace;
        let of_seed = &self.study.traces[trace];
        let is_handed_its_motion = !of_seed.is_animated && !of_seed.is_a_motion_case();
        changes.extend(
            INPUTS
                .iter()
                .filter(|_| is_handed_its_motion)
                .filter_map(|input| {
                    let factor = fit_factor(&self.study, sample, input.site())?;
                    let switch = input
                        .site()
                        .always(Alteration::Scale((factor * 1e5).round() / 1e5));
                    // A mover that hardly moves in one scenario is stuck there, whatever its input.
                    let scopes = [None, Some(trace)].into_iter();
                    let scopes = scopes.take(if factor < 0.25 { 1 } else { 2 });
                    Some(scopes.map(move |only| (Change::Input(input, switch, only), Reach::Frame)))
                })
                .flatten(),
        );
        let helps = |it: &Hypothesis| it.effects[0].likeness >= EASED;
        let tried = par_map(changes, |(change, reach)| {
            seed.attempt(change, reach).filter(helps)
        });
        tried.into_iter().flatten().collect()
    }

    fn enter(&mut self, found: Vec<Hypothesis>) -> Vec<usize> {
        found.into_iter().map(|it| self.pool.insert(it)).collect()
    }

    /// Of those that are at least so like the seed's error, by the price of accounting for it.
    fn weigh_for(&mut self, sample: usize, ids: &[usize], least: f32) -> Vec<Weighed> {
        let likeness = |&id: &usize| Some((id, self.pool[id].likeness_in(sample)?));
        let standing = ids.iter().filter(|&&id| !self.pool[id].is_refuted);
        let likenesses: std::collections::BTreeMap<_, _> = standing
            .filter_map(likeness)
            .filter(|it| it.1 >= least)
            .collect();
        let samples = &self.study.samples;
        let price = |id: usize, tally: &Tally| {
            let likeness = likenesses[&id];
            tally.claim(samples, &samples.failing, likeness).price + 2.0 * (1.0 - likeness)
        };
        self.pool.weigh(
            &self.study,
            &likenesses.keys().copied().collect_vec(),
            &price,
        )
    }

    fn claim(&self, sample: usize, weighed: &Weighed) -> Claim {
        let (samples, likeness) = (
            &self.study.samples,
            self.pool[weighed.id].likeness_in(sample),
        );
        (weighed.tally).claim(samples, &samples.failing, likeness.unwrap_or(1.0))
    }

    /// Whether it breaks nothing, and gives the build's state in much of what it touches.
    pub(super) fn can_apply(&self, Weighed { id, tally, .. }: &Weighed) -> bool {
        let samples = &self.study.samples;
        let helped = tally.failing.iter().filter(|it| it.likeness >= EASED);
        let all = tally.failing.iter().map(|it| it.sample);
        !matches!(self.pool[*id].change, Change::Sometimes(_))
            && !self.pool[*id].is_refuted
            && tally.is_clean(samples)
            && tally
                .failing
                .first()
                .is_some_and(|it| it.likeness >= REPRODUCED)
            && 2.0 * samples.weigh(helped.map(|it| it.sample)) >= samples.weigh(all)
    }

    fn is_enough(&self, weighed: &Weighed, depth: Depth) -> bool {
        let (all, reproduced) = weighed.tally.weights(&self.study.samples);
        let (least, share) = match self.pool[weighed.id].change {
            ref change if change.is_local() => return false,
            Change::Quirk(quirk) if self.pool.is_akin(quirk) => (0.0, 0.0),
            Change::Quirk(_) | Change::Lacking(_) => (0.5 * CONCLUSIVE, 0.0),

            // A rare mistake may give all that this one does, and more.
            _ if depth == Depth::Usual => (CONCLUSIVE, 0.85),
            _ => (CONCLUSIVE, 0.4),
        };
        // In one trace, missing objects or a wrong input may do as well.
        let traces = weighed
            .tally
            .failing
            .iter()
            .map(|it| self.study.samples.all[it.sample].at.trace);
        let is_general = !traces.clone().all_equal()
            || matches!(self.pool[weighed.id].change, Change::Quirk(it) if self.pool.is_akin(it));
        is_general && self.can_apply(weighed) && reproduced >= least && reproduced >= share * all
    }

    fn is_conclusive(&mut self, sample: usize, weighed: &[Weighed], depth: Depth) -> bool {
        weighed.first().is_some_and(|it| self.is_enough(it, depth))
            && self.wider(sample, weighed).is_none()
    }

    /// The rival, if any, that accounts for a wider bug, of whose frames the best only picks some.
    fn wider(&mut self, sample: usize, weighed: &[Weighed]) -> Option<usize> {
        let claimed = self.claim(sample, &weighed[0]).samples;
        let own = jury(&claimed.into_iter().collect());
        let weight = weighed[0].tally.weights(&self.study.samples).1;
        let is_wider = |it: &&Weighed| {
            it.tally.weights(&self.study.samples).1 > f32::max(weight + 2.0, 1.15 * weight)
        };
        let mut wider = weighed.iter().filter(is_wider).collect_vec();
        // Those weights are estimates from different samples, so the best meets its rivals' frames.
        let given = |it: &Tally| -> FixedBitSet {
            let alike = it.failing.iter().filter(|it| it.likeness >= REPRODUCED);
            alike.map(|it| it.sample).collect()
        };
        let theirs = wider.iter().flat_map(|it| given(&it.tally).into_ones());
        (self.pool).test_on(&self.study, &[weighed[0].id], &theirs.collect());
        let ours = given(&self.pool.tally(&self.study, weighed[0].id));
        wider.retain(|it| {
            let (theirs, samples) = (given(&it.tally), &self.study.samples);
            10.0 * samples.weigh(theirs.difference(&ours)) > samples.weigh(theirs.ones())
        });
        let wider = wider.iter().map(|it| it.id).collect_vec();
        self.pool.test_on(&self.study, &wider, &own);
        let samples = &self.study.samples;
        let alone = weighed[0]
            .tally
            .cost_of(samples, &own, samples.weigh(own.ones()));
        wider.into_iter().find(|&id| {
            let wide = self.pool.tally(&self.study, id);
            wide.cost_of_more(samples, &own)
                < alone + wide.cost_of_a_split(samples, &own, REPRODUCED)
        })
    }
}
