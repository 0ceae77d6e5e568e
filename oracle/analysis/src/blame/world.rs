//! The world: whether the other side acts as if some objects were not there.

use std::collections::{BTreeSet, VecDeque};

use asheron_engine::replay::Replay;
use asheron_physics::probe::function_at;
use asheron_physics::quirks::Quirks;
use asheron_results::{Confidence, Patch, Removal, Suspect};
use itertools::Itertools;

use super::cause::Hypothesis;
use super::fit::Fit;
use super::study::{At, Study, spread, traces_of};
use super::trace::{FrameResult, Trace};
use crate::parallel::par_map;

/// Where missing objects are filed.
pub(super) const ADD_SHADOWS_TO_CELLS: u32 = 0x0051_4AE0;
const MAX_TRACES: usize = 64;
/// In one trace: the most frames that are searched, and the most of them in vain.
const MAX_SEARCHES: usize = 64;
const MAX_FAILURES: usize = 4;
/// In one frame: the most sets of pieces that are tried, and the most that then get a replay.
const MAX_SETS: usize = 96;
const MAX_REPLAYS: usize = 4;
const NAMED: usize = 8;
/// Over more diverging traces than this, a known bug does not pass for missing objects.
const FEW_TRACES: usize = 8;
/// A shrunk case has fewer agreeing frames, and so cannot show that its one object is ever solid.
const SOME_PASSING_FRAMES: usize = 10;

/// What one trace's world lacks.
struct Missing {
    trace: usize,
    pieces: Vec<Removal>,
    fixed: Vec<(At, Fit)>,
}

/// The objects and parts without which `physics` gives the other side's states in `open` frames,
/// and still does in every frame that agreed.
pub(super) fn find_missing(study: &Study<'_>, quirks: Quirks, open: &[At]) -> Option<Hypothesis> {
    let mut traces = traces_of(open);
    traces.retain(|&trace| study.traces[trace].segment.case.objects().next().is_some());
    let search = |trace| search_trace(study, quirks, trace, open);
    let lacks = par_map(spread(traces, MAX_TRACES), search);
    describe(&lacks.into_iter().flatten().collect::<Vec<_>>())
}

/// The same before any known bug is tried, where there is little enough evidence to confuse the two.
pub(super) fn ask_first(study: &Study<'_>, diverged: &[At]) -> Option<Hypothesis> {
    let are_few = traces_of(diverged).len() <= FEW_TRACES;
    are_few.then(|| find_missing(study, study.quirks, diverged))?
}

/// Takes out the known bugs whose frames the missing objects account for as well or better, and
/// returns those objects if there was one. A bug that itself loses objects stays.
pub(super) fn displace_quirks(
    study: &Study<'_>,
    mut missing: Hypothesis,
    quirks: &mut Vec<Hypothesis>,
) -> Option<Hypothesis> {
    let loses_objects = |it: &Hypothesis| it.suspects[0].address.0 == ADD_SHADOWS_TO_CELLS;
    if quirks.iter().any(loses_objects) {
        return None;
    }
    let fixed: BTreeSet<_> = missing.frames.iter().collect();
    let passing = study.passing().filter(|at| !fixed.contains(at));
    let wins_a_draw = missing.missing.len() == 1 && passing.count() >= SOME_PASSING_FRAMES;
    let is_displaced = |Hypothesis { frames, .. }: &mut Hypothesis| match wins_a_draw {
        // In a weak trace, a known bug may also claim frames past the one that is asked about.
        true => (frames.iter()).all(|&at| fixed.contains(&at) || !study.is_asked(at)),
        false => frames.iter().all(|at| fixed.contains(at)) && frames.len() < fixed.len(),
    };
    let displaced: Vec<_> = quirks.extract_if(.., is_displaced).collect();
    let is_a_draw =
        |it: &&Hypothesis| it.confidence == Confidence::Sure && it.frames.len() == fixed.len();
    let drawn = displaced.iter().find(is_a_draw);
    if let Some(quirk) = drawn.and_then(|it| it.suspects[0].quirk.as_ref()) {
        missing.confidence = Confidence::Likely;
        missing.why +=
            &format!(" So does the known bug `{quirk}`: more traces would tell the two apart.");
    }
    (!displaced.is_empty()).then_some(missing)
}

