//! Geometry by id, and the objects in it.

use std::collections::{BTreeMap, BTreeSet};

use asheron_scenario::{
    Cell, Drawn, GfxObj, Hex, Landblock, MotionTable, Object, Restriction, Setup, WorldFile,
};

use crate::cells::landblock_of;

#[derive(Clone, Default)]
pub(super) struct Records {
    pub gfxobjs: BTreeMap<Hex, GfxObj>,
    pub setups: BTreeMap<Hex, Setup>,
    pub landblocks: BTreeMap<Hex, Landblock>,
    pub cells: BTreeMap<Hex, Cell>,
    pub objects: Vec<Object>,
    pub motion_tables: BTreeMap<Hex, MotionTable>,
    pub drawn: BTreeMap<Hex, Drawn>,
    /// The house of each cell.
    pub restrictions: BTreeMap<Hex, Hex>,
    /// The cells and gfxobjs that came from dumps.
    pub made_trees: BTreeSet<Hex>,
}

impl Records {
    /// Adds a world, whose records replace any of the same id. Gives the first id whose contents
    /// that changed.
    pub fn overlay(&mut self, world: WorldFile) -> Option<Hex> {
        let ids = world.cells.iter().map(|cell| cell.id);
        for id in ids.chain(world.gfxobjs.iter().map(|gfxobj| gfxobj.id)) {
            self.made_trees.remove(&id);
        }
        self.objects.extend(world.objects);
        let houses = world.restrictions.iter().map(|it| (it.cell, it.house));
        self.restrictions.extend(houses);
        let landblock = |land: &Landblock| landblock_of(land.id);
        put(&mut self.gfxobjs, world.gfxobjs, |it| it.id)
            .or(put(&mut self.drawn, world.drawn, |it| it.gfxobj))
            .or(put(&mut self.setups, world.setups, |it| it.id))
            .or(put(&mut self.landblocks, world.landblocks, landblock))
            .or(put(&mut self.cells, world.cells, |it| it.id))
            .or(put(&mut self.motion_tables, world.motion_tables, |it| {
                it.id
            }))
    }

    pub fn has_cell(&self, id: Hex) -> bool {
        match id.0 & 0xFFFF {
            1..=64 => self.landblocks.contains_key(&landblock_of(id)),
            _ => self.cells.contains_key(&id),
        }
    }

    pub fn into_file(self) -> WorldFile {
        let mut world = WorldFile::default();
        world.gfxobjs.extend(self.gfxobjs.into_values());
        world.setups.extend(self.setups.into_values());
        world.landblocks.extend(self.landblocks.into_values());
        world.cells.extend(self.cells.into_values());
        world.objects = self.objects;
        world.motion_tables.extend(self.motion_tables.into_values());
        world.drawn.extend(self.drawn.into_values());
        let houses = self.restrictions.into_iter();
        (world.restrictions).extend(houses.map(|(cell, house)| Restriction { cell, house }));
        world
    }
}

fn put<T: PartialEq>(known: &mut BTreeMap<Hex, T>, new: Vec<T>, id: fn(&T) -> Hex) -> Option<Hex> {
    let differs = |new: &&T| known.get(&id(new)).is_some_and(|known| known != *new);
    let changed = new.iter().find(differs).map(id);
    known.extend(new.into_iter().map(|new| (id(&new), new)));
    changed
}
