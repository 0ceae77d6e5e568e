//! Shrinking a divergence: by asking the build, or as far as its trace alone allows.

use std::sync::Arc;

use asheron_builds::Build;
use asheron_engine::compare::{Options, Playback};
use asheron_formats::{Case, Error, Provenance, Record, Result};
use asheron_physics::quirks::Quirk;
use asheron_results::{Divergence, Patch, Suspect};

use super::likeness::Likeness;
use super::patch::{bug_cut_off, find_patch, known_bug};
use super::search::Sighting;
use super::shrinker::{Shrinker, Smallest};
use crate::account::{Account, Trial};

/// Each may cost a time-out.
const MAX_FAILURES: usize = 10;
const MOST_LATER_FRAMES: usize = 500;

/// What says that the small case still diverges.
pub enum Basis {
    /// The build played it. It failed on this many of the cases that it was offered.
    Build { failures: usize },
    /// `physics` plays it as it played the large one. So does `physics` with this patch, if
    /// there is one that gives the trace's state.
    Trace { patch: Option<Patch> },
    /// It is some frames of a trace that outranks `physics`, in their whole world.
    Excerpt,
}

pub struct Shrunk {
    /// The small case, with the other side's frames.
    pub playback: Playback,
    /// In its last frame.
    pub divergence: Divergence,
    pub basis: Basis,
    /// The one that was given, with what the small case says of it.
    pub suspect: Option<Suspect>,
    pub trials: usize,
    pub is_finished: bool,
}

/// A cause that `diff` has found, which must account for a smaller case as well as for the large one.
#[derive(Clone, Copy)]
struct Held<'a> {
    suspect: &'a Suspect,
    account: Account,
}

/// Whether a case's divergence is still that of the cause, if one is held.
fn holds(
    held: Option<Held<'_>>,
    playback: &Playback,
    divergence: &Divergence,
    options: &Options,
) -> bool {
    held.is_none_or(|Held { suspect, account }| {
        Trial::new(suspect, playback, divergence, options).bears_out(account)
    })
}

/// The smallest case that shows `divergence`, which is in a frame of `playback`, and the bug of
/// `suspect` if one is given.
pub fn shrink_divergence(
    playback: &Playback,
    divergence: &Divergence,
    suspect: Option<&Suspect>,
    build: Option<&mut dyn Build>,
    options: &Options,
) -> Result<Shrunk> {
    let held = suspect.map(|suspect| Held {
        suspect,
        account: Trial::new(suspect, playback, divergence, options).best_account(),
    });
    // A frame may diverge only together with later ones, as when errors lean.
    let up_to = |length| {
        let whole = Playback {
            case: playback.case.truncated(length),
            records: playback.records[..length].to_vec(),
            lines: Vec::new(),
            ..playback.clone()
        };
        let (last, likeness) = last_divergence(&whole, options)?;
        holds(held, &whole, &last, options).then_some((likeness, whole))
    };
    let mut lengths = (divergence.frame + 1..=playback.records.len()).take(MOST_LATER_FRAMES);
    let (likeness, whole) = lengths.find_map(up_to).ok_or_else(|| {
        Error::new(format_args!(
            "frame {} diverges only together with frames far after it: give one of those with --frame",
            divergence.frame
        ))
    })?;
    let shrunk = match build {
        Some(build) => with_build(&whole, likeness, held, build, options),
        None => with_trace(&whole, &likeness, held, options),
    };
    let mut shrunk = shrunk.ok_or_else(|| {
        Error::new(format_args!(
            "frame {} diverged once, but not when it was played again: the build's results must not vary from run to run",
            divergence.frame
        ))
    })?;
    let trial = |suspect| Trial::new(suspect, &shrunk.playback, &shrunk.divergence, options);
    shrunk.suspect = suspect.map(|suspect| trial(suspect).verdict());
    Ok(shrunk)
}

fn last_divergence(playback: &Playback, options: &Options) -> Option<(Divergence, Likeness)> {
    let last = playback.records.len().checked_sub(1)?;
    let divergence = playback.frame(last, options).ok()?.divergence?;
    let likeness = Likeness::of(&divergence, options.exact)?;
    Some((divergence, likeness))
}

fn sighting(playback: &Playback, frame: usize) -> Sighting {
    Sighting::at(frame).following(playback.all_states())
}

/// `playback` is the other side on `smallest`, perhaps with further frames.
fn conclude(
    smallest: Smallest,
    mut playback: Playback,
    basis: Basis,
    options: &Options,
) -> Option<Shrunk> {
    (playback.records).truncate(smallest.case.scenario.frames.len());
    playback.case = smallest.case;
    Some(Shrunk {
        divergence: last_divergence(&playback, options)?.0,
        playback,
        basis,
        suspect: None,
        trials: smallest.trials,
        is_finished: smallest.is_finished,
    })
}

