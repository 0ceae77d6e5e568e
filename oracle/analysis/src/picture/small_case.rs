//! A cause's shrunk scenario, found in a bounded number of trials with `physics` in the build's place.

use std::sync::Arc;

use asheron_engine::compare::{Options, Playback, Segment};
use asheron_engine::replay::{Replay, Rules};
use asheron_formats::{Case, Provenance, States};
use asheron_results::picture::SmallCase;
use asheron_results::values::count;
use asheron_results::{Field, Patch};

use super::suspected::Suspected;
use crate::shrink::{Shrinker, Sighting, Size};

const MAX_TRIALS: usize = 200;
const MAX_BYTES: usize = 48 << 10;
const TOO_HARD: &str = "There is no shrunk scenario, since the cause needs more than a short search keeps. `oracle shrink` makes one.";
const TOO_LARGE: &str =
    "The shrunk scenario is too large to be kept here. `oracle shrink` writes it.";

/// The smallest case that shows the cause of frame `key` of the segment, or why there is none.
pub(super) fn shrink(
    segment: &Segment,
    key: usize,
    suspected: Option<&Suspected>,
    other_bugs: &Patch,
    options: &Options,
) -> Result<SmallCase, &'static str> {
    let small = match suspected {
        Some(suspected) => keeping_the_bug(segment, key, &suspected.patch, other_bugs, options),
        None => keeping_the_result(segment, key, options),
    };
    let small = small.ok_or(TOO_HARD)?;
    let basis = match (diverges_in_the_build(&small, options), suspected) {
        (Some(false), _) => return Err(TOO_HARD),
        (Some(true), _) => "Your build has played it, and diverged.".to_owned(),
        (None, Some(it)) => format!("No build has played it, but {} diverges.", it.name),
        (None, None) => {
            "No build has played it, and it may pass: it only keeps retail's result the same."
                .to_owned()
        }
    };
    describe(&small, segment.start + key, &basis)
}

/// Each trial is judged as `diff` would judge a build with the bug, which reports what this one does.
fn keeping_the_bug(
    segment: &Segment,
    key: usize,
    bug: &Patch,
    other_bugs: &Patch,
    options: &Options,
) -> Option<Arc<Case>> {
    let reports_bits = segment.frames[key].theirs.mover.state.is_some();
    let but_for_it = options.assuming(other_bugs);
    let test = |case: &Arc<Case>| {
        let mut playback = Playback::of_patch(case, bug, false).ok()?;
        // Without them, a wrong bit shows only by what it does in a later frame.
        for record in playback.records.iter_mut().filter(|_| !reports_bits) {
            record.state.state = None;
        }
        let shown_by = |options| Some(playback.first_divergence(options).ok()??.shown_by);
        let mut last = shown_by(&but_for_it)?;
        if *other_bugs != Patch::RETAIL {
            last = last.max(shown_by(options)?);
        }
        Some(Sighting::at(last).following(playback.all_states()))
    };
    // Small errors may diverge only together with later ones.
    let is_late = segment.observed(key).held_to.is_some();
    let last = if is_late {
        segment.frames.len() - 1
    } else {
        key
    };
    search(segment, last, options, test)
}

/// With no patch to play, all that can be kept is how retail ends the frame.
fn keeping_the_result(segment: &Segment, key: usize, options: &Options) -> Option<Arc<Case>> {
    let allowed = &options.patch();
    let mut replay = segment.replay(allowed, segment.rules)?;
    let follow = |index: usize| replay.follow(segment.input(index), &segment.frames[index].theirs);
    let wanted = (0..=key).map(follow).last()?.ok()?.states;
    // A scenario that starts later has another clock, and cannot give a `cached_velocity`.
    let rules = Rules {
        exact: false,
        ..options.rules(Provenance::Build)
    };
    search(segment, key, options, |case| {
        let mut replay = Replay::new(case, allowed).ok()?;
        let play = |frame| replay.play(frame).ok().map(|()| replay.states());
        let states: Vec<_> = (case.scenario.frames.iter().map(play)).collect::<Option<_>>()?;
        let mismatch = rules.compare_states(states.last()?, &wanted);
        let is_alike = (mismatch.decisive())
            .all(|it| matches!(it.field, Field::UpdateTime | Field::CachedVelocity));
        is_alike.then(|| Sighting::at(states.len() - 1).following(states))
    })
}

/// Leading frames go first, by starting from the other side's own states. Then the world does.
fn search(
    segment: &Segment,
    last: usize,
    options: &Options,
    test: impl Fn(&Arc<Case>) -> Option<Sighting>,
) -> Option<Arc<Case>> {
    let whole = segment.case.truncated(segment.start + last + 1);
    let theirs = segment.frames[..last].iter().map(|it| it.theirs.clone());
    let states = std::iter::repeat_n(States::default(), segment.start).chain(theirs);
    let mut given = Some(Sighting::at(segment.start + last).following(states.collect()));
    let mut shrinker = Shrinker {
        inputs: false,
        world: false,
        max_trials: MAX_TRIALS,
        allowed: options.allowed,
    };
    let short = shrinker.shrink(&whole, |case| given.take().or_else(|| test(case)))?;
    shrinker.world = true;
    Some(shrinker.shrink(&short.case, test)?.case)
}

/// `None` if there is no build to ask, or it does not answer.
fn diverges_in_the_build(case: &Arc<Case>, options: &Options) -> Option<bool> {
    let launcher = options.build.as_ref().filter(|it| it.is_running())?;
    let playback = Playback::of_build(&mut *launcher.build(), case.clone()).ok()?;
    Some(playback.first_divergence(options).ok()?.is_some())
}

fn describe(case: &Case, frame: usize, basis: &str) -> Result<SmallCase, &'static str> {
    let mut scenario = case.self_contained();
    scenario.about = format!("Shrunk from frame {frame} of {}. {basis}", scenario.name);
    scenario.name += "-shrunk";
    let json = serde_json::to_string(&scenario).expect("it is plain data");
    if json.len() > MAX_BYTES {
        return Err(TOO_LARGE);
    }
    let size = Size::of(case);
    let summary = format!(
        "{}, {} and {}. {basis}",
        count(size.frames, "frame"),
        count(size.objects, "object"),
        count(size.polygons, "polygon")
    );
    Ok(SmallCase { summary, json })
}
