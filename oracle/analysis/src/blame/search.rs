//! The order of blame's experiments: find a bug, apply it, and look again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use fixedbitset::FixedBitSet;

use super::agenda::Agenda;
use super::ask::Asker;
use super::conclusion::YOUNG;
use super::cover::jury;
use super::features::{FEATURES, Feature};
use super::finding::Finding;
use super::fit::{EASED, REPRODUCED};
use super::hypothesis::{Change, Hypothesis, Reach};
use super::pool::{Effort, Pool, Weighed};
use super::study::Study;

/// The most times that the uncertain causes are settled, since applying some shows others.
const PASSES: usize = 3;
/// A port that gets more of its frames wrong is asked first which features it lacks.
const YOUNG_SHARE: f32 = 0.25;

pub(super) struct Search<'a> {
    pub study: Study<'a>,
    pub pool: Pool,
    pub findings: Vec<Finding>,
    pub is_blind: bool,
    pub asker: Option<Asker<'a>>,
    /// The best of each inquiry that settled nothing.
    pub finalists: BTreeSet<usize>,
    pub agenda: Agenda,
    pub seeds: BTreeSet<usize>,
    /// The rare changes that helped in each seed that they were tried on.
    pub rare_by_seed: BTreeMap<usize, Vec<usize>>,
    /// The samples that no applied change has altered.
    pub first_samples: usize,
}

impl<'a> Search<'a> {
    pub fn new(study: Study<'a>, is_blind: bool, asker: Option<Asker<'a>>) -> Self {
        Search {
            first_samples: study.samples.all.len(),
            study,
            pool: Pool::default(),
            findings: Vec::new(),
            is_blind,
            asker,
            finalists: BTreeSet::new(),
            agenda: Agenda::default(),
            seeds: BTreeSet::new(),
            rare_by_seed: BTreeMap::new(),
        }
    }

    /// Tells `progress` how many diverged frames are still open.
    pub fn run(&mut self, progress: impl Fn(usize)) {
        let frames: usize = self.study.results.iter().map(Vec::len).sum();
        if self.study.open_frames().count() as f32 > YOUNG_SHARE * frames as f32 {
            self.find_lacking_features();
            if self.findings.len() >= YOUNG {
                self.agenda.cut_short();
            }
        }
        self.follow_known_bugs();
        for pass in 1..=PASSES {
            while let Some((seed, depth)) = self.agenda.next(&self.study, self.findings.len()) {
                progress(self.study.open_frames().count());
                let before = self.study.work.load(Relaxed);
                let is_found = self.inquire(seed, depth);
                let work = self.study.work.load(Relaxed) - before;
                self.agenda.done(&self.study, seed, depth, work, is_found);
            }
            if !self.settle(pass < PASSES && !self.agenda.is_hasty) {
                break;
            }
            self.agenda.extend();
        }
        self.drop_needless();
    }

    /// A change may have stood in for part of a bug that was found later. Its frames go to that one.
    fn drop_needless(&mut self) {
        let mut place = 0;
        while let Some(finding) = self.findings.get(place) {
            let traces: BTreeSet<usize> = finding.frames.keys().map(|at| at.trace).collect();
            let shared = |it: &Finding| {
                it.frames
                    .keys()
                    .filter(|at| traces.contains(&at.trace))
                    .count()
            };
            let later =
                (place + 1..self.findings.len()).filter(|&it| self.findings[it].applied.is_some());
            let heir = later
                .max_by_key(|&it| shared(&self.findings[it]))
                .filter(|&it| shared(&self.findings[it]) > 0);
            match heir.zip(finding.applied.as_ref()) {
                Some((heir, change)) if self.study.withdraw(change, &traces) => {
                    let needless = self.findings.remove(place);
                    self.findings[heir - 1].frames.extend(needless.frames);
                }
                _ => place += 1,
            }
        }
    }

    /// Whether less than the whole feature accounts for nearly all these frames: a part of it, or a
    /// known bug of another function.
    fn is_less_enough(&mut self, feature: &'static Feature, frames: &FixedBitSet) -> bool {
        let parts = (feature.parts()).map(|it| (Change::Lacking(it), Reach::History));
        let quirks = self.untried_quirks().into_iter();
        let changes = parts.chain(quirks.filter(|it| it.0.function().address != feature.address));
        let insert = |(change, reach)| self.pool.insert(Hypothesis::new(change, reach));
        let (ids, jury): (Vec<_>, _) = (changes.map(insert).collect(), jury(frames));
        self.pool.test_on(&self.study, &ids, &jury);
        let samples = &self.study.samples;
        ids.iter().map(|&id| &self.pool[id]).any(|lesser| {
            let least = match lesser.change {
                Change::Quirk(_) => REPRODUCED,
                _ => EASED,
            };
            let given = jury
                .ones()
                .filter(|&it| lesser.likeness_in(it) >= Some(least));
            10.0 * samples.weigh(given) >= 9.0 * samples.weigh(jury.ones())
        })
    }

    /// Each is judged before those that would hide it: without terrain, friction never acts.
    pub fn find_lacking_features(&mut self) {
        const ALL: Effort = Effort {
            failing: 4000,
            passing: 4000,
            broken: 40,
        };
        for feature in FEATURES {
            let id = (self.pool).insert(Hypothesis::new(Change::Lacking(feature), Reach::History));
            self.pool.test(&self.study, &[id], ALL);
            let (tally, samples) = (self.pool.tally(&self.study, id), &self.study.samples);
            let helped = tally.failing.iter().filter(|it| it.likeness >= EASED);
            let frames: FixedBitSet = helped.map(|it| it.sample).collect();
            let (helped, all) = (samples.weigh(frames.ones()), tally.weights(samples).0);
            let traces: BTreeSet<usize> =
                frames.ones().map(|it| samples.all[it].at.trace).collect();
            // In a port that is known to be young, other gaps make some frames agree by chance.
            let odds = if self.findings.len() >= 2 { 8.0 } else { 100.0 };
            if traces.len() >= 2
                && 4.0 * helped >= all
                && odds * tally.broken <= all
                && !self.is_less_enough(feature, &frames)
            {
                self.adopt(
                    &[Weighed {
                        id,
                        tally,
                        score: 0.0,
                    }],
                    &frames,
                    false,
                );
            }
        }
    }

    /// Applies the best of `ranked` and records it as the cause of the frames that it helps. With
    /// `were_rivals_sought` it may be sure. False if it breaks more than its samples had shown.
    pub fn adopt(
        &mut self,
        ranked: &[Weighed],
        frames: &FixedBitSet,
        were_rivals_sought: bool,
    ) -> bool {
        let id = ranked[0].id;
        let change = self.pool[id].change.clone();
        let replayed = self.study.replay(&change);
        let effects = self.study.effects_of(&replayed);
        let tolerated = if were_rivals_sought { 25 } else { 5 };
        if effects.helped.is_empty() || effects.broken * tolerated > effects.helped.len() {
            self.pool.refute(id);
            return false;
        }
        let finding = self.finding(
            ranked,
            frames,
            &FixedBitSet::new(),
            Some(&effects),
            were_rivals_sought,
        );
        self.findings.extend(finding);
        if let Change::Quirk(quirk) = change {
            self.pool.ports.extend(quirk.name().split('-').next());
            self.pool.pardon_known_bugs();
        }
        self.study.apply(&change, replayed);
        true
    }
}
