//! A cause's shrunk scenario, found in a bounded number of trials and without the build.

use std::sync::Arc;

use asheron_engine::compare::{Options, Segment};
use asheron_engine::replay::{Replay, Rules};
use asheron_formats::{Case, Offer, Provenance, States};
use asheron_results::picture::SmallCase;
use asheron_results::values::count;
use asheron_results::{Field, Patch};
use asheron_scenario::Snapshot;

use super::suspected::Suspected;
use crate::shrink::{Shrinker, Sighting, Size};

const MAX_TRIALS: usize = 200;
const MAX_BYTES: usize = 48 << 10;
const TOO_HARD: &str = "There is no shrunk scenario, since the cause needs more than a short search keeps. `oracle shrink` makes one.";
const TOO_LARGE: &str =
    "The shrunk scenario is too large to be kept here. `oracle shrink` writes it.";

/// What a last frame gives in retail, and with the bug if that is known.
type Ending = (States, Option<States>);

/// The smallest case that ends as frame `key` of the segment does, or why there is none.
pub(super) fn shrink(
    segment: &Segment,
    key: usize,
    before: &Snapshot,
    suspected: Option<&Suspected>,
    options: &Options,
) -> Result<SmallCase, &'static str> {
    let whole = segment.case.truncated(segment.start + key + 1);
    let (allowed, rules) = (&options.patch(), options.rules(Provenance::Build));
    let shows = |(retail, other): &Ending| {
        other
            .as_ref()
            .is_some_and(|it| !rules.compare_states(retail, it).agrees())
    };
    // A scenario that starts later has another clock, and cannot give a `cached_velocity`.
    let exact = false;
    let is_alike = |a: &States, b: &States| {
        let mismatch = Rules { exact, ..rules }.compare_states(a, b);
        (mismatch.decisive())
            .all(|it| matches!(it.field, Field::UpdateTime | Field::CachedVelocity))
    };
    let end = |bug| {
        let mut replay = Replay::new(&whole, allowed).ok()?;
        replay.restore(before);
        ending(&whole, replay, allowed, bug)
    };
    let suspected = suspected.filter(|it| end(Some(&it.patch)).is_some_and(|end| shows(&end)));
    let bug = suspected.map(|it| &it.patch);
    let wanted = end(bug).ok_or(TOO_HARD)?;
    let test = |case: &Arc<Case>| {
        let (states, ending) = play(case, allowed, bug)?;
        let is_kept = is_alike(&ending.0, &wanted.0)
            && (ending.1.as_ref().zip(wanted.1.as_ref())).is_none_or(|(a, b)| is_alike(a, b))
            && (suspected.is_none() || shows(&ending));
        is_kept.then(|| Sighting::at(states.len()).following(states))
    };

    // Leading frames go first, by starting from the other side's own states.
    let theirs = segment.frames[..key]
        .iter()
        .map(|frame| frame.theirs.clone());
    let states = std::iter::repeat_n(States::default(), segment.start).chain(theirs);
    let mut given = Some(Sighting::at(segment.start + key).following(states.collect()));
    let mut shrinker = Shrinker {
        inputs: false,
        world: false,
        max_trials: MAX_TRIALS,
        allowed: options.allowed,
    };
    let short = shrinker.shrink(&whole, |case| given.take().or_else(|| test(case)));
    shrinker.world = true;
    let small = short.and_then(|short| shrinker.shrink(&short.case, test));
    describe(&small.ok_or(TOO_HARD)?.case, segment.start + key, suspected)
}

/// The states before the last frame, and how that one ends.
fn play(case: &Case, allowed: &Patch, bug: Option<&Patch>) -> Option<(Vec<States>, Ending)> {
    let mut replay = Replay::new(case, allowed).ok()?;
    replay.set_patch(case, bug.unwrap_or(allowed));
    let (_, earlier) = case.scenario.frames.split_last()?;
    let play = |frame| replay.play(frame).ok().map(|()| replay.states());
    let states = earlier.iter().map(play).collect::<Option<_>>()?;
    Some((states, ending(case, replay, allowed, bug)?))
}

fn ending(case: &Case, mut replay: Replay, allowed: &Patch, bug: Option<&Patch>) -> Option<Ending> {
    let (before, last) = (replay.snapshot(), case.scenario.frames.last()?);
    let mut end = |patch| {
        // A bug in an animation may have acted in any frame so far.
        if case.needs().contains(&Offer::Keys) {
            let mut whole = Replay::new(case, patch).ok()?;
            (case.scenario.frames.iter())
                .try_for_each(|frame| whole.play(frame))
                .ok()?;
            return Some(whole.states());
        }
        replay.set_patch(case, patch);
        replay.restore(&before);
        replay.play(last).ok().map(|()| replay.states())
    };
    match bug {
        Some(bug) => Some((end(allowed)?, Some(end(bug)?))),
        None => Some((end(allowed)?, None)),
    }
}

fn describe(
    case: &Case,
    frame: usize,
    suspected: Option<&Suspected>,
) -> Result<SmallCase, &'static str> {
    let basis = match suspected {
        Some(suspected) => format!("{} diverges in its last frame", suspected.name),
        None => "it keeps what gives `physics` the same result".to_owned(),
    };
    let basis = format!("No build has played it: {basis}.");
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
