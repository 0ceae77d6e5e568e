//! The known bugs: which of them reproduce the diverged frames.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Confidence, Suspect};
use rayon::prelude::*;

use super::cause::{FRAMES_TO_BE_SURE, Finding};
use super::film::{Film, Take};
use super::study::{At, Study, spread};
use super::world;
use super::world::ADD_SHADOWS_TO_CELLS;

/// These act in the set-up or keep state of their own, so one frame cannot show them.
pub const WITH_A_HISTORY: [Quirk; 7] = [
    Quirk::AceBoxCorners,
    Quirk::AceDoorwaySide,
    Quirk::AceConstraintOffset,
    Quirk::AceMissilePassesEthereal,
    Quirk::AceMissileKeepsAligning,
    Quirk::AceCellBlockOneLandblock,
    Quirk::HoltburgerAccelCap,
];
/// The most frames, and the most whole films, on which each quirk is screened in a round.
const SCREENED_FRAMES: usize = 300;
const SCREENED_FILMS: usize = 24;
/// The most times that all films are replayed for a quirk that passed the screen and then failed.
const MAX_REJECTIONS: usize = 12;
/// Two bugs can cancel in a frame, so a true one may spoil one frame for so many that it mends.
const MENDED_FOR_EACH_SPOILED: usize = 25;

/// What switching a quirk on does to some frames.
#[derive(Default)]
struct Effect {
    /// Diverged frames that come to agree, and those in which only some fields do.
    mended: Vec<usize>,
    eased: Vec<usize>,
    /// Diverged frames that change, and are no better.
    muddled: usize,
    spoiled: usize,
    /// Frames that a trace with little state is followed further.
    gained: usize,
}

impl Effect {
    fn on(film: &Film<'_>, without: &[Take], with: &[Take]) -> Self {
        let mut effect = Effect {
            gained: with.len().saturating_sub(without.len()),
            ..Effect::default()
        };
        for (shot, (old, new)) in without.iter().zip(with).enumerate() {
            match (old.agrees, new.agrees) {
                (true, false) => effect.spoiled += 1,
                (false, true) => effect.mended.push(shot),
                (false, false) if new.fit.mends_a_field_of(&old.fit, &film.rules) => {
                    effect.eased.push(shot);
                }
                (false, false) if new.fit != old.fit => effect.muddled += 1,
                _ => {}
            }
        }
        effect
    }

    fn helped(&self) -> usize {
        self.mended.len() + self.eased.len()
    }

    fn gain(&self) -> f64 {
        let good = self.mended.len() as f64 + 0.3 * self.eased.len() as f64;
        good + 0.1 * self.gained as f64 - self.spoiled as f64
    }
}

/// Switches on the quirks that the other side has, and off the allowed ones that it lacks. Says
/// which frames each accounts for.
pub(super) fn find_quirks(study: &mut Study<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut rejections = 0;
    // One that fails may pass once another is on, so those are tried again last.
    let mut rejected = Quirks::NONE;
    'rounds: while !study.unexplained().is_empty() || is_cut_short(study, &found) {
        let mut hopeful = screen(study);
        hopeful.sort_by_key(|&quirk| rejected.contains(quirk));
        for quirk in hopeful {
            let quirks = study.quirks.toggled(quirk);
            let takes = study.replay(quirks);
            if is_convincing(&effects(study, &study.takes, &takes)) {
                study.adopt(quirks, takes);
                found.push(quirk);
                continue 'rounds;
            }
            rejected = rejected.with(quirk);
            rejections += 1;
            if rejections == MAX_REJECTIONS {
                break 'rounds;
            }
        }
        break;
    }
    let confirmed = |quirk| Some((quirk, confirm(study, quirk)?));
    let mut findings: Vec<(Quirk, Finding)> = found.into_iter().filter_map(confirmed).collect();
    place_the_rest(study, &mut findings);
    for (quirk, finding) in &mut findings {
        name_rivals(study, *quirk, finding);
    }
    findings.into_iter().map(|(_, finding)| finding).collect()
}

