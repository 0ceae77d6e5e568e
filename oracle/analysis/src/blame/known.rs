//! The known bugs: which of them reproduce the diverged frames.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Confidence, Suspect};

use super::cause::{FRAMES_TO_BE_SURE, Hypothesis};
use super::study::{At, Study, spread, traces_of};
use super::trace::FrameResult;
use super::world::{self, ADD_SHADOWS_TO_CELLS};
use crate::parallel::par_map;

/// The most frames, and the most whole traces, on which each quirk is screened in a round.
const SCREENED_FRAMES: usize = 300;
const SCREENED_TRACES: usize = 24;
/// The most times that all traces are replayed for a quirk that passed the screen and then failed.
const MAX_REJECTIONS: usize = 12;
/// Two bugs can cancel in a frame, so a true one may break one frame for so many that it fixes.
const FIXED_FOR_EACH_BROKEN: usize = 25;

/// What switching a quirk on does to some frames.
#[derive(Default)]
struct Effect {
    /// Diverged frames that come to agree, and those in which only some fields do.
    fixed: Vec<usize>,
    eased: Vec<usize>,
    /// Diverged frames that change, and are no better.
    only_changed: usize,
    broken: usize,
    /// Frames that a trace with little state is followed further.
    gained: usize,
}

impl Effect {
    fn on(without: &[FrameResult], with: &[FrameResult]) -> Self {
        let mut effect = Effect {
            gained: with.len().saturating_sub(without.len()),
            ..Effect::default()
        };
        for (frame, (old, new)) in without.iter().zip(with).enumerate() {
            match (old.agrees, new.agrees) {
                (true, false) => effect.broken += 1,
                (false, true) => effect.fixed.push(frame),
                (false, false) if new.fit.fixes_a_field_of(&old.fit) => effect.eased.push(frame),
                (false, false) if new.fit != old.fit => effect.only_changed += 1,
                _ => {}
            }
        }
        effect
    }

    fn helped(&self) -> usize {
        self.fixed.len() + self.eased.len()
    }

    fn gain(&self) -> f64 {
        let good = self.fixed.len() as f64 + 0.3 * self.eased.len() as f64;
        good + 0.1 * self.gained as f64 - self.broken as f64
    }
}

