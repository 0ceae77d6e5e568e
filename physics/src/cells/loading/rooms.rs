//! `CEnvCell`: the table of the indoor cells that are loaded, and their static objects.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::statics::{self, Stab, Static, StaticKind};
use crate::annotation::retail;
use crate::api::loading::Database;
use crate::cells::CellRef;
use crate::math::CellId;
use crate::scene::Scene;
use crate::shapes::PolygonId;

/// The size of retail's hash table, whose order is that in which cells get their objects.
const BUCKETS: u32 = 191;

/// The part of a `CEnvCell` that belongs to one world.
#[derive(Debug)]
pub struct Room {
    this: CellRef,
    polygons: Vec<PolygonId>,
    listed: Vec<Stab>,
    pub static_objects: Option<Vec<Static>>,
    /// How many cells had been added before it. With none, it goes at the next flush.
    added: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Rooms {
    pub loaded: BTreeMap<CellId, Room>,
    added: usize,
}

#[retail(loading)]
impl Room {
    /// Makes the cell's listed objects, or registers again those that need it.
    #[retail(CEnvCell::init_static_objects, 0x0052_C350, 0x0052_CF60)]
    fn init_static_objects(&mut self, scene: &mut Scene, db: &mut Database) {
        if let Some(made) = &self.static_objects {
            statics::relist(made, scene);
            return;
        }
        let made = self.static_objects.insert(Vec::new());
        for stab in &self.listed {
            if let Some(mut object) = statics::make(db, stab.id, self.this.id) {
                statics::enter(&mut object, scene, self.this, &stab.frame);
                made.extend(statics::keep(object, scene, db, StaticKind::Indoors));
            }
        }
    }

    fn load(scene: &mut Scene, db: &mut Database, id: CellId) -> Option<Room> {
        let index = scene.landscape.next_room();
        let this = CellRef { index, id };
        let (cell, polygons, listed) = db.room(this)?;
        Arc::make_mut(&mut scene.landscape).push_env_cell(cell);
        (scene.contents).resize_with(scene.landscape.cells.len(), Default::default);
        Some(Room {
            this,
            polygons,
            listed,
            static_objects: None,
            added: None,
        })
    }

    fn unload(&self, scene: &mut Scene, db: &mut Database) {
        statics::destroy(self.static_objects.as_deref().unwrap_or_default(), scene);
        statics::vacate(self.this, scene);
        Arc::make_mut(&mut scene.landscape).remove_env_cell(self.this.id);
        db.polygons.release(&self.polygons);
    }
}

#[retail(loading)]
impl Rooms {
    /// Marks every cell to go at the next flush, unless it is added again first.
    pub fn release_all(&mut self) {
        self.loaded.values_mut().for_each(|room| room.added = None);
        self.added = 0;
    }

    /// Keeps a cell, and loads it if need be.
    #[retail(CEnvCell::add_visible_cell, 0x0052_DE40, 0x0052_EAA0)]
    pub fn add_visible_cell(&mut self, scene: &mut Scene, db: &mut Database, cell_id: CellId) {
        if scene.landscape.env_cell(cell_id).is_none()
            && let Some(room) = Room::load(scene, db, cell_id)
        {
            self.loaded.insert(cell_id, room);
        }
        if let Some(room) = self.loaded.get_mut(&cell_id)
            && room.added.is_none()
        {
            room.added = Some(self.added);
            self.added += 1;
        }
    }

    /// Keeps or loads every cell of a stab list.
    #[retail(CEnvCell::grab_visible, 0x0052_E040, 0x0052_ECA0)]
    pub fn grab_visible(&mut self, scene: &mut Scene, db: &mut Database, stab_list: &[CellId]) {
        for &id in stab_list {
            self.add_visible_cell(scene, db, id);
        }
    }

    /// Unloads the cells that were not kept, and gives the others their objects.
    #[retail(CEnvCell::flush_cells, 0x0052_DEF0, 0x0052_EB50)]
    pub fn flush_cells(&mut self, scene: &mut Scene, db: &mut Database) {
        for (_, room) in self.loaded.extract_if(.., |_, room| room.added.is_none()) {
            room.unload(scene, db);
        }
        let mut kept: Vec<_> = self.loaded.values_mut().collect();
        kept.sort_by_key(|room| (room.this.id.0 % BUCKETS, Reverse(room.added)));
        for room in kept {
            room.init_static_objects(scene, db);
        }
    }
}
