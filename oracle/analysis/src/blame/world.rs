//! The world: whether the other side acts as if some objects were not there.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use asheron_physics::probe::function_at;
use asheron_physics::quirks::{Piece, Quirks};
use asheron_results::{Confidence, Suspect};
use asheron_scenario::{Hex, Stage};
use rayon::prelude::*;

use super::cause::Finding;
use super::film::{Film, Take};
use super::fit::Fit;
use super::study::{At, Study, spread};

/// Where missing objects are filed.
pub(super) const ADD_SHADOWS_TO_CELLS: u32 = 0x0051_4AE0;
const MAX_FILMS: usize = 64;
/// In one film: the most frames that are searched, and the most of them in vain.
const MAX_SEARCHES: usize = 64;
const MAX_FAILURES: usize = 4;
/// In one frame: the most sets of pieces that are tried, and the most that then get a replay.
const MAX_SETS: usize = 96;
const MAX_REPLAYS: usize = 4;
const NAMED: usize = 8;
/// Over more diverging traces than this, a known bug does not pass for missing objects.
const FEW_FILMS: usize = 8;
/// A shrunk case has fewer agreeing frames, and so cannot show that its one object is ever solid.
const SOME_WITNESSES: usize = 10;

/// What one film's world lacks.
struct Lack {
    film: usize,
    /// Each an object's id, and what is missing of it in words.
    pieces: Vec<(Hex, String)>,
    mended: Vec<(usize, Fit)>,
}

/// The objects and parts without which `physics` gives the other side's states in `open` frames,
/// and still does in every frame that agreed.
pub(super) fn find_missing(study: &Study<'_>, quirks: Quirks, open: &[At]) -> Option<Finding> {
    let mut films: Vec<usize> = open.iter().map(|at| at.film).collect();
    films.dedup();
    let has_objects = |&film: &usize| {
        let case = &study.films[film].reel.case;
        !(case.scenario.objects.is_empty() && case.world.file.objects.is_empty())
    };
    films.retain(has_objects);
    let search = |film: usize| {
        let shots = open.iter().filter(|at| at.film == film).map(|at| at.shot);
        quirks.run(|| search_film(study, quirks, film, &shots.collect::<Vec<_>>()))
    };
    let lacks: Vec<Lack> = spread(films, MAX_FILMS)
        .into_par_iter()
        .filter_map(search)
        .collect();
    (!lacks.is_empty()).then(|| describe(&lacks))?
}

/// The same before any known bug is tried, where there is little enough evidence to confuse the two.
pub(super) fn ask_first(study: &Study<'_>, diverged: &[At]) -> Option<Finding> {
    let films = diverged.chunk_by(|a, b| a.film == b.film).count();
    (films <= FEW_FILMS).then(|| find_missing(study, study.quirks, diverged))?
}

/// Takes out the known bugs whose frames the missing objects account for as well or better, and
/// returns those objects if there was one. A bug that itself loses objects stays.
pub(super) fn displace_quirks(
    study: &Study<'_>,
    mut missing: Finding,
    quirks: &mut Vec<Finding>,
) -> Option<Finding> {
    if quirks
        .iter()
        .any(|it| it.suspects[0].address.0 == ADD_SHADOWS_TO_CELLS)
    {
        return None;
    }
    let mended: BTreeSet<_> = missing.frames.iter().collect();
    let witnesses = study.witnesses().filter(|at| !mended.contains(at));
    let wins_a_draw = missing.missing.len() == 1 && witnesses.count() >= SOME_WITNESSES;
    let is_displaced = |quirk: &mut Finding| match wins_a_draw {
        // In a weak trace, a known bug may also claim frames past the one that is asked about.
        true => quirk
            .frames
            .iter()
            .all(|&at| mended.contains(&at) || !study.is_asked(at)),
        false => {
            quirk.frames.iter().all(|at| mended.contains(at)) && quirk.frames.len() < mended.len()
        }
    };
    let displaced: Vec<_> = quirks.extract_if(.., is_displaced).collect();
    let is_a_draw =
        |it: &&Finding| it.confidence == Confidence::Sure && it.frames.len() == mended.len();
    if let Some(quirk) = displaced
        .iter()
        .find(is_a_draw)
        .and_then(|it| it.suspects[0].quirk.as_ref())
    {
        missing.confidence = Confidence::Likely;
        missing.why +=
            &format!(" So does the known bug `{quirk}`: more traces would tell the two apart.");
    }
    (!displaced.is_empty()).then_some(missing)
}

