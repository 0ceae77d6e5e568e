//! A picture for a cause, or for one frame.

use std::ops::Range;

use asheron_engine::compare::{Compared, Options, Playback, Segment};
use asheron_engine::detect::examine;
use asheron_formats::{Result, Source};
use asheron_results::picture::Picture;
use asheron_results::values::judged_side;
use asheron_results::{Kind, Patch, Suspect, Symptom};

use super::suspected::Suspected;
use super::view::{MAX_FRAMES, View, Window};
use super::{piped, scenery, small_case};
use crate::blame::Blamed;
use crate::parallel::par_map;

/// A result has pictures of so many causes.
const MAX_PICTURES: usize = 24;

/// A picture for each of a run's first causes that shows in frames.
pub fn of_causes(causes: &[Blamed], inputs: &[Compared], options: &Options) -> Vec<Picture> {
    let causes = causes.iter().enumerate().take(MAX_PICTURES);
    let picture = |(place, cause)| {
        let mut picture = of_cause(cause, inputs, options)?;
        picture.cause = place;
        Some(picture)
    };
    par_map(causes, picture).into_iter().flatten().collect()
}

fn of_cause(blamed: &Blamed, inputs: &[Compared], options: &Options) -> Option<Picture> {
    let (cause, example) = (&blamed.cause, &blamed.cause.example);
    let mut inputs = inputs.iter().enumerate();
    let (index, input) = inputs.find(|(_, it)| it.input.name == example.input)?;
    let (place, segment) = segment_with(input, example.scenario.as_ref()?, example.frame)?;
    let own: Vec<usize> = blamed.frames_in(index, place).collect();
    let frame = example.frame - segment.start;
    let (suspect, other_bugs) = (cause.suspects.first(), &blamed.other_bugs);
    let mut picture = assemble(input, segment, (frame, &own), suspect, other_bugs, options)?;
    // The copy has no calls, so it is of use only where the states differ.
    let key_frame = &picture.frames[picture.key_frame - picture.start];
    if example.input == Source::Stdin.to_string() && !key_frame.differences.is_empty() {
        picture.piped = piped::copy(segment);
    }
    Some(picture)
}

/// A picture of the frames around `frame`, with `suspect` as the cause of those that diverge.
pub fn of_frame(
    playback: &Playback,
    frame: usize,
    suspect: Option<&Suspect>,
    options: &Options,
) -> Result<Option<Picture>> {
    let (case, allowed) = (&playback.case, &options.patch());
    let is_unopposed = playback.records.is_empty();
    let mut input = match is_unopposed {
        true => Playback::of_patch(case, allowed, false)?.as_input(frame, options)?,
        false => playback.as_input(frame, options)?,
    };
    let records = playback.records.iter().take(frame + MAX_FRAMES);
    let states: Vec<_> = records.map(|record| record.state).collect();
    for check in input.input.checks.iter_mut().filter(|_| !is_unopposed) {
        check.symptoms = examine(case, allowed, &states, check.divergence.is_some());
    }
    let Some((_, segment)) = segment_with(&input, &case.scenario.name, frame) else {
        return Ok(None);
    };
    let diverged = |&frame: &usize| segment.frames[frame].diverged;
    let own: Vec<usize> = (0..segment.frames.len()).filter(diverged).collect();
    let key = frame - segment.start;
    let mut picture = assemble(
        &input,
        segment,
        (key, &own),
        suspect,
        &Patch::RETAIL,
        options,
    );
    if let Some(picture) = picture.as_mut().filter(|_| is_unopposed) {
        picture.judged = None;
        picture.frames.iter_mut().for_each(|it| it.build = None);
    }
    Ok(picture)
}

fn segment_with<'a>(
    input: &'a Compared,
    scenario: &str,
    frame: usize,
) -> Option<(usize, &'a Segment)> {
    input.evidence.segments().enumerate().find(|(_, segment)| {
        let frames = segment.start..segment.start + segment.frames.len();
        segment.case.scenario.name == scenario && frames.contains(&frame)
    })
}

