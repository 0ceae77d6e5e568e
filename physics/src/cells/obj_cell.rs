//! `CObjCell`: what land cells and indoor cells have in common.

use super::{CellArray, EnvCell, LandCell};
use crate::annotation::{quirk, retail, retail_omitted, shortcut};
use crate::math::{CellId, Position, Vec3};
use crate::object::{PhysicsObj, PhysicsPart};
use crate::scene::Scene;
use crate::shapes::Sphere;
use crate::transition::{InsertType, ObjectState, Transition, TransitionState};

/// Retail's pointer to a loaded cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellRef {
    pub index: u32,
    pub id: CellId,
}

#[derive(Clone, Debug, Default)]
pub struct ObjCell {
    pub this: CellRef,
    pub pos: Position,
    /// The id of the house that decides who may enter, or 0.
    pub restriction_obj: u32,
}

#[derive(Clone, Debug)]
pub enum Cell {
    Land(LandCell),
    Env(EnvCell),
}

retail_omitted!(
    CObjCell::find_transit_cells,
    0x0052_B070,
    0x0052_BC80,
    "The base class's version only aborts. Every cell here is a land cell or an indoor cell."
);
retail_omitted!(
    CObjCell::find_transit_cells,
    0x0052_B080,
    0x0052_BC90,
    "The base class's version only aborts. Every cell here is a land cell or an indoor cell."
);

/// Retail's virtual calls.
impl Cell {
    #[inline]
    pub fn base(&self) -> &ObjCell {
        match self {
            Cell::Land(cell) => &cell.base,
            Cell::Env(cell) => &cell.base,
        }
    }

    pub fn as_land(&self) -> Option<&LandCell> {
        match self {
            Cell::Land(cell) => Some(cell),
            Cell::Env(_) => None,
        }
    }

    #[inline]
    pub fn as_env(&self) -> Option<&EnvCell> {
        match self {
            Cell::Land(_) => None,
            Cell::Env(cell) => Some(cell),
        }
    }

    #[inline]
    pub fn point_in_cell(&self, point: Vec3) -> bool {
        match self {
            Cell::Land(cell) => cell.point_in_cell(point),
            Cell::Env(cell) => cell.point_in_cell(point),
        }
    }

    #[inline(always)]
    pub fn find_collisions(&self, scene: &Scene, transition: &mut Transition) -> TransitionState {
        match self {
            Cell::Land(cell) => cell.find_collisions(scene, transition),
            Cell::Env(cell) => cell.find_collisions(scene, transition),
        }
    }

    #[inline]
    pub fn find_transit_cells(
        &self,
        scene: &Scene,
        p: &Position,
        sphere: &[Sphere],
        cell_array: &mut CellArray,
        hits_interior_cell: &mut bool,
    ) {
        match self {
            Cell::Land(cell) => {
                cell.find_transit_cells(scene, p, sphere, cell_array, hits_interior_cell)
            }
            Cell::Env(cell) => cell.find_transit_cells(scene, p, sphere, cell_array),
        }
    }

    pub fn find_transit_cells_for_parts(
        &self,
        scene: &Scene,
        parts: &[PhysicsPart],
        cell_array: &mut CellArray,
    ) {
        match self {
            Cell::Land(cell) => cell.find_transit_cells_for_parts(scene, parts, cell_array),
            Cell::Env(cell) => cell.find_transit_cells_for_parts(scene, parts, cell_array),
        }
    }

    fn handle_move_restriction(&self, transition: &mut Transition) -> bool {
        match self {
            Cell::Land(cell) => cell.handle_move_restriction(transition),
            Cell::Env(_) => EnvCell::handle_move_restriction(),
        }
    }
}

#[retail]
impl ObjCell {
    /// The loaded cell of an id.
    #[retail(CObjCell::GetVisible, 0x0052_AD40, 0x0052_B950)]
    #[inline(always)]
    pub fn get_visible(scene: &Scene, cell_id: CellId) -> Option<CellRef> {
        if cell_id == CellId::NONE {
            None
        } else if cell_id.is_indoors() {
            EnvCell::get_visible(scene, cell_id).map(|cell| cell.base.this)
        } else {
            LandCell::get(scene, cell_id)
        }
    }

    /// Keeps a player out of a house that does not admit them.
    #[retail(CObjCell::check_entry_restrictions, 0x0052_B6D0, 0x0052_C2E0)]
    #[inline(always)]
    pub fn check_entry_restrictions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        if self.restriction_obj != 0
            && transition
                .object_info
                .state
                .contains(ObjectState::IS_PLAYER)
            && let Some(mover) = &transition.object_info.weenie_obj
            && !mover.can_bypass_move_restrictions()
        {
            let house = scene.objects.by_id(self.restriction_obj);
            let Some(house) = house.and_then(|house| house.weenie_obj.as_ref()) else {
                return TransitionState::Collided;
            };
            if !house.admits(mover.as_ref()) {
                scene.cell(self.this).handle_move_restriction(transition);
                return TransitionState::Collided;
            }
        }
        TransitionState::Ok
    }

    /// Tests the objects that reach into the cell, in order, up to the first that is in the way.
    #[retail(CObjCell::find_obj_collisions, 0x0052_B750, 0x0052_C360, relay)]
    #[shortcut(test_objects_in_reach)]
    #[inline]
    pub fn find_obj_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        if transition.sphere_path.insert_type != InsertType::InitialPlacement {
            quirk!(AceObjectOrder => return test_objects_backwards(scene, self.this, transition));
            for object in scene.others_in(self.this) {
                let ts = object.find_obj_collisions(scene, transition);
                if ts != TransitionState::Ok {
                    return ts;
                }
            }
        }
        TransitionState::Ok
    }

    /// Whether any other object that reaches into the cell overlaps the mover.
    #[retail(CObjCell::check_collisions, 0x0052_B7B0, 0x0052_C3C0, relay)]
    pub fn check_collisions(
        &self,
        scene: &Scene,
        pool: &mut Transition,
        object: &PhysicsObj,
    ) -> bool {
        scene
            .others_in(self.this)
            .any(|other| other.check_collision(scene, pool, object))
    }
}
