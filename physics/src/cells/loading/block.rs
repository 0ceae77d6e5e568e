//! `CLandBlock` and `CBuildingObj`: a loaded landblock's buildings and static objects.

use std::sync::Arc;

use super::rooms::Rooms;
use super::statics::{self, Stab, Static, StaticKind};
use crate::annotation::retail;
use crate::api::loading::Database;
use crate::cells::{BldPortal, Building, CellRef, LandBlock, LandCell};
use crate::math::{CellId, Frame, Position, Vec3};
use crate::object::PhysicsObj;
use crate::scene::Scene;

/// The part of a `CLandBlock` that belongs to one world.
#[derive(Debug)]
pub struct Block {
    /// Ends in `FFFF`.
    pub id: CellId,
    pub listed: Vec<Stab>,
    /// Those of the list that were made, and then the scenery.
    pub static_objects: Vec<Static>,
    is_populated: bool,
}

#[retail(loading)]
impl Building {
    /// Makes a building of a setup or a gfxobj, if that loads.
    #[retail(CBuildingObj::makeBuilding, 0x006B_53A0, 0x006B_62E0)]
    pub fn make_building(
        db: &mut Database,
        data_id: u32,
        portals: Vec<BldPortal>,
        index: usize,
    ) -> Option<Building> {
        let mut object = PhysicsObj::default();
        object.init_object_begin(0, false, db.cur_time);
        if !object.init_part_array_object(db, data_id) {
            return None;
        }
        object.init_object_end();
        Some(Building {
            object,
            portals,
            index,
        })
    }
}

#[retail(loading)]
impl Block {
    /// Loads the terrain and the buildings.
    pub fn load(scene: &mut Scene, db: &mut Database, id: CellId) -> Option<Block> {
        let listed = db.load_landblock(Arc::make_mut(&mut scene.landscape), id)?;
        (scene.contents).resize_with(scene.landscape.cells.len(), Default::default);
        Some(Block {
            id,
            listed,
            static_objects: Vec::new(),
            is_populated: false,
        })
    }

    pub fn unload(&self, scene: &mut Scene) {
        statics::destroy(&self.static_objects, scene);
        let cells: Vec<CellRef> = (self.cells(scene).map(|cell| cell.base.this)).collect();
        for cell in cells {
            statics::vacate(cell, scene);
        }
        Arc::make_mut(&mut scene.landscape).remove_landblock(self.id);
    }

    pub fn land<'a>(&self, scene: &'a Scene) -> Option<&'a LandBlock> {
        scene.landscape.block_of(self.id)
    }

    pub fn cells<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = &'a LandCell> + use<'a> {
        let first = self.land(scene).map(|land| land.first_cell as usize);
        let cells = first.map_or(&[][..], |first| &scene.landscape.cells[first..first + 64]);
        cells.iter().filter_map(|cell| cell.as_land())
    }

    /// The cell under a point, if it is one of this landblock's.
    pub fn cell_under<'a>(&self, scene: &'a Scene, point: Vec3) -> Option<&'a LandCell> {
        let position = Position {
            objcell_id: self.id,
            frame: Frame {
                origin: point,
                ..Frame::IDENTITY
            },
        };
        let id = Some(position.get_outside_cell_id()).filter(|id| id.landblock() == self.id);
        scene.cell(scene.landscape.get_landcell(id?)?).as_land()
    }

    /// Loads the indoor cells that can be seen from outdoors.
    #[retail(CLandBlock::grab_visible_cells, 0x0052_F460, 0x0053_01A0)]
    pub fn grab_visible_cells(&self, scene: &mut Scene, db: &mut Database, rooms: &mut Rooms) {
        let stab_list = self.land(scene).map(|land| land.stablist.clone());
        rooms.grab_visible(scene, db, &stab_list.unwrap_or_default());
    }

    /// Keeps an object as one of the landblock's own.
    #[retail(CLandBlock::add_static_object, 0x0052_F910, 0x0053_0650, bookkeeping)]
    pub fn add_static_object(&mut self, object: Static) {
        self.static_objects.push(object);
    }

    /// Makes the listed objects and then the scenery, or registers again those that need it.
    #[retail(CLandBlock::init_static_objs, 0x0053_0A40, 0x0053_1780)]
    pub fn init_static_objs(&mut self, scene: &mut Scene, db: &mut Database) {
        if self.is_populated {
            self.adjust_scene_obj_height(scene);
            statics::relist(&self.static_objects, scene);
            return;
        }
        self.is_populated = true;
        for Stab { id, frame } in self.listed.clone() {
            if let Some(cell) = self.cell_under(scene, frame.origin).map(|it| it.base.this)
                && let Some(mut object) = statics::make(db, id, cell.id)
            {
                statics::enter(&mut object, scene, cell, &frame);
                if let Some(kept) = statics::keep(object, scene, db, StaticKind::Outdoors) {
                    self.add_static_object(kept);
                }
            }
        }
        // Retail gives the cells their houses here. Ours came with the terrain.
        self.get_land_scenes(scene, db);
    }
}
