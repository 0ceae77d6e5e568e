//! The driver: cutting time into ticks, and running each one.

use super::{PhysicsObj, State, Transient};
use crate::annotation::{quirk, retail};
use crate::math::{Dot, EPSILON, F32, Frame, Position, Store, Vec3};
use crate::motion::Animation;
use crate::scene::{Handle, Scene};
use crate::shapes::Sphere;
use crate::transition::{ObjectState, Transition};

const MIN_QUANTUM: f64 = 1.0 / 30.0;
const MAX_QUANTUM: f64 = 1.0 / 5.0;
/// A longer gap is not simulated at all.
const HUGE_QUANTUM: f64 = 2.0;
/// Objects further than this from the player sleep.
pub const ACTIVE_DISTANCE: f64 = 96.0;

/// What sweeps for an object that has no spheres.
pub const DUMMY_SPHERE: Sphere = Sphere {
    center: Vec3::vertical(F32(0.1)),
    radius: F32(0.1),
};

/// `CPhysics`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Physics {
    pub last_update: f64,
}

#[retail]
impl Physics {
    /// Updates every object that has an id, once 1/30 s has passed since it last did.
    #[retail(CPhysics::UseTime, 0x0050_9950, 0x0050_A420)]
    pub fn use_time(
        &mut self,
        scene: &mut Scene,
        update_object: &mut dyn FnMut(&mut Scene, Handle),
    ) -> bool {
        let quantum = scene.cur_time - self.last_update;
        if quantum >= MIN_QUANTUM {
            for index in 0..scene.objects.with_ids.len() {
                update_object(scene, scene.objects.with_ids[index].1);
            }
            self.last_update = scene.cur_time;
            return true;
        }
        if !(quantum >= 0.0) {
            self.last_update = scene.cur_time;
        }
        false
    }
}

#[retail]
impl PhysicsObj {
    /// Catches the object up with the clock, in ticks of at most 0.2 s.
    #[retail(CPhysicsObj::update_object, 0x0051_5D10, 0x0051_6810, lost_comparison)]
    #[inline(always)]
    pub fn update_object(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        animation: &mut dyn Animation,
    ) {
        if self.cell.is_none() || self.body.state.contains(State::FROZEN) {
            self.body.transient_state.remove(Transient::ACTIVE);
            return;
        }
        if let Some(player) = scene.player
            && !quirk!(AceNeverWakes)
        {
            let player = scene.objects.get(player).unwrap_or(self);
            let distance = player
                .position
                .get_offset(&self.position)
                .squared_xyz()
                .sqrt();
            self.player_distance = distance.store();
            if distance > ACTIVE_DISTANCE {
                self.body.transient_state.remove(Transient::ACTIVE);
            } else {
                self.body.set_active(true, scene.cur_time);
            }
        }
        let mut remaining = scene.cur_time - self.body.update_time;
        scene.physics_time = self.body.update_time;
        let is_simulated = remaining <= HUGE_QUANTUM;
        quirk!(HoltburgerNoHugeQuantum => let is_simulated = scene.allows(crate::Limit::Steps, remaining as u32));
        if !(remaining > EPSILON && is_simulated) {
            self.body.update_time = scene.cur_time;
            return;
        }
        // Read once, so that a port with another length differs from this at one site.
        let longest = MAX_QUANTUM;
        quirk!(AceMaxQuantum => let longest = 0.1);
        quirk!(HoltburgerNoSubdivision => let longest = f64::INFINITY);
        let is_split = remaining > longest;
        while remaining > longest {
            scene.physics_time += longest;
            self.update_object_internal(scene, pool, animation, longest.store());
            remaining -= longest;
        }
        // A short leftover waits for the next call.
        if !is_split || remaining > MIN_QUANTUM {
            scene.physics_time += remaining;
            self.update_object_internal(scene, pool, animation, remaining.store());
        }
        self.body.update_time = scene.physics_time;
    }

    /// One tick: integrate, sweep, commit.
    #[retail(CPhysicsObj::UpdateObjectInternal, 0x0051_56B0, 0x0051_61B0)]
    pub fn update_object_internal(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        animation: &mut dyn Animation,
        quantum: F32,
    ) {
        if !self.body.transient_state.contains(Transient::ACTIVE) || self.cell.is_none() {
            return;
        }
        if self
            .body
            .transient_state
            .contains(Transient::CHECK_ETHEREAL)
        {
            self.set_ethereal(scene, pool, false);
        }
        self.body.jumped_this_frame = false;
        let mut new_pos = Position {
            objcell_id: self.position.objcell_id,
            frame: Frame::IDENTITY,
        };
        self.update_position_internal(scene, animation, quantum, &mut new_pos.frame);

        if self.spheres().is_empty() {
            if self.movement_manager.is_none()
                && self.body.transient_state.contains(Transient::ON_WALKABLE)
            {
                self.body.transient_state.remove(Transient::ACTIVE);
            }
            self.turn_in_place(new_pos.frame);
        } else if new_pos.frame.origin.equals(self.position.frame.origin) {
            quirk!(AceTinyMoves => self.position.frame.origin = new_pos.frame.origin);
            self.turn_in_place(new_pos.frame);
        } else {
            if self.body.state.contains(State::ALIGNPATH) {
                let mut direction = new_pos
                    .frame
                    .origin
                    .legacy_minus(self.position.frame.origin);
                direction.normalize();
                new_pos.frame.set_vector_heading(direction);
            } else if self.body.state.contains(State::SLEDDING) && !self.body.velocity.is_zero() {
                new_pos
                    .frame
                    .set_heading(self.body.velocity.get_heading().store());
            }
            quirk!(AceSledHeading => point_sled(self, &mut new_pos.frame));
            let old_pos = self.position;
            let found = self.transition(scene, pool, &old_pos, &new_pos, false);
            quirk!(AceNoLostCell => let found = found && pool.sphere_path.curr_cell.is_some());
            if found {
                self.cached_velocity = old_pos
                    .get_offset(&pool.sphere_path.curr_pos)
                    .divided_by(quantum);
                quirk!(AcdreamNoCachedVelocity => self.cached_velocity = Vec3::ZERO);
                self.commit(scene, pool);
            } else {
                self.turn_in_place(new_pos.frame);
            }
        }

        if self.is_animated() {
            self.handle_movement();
        }
        if let Some(mut manager) = self.position_manager.take() {
            manager.use_time(scene, pool, self);
            self.position_manager = Some(manager);
        }
    }

