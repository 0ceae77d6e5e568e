//! A picture for a cause, or for one frame.

use std::ops::Range;

use asheron_engine::PhysicsBuild;
use asheron_engine::compare::{Compared, Mark, Options, Playback, Reel};
use asheron_engine::detect::examine;
use asheron_formats::{Provenance, Result};
use asheron_results::picture::Picture;
use asheron_results::{Kind, Suspect, Symptom};
use rayon::prelude::*;

use super::frames::Footage;
use super::stand_in::StandIn;
use super::{frames, scenery, small_case};
use crate::blame::Blamed;

/// A result has pictures of so many causes.
const MAX_EXHIBITS: usize = 24;

/// A picture for each of a run's first causes that shows in frames.
pub fn of_causes(causes: &[Blamed], inputs: &[Compared], options: &Options) -> Vec<Picture> {
    let causes = causes.par_iter().enumerate().take(MAX_EXHIBITS);
    let exhibit = |(place, cause)| {
        let exhibit = options.allowed.run(|| of_cause(cause, inputs, options))?;
        Some(Picture {
            cause: place,
            ..exhibit
        })
    };
    causes.with_max_len(1).filter_map(exhibit).collect()
}

fn of_cause(blamed: &Blamed, inputs: &[Compared], options: &Options) -> Option<Picture> {
    let (cause, example) = (&blamed.cause, &blamed.cause.example);
    let mut inputs = inputs.iter().enumerate();
    let (index, input) = inputs.find(|(_, it)| it.input.name == example.input)?;
    let (place, reel) = reel_with(input, example.scenario.as_ref()?, example.frame)?;
    let own: Vec<usize> = blamed.shots_in(index, place).collect();
    let shot = example.frame - reel.start;
    assemble(input, reel, shot, &own, cause.suspects.first(), options)
}

/// A picture of the frames around `frame`, with `suspect` as the cause of those that diverge.
pub fn of_frame(
    playback: &Playback,
    frame: usize,
    suspect: Option<&Suspect>,
    options: &Options,
) -> Result<Option<Picture>> {
    let is_unopposed = playback.records.is_empty();
    let mut input = match is_unopposed {
        true => Playback::of_build(&mut PhysicsBuild::new(false), playback.case.clone())?
            .as_input(frame, options)?,
        false => playback.as_input(frame, options)?,
    };
    let records = playback.records.iter().take(frame + frames::MAX_FRAMES);
    let states: Vec<_> = records.map(|record| record.state).collect();
    for check in input.input.checks.iter_mut().filter(|_| !is_unopposed) {
        check.symptoms = examine(&playback.case, &states, check.divergence.is_some());
    }
    let Some((_, reel)) = reel_with(&input, &playback.case.scenario.name, frame) else {
        return Ok(None);
    };
    let diverged = |&shot: &usize| reel.shots[shot].mark == Mark::Diverged;
    let own: Vec<usize> = (0..reel.shots.len()).filter(diverged).collect();
    let mut exhibit = assemble(&input, reel, frame - reel.start, &own, suspect, options);
    if let Some(exhibit) = exhibit.as_mut().filter(|_| is_unopposed) {
        exhibit.judged = None;
        exhibit.frames.iter_mut().for_each(|it| it.build = None);
    }
    Ok(exhibit)
}

fn reel_with<'a>(input: &'a Compared, scenario: &str, frame: usize) -> Option<(usize, &'a Reel)> {
    input.evidence.reels().enumerate().find(|(_, reel)| {
        let frames = reel.start..reel.start + reel.shots.len();
        reel.case.scenario.name == scenario && frames.contains(&frame)
    })
}

/// `key` and `own` are places in the reel: the frame that it is about, and all that its cause has.
fn assemble(
    input: &Compared,
    reel: &Reel,
    key: usize,
    own: &[usize],
    suspect: Option<&Suspect>,
    options: &Options,
) -> Option<Picture> {
    let stand_in = suspect.and_then(StandIn::of);
    let footage = Footage::take(reel, key, own, stand_in.as_ref(), options)?;
    let mut notes = Vec::new();
    let missing = suspect.map_or(&[][..], |suspect| &suspect.missing_objects);
    let (bodies, is_whole) = scenery::near(&reel.case, &footage, missing);
    if !is_whole {
        notes.push("Only the polygons nearest to the two paths are drawn.".to_owned());
    }
    let shrunk = (reel.shots[key].mark == Mark::Diverged)
        .then(|| small_case::shrink(reel, key, &footage.before_key, stand_in.as_ref(), options));
    let shrunk = shrunk.and_then(|shrunk| shrunk.map_err(|why| notes.push(why.into())).ok());

    let scenario = &reel.case.scenario;
    let checks = input.input.checks.iter();
    let checks = checks.filter(|check| check.subject.name() == scenario.name);
    let symptoms = checks.flat_map(|check| &check.symptoms);
    let shown = footage.first..footage.first + footage.moments.len();
    let wedges = symptoms
        .clone()
        .filter(|it| is_own_wedge(it, reel, own, &shown));
    let stuck = wedges.max_by_key(|wedge| wedge.frames);
    let judged = match reel.source {
        Provenance::Build => "your build",
        Provenance::Physics => "the file",
        _ => "physics",
    };
    Some(Picture {
        cause: 0,
        scenario: scenario.name.clone(),
        about: scenario.about.chars().take(400).collect(),
        judged: Some(judged.to_owned()),
        start: reel.start + footage.first,
        key_frame: reel.start + key,
        parts_at: footage.parts_at.map(|shot| reel.start + shot),
        stuck: stuck.map(|it| [it.frame, it.frame + it.frames - 1]),
        radii: footage.spheres.iter().map(|it| it.radius).collect(),
        bodies,
        frames: footage.moments,
        lines: footage.lines,
        other_calls: footage.other_calls,
        symptoms: symptoms.take(4).map(ToString::to_string).collect(),
        shrunk,
        notes,
    })
}

/// Whether it is a wedge that starts in the places `shown`, with one of `own` as the last to diverge.
fn is_own_wedge(symptom: &Symptom, reel: &Reel, own: &[usize], shown: &Range<usize>) -> bool {
    let is_wedge = matches!(
        symptom.kind,
        Kind::Fsf | Kind::SlidingNormal | Kind::SteepSlope
    );
    let start = symptom.frame.checked_sub(reel.start);
    let start = start.filter(|start| is_wedge && symptom.is_a_fault() && shown.contains(start));
    let diverged = |&shot: &usize| reel.shots[shot].mark == Mark::Diverged;
    let last = start.and_then(|start| (shown.start..=start).rfind(diverged));
    last.is_some_and(|shot| own.contains(&shot))
}
