//! `CPhysicsObj`: entering and leaving the world, and the server's position updates.

use super::tick::ACTIVE_DISTANCE;
use super::{PhysicsObj, PlaceFlags, SetPositionError, SetPositionStruct, Transient};
use crate::annotation::retail;
use crate::math::{CellId, Position};
use crate::scene::Scene;
use crate::transition::Transition;

/// Compares two of the server's wrapping counters.
#[retail(within = 0x0051_6330)]
fn is_older(stamp: u16, than: u16) -> bool {
    if stamp.abs_diff(than) > 0x7FFF {
        than < stamp
    } else {
        stamp < than
    }
}

#[retail(edits_lists)]
impl PhysicsObj {
    /// Wakes an object that has no cell, with no time to catch up.
    #[retail(CPhysicsObj::prepare_to_enter_world, 0x0051_1FA0, 0x0051_2A70, vectors)]
    pub fn prepare_to_enter_world(&mut self, cur_time: f64) {
        self.body.update_time = cur_time;
        self.body.set_active(true, cur_time);
    }

    /// Takes the object out of every cell.
    #[retail(CPhysicsObj::prepare_to_leave_visibility, 0x0051_1F40, 0x0051_2A10)]
    pub fn prepare_to_leave_visibility(&mut self, scene: &mut Scene) {
        self.remove_shadows_from_cells(scene);
        self.leave_cell(scene);
    }

    /// Places the object at its stored position, and wakes it.
    #[retail(CPhysicsObj::enter_world, 0x0051_6170, 0x0051_6C70)]
    pub fn enter_world(&mut self, scene: &mut Scene, pool: &mut Transition, slide: bool) -> bool {
        self.body.update_time = scene.cur_time;
        let mut flags = PlaceFlags::PLACEMENT;
        flags.set(PlaceFlags::SLIDE, slide);
        let sps = SetPositionStruct::new(self.position, flags);
        if self.set_position(scene, pool, &sps) != SetPositionError::Ok {
            return false;
        }
        self.body.set_active(true, scene.cur_time);
        self.handle_enter_world();
        true
    }

    /// Places the object at or near a position, and wakes it.
    #[retail(CPhysicsObj::enter_world, 0x0051_6310, 0x0051_6E10)]
    pub fn enter_world_at(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        p: &Position,
    ) -> bool {
        self.store_position(p);
        self.enter_world(scene, pool, true)
    }

    /// Ends the object's collisions, takes it out of every cell and clears its transient flags.
    #[retail(CPhysicsObj::leave_world, 0x0051_55A0, 0x0051_60A0)]
    pub fn leave_world(&mut self, scene: &mut Scene) {
        self.report_collision_end(scene, true);
        self.body.transient_state.remove(Transient::ACTIVE);
        self.remove_shadows_from_cells(scene);
        self.leave_cell(scene);
        self.set_cell_id(CellId::NONE);
        self.clear_transient_states(scene.cur_time);
    }

    /// Before a teleport: unsticks, stops interpolating, lifts the constraint and ends collisions.
    #[retail(CPhysicsObj::teleport_hook, 0x0051_4ED0, 0x0051_59D0)]
    pub fn teleport_hook(&mut self, scene: &Scene) {
        if let Some(manager) = &mut self.position_manager {
            manager.un_stick();
            manager.stop_interpolating();
            manager.un_constrain();
        }
        self.report_collision_end(scene, true);
    }

    /// Takes the server's word on where another object is: by teleport, at once, or by gliding.
    #[retail(CPhysicsObj::MoveOrTeleport, 0x0051_6330, 0x0051_6E30)]
    pub fn move_or_teleport(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        p: &Position,
        teleport_timestamp: u16,
        contact: bool,
        is_moving_to: bool,
    ) -> bool {
        if is_older(teleport_timestamp, self.teleport_timestamp) {
            return false;
        }
        let has_teleported = is_older(self.teleport_timestamp, teleport_timestamp);
        self.teleport_timestamp = teleport_timestamp;
        if has_teleported || self.cell.is_none() {
            self.teleport_hook(scene);
            let flags = PlaceFlags::TELEPORT | PlaceFlags::SLIDE | PlaceFlags::SEND_POSITION_EVENT;
            self.set_position(scene, pool, &SetPositionStruct::new(*p, flags));
        } else if !contact {
            return false;
        } else if self.player_distance >= ACTIVE_DISTANCE {
            if let Some(manager) = &mut self.position_manager {
                manager.stop_interpolating();
            }
            self.set_position_simple(scene, pool, p, true);
        } else {
            self.interpolate_to(scene, p, is_moving_to);
        }
        true
    }
}
