//! Geometry that comes from `--world` and `--dat`, and not from a scenario.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use asheron_dat::Dat;
use asheron_physics::State;
use asheron_physics::loading::Skipped;
use asheron_scenario::{Hex, Object, Scenario, Stage, WorldFile};

use super::game::{Game, distinct};
use super::records::Records;
use super::region::Region;
use super::routes::Routes;
use super::{FromGame, files, motion};
use crate::case::World;
use crate::cells::{has_cell, is_outdoors, landblock_of, representative, with_neighbours};
use crate::error::{Error, Result};

/// How many things a caveat names.
const SHOWN: usize = 4;

/// Worlds and dumps, and behind them the game's files, of which only what is asked for is read.
#[derive(Default)]
pub struct WorldLoader {
    given: Records,
    dat: Option<Dat>,
}

impl WorldLoader {
    /// Each of `worlds` is a world, a scenario, a dump or a folder of them.
    pub fn new(worlds: &[PathBuf], dat: Option<Dat>) -> Result<Self> {
        Ok(WorldLoader {
            given: files::read(worlds)?,
            dat,
        })
    }

    /// Whether it can supply no cell at all.
    pub fn is_empty(&self) -> bool {
        self.dat.is_none() && self.given.cells.is_empty() && self.given.landblocks.is_empty()
    }

    /// False only if it is known, without reading anything, to lack the cell.
    pub fn may_have(&self, cell: Hex) -> bool {
        self.is_lazy() || self.given.has_cell(cell)
    }

    /// Whether [`Self::around`] depends on the cells that it is asked for.
    pub fn is_lazy(&self) -> bool {
        self.dat.is_some()
    }

    /// A world in which a mover in any of `cells` meets all that it would meet in the client.
    ///
    /// The records of `own` win over the loader's, and `setups` are loaded besides those in use.
    pub fn around(
        &self,
        cells: &BTreeSet<Hex>,
        own: WorldFile,
        setups: &[Hex],
    ) -> Result<Arc<World>> {
        let mut records = self.given.clone();
        records.overlay(own);
        let mut region = Region::new(records, self.dat.as_ref().map(Game::new));
        if let Some(dat) = &self.dat {
            let (landblocks, rooms) = extent(dat, cells)?;
            region.load(&landblocks, &rooms)?;
        }
        region.complete(setups)?;

        let skipped = region.game.map(|mut game| game.loader.take_skipped());
        let mut caveats = left_out(skipped.as_deref().unwrap_or_default());
        if !region.records.made_trees.is_empty() {
            caveats.push(made_trees(&region.records.made_trees));
        }
        let mut world = World::with_caveats(region.records.into_file(), caveats)?;
        if let Some((dat, skipped)) = self.dat.clone().zip(skipped) {
            let facts = FromGame::new(&world.file, region.ornaments, skipped, Routes::new(dat));
            Arc::get_mut(&mut world).expect("it is new").from_game = Some(facts);
        }
        Ok(world)
    }

    /// The world with the motion tables that it lacks and its objects name, as far as this has them.
    pub(crate) fn with_tables(&self, scenario: &Scenario, own: &WorldFile) -> Result<WorldFile> {
        let (mut world, mover) = (own.clone(), [scenario.mover.object()]);
        let objects = own.objects.iter().chain(&self.given.objects);
        let objects = objects.chain(&scenario.objects).chain(&mover);
        let is_solid = |it: &Object| it.state.0 & State::HAS_PHYSICS_BSP.bits() != 0;
        // Two tables may share an animation, so all have its parts' poses or none.
        let with_parts = (objects.clone()).any(|it| it.motion_table.is_some() && is_solid(it));
        for id in objects.filter_map(|it| it.motion_table) {
            if world.motion_tables.iter().all(|it| it.id != id) {
                let table = match (self.given.motion_tables.get(&id), &self.dat) {
                    (None, Some(dat)) => motion::table(dat, id, with_parts)?,
                    (given, _) => given.cloned(),
                };
                world.motion_tables.extend(table);
            }
        }
        Ok(world)
    }

