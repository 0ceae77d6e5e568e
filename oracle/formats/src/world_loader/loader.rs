//! Geometry that comes from `--world` and `--dat`, and not from a scenario.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use asheron_dat::Dat;
use asheron_scenario::{Hex, Scenario, Stage, WorldFile};

use super::files;
use super::records::Records;
use super::region::Region;
use crate::case::World;
use crate::cells::{has_cell, is_outdoors, landblock_of, representative, with_neighbours};
use crate::error::{Error, Result};

pub const NO_SCENERY: &str = "outdoors, the trees and rocks that the client scatters by formula are \
                          absent: they are not in the DAT files' lists, and they collide too";

/// Worlds and dumps, and behind them the game's files, of which only what is asked for is read.
#[derive(Default)]
pub struct WorldLoader {
    given: Records,
    dat: Option<Mutex<Dat>>,
}

impl WorldLoader {
    /// Each of `worlds` is a world, a scenario, a dump or a folder of them.
    pub fn new(worlds: &[PathBuf], dat: Option<Dat>) -> Result<Self> {
        Ok(WorldLoader {
            given: files::read(worlds)?,
            dat: dat.map(Mutex::new),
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
        let mut lock = self.dat.as_ref().map(|dat| dat.lock().unwrap());
        let mut landblocks: BTreeSet<Hex> = cells.iter().copied().map(landblock_of).collect();
        let mut is_under_the_sky = false;
        for &cell in cells {
            // An object may overhang its landblock. A dungeon has no way into its neighbours.
            let has_buildings = |dat: &mut Dat| dat.has_buildings(landblock_of(cell));
            if is_outdoors(cell) || lock.as_deref_mut().map_or(Ok(false), has_buildings)? {
                landblocks.extend(with_neighbours(landblock_of(cell)));
            }
            is_under_the_sky |= is_outdoors(cell) && !self.given.has_cell(cell);
        }
        let (records, dat) = (self.given.clone(), lock.as_deref_mut());
        let mut region = Region { records, dat };
        region.records.overlay(own);
        region.load(&landblocks)?;
        let records = region.complete(setups)?;
        drop(lock);

        let mut caveats = Vec::new();
        if !records.made_trees.is_empty() {
            caveats.push(made_trees(&records.made_trees));
        }
        if self.is_lazy() && is_under_the_sky {
            caveats.push(NO_SCENERY.to_owned());
        }
        World::with_caveats(records.into_file(), caveats)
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
                let cause = format!("the mover's cell {start} is in neither --world nor --dat");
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

fn made_trees(ids: &BTreeSet<Hex>) -> String {
    const SHOWN: usize = 4;
    let shown: Vec<_> = ids.iter().take(SHOWN).map(Hex::to_string).collect();
    let more = match ids.len().saturating_sub(SHOWN) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!(
        "a dump has no BSP trees, so those of {}{more} are of our own making: \
         where two faces are hit at once, retail may take the other first",
        shown.join(", ")
    )
}
