//! `physics` as a build.

use asheron_builds::{Build, Failure, Loaded, Registration};
use asheron_formats::{Case, Error, Offer, Record, Result, WorldLoader, landblock_of};
use asheron_physics::probe::{self, Probe, VectorError};
use asheron_results::{FunctionList, Patch, our_function_names};
use asheron_scenario::{Frame, Hex};
use serde_json::Value;

use crate::replay::Replay;

/// Calls a function of a patched `physics` on a vector's `in`.
pub fn answer_vector(patch: &Patch, address: Hex, input: &Value) -> Result<Value, Failure> {
    let probe = (patch.mutations.iter().copied()).fold(Probe::new(), Probe::switching);
    let answer = (patch.quirks).run(|| probe::call_vector_under(probe, address.0, input));
    answer.map(|it| it.0).map_err(|error| match error {
        VectorError::UnknownAddress(_) | VectorError::NoAdapter(_) => {
            Failure::Unsupported("`physics` cannot run this function on vectors".to_owned())
        }
        _ => Failure::Broken(error.to_string()),
    })
}

pub struct PhysicsBuild {
    names: &'static [String],
    listed: FunctionList,
    patch: Patch,
    replay: Option<Replay>,
    loader: WorldLoader,
}

impl PhysicsBuild {
    /// With `calls`, its records also hold the calls of the functions that the reference lists.
    pub fn new(patch: Patch, calls: bool) -> Self {
        let names = if calls { our_function_names() } else { &[] };
        PhysicsBuild {
            names,
            listed: FunctionList::resolve(names).0,
            patch,
            replay: None,
            loader: WorldLoader::default(),
        }
    }

    /// Gives it the files to load landblocks from.
    pub fn with_loader(self, loader: WorldLoader) -> Self {
        PhysicsBuild { loader, ..self }
    }

    /// [`Build::load`], with the place of an error kept apart from its cause.
    pub fn set_up(&mut self, case: &Case) -> Result<Vec<String>> {
        self.replay = None;
        let replay = self.replay.insert(Replay::borrowing(case, &self.patch)?);
        let has_calls = !self.names.is_empty();
        if case.is_a_motion_case() {
            if has_calls {
                replay.list_motion_calls();
            }
            return Ok(Vec::new());
        }
        replay.watch(has_calls.then(|| Probe::new().recording(self.listed.functions())));
        Ok(self.names.to_vec())
    }

    pub fn replay(&mut self) -> Result<&mut Replay> {
        self.replay
            .as_mut()
            .ok_or_else(|| Error::new("no scenario is loaded"))
    }
}

impl Build for PhysicsBuild {
    fn offers(&mut self, _: Offer) -> bool {
        true
    }

    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure> {
        Ok(self.set_up(case)?)
    }

    fn step(&mut self, frame: &Frame, _: &[Frame]) -> Result<Record, Failure> {
        let replay = self.replay()?;
        if !frame.commands.is_empty() && !replay.with_stage(|stage| stage.can_play(frame)) {
            return Err(Error::new("a command is for an object that is not in `updated`").into());
        }
        replay.play(frame).map_err(Error::new)?;
        let (states, calls) = (replay.states(), replay.calls());
        let has_calls = !self.names.is_empty() && states.motion.is_none();
        Ok(Record::new(
            None,
            states,
            has_calls.then(|| self.listed.encode(&calls)),
        ))
    }

    fn answer(&mut self, address: Hex, input: &Value) -> Result<Value, Failure> {
        answer_vector(&self.patch, address, input)
    }

    fn landblock(&mut self, id: Hex) -> Result<Vec<Registration>, Failure> {
        if self.loader.is_empty() {
            let what = "loading a landblock without --dat or --world";
            return Err(Failure::Unsupported(what.to_owned()));
        }
        let landblock = landblock_of(id);
        let loaded = self
            .patch
            .quirks
            .run(|| Loaded::new(&self.loader, landblock))?;
        Ok(loaded.registrations(landblock))
    }
}
