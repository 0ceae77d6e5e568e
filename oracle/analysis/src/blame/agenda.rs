//! Which diverged frame to look into next, and how deeply.

use std::collections::{BTreeMap, BTreeSet};

use super::study::Study;

/// The work that inquiries may do, and what each bug that is found adds to that.
const WORK: u64 = 1_400_000_000;
const WORK_FOR_A_BUG: u64 = 50_000_000;
const WORK_FOR_A_PASS: u64 = 200_000_000;
/// The work that a hasty search may do in vain.
const WORK_IN_HASTE: u64 = 100_000_000;
/// The hundredths of it that may go to looking for changes that reproduce.
const REPRODUCING: u64 = 62;
/// The most seeds of one trace that may lead to nothing certain, at each depth.
const VAIN_SEEDS: usize = 3;
/// So many rare inquiries in a row may find nothing.
const RARE_IN_VAIN: usize = 12;
/// How often a frame is looked into, through seeds that it resembles, before it is left.
const LOOKS: u8 = 2;

/// Each costs several times the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    /// Seeks a usual mutation, or a known bug, that reproduces the frame.
    Usual,
    /// Seeks a rare one too.
    Rare,
    /// Weighs every change that matters in it, whether it reproduces or not.
    Counts,
}

/// Each array is by depth.
#[derive(Default)]
pub(super) struct Agenda {
    /// By sample.
    looks: BTreeMap<usize, [u8; 3]>,
    /// By trace.
    vain: BTreeMap<usize, [usize; 3]>,
    /// The work of the inquiries that found nothing, and that of all.
    wasted: [u64; 3],
    spent: u64,
    /// What later passes have added.
    extra: u64,
    reproducing_until: u64,
    rare_in_vain: usize,
    /// Whether only the usual mistakes are sought, and not for long.
    pub is_hasty: bool,
    /// Seeds that some change reproduces cleanly, on too few frames to be conclusive.
    pub promising: BTreeSet<usize>,
}

impl Agenda {
    /// One wide bug of a rare kind can hide all the others, so the first two depths take turns.
    pub fn next(&self, study: &Study<'_>, bugs: usize) -> Option<(usize, Depth)> {
        if self.is_hasty {
            let seed = self.seed(study, Depth::Usual);
            let seed = seed.filter(|_| self.wasted[0] <= WORK_IN_HASTE && self.spent <= WORK / 4);
            return Some((seed?, Depth::Usual));
        }
        let allowed = WORK + self.extra + WORK_FOR_A_BUG * bugs as u64;
        let mut depths = match self.wasted[0] <= self.wasted[1] {
            true => vec![Depth::Usual, Depth::Rare],
            false => vec![Depth::Rare, Depth::Usual],
        };
        depths.retain(|&it| it == Depth::Usual || self.rare_in_vain < RARE_IN_VAIN);
        if 100 * (self.spent - self.wasted[2]) > REPRODUCING * allowed
            && self.spent > self.reproducing_until
        {
            depths.clear();
        }
        depths.push(Depth::Counts);
        let seed = |depth| Some((self.seed(study, depth)?, depth));
        depths
            .into_iter()
            .filter(|_| self.spent <= allowed)
            .find_map(seed)
    }

    /// A frame that little is known of. Of those, samples that tell much and are quick come first.
    fn seed(&self, study: &Study<'_>, depth: Depth) -> Option<usize> {
        let (samples, depth) = (&study.samples, depth as usize);
        let looks = |sample: usize| self.looks.get(&sample).map_or(0, |it| it[depth]);
        let vain = |trace: usize| self.vain.get(&trace).map_or(0, |it| it[depth]);
        let is_fit = |&sample: &usize| {
            let at = samples.all[sample].at;
            study.traces[at.trace].needs_a_cause(at.frame)
                && looks(sample) < LOOKS
                && vain(at.trace) < VAIN_SEEDS
        };
        samples.failing.ones().filter(is_fit).min_by_key(|&sample| {
            let it = &samples.all[sample];
            let is_slight = !study.result(it.at).outcome.fit.is_far();
            (
                looks(sample),
                !self.promising.contains(&sample),
                it.rank > 0,
                vain(it.at.trace),
                is_slight,
                sample,
            )
        })
    }

    /// Leaves a third of the work, for a port that has more gaps than bugs.
    pub fn cut_short(&mut self) {
        self.spent += WORK * 2 / 3;
    }

    /// Allows a little more, for the frames that have come to light since the work ran out.
    pub fn extend(&mut self) {
        self.extra += WORK_FOR_A_PASS;
        self.reproducing_until = self.spent + WORK_FOR_A_PASS / 2;
        self.rare_in_vain = 0;
    }

    /// Notes that some hypothesis accounts for these samples. If it `is_reproduced`, no deeper look
    /// would find a better one.
    pub fn note(&mut self, samples: &[usize], depth: Depth, is_reproduced: bool) {
        for &sample in samples {
            let looks = self.looks.entry(sample).or_default();
            for looks in &mut looks[..=depth as usize] {
                *looks = if is_reproduced {
                    LOOKS
                } else {
                    LOOKS.min(*looks + 1)
                };
            }
        }
    }

    pub fn done(
        &mut self,
        study: &Study<'_>,
        seed: usize,
        depth: Depth,
        work: u64,
        is_found: bool,
    ) {
        self.spent += work;
        self.note(&[seed], depth, true);
        if is_found {
            // With one bug less, the frames that were looked into in vain are others.
            self.vain.clear();
            self.rare_in_vain = 0;
            return;
        }
        let (samples, at) = (&study.samples, study.samples.all[seed].at);
        self.wasted[depth as usize] += work;
        self.rare_in_vain += usize::from(depth == Depth::Rare);
        self.vain.entry(at.trace).or_default()[depth as usize] += 1;
        let fit = |sample: usize| &study.result(samples.all[sample].at).outcome.fit;
        let failing = samples
            .of_trace(at.trace)
            .iter()
            .copied()
            .filter(|&it| samples.failing.contains(it));
        let alike: Vec<usize> = failing
            .filter(|&it| fit(it).is_wrong_like(fit(seed)))
            .collect();
        self.note(&alike, depth, false);
    }
}
