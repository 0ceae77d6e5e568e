//! What `--world` names: worlds, scenarios and dumps, put together.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use asheron_scenario::{
    Cell, GfxObj, Hex, Landblock, Object, Scenario, Setup, Stage, WorldFile, WorldSource,
};
use serde::de::{DeserializeOwned, IgnoredAny};
use walkdir::WalkDir;

use crate::cells::landblock_of;
use crate::error::{Error, Result};
use crate::library::{locate, parse};
use crate::openac::{CellDump, GfxObjDump};
use crate::source::Source;

const WORLD_KEYS: [&str; 5] = ["gfxobjs", "setups", "landblocks", "cells", "objects"];

/// Geometry by id, and the objects in it.
#[derive(Clone, Default)]
pub(super) struct Records {
    pub gfxobjs: BTreeMap<Hex, GfxObj>,
    pub setups: BTreeMap<Hex, Setup>,
    pub landblocks: BTreeMap<Hex, Landblock>,
    pub cells: BTreeMap<Hex, Cell>,
    pub objects: Vec<Object>,
    /// The cells and gfxobjs that came from dumps.
    pub made_trees: BTreeSet<Hex>,
}

impl Records {
    /// Adds a world, whose records replace any of the same id.
    pub fn overlay(&mut self, world: WorldFile) {
        let WorldFile {
            gfxobjs,
            setups,
            landblocks,
            cells,
            objects,
            ..
        } = world;
        let ids = cells.iter().map(|cell| cell.id);
        for id in ids.chain(gfxobjs.iter().map(|gfxobj| gfxobj.id)) {
            self.made_trees.remove(&id);
        }
        self.gfxobjs
            .extend(gfxobjs.into_iter().map(|new| (new.id, new)));
        self.setups
            .extend(setups.into_iter().map(|new| (new.id, new)));
        self.landblocks.extend(
            landblocks
                .into_iter()
                .map(|new| (landblock_of(new.id), new)),
        );
        self.cells
            .extend(cells.into_iter().map(|new| (new.id, new)));
        self.objects.extend(objects);
    }

    pub fn has_cell(&self, id: Hex) -> bool {
        match id.0 & 0xFFFF {
            1..=64 => self.landblocks.contains_key(&landblock_of(id)),
            _ => self.cells.contains_key(&id),
        }
    }

    /// An id to which `world` gives other contents than we have.
    fn conflict(&self, world: &WorldFile) -> Option<Hex> {
        fn first<T: PartialEq>(
            known: &BTreeMap<Hex, T>,
            new: &[T],
            id: fn(&T) -> Hex,
        ) -> Option<Hex> {
            let differs = |new: &&T| known.get(&id(new)).is_some_and(|known| known != *new);
            new.iter().find(differs).map(id)
        }
        first(&self.gfxobjs, &world.gfxobjs, |new| new.id)
            .or_else(|| first(&self.setups, &world.setups, |new| new.id))
            .or_else(|| {
                first(&self.landblocks, &world.landblocks, |new| {
                    landblock_of(new.id)
                })
            })
            .or_else(|| first(&self.cells, &world.cells, |new| new.id))
    }

    pub fn into_file(self) -> WorldFile {
        let mut world = WorldFile::default();
        world.gfxobjs.extend(self.gfxobjs.into_values());
        world.setups.extend(self.setups.into_values());
        world.landblocks.extend(self.landblocks.into_values());
        world.cells.extend(self.cells.into_values());
        world.objects = self.objects;
        world
    }
}

/// Reads every path. A world's own record wins over a dump of the same id.
pub(super) fn read(paths: &[PathBuf]) -> Result<Records> {
    let mut reader = Reader::default();
    for path in paths {
        if path.is_dir() {
            reader.folder(path)?;
        } else {
            let source = Source::from_argument(path);
            let source = source.clone().existing().unwrap_or(source);
            if !reader.file(&source)? {
                let cause = "--world takes a world, a scenario, or a dump of a cell or gfxobj";
                return Err(Error::new(cause).in_file(source));
            }
        }
    }
    let mut all = reader.dumps;
    all.made_trees = all
        .cells
        .keys()
        .chain(all.gfxobjs.keys())
        .copied()
        .collect();
    all.overlay(reader.worlds.into_file());
    Ok(all)
}

#[derive(Default)]
struct Reader {
    worlds: Records,
    dumps: Records,
    objects: HashSet<String>,
}

impl Reader {
    fn folder(&mut self, folder: &Path) -> Result<()> {
        let mut found = false;
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(Error::new)?;
            let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
            let is_json = name.trim_end_matches(".gz").ends_with(".json");
            if is_json && !name.starts_with('.') && entry.file_type().is_file() {
                found |= self.file(&Source::Disk(entry.into_path()))?;
            }
        }
        let cause = "holds no worlds, scenarios or dumps (*.json); for the game's files use --dat";
        (found.then_some(())).ok_or_else(|| Error::new(cause).in_file(folder.display()))
    }

    /// Says whether the file is of a kind that holds geometry.
    fn file(&mut self, source: &Source) -> Result<bool> {
        let text = source.read_document()?;
        let keys: BTreeMap<String, IgnoredAny> = match serde_json::from_str(&text) {
            Ok(keys) => keys,
            Err(error) if error.is_data() => return Ok(false),
            Err(error) => return Err(Error::json(&error, 1).in_file(source)),
        };
        let has = |key: &str| keys.contains_key(key);
        let mut dump = WorldFile::default();
        if has("CellId") {
            let cell = from_text::<CellDump>(&text, source)?.cell();
            dump.cells
                .push(cell.map_err(|error| error.in_file(source))?);
        } else if has("GfxObjId") {
            dump.gfxobjs
                .push(from_text::<GfxObjDump>(&text, source)?.gfxobj());
        } else if has("mover") {
            return self
                .scenario(from_text(&text, source)?, source)
                .map(|()| true);
        } else if WORLD_KEYS.into_iter().any(has) {
            return self.world(from_text(&text, source)?, source).map(|()| true);
        } else {
            return Ok(false);
        }
        Stage::geometry(&dump).map_err(|error| locate(&error, Some(source)))?;
        self.dumps.overlay(dump);
        Ok(true)
    }

    fn scenario(&mut self, scenario: Scenario, source: &Source) -> Result<()> {
        match scenario.world {
            Some(WorldSource::Inline(world)) => self.world(world, source)?,
            Some(WorldSource::Path(path)) => {
                let named = source.beside(&path);
                let named = named.clone().existing().unwrap_or(named);
                self.world(parse(&named)?, &named)?;
            }
            None => {}
        }
        let mut objects = WorldFile::default();
        objects.objects = scenario.objects;
        self.world(objects, source)
    }

    fn world(&mut self, mut world: WorldFile, source: &Source) -> Result<()> {
        if let Some(id) = self.worlds.conflict(&world) {
            let cause = format!("{id} is something else in an earlier --world");
            return Err(Error::new(cause).in_file(source));
        }
        // A world and a scenario of it may both be named.
        let key = |object: &Object| format!("{object:?}");
        world
            .objects
            .retain(|object| !self.objects.contains(&key(object)));
        self.objects.extend(world.objects.iter().map(key));
        self.worlds.overlay(world);
        Ok(())
    }
}

fn from_text<T: DeserializeOwned>(text: &str, source: &Source) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::json(&error, 1).in_file(source))
}
