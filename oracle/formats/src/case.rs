//! A scenario with its world, ready to play.

use std::fmt::Display;
use std::sync::Arc;

use asheron_scenario::{
    Geometry, Object, Record, Scenario, Stage, StageError, WorldFile, WorldSource,
};

use crate::error::{Error, Result};
use crate::offer::Offer;
use crate::source::Source;
use crate::world_loader::FromGame;

/// A world as it was written, and its geometry as `physics` needs it.
pub struct World {
    pub file: WorldFile,
    pub geometry: Geometry,
    /// What a verdict that rests on it must be read with.
    pub caveats: Vec<String>,
    /// Only a world from the game's files has this.
    pub from_game: Option<FromGame>,
    source: Option<Source>,
}

impl World {
    /// Fails on geometry that cannot be right.
    pub fn new(file: WorldFile) -> Result<Arc<Self>> {
        World::read_from(file, None)
    }

    pub fn with_caveats(file: WorldFile, caveats: Vec<String>) -> Result<Arc<Self>> {
        let mut world = World::new(file)?;
        Arc::get_mut(&mut world).expect("it is new").caveats = caveats;
        Ok(world)
    }

    pub(crate) fn built(file: WorldFile, geometry: Geometry) -> Arc<Self> {
        Arc::new(World {
            file,
            geometry,
            caveats: Vec::new(),
            from_game: None,
            source: None,
        })
    }

    pub(crate) fn read_from(file: WorldFile, source: Option<&Source>) -> Result<Arc<Self>> {
        Ok(Arc::new(World {
            geometry: Stage::geometry(&file).map_err(|error| locate(&error, source))?,
            file,
            caveats: Vec::new(),
            from_game: None,
            source: source.cloned(),
        }))
    }
}

/// A scenario that is ready to play.
pub struct Case {
    /// Its own `world` is left out.
    pub scenario: Scenario,
    pub world: Arc<World>,
    /// Where it was read from, if it was.
    pub source: Option<Source>,
}

impl Case {
    pub fn new(mut scenario: Scenario, world: Arc<World>) -> Self {
        scenario.world = None;
        // Settled now, so that it holds however the frames are cut.
        scenario.updated = scenario.update_order(&world.file);
        Case {
            scenario,
            world,
            source: None,
        }
    }

    /// What a build must offer to be sent it.
    pub fn needs(&self) -> Vec<Offer> {
        Offer::needed_by(&self.scenario, &self.world.file)
    }

    pub fn is_a_motion_case(&self) -> bool {
        self.scenario.motion_case.is_some()
    }

    /// The same with no more than so many frames.
    pub fn truncated(&self, frames: usize) -> Arc<Self> {
        let mut scenario = self.scenario.clone();
        scenario.frames.truncate(frames);
        Arc::new(Case::new(scenario, self.world.clone()))
    }

    /// The scenario, set up before its first frame.
    pub fn stage(&self) -> Result<Stage> {
        let stage = Stage::new(&self.world.geometry, &self.world.file, &self.scenario);
        stage.map_err(|error| self.error(&error))
    }

    /// The world's objects and then the scenario's, in order of entry.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.world.file.objects.iter().chain(&self.scenario.objects)
    }

    /// What a trace's header calls it.
    pub fn file_name(&self) -> String {
        match self.source.as_ref().and_then(Source::file_name) {
            Some(name) => name.to_owned(),
            None => format!("{}.scenario.json", self.scenario.name),
        }
    }

    /// The scenario with its world written inside it.
    pub fn self_contained(&self) -> Scenario {
        let mut scenario = self.scenario.clone();
        scenario.world = Some(WorldSource::Inline(self.world.file.clone()));
        scenario
    }

    /// An error of set-up, with the file and line of its object.
    pub fn error(&self, error: &StageError) -> Error {
        match error.record {
            Record::WorldObject(_) => locate(error, self.world.source.as_ref()),
            _ => locate(error, self.source.as_ref()),
        }
    }

    /// The error of a frame that passes one of the limits of `physics`.
    pub fn refusal(&self, frame: usize, reason: impl Display) -> Error {
        let file = self.source.as_ref().map(Source::to_string);
        let error = Error::new(format_args!("frame {frame} is refused: {reason}"));
        error.in_file(file.unwrap_or_else(|| self.file_name()))
    }
}

/// Places an error at the record that it is about.
fn locate(error: &StageError, source: Option<&Source>) -> Error {
    match source {
        Some(source) => source.error_at(&error.id.to_string(), error),
        None => Error::new(error),
    }
}
