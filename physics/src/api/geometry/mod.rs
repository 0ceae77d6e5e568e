//! The fixed shape of a world, as the game's data files describe it.
//!
//! Everything is checked as it is added, so that nothing can make the physics panic later.

mod builder;
mod checks;
mod mesh;
mod motion_table;
mod records;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use builder::GeometryBuilder;
pub use mesh::{Bsp, Mesh};
pub use motion_table::{AnimData, AnimationFrames, MotionData, MotionTable};
pub use records::{
    Building, BuildingPortal, CylSphere, GfxObj, HeightTable, IndoorCell, Landblock, Part, Portal,
    Setup, Sphere,
};

use crate::CellId;
use crate::cells::Landscape;

/// Terrain, indoor cells, and the shapes and motion tables of objects. It never changes, and a
/// clone shares it.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub(super) landscape: Arc<Landscape>,
    pub(super) setups: Arc<BTreeMap<u32, Arc<crate::object::Setup>>>,
    pub(super) motion_tables: Arc<crate::motion::MotionTables>,
}

impl Geometry {
    /// Starts with nothing in it.
    pub fn builder() -> GeometryBuilder {
        GeometryBuilder::default()
    }

    /// Whether a snapshot in one can be [adopted](crate::World::adopt) in the other.
    #[cfg(feature = "probe")]
    #[doc(hidden)]
    pub fn has_the_cells_of(&self, other: &Geometry) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.landscape.cells.iter());
        (ours.map(|it| it.base().this)).eq(theirs.map(|it| it.base().this))
    }

    /// The indoor cells that can be seen from a landblock's outdoors, which retail loads with it.
    pub fn cells_seen_from(&self, landblock: CellId) -> &[CellId] {
        self.landscape
            .block_of(landblock)
            .map_or(&[], |block| &block.stablist)
    }
}