    /// Takes the tick's rotation and none of its movement.
    #[inline]
    #[retail(within = 0x0051_56B0)]
    fn turn_in_place(&mut self, wanted: Frame) {
        self.set_frame(&Frame {
            origin: self.position.frame.origin,
            ..wanted
        });
        self.cached_velocity = Vec3::ZERO;
    }

    /// Gives a fresh transition the object and its spheres.
    #[inline(always)]
    pub fn load_into(&self, transit: &mut Transition, object_state: ObjectState) {
        transit.object_info.init(self, object_state);
        match self.spheres() {
            [] => transit.init_sphere(&[DUMMY_SPHERE], F32::ONE),
            spheres => transit.init_sphere(spheres, self.scale),
        }
    }

    /// Sweeps from one position towards another, leaving the outcome in the pooled transition.
    #[retail(CPhysicsObj::transition, 0x0051_2DC0, 0x0051_38C0, no_return)]
    pub fn transition(
        &mut self,
        scene: &Scene,
        pool: &mut Transition,
        old_pos: &Position,
        new_pos: &Position,
        admin_move: bool,
    ) -> bool {
        let transit = Transition::make_transition(pool);
        let object_state = self.get_object_info(transit, admin_move);
        self.load_into(transit, object_state);
        transit.init_path(self.cell, Some(old_pos), new_pos);
        if self
            .body
            .transient_state
            .contains(Transient::STATIONARY_STUCK)
        {
            transit.collision_info.frames_stationary_fall = 3;
        } else if self
            .body
            .transient_state
            .contains(Transient::STATIONARY_STOP)
        {
            transit.collision_info.frames_stationary_fall = 2;
        } else if self
            .body
            .transient_state
            .contains(Transient::STATIONARY_FALL)
        {
            transit.collision_info.frames_stationary_fall = 1;
        }
        let found = transit.find_valid_position(scene);
        self.body = transit.object_info.object;
        found
    }

    /// Hands the object's contact and sliding normal to a transition, and says how it moves.
    #[retail(CPhysicsObj::get_object_info, 0x0051_1CC0, 0x0051_2790, vectors)]
    #[inline(always)]
    pub fn get_object_info(&self, transit: &mut Transition, admin_move: bool) -> ObjectState {
        let Self {
            body,
            contact_plane,
            contact_plane_cell_id,
            ..
        } = *self;
        let mut info = ObjectState::empty();
        if body.state.contains(State::EDGE_SLIDE) && !quirk!(HoltburgerNoEdgeSlide) {
            info |= ObjectState::EDGE_SLIDE;
        }
        if !admin_move {
            if body.transient_state.contains(Transient::CONTACT) {
                let is_water = (body.transient_state & Transient::WATER_CONTACT).bits();
                if self.check_contact(true) {
                    transit.init_contact_plane(contact_plane_cell_id, contact_plane, is_water);
                    info |= ObjectState::CONTACT;
                    if body.transient_state.contains(Transient::ON_WALKABLE) {
                        info |= ObjectState::ON_WALKABLE;
                    }
                } else {
                    transit.init_last_known_contact_plane(
                        contact_plane_cell_id,
                        contact_plane,
                        is_water,
                    );
                }
            }
            if body.transient_state.contains(Transient::SLIDING) {
                transit.init_sliding_normal(self.sliding_normal);
            }
        }
        if self
            .part_array
            .as_ref()
            .is_some_and(|parts| parts.allows_free_heading())
        {
            info |= ObjectState::FREE_ROTATE;
        }
        if body.state.contains(State::MISSILE) {
            info |= ObjectState::PATH_CLIPPED;
        }
        info
    }

    /// Contact is lost as soon as the velocity points away from the plane.
    #[retail(CPhysicsObj::check_contact, 0x0050_F5B0, 0x0051_0080, vectors)]
    #[inline]
    pub fn check_contact(&self, contact: bool) -> bool {
        if self.body.transient_state.contains(Transient::CONTACT)
            && self.body.velocity.dot_zyx(self.contact_plane.normal) > EPSILON
        {
            return false;
        }
        contact
    }
}
