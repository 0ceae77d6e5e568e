//! What the frames show of each function: how much of it mattered where they agree, and whether
//! one that diverges leaves it in doubt.

use asheron_physics::probe::{Site, SiteKind, functions, sites};
use asheron_results::FunctionCounts;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::finding::Finding;
use super::hypothesis::{Change, Hypothesis, Reach};
use super::proposals::{is_retail, keeps_state};
use super::study::Study;
use crate::parallel::par_map;

/// At each site: the alterations that are tried, and the frames or whole traces for each.
const ALTERATIONS: usize = 2;
const FRAMES: usize = 8;
const TRACES: usize = 2;
/// A world with so many rooms and objects takes too long to set up again for each site.
const LARGE_WORLD: usize = 128;

pub(super) fn count(study: &Study<'_>, findings: &[Finding]) -> FunctionCounts {
    let mut counts = FunctionCounts::default();
    let has_a_place = |&it: &usize| study.frame(study.samples.all[it].at).theirs.has_a_place();
    let passing: FixedBitSet = study.samples.passing.ones().filter(has_a_place).collect();
    let has_run =
        |site: &Site| (0..study.traces.len()).any(|trace| has_visited(study, site, trace));
    let run = functions()
        .iter()
        .filter(|it| it.sites().first().is_some_and(has_run));
    let sites = run
        .flat_map(|it| it.sites())
        .filter(|it| can_be_altered(it))
        .collect_vec();
    for (site, is_checked) in sites
        .iter()
        .zip(par_map(&sites, |site| matters(study, site, &passing)))
    {
        let runs = counts.entry(site.function().index);
        runs.sites += 1;
        runs.checked_sites += u32::from(is_checked);
    }
    let doubted = findings.iter().flat_map(|it| it.doubted.iter().copied());
    for function in doubted.chain(in_open_frames(study)) {
        counts.entry(function).in_doubt = true;
    }
    counts
}

fn can_be_altered(site: &Site) -> bool {
    // Most operands hold nothing that a probe can alter, and the rest repeat their neighbours.
    is_retail(site) && site.kind != SiteKind::Operand && !site.alterations().is_empty()
}

fn has_visited(study: &Study<'_>, site: &Site, trace: usize) -> bool {
    study.samples.is_in_frames(site, trace) || study.samples.is_in_set_up(site, trace)
}

/// Whether altering it breaks a frame that agrees.
fn matters(study: &Study<'_>, site: &'static Site, passing: &FixedBitSet) -> bool {
    let samples = &study.samples;
    let breaks = |hypothesis: &mut Hypothesis, tried: &[usize]| {
        study.test(hypothesis, tried.iter().copied());
        !hypothesis.effects.is_empty()
    };
    let is_small = |trace: usize| study.traces[trace].segment.case.world.file.bulk() < LARGE_WORLD;
    let is_quick = |&sample: &usize| {
        let (trace, function) = (samples.all[sample].at.trace, site.function());
        is_small(trace) || !function.roles.edits_lists && !study.traces[trace].remembers(function)
    };
    let changes = site.alterations().into_iter().take(ALTERATIONS);
    let changes = changes
        .map(|it| Change::Mutation(site.always(it)))
        .collect_vec();
    let in_frames = changes.iter().any(|change| {
        let exposed = samples.exposed(change, Reach::Frame);
        let mut hypothesis = Hypothesis::new(change.clone(), Reach::Frame);
        let mut tried = exposed.intersection(passing).filter(is_quick).take(FRAMES);
        tried.any(|sample| breaks(&mut hypothesis, &[sample]))
    });
    let is_early = !site.function().roles.bookkeeping
        && keeps_state(site)
        && site.function().layer == "motion"
        || samples.visiting(site).is_clear();
    in_frames
        || is_early && {
            let traces =
                (0..study.traces.len()).filter(|&it| is_small(it) && has_visited(study, site, it));
            let mut hypothesis = Hypothesis::new(changes[0].clone(), Reach::History);
            super::study::spread(traces.collect(), TRACES)
                .into_iter()
                .any(|trace| {
                    let passing = samples
                        .of_trace(trace)
                        .iter()
                        .filter(|&&it| passing.contains(it));
                    breaks(&mut hypothesis, &passing.copied().collect_vec())
                })
        }
}

/// The functions that run in a frame that nothing reproduces, or that leave state for one. A
/// statement too many could be in any of them.
fn in_open_frames(study: &Study<'_>) -> impl Iterator<Item = usize> {
    let samples = &study.samples;
    let open: FixedBitSet = study
        .open_frames()
        .filter_map(|at| samples.at(at))
        .collect();
    let traces = study.open_frames().map(|at| at.trace).dedup().collect_vec();
    let is_doubted = move |site: &&Site| {
        !samples.visiting(site).is_disjoint(&open)
            || traces.iter().any(|&trace| {
                let is_kept = keeps_state(site) || study.traces[trace].remembers(site.function());
                samples.is_in_set_up(site, trace) || is_kept && samples.is_in_frames(site, trace)
            })
    };
    sites()
        .iter()
        .filter(is_doubted)
        .map(|site| site.function().index)
}