fn with_build(
    whole: &Playback,
    mut likeness: Likeness,
    held: Option<Held<'_>>,
    build: &mut dyn Build,
    options: &Options,
) -> Option<Shrunk> {
    let mut failures = 0;
    let mut play = |case: &Arc<Case>| {
        let played = (failures < MAX_FAILURES).then(|| Playback::of_build(build, case.clone()))?;
        failures += usize::from(played.is_err());
        played.ok()
    };
    let mut best = whole.clone();
    let mut keep_it_the_same = |case: &Arc<Case>, likeness: &Likeness, play: &mut Play<'_>| {
        Shrinker::new(options.allowed).shrink(case, |case| {
            let playback = play(case)?;
            let (divergence, now) = last_divergence(&playback, options)?;
            (likeness.is_same(&now) && holds(held, &playback, &divergence, options)).then(|| {
                best = playback;
                sighting(&best, divergence.frame)
            })
        })
    };
    let mut smallest = keep_it_the_same(&whole.case, &likeness, &mut play)?;

    // What builds up unseen over several frames may show sooner with other values.
    if smallest.case.scenario.frames.len() > 1 {
        let mut akin = None;
        let frames_only = Shrinker::new(options.allowed).keeping_the_world();
        let shorter = frames_only.shrink(&smallest.case, |case| {
            let playback = play(case)?;
            let divergence = playback.first_divergence(options).ok()??.divergence?;
            let now = Likeness::of(&divergence, options.exact)?;
            (likeness.is_akin(&now) && holds(held, &playback, &divergence, options)).then(|| {
                akin = Some(now);
                sighting(&playback, divergence.frame)
            })
        });
        if let Some((shorter, akin)) = shorter.zip(akin) {
            smallest.trials += shorter.trials;
            if shorter.case.scenario.frames.len() < smallest.case.scenario.frames.len() {
                likeness = akin;
                if let Some(mut smaller) = keep_it_the_same(&shorter.case, &likeness, &mut play) {
                    smaller.trials += smallest.trials;
                    smallest = smaller;
                }
            }
        }
    }
    smallest.is_finished &= failures < MAX_FAILURES;
    conclude(smallest, best, Basis::Build { failures }, options)
}

type Play<'a> = dyn FnMut(&Arc<Case>) -> Option<Playback> + 'a;

fn with_trace(
    whole: &Playback,
    likeness: &Likeness,
    held: Option<Held<'_>>,
    options: &Options,
) -> Option<Shrunk> {
    let is_evidence = whole.source < Provenance::Physics;
    // The calls that a build made depend on every object that it looked at.
    let with_calls = is_evidence || matches!(likeness, Likeness::Call(_));
    let shrinker = Shrinker {
        inputs: false,
        world: !is_evidence,
        ..Shrinker::new(options.allowed)
    };
    let still_diverges = |playback: &Playback| {
        last_divergence(playback, options).is_some_and(|(last, now)| {
            likeness.is_same(&now) && holds(held, playback, &last, options)
        })
    };

    // Frames first, so that the rest of the search starts `physics` from the trace's own state.
    let cut_keeping = |bug: Option<Quirk>| {
        shrinker.keeping_the_world().shrink(&whole.case, |case| {
            let playback = excerpt(whole, case, with_calls);
            let is_shown = |bug| known_bug([bug], &playback, options).is_some();
            (still_diverges(&playback) && bug.is_none_or(is_shown))
                .then(|| sighting(&playback, playback.records.len() - 1))
        })
    };
    let mut short = cut_keeping(None)?;
    if !is_evidence
        && held.is_none()
        && let Some(bug) = bug_cut_off(&excerpt(whole, &short.case, with_calls), whole, options)
    {
        short = cut_keeping(Some(bug))?;
    }
    let playback = excerpt(whole, &short.case, with_calls);
    let patch = match held {
        _ if is_evidence => None,
        Some(held) => (held.suspect.patch.clone()).filter(|_| held.account.reproduces()),
        None => find_patch(&playback, whole, options),
    };
    let results = |case: &Arc<Case>| {
        let play = |more| {
            let played = Playback::of_patch(case, &options.patch().and(more), with_calls);
            played.ok().map(|it| it.records)
        };
        Some((play(&Patch::RETAIL)?, patch.as_ref().map(play)))
    };
    let expected = results(&short.case)?;
    let mut smallest = shrinker.shrink(&short.case, |case| {
        let is_same =
            results(case)? == expected && still_diverges(&excerpt(whole, case, with_calls));
        is_same.then(|| sighting(&playback, playback.records.len() - 1))
    })?;
    smallest.trials += short.trials;
    let basis = match is_evidence {
        true => Basis::Excerpt,
        false => Basis::Trace { patch },
    };
    conclude(smallest, playback, basis, options)
}

/// The last records of `whole`, as those of a `case` that begins later.
fn excerpt(whole: &Playback, case: &Arc<Case>, with_calls: bool) -> Playback {
    let duration =
        |case: &Case| (case.scenario.frames.iter()).fold(0.0, |sum, frame| sum + frame.dt);
    let cut = whole.records.len() - case.scenario.frames.len();
    let mut old_clock = duration(&whole.case);
    let mut new_clock = duration(case);
    let mut records = Vec::new();
    for (record, frame) in whole.records[cut..].iter().zip(&case.scenario.frames).rev() {
        let on_the_new_clock = |time: f64| match time - old_clock {
            _ if cut == 0 => time,
            // What is left of the sums' rounding is no difference of the build's.
            lag if lag.abs() < 1e-9 => new_clock,
            lag => (new_clock + lag).max(0.0),
        };
        let mut states = record.states();
        states
            .others
            .retain(|id, _| case.scenario.updated.contains(id));
        for state in states.others.values_mut().chain([&mut states.mover]) {
            state.update_time = state.update_time.map(on_the_new_clock);
        }
        let calls = record.calls.clone().filter(|_| with_calls);
        records.push(Record::new(None, states, calls));
        old_clock -= frame.dt;
        new_clock -= frame.dt;
    }
    records.reverse();
    Playback {
        source: whole.source,
        functions: (whole.functions.iter().filter(|_| with_calls).cloned()).collect(),
        records,
        ..Playback::of_scenario(case.clone())
    }
}
