//! What `--world` names: worlds, scenarios and dumps, put together.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use asheron_scenario::{Object, Scenario, WorldFile, WorldSource};
use serde::de::IgnoredAny;

use super::records::Records;
use crate::case::World;
use crate::error::{Error, Result};
use crate::openac::{CellDump, GfxObjDump};
use crate::source::Source;

const WORLD_KEYS: [&str; 7] = [
    "gfxobjs",
    "setups",
    "landblocks",
    "cells",
    "objects",
    "drawn",
    "restrictions",
];

/// Reads every path. A world's own record wins over a dump of the same id.
pub(super) fn read(paths: &[PathBuf]) -> Result<Records> {
    let mut reader = Reader::default();
    for path in paths {
        let (mut found, given) = (false, Source::from_argument(path));
        let cause = if path.is_dir() {
            for file in Source::walk(path) {
                let file = file?;
                found |= file.stem(".json").is_some() && reader.file(&file)?;
            }
            "holds no worlds, scenarios or dumps (*.json); for the game's files use --dat"
        } else {
            found = reader.file(&given.clone().existing().unwrap_or(given))?;
            "--world takes a world, a scenario, or a dump of a cell or gfxobj"
        };
        if !found {
            return Err(Error::new(cause).in_file(path.display()));
        }
    }
    let mut all = reader.dumps;
    let ids = all.cells.keys().chain(all.gfxobjs.keys());
    all.made_trees = ids.copied().collect();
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
            let cell = source.parse_text::<CellDump>(&text)?.cell();
            dump.cells = vec![cell.map_err(|error| error.in_file(source))?];
        } else if has("GfxObjId") {
            dump.gfxobjs = vec![source.parse_text::<GfxObjDump>(&text)?.gfxobj()];
        } else if has("mover") {
            self.scenario(source.parse_text(&text)?, source)?;
        } else if WORLD_KEYS.into_iter().any(has) {
            self.world(source.parse_text(&text)?, source)?;
        } else {
            return Ok(false);
        }
        let checked = World::read_from(dump, Some(source))?;
        self.dumps.overlay(checked.file.clone());
        Ok(true)
    }

    fn scenario(&mut self, scenario: Scenario, source: &Source) -> Result<()> {
        match scenario.world {
            Some(WorldSource::Inline(world)) => self.world(world, source)?,
            Some(WorldSource::Path(path)) => {
                let named = source.beside(&path);
                let named = named.clone().existing().unwrap_or(named);
                self.world(named.parse()?, &named)?;
            }
            None => {}
        }
        let mut objects = WorldFile::default();
        objects.objects = scenario.objects;
        self.world(objects, source)
    }

    fn world(&mut self, mut world: WorldFile, source: &Source) -> Result<()> {
        // A world and a scenario of it may both be named.
        let key = |object: &Object| format!("{object:?}");
        world.objects.retain(|it| !self.objects.contains(&key(it)));
        self.objects.extend(world.objects.iter().map(key));
        let changed = self.worlds.overlay(world);
        let conflict = |id| Error::new(format!("{id} is something else in an earlier --world"));
        changed.map_or(Ok(()), |id| Err(conflict(id).in_file(source)))
    }
}
