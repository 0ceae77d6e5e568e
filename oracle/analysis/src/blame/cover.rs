//! Sharing out the frames that no inquiry settled, and ranking the suspects for each share.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cost::{Tally, UNEXPLAINED};
use super::fit::{REPRODUCED, WHOLLY};
use super::hypothesis::{Change, Hypothesis, Reach};
use super::pool::{THOROUGH, Weighed};
use super::search::Search;
use super::study::spread;
use super::world::find_missing;
use crate::parallel::par_map;

/// The most failing samples on which every finalist is tried, and every suspect for one cause.
const PANEL: usize = 600;
const JURY: usize = 160;
/// The best may turn out to break frames that were not sampled. So many suspects get their turn.
const ATTEMPTS: usize = 4;
/// The most traces that are searched for more missing objects, once one lacks some.
const LACKING_TRACES: usize = 256;
/// Suspects that are so many nats behind are still worth a question to the build.
const WORTH_ASKING: f32 = 7.0;
const RIVALS_ASKED: usize = 8;
const ROUNDS_OF_ASKING: usize = 2;

/// The failing samples that one bug is thought to cause.
struct Share {
    frames: FixedBitSet,
    cost: f32,
    /// How like them a wider account has to be, to be as good.
    likeness: f32,
}

impl Search<'_> {
    /// Whether it applied something, so that there may be new frames to look into. Otherwise it has
    /// recorded all the causes that are left.
    pub(super) fn settle(&mut self, may_go_on: bool) -> bool {
        let standing = self
            .finalists
            .iter()
            .filter(|&&id| !self.pool[id].is_refuted);
        let ids = standing.copied().collect_vec();
        let panel = self.study.samples.failing.ones().take(PANEL).collect();
        self.pool.test_on(&self.study, &ids, &panel);
        let finalists = self.pool.rank(&self.study, &ids, &|_, _| 0.0);
        let shares = self.merged(self.share_out(&finalists), &finalists);

        let (mut left, mut has_applied) = (Vec::new(), false);
        for Share { mut frames, .. } in shares {
            frames.intersect_with(&self.study.samples.failing);
            let touches =
                |it: &&Weighed| it.tally.failing.iter().any(|it| frames.contains(it.sample));
            let ids = finalists
                .iter()
                .filter(touches)
                .map(|it| it.id)
                .collect_vec();
            if self.adopt_the_best(&ids, frames.clone()) {
                has_applied = true;
            } else {
                left.push((ids, frames));
            }
        }
        if has_applied && may_go_on {
            return true;
        }
        for (ids, mut frames) in left {
            let failing = self.study.samples.failing.clone();
            frames.intersect_with(&failing);
            let ranked = self.rank_for(&ids, &frames);
            if ranked.is_empty() || frames.is_clear() {
                continue;
            }
            let ranked = self.ask_about(ranked, &mut frames);
            // A wide bug has more frames than the panel.
            self.pool.test_on(&self.study, &[ranked[0].id], &failing);
            let effects = self.pool[ranked[0].id].effects.iter();
            let own = effects.clone().filter(|it| frames.contains(it.sample));
            let least = own.map(|it| it.likeness).fold(1.0, f32::min);
            let more = effects.filter(|it| {
                failing.contains(it.sample) && !panel.contains(it.sample) && it.likeness >= least
            });
            let more: FixedBitSet = more.map(|it| it.sample).collect();
            let finding = self.finding(&ranked, &frames, &more, None, true);
            self.findings.extend(finding);
            self.study.forget_made_failures();
        }
        false
    }

    /// Applies the best suspect for these frames, if that reproduces them and breaks nothing.
    pub(super) fn adopt_the_best(&mut self, ids: &[usize], mut frames: FixedBitSet) -> bool {
        let mut is_adopted = false;
        for attempt in 0..ATTEMPTS {
            let mut ranked = self.rank_for(ids, &frames);
            if attempt == 0 && self.widen(&ranked, &mut frames) {
                ranked = self.rank_for(ids, &frames);
            }
            if attempt == 0 && ranked.first().is_some_and(|it| self.can_apply(it)) {
                ranked = self.ask_about(ranked, &mut frames);
            }
            if !ranked.first().is_some_and(|it| self.can_apply(it)) {
                break;
            }
            is_adopted = self.adopt_with_its_like(&ranked, &frames);
            if is_adopted {
                break;
            }
        }
        self.study.forget_made_failures();
        is_adopted
    }

    /// A build that lacks objects in three worlds is likely to in others.
    fn adopt_with_its_like(&mut self, ranked: &[Weighed], frames: &FixedBitSet) -> bool {
        let mut ranked = ranked.to_vec();
        let lacks = self
            .findings
            .iter()
            .filter(|it| matches!(it.change(), Change::Missing(..)));
        if let Change::Missing(_, address) = self.pool[ranked[0].id].change
            && lacks.count() >= 2
        {
            let traces = self
                .study
                .open_frames()
                .map(|at| at.trace)
                .dedup()
                .collect();
            if let Some(all) =
                find_missing(&self.study, spread(traces, LACKING_TRACES), Some(address))
            {
                ranked[0].id = self.pool.insert(Hypothesis::new(all, Reach::History));
                self.pool.test_on(&self.study, &[ranked[0].id], frames);
            }
        }
        self.adopt(&ranked, frames, true)
    }

    /// Again and again, the frames that some hypothesis accounts for at the lowest price.
    fn share_out(&self, finalists: &[Weighed]) -> Vec<Share> {
        let samples = &self.study.samples;
        let (mut open, mut shares) = (samples.failing.clone(), Vec::new());
        loop {
            let claims = finalists
                .iter()
                .map(|it| it.tally.claim(samples, &open, 1.0));
            let best = claims.min_by(|a, b| a.price.total_cmp(&b.price));
            let Some(best) = best.filter(|it| it.price < UNEXPLAINED) else {
                return shares;
            };
            best.samples.iter().for_each(|&it| open.remove(it));
            shares.push(self.share(best.samples.into_iter().collect(), finalists));
        }
    }

    fn share(&self, frames: FixedBitSet, finalists: &[Weighed]) -> Share {
        let samples = &self.study.samples;
        let total = samples.weigh(frames.ones());
        let costs = finalists
            .iter()
            .map(|it| (it.tally.cost_of(samples, &frames, total), it));
        let (cost, best) = costs
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("one of them claimed these");
        let given = best
            .tally
            .failing
            .iter()
            .filter(|it| it.likeness >= REPRODUCED && frames.contains(it.sample));
        let is_reproduced = 2.0 * samples.weigh(given.map(|it| it.sample)) >= total;
        Share {
            cost,
            likeness: if is_reproduced { REPRODUCED } else { 0.0 },
            frames,
        }
    }

    /// Joins shares for as long as one bug describes several more briefly than a bug for each does.
    fn merged(&self, mut shares: Vec<Share>, finalists: &[Weighed]) -> Vec<Share> {
        let samples = &self.study.samples;
        loop {
            let join = |wide: &Weighed| {
                let split =
                    |it: &Share| wide.tally.cost_of_a_split(samples, &it.frames, it.likeness);
                let is_taken = |&place: &usize| {
                    let share = &shares[place];
                    wide.tally.cost_of_more(samples, &share.frames) < share.cost + split(share)
                };
                let taken = (0..shares.len()).filter(is_taken).collect_vec();
                let (mut frames, mut apart, mut largest) = (FixedBitSet::new(), 0.0, 0.0);
                for share in taken.iter().map(|&it| &shares[it]) {
                    frames.union_with(&share.frames);
                    apart += share.cost + split(share);
                    largest = split(share).max(largest);
                }
                let together = wide
                    .tally
                    .cost_of(samples, &frames, samples.weigh(frames.ones()));
                let saving = apart - largest - together;
                (taken.len() > 1 && saving > 0.0).then_some((saving, taken, frames))
            };
            let joins = par_map(finalists, join).into_iter().flatten();
            let Some((_, taken, frames)) = joins.max_by(|a, b| a.0.total_cmp(&b.0)) else {
                return shares;
            };
            shares[taken[0]] = self.share(frames, finalists);
            taken[1..]
                .iter()
                .rev()
                .for_each(|&it| drop(shares.remove(it)));
        }
    }

    /// The frames were picked by one suspect. Adds those that its close rivals reproduce besides, as
    /// that speaks for them. Whether there were any.
    fn widen(&self, ranked: &[Weighed], frames: &mut FixedBitSet) -> bool {
        let before = frames.count_ones(..);
        let near = ranked
            .iter()
            .take_while(|it| it.score < ranked[0].score + WORTH_ASKING);
        let effects = near
            .filter(|it| self.can_apply(it))
            .flat_map(|it| &it.tally.failing);
        let given = effects.filter(|it| it.likeness >= WHOLLY);
        given.for_each(|it| frames.grow_and_insert(it.sample));
        frames.count_ones(..) > before
    }

    /// If there is a build, asks it about the leaders, and ranks them again. The frames that it then
    /// gets wrong in their way are added.
    fn ask_about(&mut self, mut ranked: Vec<Weighed>, frames: &mut FixedBitSet) -> Vec<Weighed> {
        for _ in 0..ROUNDS_OF_ASKING {
            let near = ranked
                .iter()
                .take_while(|it| it.score < ranked[0].score + WORTH_ASKING);
            let rivals = self.pool.leaders(near, RIVALS_ASKED, 1);
            let known = self.study.samples.all.len();
            if !self.ask(&rivals, frames) {
                break;
            }
            let new: FixedBitSet = (known..self.study.samples.all.len()).collect();
            self.pool
                .test_on(&self.study, &self.pool.leaders(&ranked, 60, 4), &new);
            // Any other frame may be wrong for another reason.
            let effects = rivals.iter().flat_map(|&id| &self.pool[id].effects);
            let given = effects.filter(|it| it.sample >= known && it.likeness >= REPRODUCED);
            given.for_each(|it| frames.grow_and_insert(it.sample));
            ranked = self.rank_for(&ranked.iter().map(|it| it.id).collect_vec(), frames);
        }
        ranked
    }

    /// By how briefly they describe these frames.
    fn rank_for(&mut self, ids: &[usize], frames: &FixedBitSet) -> Vec<Weighed> {
        let ids = &ids
            .iter()
            .copied()
            .filter(|&id| !self.pool[id].is_refuted)
            .collect_vec();
        let (samples, jury) = (&self.study.samples, &jury(frames));
        self.pool.test_on(&self.study, ids, jury);
        let total = samples.weigh(jury.ones());
        let cost = |_, tally: &Tally| tally.cost_of(samples, jury, total);
        let ranked = self.pool.rank(&self.study, ids, &cost);
        self.pool
            .test(&self.study, &self.pool.leaders(&ranked, 16, 2), THOROUGH);
        self.pool.rank(&self.study, ids, &cost)
    }
}

/// Those of a cause's samples that every suspect is tried on: the first, and the newest.
pub(super) fn jury(frames: &FixedBitSet) -> FixedBitSet {
    (frames.ones().take(JURY))
        .chain(frames.ones().rev().take(JURY / 4))
        .collect()
}
