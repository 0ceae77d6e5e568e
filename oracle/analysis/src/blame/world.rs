//! The world: whether the other side acts as if some objects were not there.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use asheron_engine::replay::Replay;
use asheron_physics::State;
use asheron_physics::probe::{Function, function_at};
use asheron_results::{Patch, Removal};

use super::hypothesis::{ADD_SHADOWS_TO_CELLS, Change};
use super::study::Study;
use super::trace::{FrameResult, Trace};
use crate::parallel::par_map;

const FIND_CELLS_OF_BOXES: u32 = 0x0051_0FC0;
const FIND_CELLS_OF_CYLINDERS: u32 = 0x0052_B9F0;
const FIND_CELLS_OF_A_SPHERE: u32 = 0x0052_B990;
const GET_LAND_SCENES: u32 = 0x0053_0460;
/// In one trace: the most frames that are searched, and the most of them in vain.
const MAX_SEARCHES: usize = 64;
const MAX_FAILURES: usize = 4;
/// In one frame: the most sets of pieces that are tried, and the most that then get a replay.
const MAX_SETS: usize = 96;
const MAX_REPLAYS: usize = 4;

/// The objects and parts without which `physics` gives the other side's states in frames that
/// diverge, and still does in every frame that agreed. All are filed under one function: `like`, or
/// else that of the first.
pub(super) fn find_missing(
    study: &Study<'_>,
    traces: impl IntoIterator<Item = usize>,
    like: Option<u32>,
) -> Option<Change> {
    let search = |trace| Some((trace, search_trace(study, trace)?));
    let found = par_map(traces, search)
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    let address = like.or(Some(found.first()?.1.1))?;
    // Whatever loses objects whole, loses them in other cells too.
    let alike = found
        .into_iter()
        .filter(|it| it.1.1 == address || address == ADD_SHADOWS_TO_CELLS);
    let pieces: BTreeMap<_, _> = alike.map(|(trace, it)| (trace, it.0)).collect();
    (!pieces.is_empty()).then_some(Change::Missing(pieces, address))
}

/// The function that makes the objects which a change leaves out, if they are all scenery.
pub(super) fn scatterer(study: &Study<'_>, change: &Change) -> Option<&'static Function> {
    let Change::Missing(pieces, ADD_SHADOWS_TO_CELLS) = change else {
        return None;
    };
    let are_scenery = pieces.iter().all(|(&trace, pieces)| {
        let case = &study.traces[trace].segment.case;
        let object = |it: &Removal| case.objects().nth(it.object.index_in(case)?);
        (pieces.iter()).all(|it| object(it).is_some_and(|it| it.scenery))
    });
    function_at(GET_LAND_SCENES).filter(|_| are_scenery)
}

/// An object that is missed only from outside its own cell may well be there, and not have been
/// entered in the other cells that it reaches. That is the work of a search, by its kind of shape.
fn search_that_misses(trace: &Trace<'_>, pieces: &[Removal], frames: &[usize]) -> Option<u32> {
    let case = &trace.segment.case;
    let cell = |&frame: &usize| trace.segment.frames[frame].theirs.mover.position.objcell_id;
    let cells: Vec<_> = frames.iter().map(cell).collect::<Option<_>>()?;
    let objects = pieces
        .iter()
        .map(|it| case.objects().nth(it.object.index_in(case)?));
    let objects: Vec<_> = objects.collect::<Option<_>>()?;
    if objects
        .iter()
        .any(|it| cells.contains(&it.position.objcell_id))
    {
        return None;
    }
    let (object, setups) = (objects.first()?, &case.world.file.setups);
    let has = |flag: State| object.state.0 & flag.bits() != 0;
    let has_cylinders = setups
        .iter()
        .any(|it| it.id == object.setup && !it.cylspheres.is_empty());
    Some(
        match (
            has(State::HAS_PHYSICS_BSP),
            has_cylinders,
            has(State::STATIC),
        ) {
            (false, true, _) => FIND_CELLS_OF_CYLINDERS,
            (false, false, false) => FIND_CELLS_OF_A_SPHERE,
            _ => FIND_CELLS_OF_BOXES,
        },
    )
}

fn search_trace(study: &Study<'_>, index: usize) -> Option<(Vec<Removal>, u32)> {
    let trace = &study.traces[index];
    trace.segment.case.objects().next()?;
    let mut patch = study.patch_of(index);
    let mut replay = trace.set_up(&patch)?;
    let mut latest: Option<Vec<FrameResult>> = None;
    let (mut next, mut failures) = (0, 0);
    for _ in 0..MAX_SEARCHES {
        let results = latest.as_ref().unwrap_or(&study.results[index]);
        let is_open = |&frame: &usize| {
            !results[frame].agrees
                && results[frame].outcome.fit.has_a_wrong_field()
                && trace.may_fail(frame)
        };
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
    let (before, after) = (&study.results[index], latest?);
    let is_fixed = |&frame: &usize| !before[frame].agrees && after[frame].agrees;
    let fixed: Vec<usize> = (0..before.len().min(after.len()))
        .filter(is_fixed)
        .collect();
    patch.removed.retain(|it| !trace.own.removed.contains(it));
    let address = search_that_misses(trace, &patch.removed, &fixed);
    Some((patch.removed, address.unwrap_or(ADD_SHADOWS_TO_CELLS)))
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
        let patch = Patch {
            removed: set.iter().copied().collect(),
            ..known.clone()
        };
        replay.set_patch(&trace.segment.case, &patch);
        replay.note_touches(&trace.segment.case);
        replay.restore(&result.before);
        let Some(outcome) = trace.attempt(replay, frame, &patch) else {
            break;
        };
        if outcome.fit.agrees() {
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
