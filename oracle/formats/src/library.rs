//! Finds scenarios and loads them. A world that several share is parsed once.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use asheron_scenario::{Scenario, WorldFile, WorldSource};

use crate::case::{Case, World};
use crate::cells::has_cell;
use crate::error::{Error, Result};
use crate::source::Source;
use crate::tables::{bundled_table, bundled_tables, is_motion_table, with_its_neighbours};
use crate::world_loader::WorldLoader;

type WorldSlot = Arc<OnceLock<Result<Arc<World>>>>;

/// Where scenarios are sought, and the worlds that were read so far.
#[derive(Default)]
pub struct Library {
    folders: Vec<PathBuf>,
    loader: WorldLoader,
    worlds: Mutex<HashMap<Source, WorldSlot>>,
    /// The file names that traces have asked for, in lower case.
    traced: Mutex<HashSet<String>>,
}

/// The files of a run's folders that it did not use.
#[derive(Default)]
pub struct LeftOut {
    /// Scenarios that no trace named.
    pub untraced: BTreeSet<String>,
    pub others: Vec<String>,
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
    pub fn with_loader(self, loader: WorldLoader) -> Self {
        Library { loader, ..self }
    }

    pub fn loader(&self) -> &WorldLoader {
        &self.loader
    }

    /// The scenario that a trace's header names: in the library's folders, then beside the trace,
    /// then in the bundled corpus.
    pub fn find(&self, named: &str, trace: &Source) -> Result<Source> {
        let name = named.rsplit(['/', '\\']).next().unwrap_or(named);
        (self.traced.lock().unwrap()).insert(name.to_ascii_lowercase());
        let folders = || self.folders.iter();
        let in_folders = folders().map(|folder| Source::Disk(folder.join(name)));
        let mut places = in_folders.chain([trace.beside(named), trace.beside(name)]);
        let found = places.find_map(Source::existing);
        found.or_else(|| self.bundled(name)).ok_or_else(|| {
            let folders = folders().map(|folder| format!("in {}, ", folder.display()));
            Error::new(format_args!(
                "its scenario {named:?} is not {}beside it or in the bundled corpus; \
                 name the scenario's folder with --scenarios DIR",
                folders.collect::<String>()
            ))
        })
    }

    /// What the folders among `paths`, and its own, hold besides the `inputs` that were checked.
    pub fn left_out(&self, paths: &[PathBuf], inputs: &[Result<Source>]) -> LeftOut {
        let inputs: HashSet<_> = inputs.iter().flatten().collect();
        let name = |file: &Source| file.file_name().unwrap_or_default().to_ascii_lowercase();
        let mut used = self.traced.lock().unwrap().clone();
        used.extend(inputs.iter().copied().map(name));
        let mut left_out = LeftOut::default();
        for folder in paths.iter().chain(&self.folders).filter(|it| it.is_dir()) {
            for file in Source::walk(folder).flatten() {
                if file.stem(".scenario.json").is_some() {
                    (left_out.untraced).extend(Some(name(&file)).filter(|it| !used.contains(it)));
                } else if paths.contains(folder)
                    && !inputs.contains(&file)
                    && file.stem(".world.json").is_none()
                    && !is_motion_table(&file)
                {
                    left_out.others.push(file.to_string());
                }
            }
        }
        left_out
    }

    /// The bundled scenario of this name, with or without `.scenario.json`, or else the motion case.
    pub fn bundled(&self, name: &str) -> Option<Source> {
        let name = name.to_ascii_lowercase();
        Source::bundled_as(&format!(
            "{}.scenario.json",
            name.trim_end_matches(".scenario.json")
        ))
        .or_else(|| Source::bundled_motion_case(&name))
    }

    pub fn load(&self, source: &Source) -> Result<Case> {
        let mut scenario: Scenario = source.parse()?;
        let start = scenario.mover.position.objcell_id;
        let is_enough = |own: &WorldFile| self.loader.is_empty() || has_cell(own, start);
        let own = scenario.world.take();
        let completed = |own: &WorldFile| {
            let world = self.loader.with_tables(&scenario, own).and_then(|own| {
                let own = with_bundled_tables(&scenario, &own).unwrap_or(own);
                self.loader.for_scenario(&scenario, &own)
            });
            world.map_err(|error| error.in_file(source))
        };
        let world = match own {
            Some(WorldSource::Inline(own)) if is_enough(&own) => {
                World::read_from(own, Some(source))
            }
            Some(WorldSource::Inline(own)) => completed(&own),
            Some(WorldSource::Path(path)) => match source.beside(&path).existing() {
                Some(world) => match self.world(world)? {
                    own if is_enough(&own.file) => Ok(own),
                    own => completed(&own.file),
                },
                None if self.loader.is_empty() => {
                    let cause = format!("its world {} does not exist", source.beside(&path));
                    Err(source.error_at("\"world\"", cause))
                }
                None => completed(&WorldFile::default()),
            },
            None if self.loader.is_empty() => {
                let cause = "the scenario has no \"world\": give one with --world or --dat";
                Err(Error::new(cause).in_file(source))
            }
            None => completed(&WorldFile::default()),
        }?;
        let world = match with_bundled_tables(&scenario, &world.file) {
            Some(file) => World::with_caveats(file, world.caveats.clone())
                .map_err(|error| error.in_file(source))?,
            None => world,
        };
        let mut case = Case::new(scenario, world);
        case.source = Some(source.clone());
        Ok(case)
    }

    /// The tables of a motion case: those of the folder that has the one which it names. That is its
    /// own, or `tables` beside that, or else the bundled one.
    pub(crate) fn tables(&self, named: &str, case: &Source) -> Result<Arc<World>> {
        let name = format!("{named}.json");
        let at = |folder: &str| case.beside(&format!("{folder}/{name}")).existing();
        if let Some(Source::Disk(path)) = [".", "../tables"].into_iter().find_map(at) {
            return self.once(Source::Disk(path.clone()), || with_its_neighbours(&path));
        }
        if !(bundled_tables().file.motion_tables.iter()).any(|it| it.name == named) {
            let cause = format!(
                "its table {name:?} is not beside it, in ../tables or in the bundled corpus"
            );
            return Err(Error::new(cause).at_line(1));
        }
        Ok(bundled_tables().clone())
    }

    fn world(&self, source: Source) -> Result<Arc<World>> {
        self.once(source.clone(), || {
            World::read_from(source.parse()?, Some(&source))
        })
    }

    fn once(
        &self,
        source: Source,
        load: impl FnOnce() -> Result<Arc<World>>,
    ) -> Result<Arc<World>> {
        let mut worlds = self.worlds.lock().unwrap();
        let slot = worlds.entry(source).or_default().clone();
        // So that only those who need this world wait while it is parsed.
        drop(worlds);
        slot.get_or_init(load).clone()
    }
}

/// The world with the bundled tables that its objects name and it lacks, if there are any.
fn with_bundled_tables(scenario: &Scenario, world: &WorldFile) -> Option<WorldFile> {
    let objects = world.objects.iter().chain(&scenario.objects);
    let mut ids: BTreeSet<_> = objects.filter_map(|it| it.motion_table).collect();
    ids.extend(scenario.mover.motion_table);
    ids.retain(|&id| world.motion_tables.iter().all(|it| it.id != id));
    let mut tables = ids
        .into_iter()
        .filter_map(bundled_table)
        .cloned()
        .peekable();
    tables.peek()?;
    let mut world = world.clone();
    world.motion_tables.extend(tables);
    Some(world)
}
