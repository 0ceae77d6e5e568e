//! `CEnvCell`: an indoor cell, its shape and its walls.

use super::{CellRef, ObjCell};
use crate::annotation::{quirk, retail, shortcut};
use crate::math::{BBox, CellId, F32, Plane, Sidedness, Vec3};
use crate::scene::Scene;
use crate::shapes::{Bounding, BspTree, CellBsp, Sphere};
use crate::shortcuts::Bounds;
use crate::transition::{InsertType, ObjectState, Transition, TransitionState};

#[derive(Clone, Debug)]
pub struct EnvCell {
    pub base: ObjCell,
    pub structure: CellStruct,
    pub portals: Vec<CellPortal>,
    /// The cells that can be seen from this one.
    pub stab_list: Vec<CellId>,
    pub seen_outside: bool,
    pub bounds: Option<Box<Bounds>>,
}

#[derive(Clone, Debug)]
pub struct CellStruct {
    pub cell_bsp: CellBsp,
    pub physics_bsp: Option<BspTree>,
}

#[derive(Clone, Debug)]
pub struct CellPortal {
    pub other_cell_id: CellId,
    pub plane: Plane,
    /// The side of the plane that this cell is on.
    pub portal_side: Sidedness,
}

#[retail]
impl CellPortal {
    pub const OUTDOORS: CellId = CellId(0xFFFF_FFFF);

    /// The cell beyond, if it is loaded.
    #[retail(CCellPortal::GetOtherCell, 0x0053_BA30, 0x0053_C790)]
    pub fn get_other_cell<'a>(&self, scene: &'a Scene) -> Option<&'a EnvCell> {
        EnvCell::get_visible(scene, self.other_cell_id)
    }
}

#[retail]
impl CellStruct {
    /// Whether a point, local to the cell, is inside it.
    #[retail(CCellStruct::point_in_cell, 0x0053_38F0, 0x0053_4630)]
    pub fn point_in_cell(&self, origin: Vec3) -> bool {
        self.cell_bsp.point_inside_cell_bsp(origin)
    }

    /// How much of a sphere, local to the cell, is inside it.
    #[retail(CCellStruct::sphere_intersects_cell, 0x0053_3900, 0x0053_4640)]
    pub fn sphere_intersects_cell(&self, sphere: &Sphere) -> Bounding {
        self.cell_bsp.sphere_intersects_cell_bsp(sphere)
    }

    /// Whether a box, local to the cell, may reach into it.
    #[retail(CCellStruct::box_intersects_cell, 0x0053_3910, 0x0053_4650)]
    pub fn box_intersects_cell(&self, #[field("box")] bbox: &BBox) -> bool {
        self.cell_bsp.box_intersects_cell_bsp(bbox)
    }
}

#[retail]
impl EnvCell {
    /// The loaded indoor cell of an id.
    #[retail(CEnvCell::GetVisible, 0x0052_DC10, 0x0052_E870)]
    pub fn get_visible(scene: &Scene, cell_id: CellId) -> Option<&EnvCell> {
        let cell = scene.landscape.env_cell(cell_id);
        if cell.is_none() {
            scene.note_missing(cell_id);
        }
        cell
    }

    /// Whether a point of the landblock is inside. A cell without portals holds no point.
    #[retail(CEnvCell::point_in_cell, 0x0052_C300, 0x0052_CF10)]
    #[shortcut(is_point_in_room)]
    pub fn point_in_cell(&self, point: Vec3) -> bool {
        (!self.portals.is_empty() || quirk!(AceRoomWithoutPortals))
            && self
                .structure
                .point_in_cell(self.base.pos.frame.globaltolocal(point))
    }

    /// The cell that holds a point: this one, or one that it can see or else one next to it.
    #[retail(CEnvCell::find_visible_child_cell, 0x0052_DC50, 0x0052_E8B0)]
    pub fn find_visible_child_cell(
        &self,
        scene: &Scene,
        origin: Vec3,
        search_cells: bool,
    ) -> Option<CellRef> {
        if self.point_in_cell(origin) {
            return Some(self.base.this);
        }
        let holds_origin = |cell: &&EnvCell| cell.point_in_cell(origin);
        let found = if search_cells {
            self.stab_list
                .iter()
                .filter_map(|&id| EnvCell::get_visible(scene, id))
                .find(holds_origin)
        } else {
            self.portals
                .iter()
                .filter_map(|portal| portal.get_other_cell(scene))
                .find(holds_origin)
        };
        found.map(|cell| cell.base.this)
    }

    /// Tests the cell's walls, then its objects.
    #[retail(CEnvCell::find_collisions, 0x0052_C100, 0x0052_CD10, relay)]
    pub fn find_collisions(&self, scene: &Scene, transition: &mut Transition) -> TransitionState {
        let ts = self.find_env_collisions(scene, transition);
        if ts != TransitionState::Ok {
            return ts;
        }
        self.base.find_obj_collisions(scene, transition)
    }

    /// Tests the cell's walls, floor and ceiling.
    #[retail(CEnvCell::find_env_collisions, 0x0052_C130, 0x0052_CD40, relay)]
    #[shortcut(mostly = miss_walls)]
    #[inline]
    pub fn find_env_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        let entry = self.base.check_entry_restrictions(scene, transition);
        if entry != TransitionState::Ok {
            return entry;
        }
        transition.sphere_path.obstruction_ethereal = false;
        let Some(physics_bsp) = &self.structure.physics_bsp else {
            return TransitionState::Ok;
        };
        transition
            .sphere_path
            .cache_localspace_sphere(&self.base.pos, F32::ONE);
        let ts = if transition.sphere_path.insert_type == InsertType::InitialPlacement {
            physics_bsp.placement_insert(transition)
        } else {
            physics_bsp.find_collisions(scene, transition, F32::ONE)
        };
        if ts != TransitionState::Ok && !transition.object_info.state.contains(ObjectState::CONTACT)
        {
            transition.collision_info.collided_with_environment = true;
        }
        ts
    }

    /// Indoors a barred mover is just stopped, with no normal to slide along.
    #[retail(CEnvCell::handle_move_restriction, 0x0052_C1C0, 0x0052_CDD0)]
    pub fn handle_move_restriction() -> bool {
        true
    }
}
