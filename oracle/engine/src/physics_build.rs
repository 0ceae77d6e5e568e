//! The one place where the oracle runs `physics`.

use asheron_builds::{Build, Failure, Loaded, Registration};
use asheron_formats::{Atlas, Case, Error, Record, Result, Return, landblock_of};
use asheron_physics::probe;
use asheron_physics::probe::{Function, Probe, VectorError};
use asheron_results::{Call, FunctionList, our_function_names};
use asheron_scenario::{Frame, Hex, Snapshot, Stage, State};
use serde_json::Value;

/// A scenario being played.
pub struct Physics {
    stage: Stage,
    probe: Probe,
}

impl Physics {
    /// Sets the scenario up, to record the calls of `recorded` in each frame.
    pub fn new(case: &Case, recorded: impl IntoIterator<Item = &'static Function>) -> Result<Self> {
        let stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario);
        let stage = stage.map_err(|error| case.error(&error))?;
        Ok(Physics {
            stage,
            probe: Probe::new().recording(recorded),
        })
    }

    /// Plays a frame and returns its recorded calls. Fails where it passes a limit.
    pub fn play(&mut self, frame: &Frame) -> Result<Vec<Call>> {
        self.probe
            .run(|| self.stage.play(frame))
            .map_err(Error::new)?;
        Ok(recorded_calls(&self.probe))
    }

    pub fn state(&self) -> State {
        self.stage.state()
    }

    pub fn set_state(&mut self, state: &State) {
        self.stage.set_state(state);
    }

    pub fn snapshot(&self) -> Snapshot {
        self.stage.snapshot()
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.stage.restore(snapshot);
    }

    /// Puts other leftovers in the transition pool, to show which results depend on them.
    pub fn scramble_pool(&mut self) {
        self.stage.scramble_pool();
    }
}

pub fn recorded_calls(probe: &Probe) -> Vec<Call> {
    let convert = |call: &probe::Call| Call {
        depth: call.depth as usize,
        function: call.function,
        result: returned(call.returned),
    };
    probe.calls().iter().map(convert).collect()
}

fn returned(value: probe::Return) -> Return {
    match value {
        probe::Return::Nothing => Return::Nothing,
        probe::Return::Integer(number) => Return::Integer(number),
        probe::Return::Name(name) => Return::Transition(name),
    }
}

/// Calls a function of `physics` on a vector's `in`.
pub fn answer_vector(address: Hex, input: &Value) -> Result<Value, Failure> {
    probe::call_vector(address.0, input).map_err(|error| match error {
        VectorError::UnknownAddress(_) | VectorError::NoAdapter(_) => {
            Failure::Unsupported("`physics` cannot run this function on vectors".to_owned())
        }
        _ => Failure::Broken(error.to_string()),
    })
}

/// `physics` as a build.
pub struct PhysicsBuild {
    names: &'static [String],
    listed: FunctionList,
    physics: Option<Physics>,
    atlas: Atlas,
}

impl PhysicsBuild {
    /// With `calls`, its records also hold the calls of the functions that the reference lists.
    pub fn new(calls: bool) -> Self {
        let names = if calls { our_function_names() } else { &[] };
        PhysicsBuild {
            names,
            listed: FunctionList::resolve(names).0,
            physics: None,
            atlas: Atlas::default(),
        }
    }

    /// Gives it the files to load landblocks from.
    pub fn with_atlas(self, atlas: Atlas) -> Self {
        PhysicsBuild { atlas, ..self }
    }

    /// [`Build::load`], with the place of an error kept apart from its cause.
    pub fn set_up(&mut self, case: &Case) -> Result<Vec<String>> {
        self.physics = None;
        self.physics = Some(Physics::new(case, self.listed.functions())?);
        Ok(self.names.to_vec())
    }

    pub fn physics(&mut self) -> Result<&mut Physics> {
        self.physics
            .as_mut()
            .ok_or_else(|| Error::new("no scenario is loaded"))
    }
}

impl Build for PhysicsBuild {
    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure> {
        Ok(self.set_up(case)?)
    }

    fn step(&mut self, frame: &Frame, _: &[Frame]) -> Result<Record, Failure> {
        let physics = self.physics()?;
        let calls = physics.play(frame)?;
        let state = physics.state();
        Ok(Record::new(
            None,
            state,
            (!self.names.is_empty()).then(|| self.listed.encode(&calls)),
        ))
    }

    fn answer(&mut self, address: Hex, input: &Value) -> Result<Value, Failure> {
        answer_vector(address, input)
    }

    fn landblock(&mut self, id: Hex) -> Result<Vec<Registration>, Failure> {
        if self.atlas.is_empty() {
            let what = "loading a landblock without --dat or --world";
            return Err(Failure::Unsupported(what.to_owned()));
        }
        let landblock = landblock_of(id);
        Ok(Loaded::new(&self.atlas, landblock)?.registrations(landblock))
    }
}
