//! `CPhysicsObj`: taking a transition's outcome.

use super::{PhysicsObj, State, Transient};
use crate::annotation::{quirk, retail, shortcut};
use crate::cells::CellArray;
use crate::math::{Dot, F32, Vec3};
use crate::motion::MovementManager;
use crate::scene::Scene;
use crate::transition::{CollisionInfo, Transition};

/// The least Z of a normal that can be stood on: a slope of 48.38°.
const FLOOR_Z: F32 = F32(0.664_174_14);

const STATIONARY: Transient = Transient::STATIONARY_FALL
    .union(Transient::STATIONARY_STOP)
    .union(Transient::STATIONARY_STUCK);

#[retail(edits_lists)]
impl PhysicsObj {
    /// Whether a surface is level enough to stand on.
    #[retail(CPhysicsObj::is_valid_walkable, 0x0050_F530, 0x0051_0000, vectors)]
    #[inline]
    pub fn is_valid_walkable(normal: Vec3) -> bool {
        quirk!(HoltburgerSlope => return normal.z >= 0.5);
        normal.z >= FLOOR_Z
    }

    /// The least Z of a normal that can be stood on.
    #[retail(CPhysicsObj::get_walkable_z, 0x0050_F560, vectors)]
    #[inline]
    pub fn get_walkable_z() -> f64 {
        quirk!(HoltburgerSlope => return 0.5);
        FLOOR_Z.wide()
    }

    /// Whether the object stands on walkable ground.
    #[retail(CPhysicsObj::on_ground, 0x0052_7B20, 0x0052_8730, vectors)]
    pub fn on_ground(&self) -> bool {
        self.body
            .transient_state
            .contains(Transient::CONTACT | Transient::ON_WALKABLE)
    }

    /// Sets ON_WALKABLE, telling the movement manager of a landing or a take-off.
    #[retail(CPhysicsObj::set_on_walkable, 0x0051_1310, 0x0051_1DE0, vectors)]
    pub fn set_on_walkable(&mut self, is_on_walkable: bool, cur_time: f64) {
        let was_on_walkable = self.body.transient_state.contains(Transient::ON_WALKABLE);
        self.body
            .transient_state
            .set(Transient::ON_WALKABLE, is_on_walkable);
        if self.movement_manager.is_some() {
            if was_on_walkable && !is_on_walkable {
                MovementManager::leave_ground(self, cur_time);
            } else if !was_on_walkable && is_on_walkable {
                MovementManager::hit_ground(self);
            }
        }
        self.calc_acceleration();
    }

    /// Retail's inlined copy of `set_on_walkable(false)`, which is no call.
    #[inline]
    pub fn leave_walkable(&mut self, cur_time: f64) {
        let was_on_walkable = self.body.transient_state.contains(Transient::ON_WALKABLE);
        self.body.transient_state.remove(Transient::ON_WALKABLE);
        if was_on_walkable && self.movement_manager.is_some() {
            MovementManager::leave_ground(self, cur_time);
        }
        self.calc_acceleration();
    }

    /// Drops contact, and with it every transient flag.
    #[retail(CPhysicsObj::clear_transient_states, 0x0051_1BF0, vectors)]
    pub fn clear_transient_states(&mut self, cur_time: f64) {
        self.body.transient_state.remove(Transient::CONTACT);
        self.calc_acceleration();
        self.body.transient_state.remove(Transient::WATER_CONTACT);
        self.leave_walkable(cur_time);
        self.body.transient_state.remove(
            Transient::SLIDING | STATIONARY | Transient::ACTIVE | Transient::CHECK_ETHEREAL,
        );
    }

