//! How much a case holds.

use asheron_formats::Case;
use serde::Serialize;

use super::world::polygon_count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Size {
    pub frames: usize,
    /// Buildings count, and the mover does not.
    pub objects: usize,
    /// Those of gfxobjs and indoor cells.
    pub polygons: usize,
    pub cells: usize,
    pub landblocks: usize,
}

impl Size {
    pub fn of(case: &Case) -> Self {
        let world = &case.world.file;
        Size {
            frames: case.scenario.frames.len(),
            objects: case.objects().count() + world.buildings().count(),
            polygons: polygon_count(world),
            cells: world.cells.len(),
            landblocks: world.landblocks.len(),
        }
    }
}