fn search_film(study: &Study<'_>, quirks: Quirks, index: usize, shots: &[usize]) -> Option<Lack> {
    // What is withheld is still called on, where a build that lacks it makes no call at all.
    let film = &study.films[index].without_calls();
    let mut stage = film.set_up()?;
    let whole = film.replay(quirks, &[], &study.takes[index]);
    let mut missing = Vec::new();
    let mut latest: Option<Vec<Take>> = None;
    let (mut next, mut failures) = (0, 0);
    for _ in 0..MAX_SEARCHES {
        let takes = latest.as_ref().unwrap_or(&whole);
        // Once it is mended, a weak trace can be followed to a divergence that nobody has seen yet.
        let is_open =
            |&shot: &usize| !takes[shot].agrees && (shots.contains(&shot) || film.is_weak());
        let Some(shot) = (next..takes.len())
            .find(is_open)
            .filter(|_| failures < MAX_FAILURES)
        else {
            break;
        };
        next = shot + 1;
        let spoils_nothing = |set: Vec<Piece>| {
            let new = film.replay(quirks, &set, takes);
            let mut pairs = takes.iter().zip(&new);
            pairs
                .all(|(old, new)| new.agrees || !old.agrees)
                .then_some((set, new))
        };
        let sets = mending_sets(film, &mut stage, &takes[shot], shot, &missing);
        match sets.into_iter().find_map(spoils_nothing) {
            Some((set, new)) => (missing, latest) = (set, Some(new)),
            None => failures += 1,
        }
    }
    let takes = latest?;
    let is_mended = |&&shot: &&usize| takes.get(shot).is_some_and(|take| take.agrees);
    let fit = |&shot: &usize| Some((shot, whole.get(shot)?.fit));
    let world = stage.world();
    let name = |piece: &Piece| {
        let object = world.object(piece.object)?;
        let (id, position) = (Hex(object.id()), object.position());
        // Every static object of the game's files has id 0.
        let whole = match id.0 {
            0 => format!(
                "the object at {:.2} in cell {}",
                position.origin,
                Hex(position.cell.0)
            ),
            _ => id.to_string(),
        };
        let part = piece.part.map(|part| format!("part {part} of "));
        Some((id, part.unwrap_or_default() + &whole))
    };
    Some(Lack {
        film: index,
        pieces: missing.iter().filter_map(name).collect(),
        mended: shots.iter().filter(is_mended).filter_map(fit).collect(),
    })
}

/// Grows `known` by what the mover runs into, breadth first, until the frame agrees.
fn mending_sets(
    film: &Film<'_>,
    stage: &mut Stage,
    take: &Take,
    shot: usize,
    known: &[Piece],
) -> Vec<Vec<Piece>> {
    let mut queue = VecDeque::from([known.iter().copied().collect::<BTreeSet<Piece>>()]);
    let mut seen = BTreeSet::new();
    let mut mending = Vec::new();
    for _ in 0..MAX_SETS {
        let Some(set) = queue.pop_front().filter(|_| mending.len() < MAX_REPLAYS) else {
            break;
        };
        let pieces: Vec<Piece> = set.iter().copied().collect();
        stage.world().withhold(&pieces);
        stage.restore(&take.before);
        let fit = film.play(stage, shot, film.frame(shot));
        if fit.is_some_and(|fit| fit.agrees(&film.rules)) {
            mending.push(pieces);
            continue;
        }
        let mut touched = stage.world().touched();
        // Others are tested against a mover that turns solid, and it is never what a build lacks.
        let mover = stage.mover().get().handle();
        touched.retain(|piece| piece.object != mover);
        touched.sort_by_key(|piece| piece.part.is_some());
        for piece in touched {
            let mut larger = set.clone();
            larger.insert(piece);
            if seen.insert(larger.clone()) {
                queue.push_back(larger);
            }
        }
    }
    mending
}

fn describe(lacks: &[Lack]) -> Option<Finding> {
    let pieces: BTreeSet<_> = lacks.iter().flat_map(|lack| &lack.pieces).collect();
    let mut names: Vec<String> = pieces.iter().take(NAMED).map(|it| it.1.clone()).collect();
    if pieces.len() > NAMED {
        names.push(format!("and {} more", pieces.len() - NAMED));
    }
    let evidence = format!(
        "Your build acts as if these were not there: {}. Look at how objects are loaded and registered in their cells, not at the collision code.",
        names.join(", ")
    );
    let mut suspect = Suspect::of(function_at(ADD_SHADOWS_TO_CELLS)?, evidence);
    suspect.missing_objects = pieces.iter().map(|piece| piece.0).collect();
    suspect.missing_objects.dedup();

    let mended = |lack: &Lack| {
        let at = |&(shot, fit): &(usize, Fit)| {
            (
                At {
                    film: lack.film,
                    shot,
                },
                fit,
            )
        };
        lack.mended.iter().map(at).collect::<Vec<_>>()
    };
    let (frames, fits): (Vec<At>, Vec<Fit>) = lacks.iter().flat_map(mended).unzip();
    let ids = |lack: &Lack| (lack.film, lack.pieces.iter().map(|piece| piece.0).collect());
    (!frames.is_empty()).then(|| Finding {
        why: "Leaving them out reproduces these frames, and spoils none that agreed.".to_owned(),
        frames,
        fits,
        example: None,
        suspects: vec![suspect],
        confidence: Confidence::Sure,
        missing: lacks.iter().map(ids).collect::<BTreeMap<_, _>>(),
    })
}