    /// Takes the transition's cell, frame, contact and sliding normal, valid or not.
    #[retail(CPhysicsObj::SetPositionInternal, 0x0051_5330, 0x0051_5E30)]
    pub fn commit(&mut self, scene: &mut Scene, transit: &Transition) -> bool {
        let Transition {
            sphere_path: path,
            collision_info: info,
            cell_array,
            ..
        } = transit;
        let prev_contact = self.body.transient_state.contains(Transient::CONTACT);
        let prev_on_walkable = self.body.transient_state.contains(Transient::ON_WALKABLE);
        if path.curr_cell.is_none() {
            self.go_to_lost_cell(scene, &path.curr_pos);
            return true;
        }
        if self.cell == path.curr_cell {
            self.set_cell_id(path.curr_pos.objcell_id);
        } else {
            self.change_cell(scene, path.curr_cell);
        }
        self.set_frame(&path.curr_pos.frame);

        self.contact_plane = info.contact_plane;
        self.contact_plane_cell_id = info.contact_plane_cell_id;
        self.body
            .transient_state
            .set(Transient::CONTACT, info.contact_plane_valid);
        self.calc_acceleration();
        self.body
            .transient_state
            .set(Transient::WATER_CONTACT, info.contact_plane_is_water != 0);
        if info.contact_plane_valid {
            let is_walkable = !(self.contact_plane.normal.z < FLOOR_Z);
            quirk!(HoltburgerSlope => let is_walkable = self.contact_plane.normal.z >= 0.5);
            quirk!(AcdreamLandingClamp => let is_walkable = clamp_landing(self, is_walkable));
            self.set_on_walkable(is_walkable, scene.cur_time);
        } else {
            self.leave_walkable(scene.cur_time);
        }
        self.sliding_normal = info.sliding_normal;
        if info.sliding_normal_valid {
            self.body.transient_state.insert(Transient::SLIDING);
        } else {
            self.body.transient_state.remove(Transient::SLIDING);
        }
        self.handle_all_collisions(scene, info, prev_contact, prev_on_walkable);

        if self.cell.is_some() {
            if self.body.state.contains(State::HAS_PHYSICS_BSP) {
                self.calc_cross_cells(scene);
            } else if !cell_array.cells.is_empty() {
                self.move_shadows(scene, cell_array);
            }
        }
        true
    }

    #[retail(within = 0x0051_5330)]
    #[shortcut(mostly = stay_listed)]
    #[inline]
    fn move_shadows(&mut self, scene: &mut Scene, cell_array: &CellArray) {
        self.remove_shadows_from_cells(scene);
        self.add_shadows_to_cells(scene, cell_array);
    }

    /// Reports what was hit, bounces, and keeps the ladder's count in the transient bits.
    #[retail(
        CPhysicsObj::handle_all_collisions,
        0x0051_4780,
        0x0051_5280,
        vectors,
        relay
    )]
    #[inline(always)]
    pub fn handle_all_collisions(
        &mut self,
        scene: &Scene,
        collisions: &CollisionInfo,
        prev_has_contact: bool,
        prev_on_walkable: bool,
    ) -> bool {
        let on_walkable = self.body.transient_state.contains(Transient::ON_WALKABLE);
        let bounces =
            !prev_on_walkable || !on_walkable || self.body.state.contains(State::SLEDDING);
        quirk!(AcdreamReflectSuppressed => let bounces = !prev_on_walkable && !on_walkable);
        let mut reported = false;
        for object in collisions
            .collide_object
            .iter()
            .filter_map(|&handle| scene.objects.get(handle))
        {
            reported |= self.track_object_collision(object, prev_has_contact, scene.physics_time);
        }
        self.report_collision_end(scene, false);
        if self.colliding_with_environment {
            self.colliding_with_environment = collisions.collided_with_environment;
        } else if collisions.collided_with_environment || !prev_on_walkable && on_walkable {
            reported |= self.report_environment_collision(prev_has_contact);
        }

        if collisions.frames_stationary_fall > 1 {
            self.body.velocity = Vec3::ZERO;
        } else if bounces && collisions.collision_normal_valid {
            let normal = collisions.collision_normal;
            let closing = self.body.velocity.dot_zyx(normal);
            if self.body.state.contains(State::INELASTIC) {
                self.body.velocity = Vec3::ZERO;
            } else if closing < 0.0 {
                let rebound = normal * -(closing * (self.elasticity + 1.0));
                self.body.velocity = (rebound.round_yz() + self.body.velocity).store();
            }
        }
        // A count of 3 clears the bits as 0 does, so the ladder starts again.
        match collisions.frames_stationary_fall {
            0 | 3 => self.body.transient_state.remove(STATIONARY),
            1 => self.body.transient_state.insert(Transient::STATIONARY_FALL),
            2 => self.body.transient_state.insert(Transient::STATIONARY_STOP),
            _ => self
                .body
                .transient_state
                .insert(Transient::STATIONARY_STUCK),
        }
        quirk!(PlanFsfBits => set_one_stationary_bit(self, collisions.frames_stationary_fall));
        reported
    }
}
