//! `CPhysicsObj`: the cell that an object is in, and the cells that it reaches into.

use std::mem;

use super::tick::DUMMY_SPHERE;
use super::{PhysicsObj, State};
use crate::annotation::{quirk, retail};
use crate::cells::{self, CellArray, CellInfo, CellRef, ObjCell, ShadowObj};
use crate::math::{CellId, Frame};
use crate::scene::Scene;

#[retail(bookkeeping, edits_lists)]
impl PhysicsObj {
    /// Stands the object in a cell.
    #[retail(CPhysicsObj::enter_cell, 0x0051_0ED0, 0x0051_19A0)]
    pub fn enter_cell(&mut self, scene: &mut Scene, new_cell: CellRef) {
        if self.part_array.is_some() {
            scene.contents_mut(new_cell).add_object(self.handle);
            self.set_cell_id(new_cell.id);
            self.cell = Some(new_cell);
        }
    }

    /// Takes the object out of its cell. Its shadows stay.
    #[retail(CPhysicsObj::leave_cell, 0x0051_0F50, 0x0051_1A20)]
    pub fn leave_cell(&mut self, scene: &mut Scene) {
        if let Some(cell) = self.cell.take() {
            scene.contents_mut(cell).remove_object(self.handle);
        }
    }

    /// Moves the object to another cell, or to none.
    #[retail(CPhysicsObj::change_cell, 0x0051_3390, 0x0051_3E90)]
    pub fn change_cell(&mut self, scene: &mut Scene, new_cell: Option<CellRef>) {
        self.leave_cell(scene);
        match new_cell {
            Some(cell) => self.enter_cell(scene, cell),
            None => self.set_cell_id(CellId::NONE),
        }
    }

    /// Puts a piece of scenery into a cell at a frame, with no search for room.
    #[retail(CPhysicsObj::add_obj_to_cell, 0x0051_59E0, 0x0051_64E0)]
    pub fn add_obj_to_cell(&mut self, scene: &mut Scene, new_cell: CellRef, new_frame: &Frame) {
        self.enter_cell(scene, new_cell);
        self.set_initial_frame(new_frame);
        self.calc_cross_cells_static(scene);
    }

    /// Lists the cells that the parts' boxes reach, spreading from the object's own.
    #[retail(CPhysicsObj::find_bbox_cell_list, 0x0051_0FC0, 0x0051_1A90)]
    pub fn find_bbox_cell_list(&self, scene: &Scene, cell_array: &mut CellArray) {
        cell_array.clear();
        let (Some(home), Some(part_array)) = (self.cell, &self.part_array) else {
            return;
        };
        cell_array.add_cell(home.id, Some(home));
        let mut index = 0;
        while let Some(&info) = cell_array.cells.get(index) {
            if let Some(cell) = info.cell {
                part_array.calc_cross_cells_static(scene, cell, cell_array);
            }
            index += 1;
        }
    }

    /// Takes the object off the list of every cell that it reaches into.
    #[retail(CPhysicsObj::remove_shadows_from_cells, 0x0051_1230, 0x0051_1D00)]
    pub fn remove_shadows_from_cells(&mut self, scene: &mut Scene) {
        for shadow in &mut self.shadow_objects {
            if let Some(cell) = shadow.cell {
                scene.contents_mut(cell).remove_shadow_object(shadow);
            }
        }
        self.shadow_objects.clear();
    }

    /// Puts the whole object, once, on the list of each cell given.
    #[retail(CPhysicsObj::add_shadows_to_cells, 0x0051_4AE0, 0x0051_55E0)]
    pub fn add_shadows_to_cells(&mut self, scene: &mut Scene, cell_array: &CellArray) {
        // An emitter's particles are only drawn, so it is on the list of its own cell alone.
        let own = [CellInfo {
            cell_id: self.position.objcell_id,
            cell: self.cell,
        }];
        let reached = if self.body.state.contains(State::PARTICLE_EMITTER) {
            &own[..]
        } else {
            &cell_array.cells[..]
        };
        for info in reached {
            let mut shadow = ShadowObj::default();
            shadow.set_physobj(self.handle);
            if let Some(cell) = info.cell {
                scene
                    .contents_mut(cell)
                    .add_shadow_object(cell, &mut shadow);
            }
            self.shadow_objects.push(shadow);
        }
    }