/// Many bugs stop a mover in the same place, so a frame or two may not tell them apart.
fn name_rivals(study: &Study<'_>, quirk: Quirk, finding: &mut Finding) {
    if !(1..FRAMES_TO_BE_SURE).contains(&finding.frames.len()) {
        return;
    }
    let fits_too = |&&rival: &&Quirk| {
        let quirks = study.quirks.toggled(quirk).with(rival);
        let agrees = |at: &At| {
            let takes = study.films[at.film].replay(quirks, &[], &study.takes[at.film]);
            takes.get(at.shot).is_some_and(|take| take.agrees)
        };
        is_untried(study, rival)
            && !study.allowed.contains(rival)
            && finding.frames.iter().all(agrees)
    };
    let rivals = Quirk::ALL.par_iter().filter(fits_too);
    let rivals: Vec<_> = rivals.map(|rival| format!("`{rival}`")).collect();
    if !rivals.is_empty() {
        finding.why += &format!(" So would {}.", rivals.join(" or "));
    }
}

fn is_untried(study: &Study<'_>, quirk: Quirk) -> bool {
    study.quirks.contains(quirk) == study.allowed.contains(quirk)
        && !study.forgotten.contains(quirk)
}

/// Among scores of quirks, one may fit a frame or two by chance.
pub(super) fn doubt_if_scarce(finding: &mut Finding) {
    if finding.confidence == Confidence::Sure && finding.frames.len() < FRAMES_TO_BE_SURE {
        finding.confidence = Confidence::Likely;
        finding.why += " So few frames may fit by chance.";
    }
}

/// A frame may agree under the quirks and need no one of them, as when either of two mends it. The
/// quirks are switched off one after another, the last found first, and the frame goes with the one
/// whose loss makes it diverge again.
fn place_the_rest(study: &Study<'_>, findings: &mut [(Quirk, Finding)]) {
    let frames = findings.iter().flat_map(|(_, found)| &found.frames);
    let placed: BTreeSet<At> = frames.copied().collect();
    let is_left = |at: &At| study.is_asked(*at) && study.take(*at).agrees && !placed.contains(at);
    let left: Vec<At> = study.frames().filter(is_left).collect();
    for in_film in left.chunk_by(|a, b| a.film == b.film) {
        let index = in_film[0].film;
        let (mut open, mut quirks) = (in_film.to_vec(), study.quirks);
        for (quirk, finding) in findings.iter_mut().rev() {
            quirks = quirks.toggled(*quirk);
            let takes = study.films[index].replay(quirks, &[], &study.takes[index]);
            let is_lost = |at: &mut At| takes.get(at.shot).is_some_and(|take| !take.agrees);
            for at in open.extract_if(.., is_lost) {
                finding.frames.push(at);
                finding.fits.push(takes[at.shot].fit);
            }
            if open.is_empty() {
                break;
            }
        }
    }
}

/// Whether a weak trace, now that a quirk lets it be followed further, diverges further on.
fn is_cut_short(study: &Study<'_>, found: &[Quirk]) -> bool {
    !found.is_empty() && study.frames().any(|at| is_open(study, at))
}

fn is_open(study: &Study<'_>, at: At) -> bool {
    let film = &study.films[at.film];
    !study.take(at).agrees && (study.is_asked(at) || film.is_weak() && film.diverges())
}

fn effects(study: &Study<'_>, without: &[Vec<Take>], with: &[Vec<Take>]) -> Vec<Effect> {
    let films = study.films.iter().zip(without).zip(with);
    films
        .map(|((film, without), with)| Effect::on(film, without, with))
        .collect()
}

fn total(effects: &[Effect], count: impl Fn(&Effect) -> usize) -> usize {
    effects.iter().map(count).sum()
}

fn is_convincing(effects: &[Effect]) -> bool {
    let helped = total(effects, Effect::helped);
    helped > 0 && total(effects, |effect| effect.spoiled) * MENDED_FOR_EACH_SPOILED <= helped
}

