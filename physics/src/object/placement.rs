//! `CPhysicsObj`: being put at a position.

use super::{PhysicsObj, PlaceFlags, Transient};
use crate::annotation::{Fields, retail};
use crate::cells::{CellRef, ObjCell};
use crate::math::{CellId, F32, Position, Store, Vec3};
use crate::scene::Scene;
use crate::transition::{ObjectState, Transition};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub enum SetPositionError {
    #[default]
    Ok = 0,
    GeneralFailure = 1,
    NoValidPosition = 2,
    NoCell = 3,
    Collided = 4,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SetPositionStruct {
    pub pos: Position,
    pub flags: PlaceFlags,
    pub scatter: Scatter,
}

/// The random spots that a placement may try.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scatter {
    pub xrad: F32,
    pub yrad: F32,
    pub num_tries: u32,
    /// Retail rolls the client's one shared generator, whose state no caller can know.
    pub seed: u64,
}

impl SetPositionStruct {
    pub fn new(pos: Position, flags: PlaceFlags) -> Self {
        Self {
            pos,
            flags,
            scatter: Scatter::default(),
        }
    }
}

#[retail(edits_lists)]
impl PhysicsObj {
    /// Puts the object at a position, or as near as the flags allow.
    #[retail(CPhysicsObj::SetPosition, 0x0051_60C0, 0x0051_6BC0)]
    pub fn set_position(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        sps: &SetPositionStruct,
    ) -> SetPositionError {
        let transit = Transition::make_transition(pool);
        self.load_into(transit, ObjectState::empty());
        self.place_or_scatter(scene, sps, transit)
    }

    /// Teleports the object, searching for room if `sliding`.
    #[retail(CPhysicsObj::SetPositionSimple, 0x0051_62B0, 0x0051_6DB0)]
    pub fn set_position_simple(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        p: &Position,
        sliding: bool,
    ) -> SetPositionError {
        let mut flags = PlaceFlags::TELEPORT | PlaceFlags::SEND_POSITION_EVENT;
        flags.set(PlaceFlags::SLIDE, sliding);
        self.set_position(scene, pool, &SetPositionStruct::new(*p, flags))
    }

    /// Tries the spot, random spots near it, or one and then the others.
    #[retail(CPhysicsObj::SetPositionInternal, 0x0051_6040, 0x0051_6B40)]
    fn place_or_scatter(
        &mut self,
        scene: &mut Scene,
        sps: &SetPositionStruct,
        transit: &mut Transition,
    ) -> SetPositionError {
        if sps.flags.contains(PlaceFlags::RANDOM_SCATTER) {
            return self.set_scatter_position_internal(scene, sps, transit);
        }
        let error = self.place_at(scene, sps.pos, sps, transit);
        if error != SetPositionError::Ok && sps.flags.contains(PlaceFlags::SCATTER) {
            return self.set_scatter_position_internal(scene, sps, transit);
        }
        error
    }

    /// Tries random spots in a rectangle about the position, until one will do.
    #[retail(CPhysicsObj::SetScatterPositionInternal, 0x0051_5F00, 0x0051_6A00)]
    fn set_scatter_position_internal(
        &mut self,
        scene: &mut Scene,
        sps: &SetPositionStruct,
        transit: &mut Transition,
    ) -> SetPositionError {
        let mut dice = fastrand::Rng::with_seed(sps.scatter.seed);
        let mut roll = || dice.f64() * 2.0 - 1.0;
        let mut error = SetPositionError::GeneralFailure;
        for _ in 0..sps.scatter.num_tries {
            let mut new_p = sps.pos;
            let origin = new_p.get_origin();
            new_p.frame.origin.x = ((roll() * sps.scatter.xrad).store() + origin.x).store();
            new_p.frame.origin.y = (roll() * sps.scatter.yrad + origin.y).store();
            error = self.place_at(scene, new_p, sps, transit);
            if error == SetPositionError::Ok {
                break;
            }
        }
        error
    }

