//! `CBuildingObj`: a building's shell, and the portals into its rooms.

use super::{CellArray, EnvCell, LandCell};
use crate::annotation::retail;
use crate::math::CellId;
use crate::object::{PhysicsObj, PhysicsPart};
use crate::scene::Scene;
use crate::shapes::Sphere;
use crate::transition::{ObjectState, Transition, TransitionState};

#[derive(Clone, Debug)]
pub struct Building {
    pub object: PhysicsObj,
    pub portals: Vec<BldPortal>,
    /// Its place in its landblock's list.
    pub index: usize,
}

#[derive(Clone, Debug)]
pub struct BldPortal {
    pub other_cell_id: CellId,
    /// The matching portal of that cell; negative if it has none.
    pub other_portal_id: i32,
    /// The cells that can be seen through this portal.
    pub stab_list: Vec<CellId>,
}

#[retail]
impl BldPortal {
    /// The room beyond, if it is loaded.
    #[retail(CBldPortal::GetOtherCell, 0x0053_BC30, 0x0053_C990)]
    pub fn get_other_cell<'a>(&self, scene: &'a Scene) -> Option<&'a EnvCell> {
        EnvCell::get_visible(scene, self.other_cell_id)
    }

    /// Adds the cells seen through the portal to a landblock's list, once each.
    #[retail(CBldPortal::add_to_stablist, 0x0053_BB60, 0x0053_C8C0, loading)]
    pub fn add_to_stablist(&self, block_stab_list: &mut Vec<CellId>) {
        for id in &self.stab_list {
            if !block_stab_list.contains(id) {
                block_stab_list.push(*id);
            }
        }
    }
}

#[retail]
impl Building {
    /// Adds the cells seen through every portal to a landblock's list.
    #[retail(CBuildingObj::add_to_stablist, 0x006B_51B0, 0x006B_60F0, loading)]
    pub fn add_to_stablist(&self, block_stab_list: &mut Vec<CellId>) {
        for portal in &self.portals {
            portal.add_to_stablist(block_stab_list);
        }
    }

    /// Stands the building in a land cell. Its neighbours never hear of it.
    #[retail(CBuildingObj::add_to_cell, 0x006B_5550, 0x006B_6490, loading)]
    pub fn add_to_cell(mut self, new_cell: &mut LandCell) {
        self.object.set_cell_id(new_cell.base.this.id);
        self.object.cell = Some(new_cell.base.this);
        new_cell.add_building(self);
    }

    /// Lists the rooms behind the portals that spheres reach.
    #[retail(CBuildingObj::find_building_transit_cells, 0x006B_5230)]
    pub fn find_building_transit_cells(
        &self,
        scene: &Scene,
        sphere: &[Sphere],
        cell_array: &mut CellArray,
        hits_interior_cell: &mut bool,
    ) {
        for portal in &self.portals {
            if let Some(room) = portal.get_other_cell(scene) {
                room.check_building_transit(
                    portal.other_portal_id,
                    sphere,
                    cell_array,
                    hits_interior_cell,
                );
            }
        }
    }

    /// Lists the rooms behind the portals that parts reach.
    #[retail(CBuildingObj::find_building_transit_cells, 0x006B_52A0)]
    pub fn find_building_transit_cells_for_parts(
        &self,
        scene: &Scene,
        parts: &[PhysicsPart],
        cell_array: &mut CellArray,
    ) {
        for portal in &self.portals {
            if let Some(room) = portal.get_other_cell(scene) {
                room.check_building_transit_for_parts(
                    scene,
                    portal.other_portal_id,
                    parts,
                    cell_array,
                );
            }
        }
    }

    /// Tests the shell.
    #[retail(CBuildingObj::find_building_collisions, 0x006B_5300, relay)]
    #[inline(never)]
    pub fn find_building_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        let Some(shell) = self.object.parts().first() else {
            return TransitionState::Ok;
        };
        transition.sphere_path.bldg_check = true;
        let ts = shell.find_obj_collisions(scene, transition);
        transition.sphere_path.bldg_check = false;
        if ts != TransitionState::Ok && !transition.object_info.state.contains(ObjectState::CONTACT)
        {
            transition.collision_info.collided_with_environment = true;
        }
        ts
    }
}
