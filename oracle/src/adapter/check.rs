//! `oracle adapter check`: a new adapter's way through the protocol, the simplest step first.

use std::sync::Arc;

use asheron_analysis::blame::missing_features;
use asheron_builds::{Build, Failure, Launcher, LiveBuild};
use asheron_engine::case_for;
use asheron_engine::compare::{Options, Playback, check_inputs};
use asheron_formats::{Case, Layer, Library, Record, Result, Source, find_inputs};
use asheron_results::values::{join, sides};
use asheron_results::{Cause, Check, Divergence, Field, Outcome};
use asheron_scenario::State;
use serde::Serialize;

use super::check_scenarios::{CheckScenario, FLIGHT_FRAMES, SCENARIOS};

const MEND_OR_DECLINE: &str = "fix the error, or answer `unsupported` to what your port cannot do";

#[derive(Default, Serialize)]
#[serde(tag = "format", rename = "adapter-check/1")]
pub struct AdapterCheck {
    pub outcome: Outcome,
    /// The scenarios that the build declined or left gaps in, though they are within its layers.
    pub skipped: usize,
    /// It ends early where the protocol itself is broken.
    pub steps: Vec<Step>,
    /// In the order in which to build them. They are sought if a step diverged and none failed.
    pub missing_features: Vec<Cause>,
}

#[derive(Serialize)]
pub struct Step {
    pub name: &'static str,
    pub verdict: Verdict,
    pub detail: String,
    /// What to do about it.
    pub advice: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    /// The build does without this, which it may.
    Lacking,
    /// It answers, but not as retail does.
    Diverged,
    Failed,
}

impl Step {
    /// One that passed.
    fn new(name: &'static str, detail: impl ToString) -> Self {
        Step {
            name,
            verdict: Verdict::Passed,
            detail: detail.to_string(),
            advice: None,
        }
    }

    fn but(self, verdict: Verdict, advice: impl ToString) -> Self {
        Step {
            verdict,
            advice: Some(advice.to_string()),
            ..self
        }
    }
}

impl AdapterCheck {
    pub fn run(launcher: &Arc<Launcher>, allow_skips: bool) -> Result<Self> {
        let library = Library::default();
        let mut build = LiveBuild::new(launcher.clone());
        let mut check = AdapterCheck::default();
        for (place, chosen) in SCENARIOS.iter().enumerate() {
            let source = library.bundled(chosen.scenario).expect("each is bundled");
            let mut case = library.load(&source)?;
            if place == 0 {
                case.scenario.frames.truncate(FLIGHT_FRAMES);
            }
            let case = Arc::new(case);
            if place == 0 && check.protocol(&mut build, &case).is_none() {
                break;
            }
            let is_asked = !launcher.may_decline(&case, 0);
            let step = play_step(chosen, &mut build, case)?;
            check.skipped += usize::from(is_asked && step.verdict == Verdict::Lacking);
            check.steps.push(step);
        }
        let has = |verdict| check.steps.iter().any(|step| step.verdict == verdict);
        let outcome = Outcome::of(has(Verdict::Diverged), check.skipped > 0 && !allow_skips);
        check.outcome = outcome.given(None, has(Verdict::Failed));
        if has(Verdict::Diverged) && !has(Verdict::Failed) {
            check.missing_features = seek_missing_features(launcher, &library);
        }
        Ok(check)
    }

    /// The step to work on: the first that is wrong, or else the first that is lacking.
    pub fn next(&self) -> Option<&Step> {
        let first = |wanted: &[Verdict]| self.steps.iter().find(|it| wanted.contains(&it.verdict));
        first(&[Verdict::Failed, Verdict::Diverged]).or(first(&[Verdict::Lacking]))
    }

    /// Notes a step without which there is no going on.
    fn require<T>(
        &mut self,
        name: &'static str,
        result: Result<T, Failure>,
        advice: &str,
    ) -> Option<T> {
        self.steps.push(match &result {
            Ok(_) => Step::new(name, ""),
            Err(failure) => Step::new(name, failure).but(Verdict::Failed, advice),
        });
        result.ok()
    }

