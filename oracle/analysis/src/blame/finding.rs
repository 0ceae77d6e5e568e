//! A cause while it is still in terms of a study: its frames, and each function's account of them.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::SiteKind;
use asheron_physics::quirks::Quirk;
use asheron_results::{ObjectKey, Patch, Suspect};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cost::{log_sum, of_not_explaining};
use super::cover::jury;
use super::fit::{Fit, REPRODUCED, WHOLLY};
use super::hypothesis::{ADD_SHADOWS_TO_CELLS, Change};
use super::pool::Weighed;
use super::search::Search;
use super::study::{At, Effects};
use super::words;
use super::world::{find_missing, scatterer};

const MAX_ACCOUNTS: usize = 12;
/// A suspect that is so many nats behind is not worth a porter's time.
const OUT_OF_THE_RUNNING: f32 = 12.0;
/// A rival that the frames put less far behind would have looked the same.
const TOLD_APART: f32 = 4.0;

pub(super) struct Finding {
    /// How each comes out without it.
    pub frames: BTreeMap<At, Fit>,
    pub example: At,
    /// One for each suspect, the likeliest first.
    pub accounts: Vec<Account>,
    /// How many nats more briefly it describes its frames than calling them unexplained does.
    pub gain: f32,
    /// The change that the study took on for it, if any.
    pub applied: Option<Change>,
    pub were_rivals_sought: bool,
    pub is_weak: bool,
    /// The frames that its change alters, and does not get right.
    pub near_misses: BTreeSet<At>,
    /// The functions that could hold it, by their places in the registry.
    pub doubted: BTreeSet<usize>,
    /// By trace.
    pub missing: BTreeMap<usize, Vec<ObjectKey>>,
}

/// The best that one function has to offer.
pub(super) struct Account {
    pub change: Change,
    /// In nats, from the likeliest.
    pub behind: f32,
    pub suspect: Suspect,
    pub evidence: Evidence,
}

/// What speaks for a suspect, in frames.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub diverged: usize,
    pub reproduced: usize,
    /// Of the frames that agree: those that it was tried on, and those that it broke.
    pub tried: usize,
    pub broken: usize,
    /// Distinct frames that it reproduces and was not fitted to, and those of them in new cases.
    pub predicted: usize,
    pub asked: usize,
    /// Those of the predicted that doing nothing would not give.
    pub telling: usize,
    /// The other functions in which a change does as well.
    pub equals: usize,
    /// Those, and the others in which a change gives much of it, and so might with a second one.
    pub near_equals: usize,
    /// It was applied, broke nothing, and gave nearly all that it touched.
    pub is_exact: bool,
    /// The share of the frames in which it matters that diverge, by weight.
    pub precision: f32,
}

impl Finding {
    pub fn change(&self) -> &Change {
        &self.accounts[0].change
    }

    pub fn evidence(&self) -> &Evidence {
        &self.accounts[0].evidence
    }

    /// Each suspect's share of the odds.
    pub fn shares(&self) -> impl Iterator<Item = f32> {
        let all = log_sum(self.accounts.iter().map(|it| -it.behind));
        (self.accounts.iter()).map(move |it| libm::expf(-it.behind - all))
    }

    pub fn quirk(&self) -> Option<Quirk> {
        match self.change() {
            Change::Quirk(quirk) => Some(*quirk),
            Change::Lacking(feature) => feature.quirk(),
            _ => None,
        }
    }
}

