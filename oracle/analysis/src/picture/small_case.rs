//! A cause's shrunk scenario, found in a bounded number of trials and without the build.

use std::sync::Arc;

use asheron_engine::compare::{Options, Reel};
use asheron_engine::differences;
use asheron_formats::Case;
use asheron_physics::probe::Probe;
use asheron_results::Field;
use asheron_results::picture::SmallCase;
use asheron_results::values::count;
use asheron_scenario::{Frame, Snapshot, Stage, State};

use super::stand_in::StandIn;
use crate::shrink::{Shrinker, Sighting, Size};

const MAX_TRIALS: usize = 200;
const MAX_BYTES: usize = 48 << 10;
const TOO_HARD: &str = "There is no shrunk scenario, since the cause needs more than a short search keeps. `oracle shrink` makes one.";
const TOO_LARGE: &str =
    "The shrunk scenario is too large to be kept here. `oracle shrink` writes it.";

/// What a last frame gives in retail, and with the bug if that is known.
type Ending = (State, Option<State>);

/// The smallest case that ends as frame `key` of the reel does, or why there is none.
pub(super) fn shrink(
    reel: &Reel,
    key: usize,
    before: &Snapshot,
    stand_in: Option<&StandIn>,
    options: &Options,
) -> Result<SmallCase, &'static str> {
    let mut scenario = reel.case.scenario.clone();
    scenario.frames.truncate(reel.start + key + 1);
    let whole = Arc::new(Case::new(scenario, reel.case.world.clone()));
    let last = whole.scenario.frames[reel.start + key];
    let end = |stand_in| {
        let mut stage = whole.stage().ok()?;
        stage.restore(before);
        ending(&mut stage, &last, stand_in)
    };
    let stand_in = stand_in.filter(|_| end(stand_in).is_some_and(|end| shows(&end, options)));
    let wanted = end(stand_in).ok_or(TOO_HARD)?;
    let test = |case: &Arc<Case>| {
        let (states, ending) = play(case, stand_in)?;
        let is_kept = is_alike(&ending.0, &wanted.0, options)
            && (ending.1.zip(wanted.1)).is_none_or(|(a, b)| is_alike(&a, &b, options))
            && (stand_in.is_none() || shows(&ending, options));
        is_kept.then(|| Sighting::at(states.len()).following(states))
    };

    // Leading frames go first, by starting from the other side's own states.
    let theirs = reel.shots[..key].iter().map(|shot| shot.theirs);
    let states = std::iter::repeat_n(State::default(), reel.start).chain(theirs);
    let mut given = Some(Sighting::at(reel.start + key).following(states.collect()));
    let mut shrinker = Shrinker {
        inputs: false,
        world: false,
        max_trials: MAX_TRIALS,
    };
    let short = shrinker.shrink(&whole, |case| given.take().or_else(|| test(case)));
    shrinker.world = true;
    let small = short.and_then(|short| shrinker.shrink(&short.case, test));
    describe(&small.ok_or(TOO_HARD)?.case, reel.start + key, stand_in)
}

/// The states before the last frame, and how that one ends.
fn play(case: &Case, stand_in: Option<&StandIn>) -> Option<(Vec<State>, Ending)> {
    let mut stage = case.stage().ok()?;
    let (last, earlier) = case.scenario.frames.split_last()?;
    let mut states = Vec::new();
    for frame in earlier {
        match stand_in {
            Some(stand_in) => drop(stand_in.play(&mut stage, frame, Probe::new())?),
            None => stage.play(frame).ok()?,
        }
        states.push(stage.state());
    }
    Some((states, ending(&mut stage, last, stand_in)?))
}

fn ending(stage: &mut Stage, frame: &Frame, stand_in: Option<&StandIn>) -> Option<Ending> {
    let before = stage.snapshot();
    stage.play(frame).ok()?;
    let retail = stage.state();
    let Some(stand_in) = stand_in else {
        return Some((retail, None));
    };
    stage.restore(&before);
    stand_in.play(stage, frame, Probe::new())?;
    Some((retail, Some(stage.state())))
}

fn differing(a: &State, b: &State, exact: bool, options: &Options) -> Vec<Field> {
    let all = differences(a, b, 0.0, &options.tolerance).into_iter();
    let decisive = all.filter(|(field, difference)| {
        let is_known = !field.is_marked_invalid(a) && !field.is_marked_invalid(b);
        exact || is_known && !difference.within_tolerance
    });
    decisive.map(|(field, _)| field).collect()
}

fn shows((retail, other): &Ending, options: &Options) -> bool {
    other.is_some_and(|other| !differing(retail, &other, options.exact, options).is_empty())
}

/// A scenario that starts later has another clock, and cannot give a `cached_velocity`.
fn is_alike(a: &State, b: &State, options: &Options) -> bool {
    let mut fields = differing(a, b, false, options).into_iter();
    fields.all(|field| matches!(field, Field::UpdateTime | Field::CachedVelocity))
}

fn describe(
    case: &Case,
    frame: usize,
    stand_in: Option<&StandIn>,
) -> Result<SmallCase, &'static str> {
    let basis = match stand_in {
        Some(stand_in) => format!("{stand_in} diverges in its last frame"),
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