    fn protocol(&mut self, build: &mut LiveBuild, case: &Arc<Case>) -> Option<()> {
        let advice =
            "read one line, answer with the line {\"protocol\": \"oracle/1\"}, and flush it";
        let layers = self.require("hello", build.hello(), advice)?;
        self.steps.push(declared(layers.as_deref()));
        let case = &case_for(build, case);

        let advice =
            "answer a request that you do not know with {\"unsupported\": \"...\"}, and go on";
        self.require("an unknown request", build.try_unknown_request(), advice)?;

        let advice = "set up the scenario's world and mover, and answer {\"ok\": true}. This one is a player in the air above level terrain";
        self.require("load", build.load(case), advice)?;

        let advice =
            "play the frame, and answer {\"state\": {\"m_position\": {\"origin\": [x, y, z]}}}";
        let first = build.step(&case.scenario.frames[0], &[]);
        let first = self.require("step", first.and_then(require_origin), advice)?;
        self.steps.push(reported(&first.state));

        let advice = "requests come several at a time: read them line by line. `load` must drop all of the last scenario and set the clock to 0";
        self.require("load again", play_twice(build, case), advice)
    }
}

/// A core scenario that the build declines or fails on is only evidence lost: `diff` reports those.
fn seek_missing_features(launcher: &Arc<Launcher>, library: &Library) -> Vec<Cause> {
    let options = Options {
        build: Some(launcher.clone()),
        ..Options::default()
    };
    let is_core =
        |it: &Source| matches!(it, Source::Bundled(path) if path.starts_with("scenarios"));
    let mut sources = find_inputs(&[], true);
    sources.retain(|source| source.as_ref().is_ok_and(is_core));
    let (inputs, _) = check_inputs(sources, library, &options, |_| ());
    missing_features(&inputs, &options)
}

fn declared(layers: Option<&[Layer]>) -> Step {
    let advice = "in the reply to `hello`, list as \"layers\" those in which your own code runs";
    let advice = format!("{advice}, of {}", join(Layer::ALL));
    match layers {
        Some(own) if !own.is_empty() => Step::new("layers", join(own)),
        _ => Step::new("layers", "none declared").but(Verdict::Lacking, advice),
    }
}

fn reported(state: &State) -> Step {
    let is_absent = |field: &Field| field.read(state).is_none();
    let absent = join(Field::ALL.into_iter().filter(is_absent).map(Field::name));
    if absent.is_empty() {
        return Step::new("fields", "all");
    }
    let advice = if [Field::Cell, Field::Velocity].iter().any(is_absent) {
        "report objcell_id and m_velocityVector: without them only a scenario's first divergence shows"
    } else {
        "report every field that you have: each makes the verdicts and their causes surer"
    };
    Step::new("fields", format_args!("without {absent}")).but(Verdict::Lacking, advice)
}

fn require_origin(record: Record) -> Result<Record, Failure> {
    let lack = Failure::Broken("the state has no m_position.origin".to_owned());
    record.state.position.origin.map(|_| record).ok_or(lack)
}

fn play_twice(build: &mut dyn Build, case: &Arc<Case>) -> Result<(), Failure> {
    let mut states = || match Playback::record(build, case.clone()) {
        (_, Some((failure, _))) => Err(failure),
        // As text, in which a NaN equals itself.
        (playback, None) => Ok(format!("{:?}", playback.states())),
    };
    if states()? == states()? {
        return Ok(());
    }
    let cause = "the same scenario gave other states the second time";
    Err(Failure::Broken(cause.to_owned()))
}

fn play_step(chosen: &CheckScenario, build: &mut dyn Build, case: Arc<Case>) -> Result<Step> {
    let (playback, failure) = Playback::record(build, case);
    let (played, failure) = (playback.records.len(), failure.map(|it| it.0));
    let check = match played {
        0 => None,
        _ => Some(playback.check(&Options::default())?),
    };
    let skips = check.as_ref().and_then(Check::skips);
    let step = |frame: usize, what: String| {
        let detail = format_args!("{}, frame {frame}: {what}", chosen.scenario);
        Step::new(chosen.title, detail)
    };
    Ok(match (failure, check.and_then(|it| it.divergence)) {
        (Some(broken), _) if !matches!(broken, Failure::Unsupported(_)) => {
            step(played, broken.to_string()).but(Verdict::Failed, MEND_OR_DECLINE)
        }
        (_, Some(divergence)) => {
            step(divergence.frame, describe(&divergence)).but(Verdict::Diverged, chosen.hint)
        }
        (Some(what), None) => step(played, what.to_string()).but(Verdict::Lacking, chosen.hint),
        (None, None) => match skips {
            Some(skips) => Step::new(chosen.title, skips).but(Verdict::Lacking, chosen.hint),
            None => Step::new(chosen.title, chosen.scenario),
        },
    })
}

fn describe(divergence: &Divergence) -> String {
    let mut differences = divergence.differences.iter();
    let Some(first) = differences.find(|it| !it.within_tolerance) else {
        return "its calls are not retail's".to_owned();
    };
    let [expected, actual] = sides(first);
    format!("{} is {actual}, and in retail {expected}", first.field)
}