impl Search<'_> {
    /// `ranked` is for the samples `frames`, which `more` are like. `effects` are those of applying the first.
    pub(super) fn finding(
        &self,
        ranked: &[Weighed],
        frames: &FixedBitSet,
        more: &FixedBitSet,
        effects: Option<&Effects>,
        were_rivals_sought: bool,
    ) -> Option<Finding> {
        let (study, samples) = (&self.study, &self.study.samples);
        let mut own = match effects {
            Some(effects) => effects.helped.clone(),
            None => frames.union(more).map(|it| samples.all[it].at).collect(),
        };
        own.retain(|at| study.traces[at.trace].needs_a_cause(at.frame));
        if own.iter().any(|&at| study.is_asked(at)) {
            own.retain(|&at| study.is_asked(at));
        }
        let example = self.example(&ranked[0], &own)?;
        let jury = jury(frames);
        let reproduced = |it: &Weighed| {
            let alike = it
                .tally
                .failing
                .iter()
                .filter(|it| it.likeness >= REPRODUCED);
            samples.weigh(alike.map(|it| it.sample).filter(|&it| jury.contains(it)))
        };
        let weight = samples.weigh(jury.ones());
        let leaders = self.by_function(ranked, weight - reproduced(&ranked[0]), example);
        let on_frames = |it: &Weighed| it.score - it.tally.naming;
        let account = |&(weighed, behind): &(&Weighed, f32)| {
            let is_equal = |other: &&(&Weighed, f32)| {
                other.0.id != weighed.id && on_frames(other.0) < on_frames(weighed) + TOLD_APART
            };
            let effects = effects.filter(|_| weighed.id == ranked[0].id);
            let equals = leaders.iter().filter(is_equal).count();
            let is_near = |other: &&(&Weighed, f32)| {
                let (all, _) = other.0.tally.weights(samples);
                other.0.id != weighed.id
                    && 2.0 * reproduced(other.0) >= weight
                    && other.0.tally.broken < 8.0 * all
            };
            let near_equals = leaders.iter().filter(is_near).count().max(equals);
            Account {
                change: self.pool[weighed.id].change.clone(),
                behind,
                suspect: self.suspect(weighed, example),
                evidence: self.evidence(weighed, &own, effects, [equals, near_equals]),
            }
        };
        let running = leaders.iter().take_while(|it| it.1 < OUT_OF_THE_RUNNING);
        let could_hold_it =
            |it: &&(&Weighed, f32)| it.1 < OUT_OF_THE_RUNNING || 2.0 * reproduced(it.0) >= weight;
        let function = |it: &(&Weighed, f32)| self.pool[it.0.id].change.function().index;
        Some(Finding {
            frames: own
                .iter()
                .map(|&at| (at, study.result(at).outcome.fit))
                .collect(),
            example,
            accounts: running.take(MAX_ACCOUNTS).map(account).collect(),
            gain: of_not_explaining(samples, jury.ones()) - ranked[0].score,
            applied: effects.map(|_| self.pool[ranked[0].id].change.clone()),
            were_rivals_sought,
            is_weak: own.iter().all(|at| study.traces[at.trace].is_weak),
            near_misses: effects
                .iter()
                .flat_map(|it| it.near_misses.iter().copied())
                .collect(),
            doubted: leaders.iter().filter(could_hold_it).map(function).collect(),
            missing: self.missing_objects(&self.pool[leaders[0].0.id].change, &own),
        })
    }

    fn likenesses(&self, weighed: &Weighed) -> impl Fn(At) -> f32 {
        let effects = weighed.tally.failing.iter();
        let all: BTreeMap<At, f32> = effects
            .map(|it| (self.study.samples.all[it.sample].at, it.likeness))
            .collect();
        move |at| all.get(&at).copied().unwrap_or(0.0)
    }

    /// Best is a frame that no other bug touches, so that this one's patch alone gives it.
    fn example(&self, best: &Weighed, own: &[At]) -> Option<At> {
        let likeness = self.likenesses(best);
        let merit = |&at: &At| {
            let is_alone = (self.study.samples.at(at)).is_some_and(|it| it < self.first_samples);
            let error = self.study.result(at).outcome.fit.metres;
            ((likeness(at) * 10.0) as u8, is_alone, (error * 1e6) as u64)
        };
        own.iter().rev().copied().max_by_key(merit)
    }

    /// Each function's best hypothesis, and how far the function is behind the likeliest.
    ///
    /// Frames that nothing reproduces err together, as they have one cause, and so say less than
    /// their number would.
    fn by_function<'w>(
        &self,
        ranked: &'w [Weighed],
        unreproduced: f32,
        example: At,
    ) -> Vec<(&'w Weighed, f32)> {
        const WAYS_COUNTED: usize = 4;
        const ARRIVAL: f32 = 1.2;
        let softening = (unreproduced / 2.0).max(1.0).sqrt();
        let on_frames = |it: &Weighed| it.score - it.tally.naming;
        let score =
            |it: &Weighed| it.tally.naming + (on_frames(it) - on_frames(&ranked[0])) / softening;
        let place = |it: &Weighed| self.pool[it.id].change.place();
        let line = |it: &&Weighed| self.pool[it.id].change.switch().map(|it| it.site.line);
        let best = ranked.iter().unique_by(|it| place(it));
        let in_all = |best: &'w Weighed| {
            let own = ranked.iter().filter(|it| place(it) == place(best));
            let odds = own.unique_by(line).take(WAYS_COUNTED).map(|it| -score(it));
            (best, -log_sum(odds.collect_vec()))
        };
        let mut all = best.map(in_all).collect_vec();
        // A value that is handed down is more often misused where it arrives than on its way.
        let mut order = Vec::new();
        (self.study).cover(&[example], |_, probe| {
            order = probe.coverage().iter().map(|it| it.site.index).collect()
        });
        let arrival = |it: &Weighed| {
            let site = self.pool[it.id].change.switch()?.site;
            let is_tied =
                site.kind == SiteKind::Operand && on_frames(it) < on_frames(&ranked[0]) + 1.0;
            order.iter().position(|&it| is_tied && it == site.index)
        };
        let mut tied = all
            .iter_mut()
            .filter_map(|it| Some((arrival(it.0)?, &mut it.1)))
            .collect_vec();
        tied.sort_by_key(|it| it.0);
        if let [_, .., (_, last)] = &mut tied[..] {
            **last -= ARRIVAL;
        }
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        let least = all[0].1;
        all.into_iter()
            .map(|(it, score)| (it, score - least))
            .collect()
    }

    fn evidence(
        &self,
        weighed: &Weighed,
        own: &[At],
        effects: Option<&Effects>,
        [equals, near_equals]: [usize; 2],
    ) -> Evidence {
        let (study, samples) = (&self.study, &self.study.samples);
        let (hypothesis, likeness) = (&self.pool[weighed.id], self.likenesses(weighed));
        let is_a_prediction =
            |&sample: &usize| samples.all[sample].rank == 0 && !self.seeds.contains(&sample);
        let reproduced = weighed
            .tally
            .failing
            .iter()
            .filter(|it| it.likeness >= REPRODUCED);
        let predicted = reproduced
            .map(|it| it.sample)
            .filter(is_a_prediction)
            .collect_vec();
        let is_new =
            |&&sample: &&usize| study.traces[samples.all[sample].at.trace].origin.is_none();
        let broken = hypothesis
            .effects
            .iter()
            .filter(|it| samples.passing.contains(it.sample));
        let is_reproduced =
            |&&at: &&At| likeness(at) >= REPRODUCED || effects.is_some_and(|it| it.is_fixed(at));
        let reproduced = own.iter().filter(is_reproduced).count();
        let diverged = weighed.tally.weights(samples).0;
        Evidence {
            diverged: own.len(),
            reproduced,
            tried: effects.map_or(
                hypothesis
                    .tried
                    .iter()
                    .filter(|&&it| samples.passing.contains(it))
                    .count(),
                |it| it.agreeing,
            ),
            broken: effects.map_or(broken.count(), |it| it.broken),
            predicted: predicted.len(),
            telling: predicted
                .iter()
                .filter(|&&it| samples.all[it].stillness < 1.0)
                .count(),
            asked: predicted.iter().filter(is_new).count(),
            equals,
            near_equals,
            is_exact: effects.is_some_and(|it| {
                it.broken == 0 && 10 * reproduced >= 7 * (own.len() + it.only_changed)
            }),
            precision: diverged / (diverged + weighed.tally.broken),
        }
    }

    fn suspect(&self, weighed: &Weighed, example: At) -> Suspect {
        let (study, hypothesis) = (&self.study, &self.pool[weighed.id]);
        let sample = study
            .samples
            .at(example)
            .expect("a cause's frames are samples");
        let mut change = hypothesis.change.clone();
        let likeness = hypothesis.likeness_in(sample).unwrap_or(0.0);
        let is_allowed =
            matches!(change, Change::Quirk(quirk) if study.patch.quirks.contains(quirk));
        let mut suspect =
            words::suspect(&change, likeness >= REPRODUCED, is_allowed, self.is_blind);
        if let Some(function) = scatterer(&self.study, &change) {
            suspect = Suspect::of(function, suspect.evidence);
        }
        if let Change::Sometimes(switch) = change {
            change = Change::Mutation(study.single_visit(switch, sample).unwrap_or(switch));
        }
        if !is_allowed {
            suspect.patch = Some(change.onto(Patch::RETAIL, example.trace));
            suspect.reproduces = likeness >= WHOLLY && sample < self.first_samples;
        }
        suspect
    }

    /// What a change takes out of each trace's world, as a bug in registering objects does too.
    fn missing_objects(&self, change: &Change, own: &[At]) -> BTreeMap<usize, Vec<ObjectKey>> {
        let found = match change {
            Change::Quirk(quirk) if quirk.description().address == ADD_SHADOWS_TO_CELLS => {
                find_missing(
                    &self.study,
                    own.iter().map(|at| at.trace).dedup(),
                    Some(ADD_SHADOWS_TO_CELLS),
                )
            }
            _ => Some(change.clone()),
        };
        let Some(Change::Missing(pieces, ADD_SHADOWS_TO_CELLS)) = found else {
            return BTreeMap::new();
        };
        let objects = |(trace, pieces): (usize, Vec<asheron_results::Removal>)| {
            (trace, pieces.iter().map(|it| it.object).collect())
        };
        pieces.into_iter().map(objects).collect()
    }
}