    /// Finds the cell of a position, finds room there and commits. With no cell the object is lost.
    #[retail(CPhysicsObj::SetPositionInternal, 0x0051_5BD0, 0x0051_66D0)]
    fn place_at(
        &mut self,
        scene: &mut Scene,
        mut p: Position,
        sps: &SetPositionStruct,
        transit: &mut Transition,
    ) -> SetPositionError {
        if self.cell.is_none() {
            self.prepare_to_enter_world(scene.cur_time);
        }
        let mut new_cell = None;
        PhysicsObj::adjust_position(
            scene,
            &mut p,
            transit.sphere_path.local_sphere[0].center,
            &mut new_cell,
            true,
        );
        let Some(cell) = new_cell else {
            self.go_to_lost_cell(scene, &p);
            return SetPositionError::Ok;
        };
        if self
            .weenie_obj
            .as_ref()
            .is_some_and(|weenie| weenie.is_placed_by_force())
        {
            return self.force_into_cell(scene, new_cell, &p);
        }
        if sps.flags.contains(PlaceFlags::DO_NOT_CREATE_CELLS) {
            transit.cell_array.do_not_load_cells = true;
        }
        transit.object_info.object = self.body;
        let has_room = PhysicsObj::check_position_internal(scene, cell, &mut p, transit, sps);
        self.body = transit.object_info.object;
        if !has_room {
            let reported = self.handle_all_collisions(scene, &transit.collision_info, false, false);
            return if reported {
                SetPositionError::Collided
            } else {
                SetPositionError::NoValidPosition
            };
        }
        if transit.sphere_path.curr_cell.is_none() {
            return SetPositionError::NoCell;
        }
        self.commit(scene, transit);
        SetPositionError::Ok
    }

    /// Corrects a position's cell by where a point local to it lies.
    #[retail(CPhysicsObj::AdjustPosition, 0x0051_1D80, 0x0051_2850)]
    pub fn adjust_position(
        scene: &Scene,
        p: &mut Position,
        low_pt: Vec3,
        new_cell: &mut Option<CellRef>,
        search_cells: bool,
    ) -> bool {
        if !p.objcell_id.has_valid_number() {
            return false;
        }
        *new_cell = None;
        if p.objcell_id.is_indoors() {
            let named = ObjCell::get_visible(scene, p.objcell_id);
            let Some(room) = named.and_then(|cell| scene.cell(cell).as_env()) else {
                return false;
            };
            if let Some(cell) =
                room.find_visible_child_cell(scene, p.localtoglobal(p, low_pt), search_cells)
            {
                p.objcell_id = cell.id;
                *new_cell = Some(cell);
                return true;
            }
            if !room.seen_outside {
                return false;
            }
        }
        p.adjust_to_outside();
        *new_cell = ObjCell::get_visible(scene, p.objcell_id);
        p.objcell_id != CellId::NONE
    }

    /// Runs the placement. Without SLIDE it must end in the same cell, and close to where it began.
    #[retail(CPhysicsObj::CheckPositionInternal, 0x0051_1E90, 0x0051_2960)]
    fn check_position_internal(
        scene: &Scene,
        new_cell: CellRef,
        new_pos: &mut Position,
        transit: &mut Transition,
        sps: &SetPositionStruct,
    ) -> bool {
        let slides = sps.flags.contains(PlaceFlags::SLIDE);
        transit.init_path(Some(new_cell), None, new_pos);
        if !slides {
            transit.sphere_path.placement_allows_sliding = false;
        }
        if !transit.find_valid_position(scene) {
            return false;
        }
        if slides {
            return true;
        }
        let found = transit.sphere_path.curr_pos;
        // Signed, so a push of any length to the west or south passes.
        let shift = found.frame.origin - new_pos.frame.origin;
        if shift.x < F32(0.05) && shift.y < F32(0.05) && found.objcell_id == new_cell.id {
            new_pos.frame.origin = found.frame.origin;
            return true;
        }
        false
    }

    /// Puts the object exactly at a position, room or no room.
    #[retail(CPhysicsObj::ForceIntoCell, 0x0051_5660, 0x0051_6160)]
    fn force_into_cell(
        &mut self,
        scene: &mut Scene,
        new_cell: Option<CellRef>,
        pos: &Position,
    ) -> SetPositionError {
        if new_cell.is_none() {
            return SetPositionError::NoCell;
        }
        self.set_frame(&pos.frame);
        if self.cell != new_cell {
            self.change_cell(scene, new_cell);
            self.calc_cross_cells(scene);
        }
        SetPositionError::Ok
    }

    /// Leaves the world for a position whose cell is not loaded, and sleeps there.
    pub(super) fn go_to_lost_cell(&mut self, scene: &mut Scene, p: &Position) {
        self.prepare_to_leave_visibility(scene);
        self.store_position(p);
        self.body.transient_state.remove(Transient::ACTIVE);
    }

    /// Takes a position without entering its cell.
    #[retail(CPhysicsObj::store_position, 0x0051_41A0, 0x0051_4CA0, vectors)]
    pub fn store_position(&mut self, p: &Position) {
        let mut new_p = *p;
        if !new_p.objcell_id.is_indoors() {
            new_p.adjust_to_outside();
        }
        self.set_cell_id(new_p.objcell_id);
        self.set_frame(&new_p.frame);
    }
}