fn search_trace(study: &Study<'_>, quirks: Quirks, index: usize, open: &[At]) -> Option<Missing> {
    let here = open.iter().filter(|at| at.trace == index);
    let frames: Vec<usize> = here.map(|at| at.frame).collect();
    // What is left out is still called on, where a build that lacks it makes no call at all.
    let trace = &study.traces[index].without_calls();
    let mut patch = Patch::from(quirks);
    let mut replay = trace.set_up(&patch)?;
    let whole = trace.replay(&patch, &study.results[index]);
    let mut latest: Option<Vec<FrameResult>> = None;
    let (mut next, mut failures) = (0, 0);
    for _ in 0..MAX_SEARCHES {
        let results = latest.as_ref().unwrap_or(&whole);
        // Once it is fixed, a weak trace can be followed to a divergence that nobody has seen yet.
        let is_open =
            |&frame: &usize| !results[frame].agrees && (frames.contains(&frame) || trace.is_weak());
        let frame = (next..results.len()).find(is_open);
        let Some(frame) = frame.filter(|_| failures < MAX_FAILURES) else {
            break;
        };
        next = frame + 1;
        let breaks_nothing = |larger: Patch| {
            let new = trace.replay(&larger, results);
            let mut pairs = results.iter().zip(&new);
            (pairs.all(|(old, new)| new.agrees || !old.agrees)).then_some((larger, new))
        };
        let patches = fixing_patches(trace, &mut replay, &results[frame], frame, &patch);
        match patches.into_iter().find_map(breaks_nothing) {
            Some((larger, new)) => (patch, latest) = (larger, Some(new)),
            None => failures += 1,
        }
    }
    let results = latest?;
    let is_fixed =
        |at: &&At| at.trace == index && results.get(at.frame).is_some_and(|it| it.agrees);
    let fit = |&at: &At| Some((at, whole.get(at.frame)?.fit));
    Some(Missing {
        trace: index,
        pieces: patch.removed,
        fixed: open.iter().filter(is_fixed).filter_map(fit).collect(),
    })
}

/// Grows `known` by what the mover runs into, breadth first, until the frame agrees.
fn fixing_patches(
    trace: &Trace<'_>,
    replay: &mut Replay,
    result: &FrameResult,
    frame: usize,
    known: &Patch,
) -> Vec<Patch> {
    let mut queue = VecDeque::from([known.removed.iter().copied().collect::<BTreeSet<_>>()]);
    let mut seen = BTreeSet::new();
    let mut fixing = Vec::new();
    for _ in 0..MAX_SETS {
        let Some(set) = queue.pop_front().filter(|_| fixing.len() < MAX_REPLAYS) else {
            break;
        };
        let mut patch = Patch::from(known.quirks);
        patch.removed.extend(&set);
        replay.set_patch(&trace.segment.case, &patch);
        replay.note_touches(&trace.segment.case);
        replay.restore(&result.before);
        if trace.attempt(replay, frame).is_some_and(|fit| fit.agrees()) {
            fixing.push(patch);
            continue;
        }
        let mut touched = replay.touched(&trace.segment.case);
        touched.sort_by_key(|piece| piece.part.is_some());
        for piece in touched {
            let mut larger = set.clone();
            larger.insert(piece);
            if seen.insert(larger.clone()) {
                queue.push_back(larger);
            }
        }
    }
    fixing
}

fn describe(found: &[Missing]) -> Option<Hypothesis> {
    let named = |it: &Removal| (it.object, it.to_string());
    let pieces: BTreeSet<_> = found.iter().flat_map(|it| &it.pieces).map(named).collect();
    let mut names: Vec<String> = pieces.iter().take(NAMED).map(|it| it.1.clone()).collect();
    if pieces.len() > NAMED {
        names.push(format!("and {} more", pieces.len() - NAMED));
    }
    let evidence = format!(
        "Your build acts as if these were not there: {}. Look at how objects are loaded and registered in their cells, not at the collision code.",
        names.join(", ")
    );
    let mut suspect = Suspect::of(function_at(ADD_SHADOWS_TO_CELLS)?, evidence);
    suspect.missing_objects = pieces.iter().map(|piece| piece.0).dedup().collect();
    suspect.patch = Some(Patch::without(suspect.missing_objects.iter().copied()));
    suspect.reproduces = true;

    let (frames, fits): (Vec<At>, Vec<Fit>) = found.iter().flat_map(|it| it.fixed.clone()).unzip();
    let ids = |it: &Missing| (it.trace, it.pieces.iter().map(|it| it.object).collect());
    (!frames.is_empty()).then(|| Hypothesis {
        why: "Leaving them out reproduces these frames, and spoils none that agreed.".to_owned(),
        frames,
        fits,
        example: None,
        suspects: vec![suspect],
        confidence: Confidence::Sure,
        missing: found.iter().map(ids).collect(),
    })
}
