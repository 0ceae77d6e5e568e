//! Finds scenarios and loads them. A world that several share is parsed once.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use asheron_scenario::{
    Geometry, Object, Record, Scenario, Stage, StageError, WorldFile, WorldSource,
};
use serde::de::DeserializeOwned;

use crate::atlas::Atlas;
use crate::cells::has_cell;
use crate::error::{Error, Result};
use crate::source::Source;

/// A world as it was written, and its geometry as `physics` needs it.
pub struct World {
    pub file: WorldFile,
    pub geometry: Geometry,
    /// What a verdict that rests on it must be read with.
    pub caveats: Vec<String>,
    source: Option<Source>,
}

impl World {
    /// Fails on geometry that cannot be right.
    pub fn new(file: WorldFile) -> Result<Arc<Self>> {
        World::read_from(file, None)
    }

    pub fn with_caveats(file: WorldFile, caveats: Vec<String>) -> Result<Arc<Self>> {
        Ok(Arc::new(World {
            geometry: Stage::geometry(&file).map_err(Error::new)?,
            file,
            caveats,
            source: None,
        }))
    }

    fn read_from(file: WorldFile, source: Option<&Source>) -> Result<Arc<Self>> {
        let geometry = Stage::geometry(&file).map_err(|error| locate(&error, source))?;
        Ok(Arc::new(World {
            file,
            geometry,
            caveats: Vec::new(),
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
        Case {
            scenario,
            world,
            source: None,
        }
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
        let in_world = matches!(error.record, Record::WorldObject(_));
        locate(
            error,
            if in_world {
                &self.world.source
            } else {
                &self.source
            }
            .as_ref(),
        )
    }

    /// The error of a frame that passes one of the limits of `physics`.
    pub fn refusal(&self, frame: usize, reason: impl Display) -> Error {
        let error = Error::new(format_args!("frame {frame} is refused: {reason}"));
        error.in_file(
            self.source
                .as_ref()
                .map_or_else(|| self.file_name(), Source::to_string),
        )
    }
}

type WorldSlot = Arc<OnceLock<Result<Arc<World>>>>;

/// Where scenarios are sought, and the worlds that were read so far.
#[derive(Default)]
pub struct Library {
    folders: Vec<PathBuf>,
    atlas: Atlas,
    worlds: Mutex<HashMap<Source, WorldSlot>>,
    bundled: OnceLock<HashMap<String, Source>>,
}

impl Library {
    /// `folders` are searched before any other place.
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Library {
            folders,
            ..Library::default()
        }
    }

    /// Gives geometry to the inputs that have none of their own.
    pub fn with_atlas(self, atlas: Atlas) -> Self {
        Library { atlas, ..self }
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// The scenario that a trace's header names: in the library's folders, then beside the trace,
    /// then in the bundled corpus.
    pub fn find(&self, named: &str, trace: &Source) -> Result<Source> {
        let name = named.rsplit(['/', '\\']).next().unwrap_or(named);
        let in_folders = self
            .folders
            .iter()
            .map(|folder| Source::Disk(folder.join(name)));
        let mut places = in_folders.chain([trace.beside(named), trace.beside(name)]);
        let found = places
            .find_map(Source::existing)
            .or_else(|| self.bundled(name));
        found.ok_or_else(|| {
            let folders = self
                .folders
                .iter()
                .map(|folder| format!("in {}, ", folder.display()));
            Error::new(format_args!(
                "its scenario {named:?} is not {}beside it or in the bundled corpus; \
                 name the scenario's folder with --scenarios DIR",
                folders.collect::<String>()
            ))
        })
    }

    /// The bundled scenario of this name, with or without `.scenario.json`.
    pub fn bundled(&self, name: &str) -> Option<Source> {
        let index = self.bundled.get_or_init(|| {
            let entry = |source: Source| {
                let stem = source
                    .file_name()?
                    .strip_suffix(".scenario.json")?
                    .to_owned();
                Some((stem, source))
            };
            Source::bundled().filter_map(entry).collect()
        });
        let name = name.to_ascii_lowercase();
        index.get(name.trim_end_matches(".scenario.json")).cloned()
    }

    pub fn load(&self, source: &Source) -> Result<Case> {
        let mut scenario: Scenario = parse(source)?;
        let from_atlas = |scenario: &Scenario, own: &WorldFile| {
            let world = self.atlas.for_scenario(scenario, own);
            world.map_err(|error| error.in_file(source))
        };
        let start = scenario.mover.position.objcell_id;
        let is_enough = |own: &WorldFile| self.atlas.is_empty() || has_cell(own, start);
        let world = match scenario.world.take() {
            Some(WorldSource::Inline(own)) if is_enough(&own) => {
                World::read_from(own, Some(source))?
            }
            Some(WorldSource::Inline(own)) => from_atlas(&scenario, &own)?,
            Some(WorldSource::Path(path)) => match source.beside(&path).existing() {
                Some(world) => match self.world(world)? {
                    own if is_enough(&own.file) => own,
                    own => from_atlas(&scenario, &own.file)?,
                },
                None if self.atlas.is_empty() => {
                    let cause = format!("its world {} does not exist", source.beside(&path));
                    return Err(at_text(Error::new(cause), source, "\"world\""));
                }
                None => from_atlas(&scenario, &WorldFile::default())?,
            },
            None if self.atlas.is_empty() => {
                let cause = "the scenario has no \"world\": give one with --world or --dat";
                return Err(Error::new(cause).in_file(source));
            }
            None => from_atlas(&scenario, &WorldFile::default())?,
        };
        Ok(Case {
            scenario,
            world,
            source: Some(source.clone()),
        })
    }

    fn world(&self, source: Source) -> Result<Arc<World>> {
        // The map is unlocked before the world is parsed, so that only those who need it wait.
        let slot = self
            .worlds
            .lock()
            .unwrap()
            .entry(source.clone())
            .or_default()
            .clone();
        let load = || World::read_from(parse(&source)?, Some(&source));
        slot.get_or_init(load).clone()
    }
}

pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let text = source.read_document()?;
    serde_json::from_str(&text).map_err(|error| Error::json(&error, 1).in_file(source))
}

/// Places an error at the record that it is about.
pub fn locate(error: &StageError, source: Option<&Source>) -> Error {
    match source {
        Some(source) => at_text(Error::new(error), source, &error.id.to_string()),
        None => Error::new(error),
    }
}

fn at_text(mut error: Error, source: &Source, needle: &str) -> Error {
    let text = source
        .read_document()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let needle = needle.to_ascii_lowercase();
    let defines = |line: &str| {
        line.replace(' ', "")
            .contains(&format!("\"id\":\"{needle}"))
    };
    let index = text.lines().position(defines);
    let index = index.or_else(|| text.lines().position(|line| line.contains(&needle)));
    error.line = index.map(|index| index + 1);
    error.in_file(source)
}
