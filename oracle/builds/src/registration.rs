//! What a loader has put in the cells of a landblock.

use std::collections::BTreeSet;
use std::sync::Arc;

use asheron_formats::{Error, Result, World, WorldLoader, landblock_of};
use asheron_scenario::{Hex, WorldFile};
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
        let lists = world.objects_by_cell()?;
        if !lists.keys().any(|&it| landblock_of(it) == landblock) {
            let cause = format!("landblock {landblock} {}", world.lacks(landblock));
            return Err(Error::new(cause));
        }
        let mut cells = vec![BTreeSet::new(); world.file.objects.len()];
        for (cell, listed) in lists {
            for index in listed {
                cells[index].insert(cell);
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