/// The quirks that help in a sample of the frames that still diverge, the most helpful first.
fn screen(study: &Study<'_>) -> Vec<Quirk> {
    let open: Vec<At> = study.frames().filter(|&at| is_open(study, at)).collect();
    let mut films: Vec<usize> = open.iter().map(|at| at.film).collect();
    films.dedup();
    let (weak, frames): (Vec<At>, Vec<At>) = open
        .into_iter()
        .partition(|at| study.films[at.film].is_weak());
    let weak = spread(weak.iter().map(|at| at.film).collect(), 2 * SCREENED_FILMS);
    let (frames, films) = (
        spread(frames, SCREENED_FRAMES),
        spread(films, SCREENED_FILMS),
    );

    let gain = |quirk: Quirk| -> f64 {
        let quirks = study.quirks.toggled(quirk);
        let in_film = |&index: &usize| {
            let (film, known) = (&study.films[index], &study.takes[index]);
            Effect::on(film, known, &film.replay(quirks, &[], known)).gain()
        };
        if WITH_A_HISTORY.contains(&quirk) {
            return films.iter().map(in_film).sum();
        }
        let in_frames = frames
            .iter()
            .filter_map(|&at| gain_in_frame(study, quirks, at));
        in_frames.chain(weak.iter().map(in_film)).sum()
    };
    let untried = Quirk::ALL.par_iter().filter(|&&it| is_untried(study, it));
    let mut gains: Vec<_> = untried.map(|&quirk| (quirk, gain(quirk))).collect();
    gains.retain(|&(_, gain)| gain > 0.0);
    gains.sort_by(|a, b| b.1.total_cmp(&a.1));
    gains.into_iter().map(|(quirk, _)| quirk).collect()
}

fn gain_in_frame(study: &Study<'_>, quirks: Quirks, at: At) -> Option<f64> {
    let (film, take) = (&study.films[at.film], study.take(at));
    let fit = study.on_a_stage(at.film, |stage| {
        stage.restore(&take.before);
        quirks.run(|| film.play(stage, at.shot, film.frame(at.shot)))
    })?;
    if fit.agrees(&film.rules) {
        return Some(1.0);
    }
    fit.mends_a_field_of(&take.fit, &film.rules).then_some(0.3)
}

/// Finds the frames that need the quirk, given all the others. One that stirs more frames than
/// it helps is a likeness of some other bug, and is switched off again.
fn confirm(study: &mut Study<'_>, quirk: Quirk) -> Option<Finding> {
    let others = study.quirks.toggled(quirk);
    let without = study.replay_diverging(others);
    let effects = effects(study, &without, &study.takes);
    let (helped, muddled) = (
        total(&effects, Effect::helped),
        total(&effects, |e| e.muddled),
    );
    let mended = total(&effects, |effect| effect.mended.len());
    if helped <= muddled || mended == 0 && helped < 3 * muddled + 3 {
        study.adopt(others, study.replay(others));
        return None;
    }
    let helped_in = |(film, effect): (usize, &Effect)| {
        let shots = effect.mended.iter().chain(&effect.eased);
        shots.map(|&shot| At { film, shot }).collect::<Vec<_>>()
    };
    let mut frames: Vec<At> = effects.iter().enumerate().flat_map(helped_in).collect();
    frames.sort();
    if frames.iter().any(|&at| study.is_asked(at)) {
        frames.retain(|&at| study.is_asked(at));
    } else {
        frames.retain(|&at| study.films[at.film].is_weak());
    }
    let fits = frames
        .iter()
        .map(|at| without[at.film][at.shot].fit)
        .collect();

    let described = quirk.description();
    let spoiled = total(&effects, |effect| effect.spoiled);
    let mut suspect = Suspect::of_quirk(quirk)?;
    let mut missing = BTreeMap::new();
    if study.allowed.contains(quirk) {
        suspect.quirk = None;
        suspect.evidence = format!(
            "`{quirk}` is allowed, but your build acts here as if it did not have that bug. If you have fixed it, take it out of `--allow`."
        );
    } else if described.address == ADD_SHADOWS_TO_CELLS
        && let Some(lacking) = world::find_missing(study, others, &frames)
    {
        suspect.missing_objects = lacking.suspects[0].missing_objects.clone();
        missing = lacking.missing;
    }
    let changed = helped + muddled + spoiled;
    let (confidence, reproduces) = if 2 * mended < changed {
        (Confidence::Guess, "It is only a likeness, and reproduces")
    } else if muddled == 0 && spoiled == 0 {
        (Confidence::Sure, "It reproduces")
    } else {
        (Confidence::Likely, "It reproduces")
    };
    Some(Finding {
        frames,
        fits,
        example: None,
        suspects: vec![suspect],
        confidence,
        why: format!("{reproduces} {mended} of the {changed} frames that it changes."),
        missing,
    })
}
