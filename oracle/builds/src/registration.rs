//! What a loader has put in the cells of a landblock.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use asheron_formats::{Error, Result, World, WorldLoader, landblock_of};
use asheron_physics::CellId;
use asheron_scenario::{Hex, Stage, WorldFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A static object that a mover in one cell is tested against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Registration {
    pub cell: Hex,
    /// The id of the object's setup or gfxobj, as the game's files give it.
    pub setup: Hex,
    /// The object's origin, in its own landblock.
    pub origin: [f32; 3],
    /// The index of one part, from a port that registers parts one by one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
}

impl Registration {
    /// Of a whole object.
    pub fn new(cell: Hex, setup: Hex, origin: [f32; 3]) -> Self {
        Registration {
            cell,
            setup,
            origin,
            part: None,
        }
    }
}

/// A landblock with its neighbours, as retail registers them.
pub struct Loaded {
    pub world: Arc<World>,
    /// For each of the world's objects, the cells that hold it, in any landblock.
    pub cells: Vec<BTreeSet<Hex>>,
}

impl Loaded {
    pub fn new(loader: &WorldLoader, landblock: Hex) -> Result<Self> {
        let first_land_cell = BTreeSet::from([Hex(landblock.0 | 1)]);
        let world = loader.around(&first_land_cell, WorldFile::default(), &[])?;
        let all_cells = cells_of(&world.file);
        if !all_cells.iter().any(|&it| landblock_of(it) == landblock) {
            let cause = format!("landblock {landblock} is in neither --world nor --dat");
            return Err(Error::new(cause));
        }
        let (entered, handles) =
            Stage::populate(&world.geometry, &world.file).map_err(Error::new)?;
        let index_of: HashMap<_, _> = handles.into_iter().zip(0..).collect();
        let mut cells = vec![BTreeSet::new(); world.file.objects.len()];
        for cell in all_cells {
            for handle in entered.objects_in(CellId(cell.0)) {
                cells[index_of[handle]].insert(cell);
            }
        }
        Ok(Loaded { world, cells })
    }

    pub fn registrations(&self, landblock: Hex) -> Vec<Registration> {
        let mut list = Vec::new();
        for (object, cells) in self.world.file.objects.iter().zip(&self.cells) {
            let here = cells.iter().filter(|&&it| landblock_of(it) == landblock);
            let origin = object.position.origin;
            list.extend(here.map(|&cell| Registration::new(cell, object.setup, origin)));
        }
        list
    }
}

fn cells_of(world: &WorldFile) -> Vec<Hex> {
    let land_cells = |block: Hex| (1..=64).map(move |index| Hex(landblock_of(block).0 | index));
    let outdoors = world.landblocks.iter().flat_map(|it| land_cells(it.id));
    outdoors.chain(world.cells.iter().map(|it| it.id)).collect()
}