/// Switches on the quirks that the other side has, and off the allowed ones that it lacks. Says
/// which frames each accounts for.
pub(super) fn find_quirks(study: &mut Study<'_>) -> Vec<Hypothesis> {
    let mut found = Vec::new();
    let mut rejections = 0;
    // One that fails may pass once another is on, so those are tried again last.
    let mut rejected = Quirks::NONE;
    'rounds: while !study.unexplained().is_empty() || is_cut_short(study, &found) {
        let mut hopeful = screen(study);
        hopeful.sort_by_key(|&quirk| rejected.contains(quirk));
        for quirk in hopeful {
            let quirks = study.quirks.toggled(quirk);
            let results = study.replay(quirks);
            if is_convincing(&effects(&study.results, &results)) {
                study.adopt(quirks, results);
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
    let mut hypotheses: Vec<(Quirk, Hypothesis)> =
        found.into_iter().filter_map(confirmed).collect();
    place_the_rest(study, &mut hypotheses);
    for (quirk, hypothesis) in &mut hypotheses {
        name_rivals(study, *quirk, hypothesis);
    }
    hypotheses.into_iter().map(|(_, it)| it).collect()
}

/// Many bugs stop a mover in the same place, so a frame or two may not tell them apart.
fn name_rivals(study: &Study<'_>, quirk: Quirk, hypothesis: &mut Hypothesis) {
    if !(1..FRAMES_TO_BE_SURE).contains(&hypothesis.frames.len()) {
        return;
    }
    let fits_too = |&&rival: &&Quirk| {
        let quirks = study.quirks.toggled(quirk).with(rival);
        let agrees = |at: &At| {
            let results = study.replay_trace(at.trace, quirks);
            results.get(at.frame).is_some_and(|result| result.agrees)
        };
        is_untried(study, rival)
            && !study.allowed.contains(rival)
            && hypothesis.frames.iter().all(agrees)
    };
    let rivals = par_map(Quirk::ALL, |it| fits_too(&it).then(|| format!("`{it}`")));
    let rivals: Vec<_> = rivals.into_iter().flatten().collect();
    if !rivals.is_empty() {
        hypothesis.why += &format!(" So would {}.", rivals.join(" or "));
    }
}

fn is_untried(study: &Study<'_>, quirk: Quirk) -> bool {
    study.quirks.contains(quirk) == study.allowed.contains(quirk)
        && !study.forgotten.contains(quirk)
}

/// Among scores of quirks, one may fit a frame or two by chance.
pub(super) fn doubt_if_scarce(hypothesis: &mut Hypothesis) {
    if hypothesis.confidence == Confidence::Sure && hypothesis.frames.len() < FRAMES_TO_BE_SURE {
        hypothesis.confidence = Confidence::Likely;
        hypothesis.why += " So few frames may fit by chance.";
    }
}

/// A frame may agree under the quirks and need no one of them, as when either of two fixes it. The
/// quirks are switched off one after another, the last found first, and the frame goes with the one
/// whose loss makes it diverge again.
fn place_the_rest(study: &Study<'_>, hypotheses: &mut [(Quirk, Hypothesis)]) {
    let frames = hypotheses.iter().flat_map(|(_, found)| &found.frames);
    let placed: BTreeSet<At> = frames.copied().collect();
    let is_left = |at: &At| study.is_asked(*at) && study.result(*at).agrees && !placed.contains(at);
    let left: Vec<At> = study.frames().filter(is_left).collect();
    for in_trace in left.chunk_by(|a, b| a.trace == b.trace) {
        let index = in_trace[0].trace;
        let (mut open, mut quirks) = (in_trace.to_vec(), study.quirks);
        for (quirk, hypothesis) in hypotheses.iter_mut().rev() {
            quirks = quirks.toggled(*quirk);
            let results = study.replay_trace(index, quirks);
            let is_lost = |at: &mut At| results.get(at.frame).is_some_and(|result| !result.agrees);
            for at in open.extract_if(.., is_lost) {
                hypothesis.frames.push(at);
                hypothesis.fits.push(results[at.frame].fit);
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
    let trace = &study.traces[at.trace];
    !study.result(at).agrees && (study.is_asked(at) || trace.is_weak() && trace.diverges())
}

fn effects(without: &[Vec<FrameResult>], with: &[Vec<FrameResult>]) -> Vec<Effect> {
    zip(without, with).map(|(a, b)| Effect::on(a, b)).collect()
}

fn total(effects: &[Effect], count: impl Fn(&Effect) -> usize) -> usize {
    effects.iter().map(count).sum()
}

fn is_convincing(effects: &[Effect]) -> bool {
    let helped = total(effects, Effect::helped);
    helped > 0 && total(effects, |effect| effect.broken) * FIXED_FOR_EACH_BROKEN <= helped
}

/// The quirks that help in a sample of the frames that still diverge, the most helpful first.
fn screen(study: &Study<'_>) -> Vec<Quirk> {
    let open: Vec<At> = study.frames().filter(|&at| is_open(study, at)).collect();
    let traces = spread(traces_of(&open), SCREENED_TRACES);
    let is_weak = |at: &At| study.traces[at.trace].is_weak();
    let (weak, frames): (Vec<At>, Vec<At>) = open.into_iter().partition(is_weak);
    let weak = spread(weak, 2 * SCREENED_TRACES);
    let frames = spread(frames, SCREENED_FRAMES);

    let gain = |quirk: Quirk| -> f64 {
        let quirks = study.quirks.toggled(quirk);
        let in_trace = |index: usize| {
            Effect::on(&study.results[index], &study.replay_trace(index, quirks)).gain()
        };
        if quirk.description().needs_history {
            return traces.iter().copied().map(in_trace).sum();
        }
        let in_frames = (frames.iter()).filter_map(|&at| gain_in_frame(study, quirks, at));
        let in_weak = weak.iter().map(|at| in_trace(at.trace));
        in_frames.chain(in_weak).sum()
    };
    let untried = Quirk::ALL.iter().filter(|&&it| is_untried(study, it));
    let mut gains = par_map(untried, |&quirk| (quirk, gain(quirk)));
    gains.retain(|&(_, gain)| gain > 0.0);
    gains.sort_by(|a, b| b.1.total_cmp(&a.1));
    gains.into_iter().map(|(quirk, _)| quirk).collect()
}

fn gain_in_frame(study: &Study<'_>, quirks: Quirks, at: At) -> Option<f64> {
    let (trace, result) = (&study.traces[at.trace], study.result(at));
    let fit = study.with_a_replay(at.trace, |replay| {
        replay.set_patch(&trace.segment.case, &quirks.into());
        replay.restore(&result.before);
        let fit = trace.attempt(replay, at.frame);
        replay.set_patch(&trace.segment.case, &study.quirks.into());
        fit
    })?;
    if fit.agrees() {
        return Some(1.0);
    }
    fit.fixes_a_field_of(&result.fit).then_some(0.3)
}

/// Finds the frames that need the quirk, given all the others. One that changes more frames than
/// it helps only resembles some other bug, and is switched off again.
fn confirm(study: &mut Study<'_>, quirk: Quirk) -> Option<Hypothesis> {
    let others = study.quirks.toggled(quirk);
    let without = study.replay_diverging(others);
    let effects = effects(&without, &study.results);
    let helped = total(&effects, Effect::helped);
    let only_changed = total(&effects, |effect| effect.only_changed);
    let fixed = total(&effects, |effect| effect.fixed.len());
    if helped <= only_changed || fixed == 0 && helped < 3 * only_changed + 3 {
        study.adopt(others, study.replay(others));
        return None;
    }
    let helped_in = |(trace, effect): (usize, &Effect)| {
        let frames = effect.fixed.iter().chain(&effect.eased);
        frames.map(|&frame| At { trace, frame }).collect::<Vec<_>>()
    };
    let mut frames: Vec<At> = effects.iter().enumerate().flat_map(helped_in).collect();
    frames.sort();
    if frames.iter().any(|&at| study.is_asked(at)) {
        frames.retain(|&at| study.is_asked(at));
    } else {
        frames.retain(|&at| study.traces[at.trace].is_weak());
    }
    let fit = |at: &At| without[at.trace][at.frame].fit;
    let fits = frames.iter().map(fit).collect();

    let described = quirk.description();
    let broken = total(&effects, |effect| effect.broken);
    let mut suspect = Suspect::of_quirk(quirk)?;
    let mut missing = BTreeMap::new();
    suspect.reproduces = !study.allowed.contains(quirk);
    if study.allowed.contains(quirk) {
        (suspect.quirk, suspect.patch) = (None, None);
        suspect.evidence = format!(
            "`{quirk}` is allowed, but your build acts here as if it did not have that bug. If you have fixed it, take it out of `--allow`."
        );
    } else if described.address == ADD_SHADOWS_TO_CELLS
        && let Some(lacking) = world::find_missing(study, others, &frames)
    {
        suspect.missing_objects = lacking.suspects[0].missing_objects.clone();
        missing = lacking.missing;
    }
    let changed = helped + only_changed + broken;
    let (confidence, reproduces) = if 2 * fixed < changed {
        (Confidence::Guess, "It is only a likeness, and reproduces")
    } else if only_changed == 0 && broken == 0 {
        (Confidence::Sure, "It reproduces")
    } else {
        (Confidence::Likely, "It reproduces")
    };
    Some(Hypothesis {
        frames,
        fits,
        example: None,
        suspects: vec![suspect],
        confidence,
        why: format!("{reproduces} {fixed} of the {changed} frames that it changes."),
        missing,
    })
}