    /// A scenario's world. It is played to see where the mover goes, until nothing more is needed.
    pub fn for_scenario(&self, scenario: &Scenario, own: &WorldFile) -> Result<Arc<World>> {
        let start = scenario.mover.position.objcell_id;
        let objects = [&scenario.objects[..], &[scenario.mover.object()]].concat();
        let setups: Vec<Hex> = objects.iter().map(|object| object.setup).collect();
        let placed = objects.iter().chain(&own.objects);
        let mut cells: BTreeSet<Hex> = placed
            .map(|it| representative(it.position.objcell_id))
            .collect();
        loop {
            let world = self.around(&cells, own.clone(), &setups)?;
            if !has_cell(&world.file, start) {
                let cause = format!("the mover's cell {start} {}", world.lacks(start));
                return Err(Error::new(cause));
            }
            let known = cells.len();
            if self.is_lazy() {
                let touched = cells_touched(scenario, &world);
                cells.extend(touched.into_iter().map(representative));
            }
            if cells.len() == known {
                return Ok(world);
            }
        }
    }
}

/// The landblocks and the rooms that a mover in any of these cells may meet.
fn extent(dat: &Dat, cells: &BTreeSet<Hex>) -> Result<(Vec<Hex>, Vec<Hex>)> {
    // The loader reports a record that cannot be read.
    let has_buildings = |id| dat.info(id).map_or(true, |info| !info.buildings.is_empty());
    let homes: BTreeSet<Hex> = cells.iter().copied().map(landblock_of).collect();
    let mut landblocks = homes.clone();
    for cell in cells
        .iter()
        .copied()
        .map(representative)
        .collect::<BTreeSet<_>>()
    {
        // An object may overhang its landblock. A dungeon has no way into its neighbours.
        if is_outdoors(cell) || has_buildings(cell) {
            landblocks.extend(with_neighbours(landblock_of(cell)));
        }
    }
    let mut rooms = Vec::new();
    for &id in &landblocks {
        if homes.contains(&id) {
            rooms.extend(dat.room_ids(id)?);
        } else if has_buildings(id) {
            rooms.extend(dat.room_ids(id).unwrap_or_default());
        }
    }
    Ok((landblocks.into_iter().collect(), rooms))
}

/// The cells that the mover is in or asks for in vain. Errors are left for the real run to report.
fn cells_touched(scenario: &Scenario, world: &World) -> BTreeSet<Hex> {
    let mut cells = BTreeSet::new();
    let Ok(mut stage) = Stage::new(&world.geometry, &world.file, scenario) else {
        return cells;
    };
    // What the objects at the region's rim reach into is of no concern.
    stage.world().take_missing_cells();
    for frame in &scenario.frames {
        if stage.play(frame).is_err() {
            break;
        }
        cells.extend(stage.state().position.objcell_id);
    }
    let missing = stage.world().take_missing_cells();
    cells.extend(missing.into_iter().map(|cell| Hex(cell.0)));
    cells
}

fn first_few<T: ToString>(all: impl ExactSizeIterator<Item = T>, separator: &str) -> String {
    let more = match all.len().saturating_sub(SHOWN) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let shown: Vec<_> = all.take(SHOWN).map(|it| it.to_string()).collect();
    shown.join(separator) + &more
}

fn left_out(skipped: &[Skipped]) -> Vec<String> {
    let caveat = |is_damage, why| {
        let mut these = distinct(skipped);
        // A scene or a room that the files lack is nothing that a user would miss.
        these.retain(|it| it.is_damage == is_damage && (is_damage || it.model.is_some()));
        (!these.is_empty()).then(|| format!("left out, {why}: {}", first_few(these.iter(), "; ")))
    };
    let damaged = caveat(true, "so that a frame that differs near it is skipped");
    damaged
        .into_iter()
        .chain(caveat(false, "as in the client"))
        .collect()
}

fn made_trees(ids: &BTreeSet<Hex>) -> String {
    format!(
        "a dump has no BSP trees, so those of {} are of our own making: \
         where two faces are hit at once, retail may take the other first",
        first_few(ids.iter(), ", ")
    )
}