    /// Registers a piece of scenery: by its cylspheres, or else by its parts' boxes.
    #[retail(CPhysicsObj::calc_cross_cells_static, 0x0051_5160, 0x0051_5C60)]
    pub fn calc_cross_cells_static(&mut self, scene: &mut Scene) {
        let mut cell_array = mem::take(&mut scene.scratch_cells);
        quirk!(AceCellListKept => cell_array.clear());
        cell_array.do_not_load_cells = true;
        if !self.body.state.contains(State::HAS_PHYSICS_BSP) && !self.cylspheres().is_empty() {
            cells::find_cell_list_for_cylspheres(
                scene,
                &self.position,
                self.cylspheres(),
                &mut cell_array,
            );
        } else {
            self.find_bbox_cell_list(scene, &mut cell_array);
        }
        self.remove_shadows_from_cells(scene);
        self.add_shadows_to_cells(scene, &cell_array);
        scene.scratch_cells = cell_array;
    }

    /// Registers an object: by its parts' boxes, else its cylspheres, else its sorting sphere.
    #[retail(CPhysicsObj::calc_cross_cells, 0x0051_5230, 0x0051_5D30)]
    pub fn calc_cross_cells(&mut self, scene: &mut Scene) {
        let mut cell_array = mem::take(&mut scene.scratch_cells);
        quirk!(AceCellListKept => cell_array.clear());
        cell_array.do_not_load_cells = false;
        if self.body.state.contains(State::HAS_PHYSICS_BSP) {
            self.find_bbox_cell_list(scene, &mut cell_array);
        } else if !self.cylspheres().is_empty() {
            cells::find_cell_list_for_cylspheres(
                scene,
                &self.position,
                self.cylspheres(),
                &mut cell_array,
            );
        } else {
            let sphere = self
                .part_array
                .as_ref()
                .map_or(DUMMY_SPHERE, |parts| parts.get_sorting_sphere());
            cells::find_cell_list_for_sphere(scene, &self.position, sphere, &mut cell_array);
        }
        self.remove_shadows_from_cells(scene);
        self.add_shadows_to_cells(scene, &cell_array);
        scene.scratch_cells = cell_array;
    }

    /// Whether every cell that the object reaches into is loaded.
    #[retail(CPhysicsObj::is_completely_visible, 0x0051_12C0, 0x0051_1D90, loading)]
    pub fn is_completely_visible(&self) -> bool {
        self.cell.is_some()
            && !self.shadow_objects.is_empty()
            && self.shadow_objects.iter().all(|it| it.cell.is_some())
    }

    /// Stands an object that is in no cell where it was, if that cell is loaded.
    pub fn return_to_cell(&mut self, scene: &mut Scene) {
        let Some(cell) = ObjCell::get_visible(scene, self.position.objcell_id) else {
            return;
        };
        self.enter_cell(scene, cell);
        if self.body.state.contains(State::STATIC) {
            // Framing the parts again would move those of scaled scenery.
            self.calc_cross_cells_static(scene);
        } else {
            self.update_parts_internal();
            self.calc_cross_cells(scene);
        }
    }

    /// Registers the object again, if it is anywhere.
    #[retail(CPhysicsObj::recalc_cross_cells, 0x0051_5A30, 0x0051_6530)]
    pub fn recalc_cross_cells(&mut self, scene: &mut Scene) {
        if self.part_array.is_some() && self.position.objcell_id != CellId::NONE {
            self.calc_cross_cells(scene);
        }
    }
}
