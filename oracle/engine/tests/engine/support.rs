//! A port that is `physics` with faults put in.

use std::path::PathBuf;
use std::sync::Arc;

use asheron_builds::{Failure, Launcher, Port};
use asheron_engine::compare::{Options, check_inputs};
use asheron_engine::replay::Replay;
use asheron_formats::{Case, Layer, Library, World, find_inputs};
use asheron_results::{Check, Counts, Patch};
use asheron_scenario::{Frame, Scenario, State, WorldFile};

pub use asheron_testkit::case;

/// Plays a frame in the port's own `physics`, and says what it reports.
type Step = Arc<dyn Fn(&mut Replay, Frame) -> State + Send + Sync>;

struct Faulty {
    patch: Patch,
    step: Step,
    replay: Option<Replay>,
}

impl Port for Faulty {
    fn layers(&self) -> &[Layer] {
        Layer::ALL
    }

    fn load(&mut self, scenario: &Scenario, world: &WorldFile) -> Result<(), Failure> {
        let case = Case::new(scenario.clone(), World::new(world.clone())?);
        self.replay = Some(Replay::new(&case, &self.patch)?);
        Ok(())
    }

    fn step(&mut self, frame: &Frame) -> Result<State, Failure> {
        Ok((self.step)(self.replay.as_mut().unwrap(), frame.clone()))
    }
}

pub fn played(replay: &mut Replay, frame: Frame) -> State {
    replay.play(&frame).unwrap();
    replay.state()
}

pub fn build(
    patch: Patch,
    step: impl Fn(&mut Replay, Frame) -> State + Send + Sync + 'static,
) -> Options {
    let step: Step = Arc::new(step);
    let make = move || Faulty {
        patch: patch.clone(),
        step: step.clone(),
        replay: None,
    };
    Options {
        build: Some(Launcher::in_process(make)),
        ..Options::default()
    }
}

/// `inputs` are paths, or names of bundled scenarios.
pub fn check(
    inputs: impl IntoIterator<Item = impl Into<PathBuf>>,
    options: &Options,
) -> Vec<Check> {
    let paths: Vec<_> = inputs.into_iter().map(Into::into).collect();
    let sources = find_inputs(&paths, options.build.is_some());
    let (inputs, errors) = check_inputs(sources, &Library::default(), options, |_| ());
    assert_eq!(errors, []);
    inputs.into_iter().flat_map(|it| it.input.checks).collect()
}

/// Heads or tails for a frame, which is the same on any thread.
pub fn toss(replay: &Replay) -> bool {
    let state = replay.state();
    let place = state.position.origin.unwrap()[0].to_bits();
    fastrand::Rng::with_seed(state.update_time.unwrap().to_bits() ^ u64::from(place)).bool()
}

pub fn total(checks: &[Check]) -> Counts {
    checks.iter().map(|it| it.summary).sum()
}
