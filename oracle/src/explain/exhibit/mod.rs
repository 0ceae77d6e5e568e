//! All that a picture of a divergence needs, so that it can be drawn without the inputs.

mod footage;
mod scenery;
mod small;
mod stand_in;

use std::ops::Range;

use asheron_scenario::{CylSphere, Sphere};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::footage::Footage;
use self::stand_in::StandIn;
use crate::Result;
use crate::blame::Cause;
use crate::compare::{Input, Mark, Options, Playback, Reel, Suspect};
use crate::detect::{Kind, Symptom, examine};
use crate::diff::Outcome;
use crate::read::Provenance;
use crate::run::PhysicsBuild;

/// A result has pictures of so many causes.
const MAX_EXHIBITS: usize = 24;

/// In metres, in the landblock where the picture starts.
type Point = [f32; 3];

/// Some frames of one scenario, on both sides.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Exhibit {
    /// Its place among the result's causes.
    pub cause: usize,
    pub scenario: String,
    pub about: String,
    /// What the side that is judged is called, if there is one.
    pub judged: Option<String>,
    /// The number of the first of `frames`.
    pub start: usize,
    /// The frame that the picture is about.
    pub key_frame: usize,
    /// From this frame on, retail's path does not restart from the other side's states.
    pub parts_at: Option<usize>,
    /// The first and last frame of the longest wedge that the cause leads to.
    pub stuck: Option<[usize; 2]>,
    /// Of the mover's spheres.
    pub radii: Vec<f32>,
    pub bodies: Vec<Body>,
    pub frames: Vec<Moment>,
    /// What the frames' calls index into: lines of a diff.
    pub lines: Vec<String>,
    /// Whose calls the lines with a `+` are.
    pub other_calls: Option<String>,
    /// What a player would notice.
    pub symptoms: Vec<String>,
    pub shrunk: Option<SmallCase>,
    /// What is missing from it, and why.
    pub notes: Vec<String>,
}

/// What the mover can run into: the terrain, a room, a building or an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Body {
    pub name: String,
    pub is_terrain: bool,
    /// Whether the other side acts as if it were not there.
    pub is_missing: bool,
    pub polygons: Vec<Vec<Point>>,
    pub spheres: Vec<Sphere>,
    pub cylinders: Vec<CylSphere>,
}

/// The end of one frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Moment {
    pub diverged: bool,
    /// `None` where a side has no position that can be drawn.
    pub retail: Option<Stance>,
    pub build: Option<Stance>,
    /// In this frame alone: the field, retail's value, the other side's, and how far apart they are.
    pub differences: Vec<[String; 4]>,
    pub calls: Vec<usize>,
}

/// The mover, on one side.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stance {
    pub origin: Point,
    /// Of its spheres.
    pub centres: Vec<Point>,
    /// The contact plane's normal, and its nearest point to the first sphere. Only if it is valid.
    pub contact: Option<[Point; 2]>,
    pub sliding_normal: Option<Point>,
    pub flags: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SmallCase {
    /// What it holds, and what says that it shows the cause.
    pub summary: String,
    /// The text of a `scenario/1`.
    pub json: String,
}

/// A picture for each of a run's first causes that shows in frames.
pub(crate) fn of_causes(outcome: &Outcome, options: &Options) -> Vec<Exhibit> {
    let causes = outcome.causes.par_iter().enumerate().take(MAX_EXHIBITS);
    let exhibit = |(place, cause)| {
        let exhibit = options.allowed.run(|| of_cause(cause, outcome, options))?;
        Some(Exhibit {
            cause: place,
            ..exhibit
        })
    };
    causes.with_max_len(1).filter_map(exhibit).collect()
}

fn of_cause(cause: &Cause, outcome: &Outcome, options: &Options) -> Option<Exhibit> {
    let example = &cause.example;
    let mut inputs = outcome.inputs.iter().enumerate();
    let (index, input) = inputs.find(|(_, input)| input.name == example.input)?;
    let (place, reel) = reel_with(input, example.scenario.as_ref()?, example.frame)?;
    let own: Vec<usize> = cause.shots_in(index, place).collect();
    let shot = example.frame - reel.start;
    assemble(input, reel, shot, &own, cause.suspects.first(), options)
}

/// A picture of the frames around `frame`, with `suspect` as the cause of those that diverge.
pub(crate) fn of_frame(
    playback: &Playback,
    frame: usize,
    suspect: Option<&Suspect>,
    options: &Options,
) -> Result<Option<Exhibit>> {
    let is_unopposed = playback.records.is_empty();
    let mut input = match is_unopposed {
        true => Playback::of_build(&mut PhysicsBuild::new(false), playback.case.clone())?
            .as_input(frame, options)?,
        false => playback.as_input(frame, options)?,
    };
    let records = playback.records.iter().take(frame + footage::MAX_FRAMES);
    let states: Vec<_> = records.map(|record| record.state).collect();
    for check in input.checks.iter_mut().filter(|_| !is_unopposed) {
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

fn reel_with<'a>(input: &'a Input, scenario: &str, frame: usize) -> Option<(usize, &'a Reel)> {
    input.evidence.reels().enumerate().find(|(_, reel)| {
        let frames = reel.start..reel.start + reel.shots.len();
        reel.case.scenario.name == scenario && frames.contains(&frame)
    })
}

/// `key` and `own` are places in the reel: the frame that it is about, and all that its cause has.
fn assemble(
    input: &Input,
    reel: &Reel,
    key: usize,
    own: &[usize],
    suspect: Option<&Suspect>,
    options: &Options,
) -> Option<Exhibit> {
    let stand_in = suspect.and_then(StandIn::of);
    let footage = Footage::take(reel, key, own, stand_in.as_ref(), options)?;
    let mut notes = Vec::new();
    let missing = suspect.map_or(&[][..], |suspect| &suspect.missing_objects);
    let (bodies, is_whole) = scenery::near(&reel.case, &footage, missing);
    if !is_whole {
        notes.push("Only the polygons nearest to the two paths are drawn.".to_owned());
    }
    let shrunk = (reel.shots[key].mark == Mark::Diverged)
        .then(|| small::shrink(reel, key, &footage.before_key, stand_in.as_ref(), options));
    let shrunk = shrunk.and_then(|shrunk| shrunk.map_err(|why| notes.push(why.into())).ok());

    let scenario = &reel.case.scenario;
    let checks = input.checks.iter();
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
    Some(Exhibit {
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