/// `key` and `own` are places in the segment: the frame that it is about, and all that its cause has.
fn assemble(
    input: &Compared,
    segment: &Segment,
    (key, own): (usize, &[usize]),
    suspect: Option<&Suspect>,
    other_bugs: &Patch,
    options: &Options,
) -> Option<Picture> {
    // Nothing moves in it.
    if segment.case.is_a_motion_case() {
        return None;
    }
    let scenario = &segment.case.scenario;
    let checks = input.input.checks.iter();
    let checks = checks.filter(|check| check.subject.name() == scenario.name);
    let mut window = Window::around(segment.frames.len(), key, own);
    let symptoms = checks.flat_map(|check| &check.symptoms);
    let symptoms = symptoms.filter(|it| is_own(it, segment, own, &window.frames));
    let symptoms: Vec<_> = symptoms.collect();
    let wedges = symptoms.iter().filter(|it| is_a_wedge(it));
    let stuck = wedges.max_by_key(|wedge| wedge.frames);
    // Then the gap that is drawn in the key frame is that frame's own error.
    if stuck.is_none() && own.contains(&key) {
        window.parts_at = Some(key);
    }

    let suspected = suspect.and_then(|it| Suspected::of(it, &options.patch()));
    let (suspected, but_for_it) = (suspected.as_ref(), &options.assuming(other_bugs));
    let view = View::new(segment, &window, own, suspected, but_for_it)?;
    let mut notes = Vec::from_iter(
        view.object
            .map(|id| format!("The paths are those of object {id}.")),
    );
    if !view.moved.is_empty() {
        notes.push(
            "Whatever else moves is drawn where retail has it in the frame in question.".to_owned(),
        );
    }
    let missing = suspect.map_or(&[][..], |suspect| &suspect.missing_objects);
    let (bodies, is_whole) = scenery::near(&segment.case, &view, missing);
    if !is_whole {
        notes.push("Only the polygons nearest to the two paths are drawn.".to_owned());
    }
    let shrunk = (segment.frames[key].diverged)
        .then(|| small_case::shrink(segment, key, suspected, other_bugs, options));
    let shrunk = shrunk.and_then(|shrunk| shrunk.map_err(|why| notes.push(why.into())).ok());

    Some(Picture {
        cause: 0,
        scenario: scenario.name.clone(),
        about: scenario.about.chars().take(400).collect(),
        judged: Some(judged_side(segment.rules.source).to_owned()),
        start: segment.start + window.frames.start,
        key_frame: segment.start + key,
        parts_at: window.parts_at.map(|frame| segment.start + frame),
        stuck: stuck.map(|it| [it.frame, it.frame + it.frames - 1]),
        other_bugs: (*other_bugs != Patch::RETAIL).then(|| other_bugs.to_string()),
        radii: view.spheres.iter().map(|it| it.radius).collect(),
        bodies,
        frames: view.frames,
        lines: view.lines,
        other_calls: view.other_calls,
        symptoms: symptoms.iter().take(4).map(ToString::to_string).collect(),
        shrunk,
        notes,
        piped: None,
    })
}

fn is_a_wedge(symptom: &Symptom) -> bool {
    let kinds = [Kind::Fsf, Kind::SlidingNormal, Kind::SteepSlope];
    kinds.contains(&symptom.kind) && symptom.is_a_fault()
}

/// Whether it starts in the places `shown`, and no other cause's frame is the last to diverge by then.
fn is_own(symptom: &Symptom, segment: &Segment, own: &[usize], shown: &Range<usize>) -> bool {
    let start = symptom.frame.checked_sub(segment.start);
    let diverged = |&frame: &usize| segment.frames[frame].diverged;
    let last = (start.filter(|it| shown.contains(it))).map(|it| (shown.start..=it).rfind(diverged));
    last.is_some_and(|last| last.map_or(!is_a_wedge(symptom), |frame| own.contains(&frame)))
}
