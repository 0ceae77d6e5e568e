//! `CPhysicsObj`: where a tick would take the object if nothing were in the way.

use super::velocity::MAX_VELOCITY;
use super::{PhysicsObj, State, Transient};
use crate::annotation::{quirk, retail};
use crate::math::real::{self, RADIANS_PER_DEGREE};
use crate::math::{Dot, EPSILON, F32, Frame, Store, Vec3};
use crate::motion::{Animation, RootMotion};
use crate::scene::Scene;

const GRAVITY: F32 = F32(-9.8);
/// Below this speed an object stops.
const SMALL_VELOCITY: f64 = 0.25;

#[retail]
impl PhysicsObj {
    /// Adds the animation's motion, the server's corrections and the integrator's to the frame.
    #[retail(CPhysicsObj::UpdatePositionInternal, 0x0051_2C30, 0x0051_3730)]
    pub fn update_position_internal(
        &mut self,
        scene: &Scene,
        animation: &mut dyn Animation,
        quantum: F32,
        o_new_frame: &mut Frame,
    ) {
        let mut root = RootMotion {
            offset: Frame::IDENTITY,
            quantum,
        };
        if !self.body.state.contains(State::HIDDEN) {
            if self.is_animated() {
                self.play_sequence(quantum, &mut root.offset);
            } else if self.part_array.is_some() {
                animation.advance(self.handle, &mut root);
            }
            // Off the ground the animation still turns the object, but cannot move it.
            let grip = if self.body.transient_state.contains(Transient::ON_WALKABLE) {
                self.scale
            } else {
                F32::ZERO
            };
            root.offset.origin = (root.offset.origin * grip).store();
        }
        if let Some(mut manager) = self.position_manager.take() {
            manager.adjust_offset(scene, self, &mut root.offset, quantum.wide());
            self.position_manager = Some(manager);
        }
        o_new_frame.combine(&self.position.frame, &root.offset);
        quirk!(HoltburgerAccelCap => cap_walking_acceleration(self, quantum, o_new_frame));
        if !self.body.state.contains(State::HIDDEN) {
            self.update_physics_internal(quantum, o_new_frame);
        }
        if self.is_animated() {
            self.process_hooks();
        }
    }

    /// Integrates velocity, acceleration and spin over one tick.
    #[retail(CPhysicsObj::UpdatePhysicsInternal, 0x0051_0700, 0x0051_11D0, vectors)]
    pub fn update_physics_internal(&mut self, quantum: F32, offset_frame: &mut Frame) {
        let mut velocity_mag2 = self.body.velocity.squared_xyz().store();
        if velocity_mag2 <= 0.0 {
            // At rest there is no displacement, not even the acceleration's.
            if self.movement_manager.is_none()
                && self.body.transient_state.contains(Transient::ON_WALKABLE)
            {
                self.body.transient_state.remove(Transient::ACTIVE);
            }
        } else {
            if velocity_mag2 > MAX_VELOCITY * MAX_VELOCITY && !quirk!(HoltburgerNoTerminalVelocity)
            {
                self.body.velocity = (self.body.velocity.legacy_normalize() * MAX_VELOCITY).store();
                velocity_mag2 = (MAX_VELOCITY * MAX_VELOCITY).store();
            }
            self.calc_friction(quantum, velocity_mag2);
            let stops = velocity_mag2 - SMALL_VELOCITY * SMALL_VELOCITY < EPSILON;
            quirk!(AcdreamSmallVelocityGated => let stops = stops && is_on_walkable(self));
            if stops {
                self.body.velocity = Vec3::ZERO;
            }
            let fall =
                (((self.acceleration * 0.5).round_z() * quantum).round_x() * quantum).round_xy();
            let displacement = ((self.body.velocity * quantum).round_z() + fall).round_xz();
            quirk!(HoltburgerEuler => let displacement = displacement * 0.0);
            offset_frame.origin = (displacement + offset_frame.origin).store();
        }
        self.body.velocity = ((self.acceleration * quantum).round_z() + self.body.velocity).store();
        quirk!(HoltburgerEuler => offset_frame.origin = (self.body.velocity * quantum + offset_frame.origin).store());
        offset_frame.grotate((self.omega * quantum).store());
    }

    /// On walkable ground, drops the velocity into the ground and decays the rest.
    #[retail(CPhysicsObj::calc_friction, 0x0050_EE70, 0x0050_F940, vectors)]
    pub fn calc_friction(&mut self, quantum: F32, velocity_mag2: F32) {
        if !self.body.transient_state.contains(Transient::ON_WALKABLE) {
            return;
        }
        let normal = self.contact_plane.normal;
        let leaving = self.body.velocity.dot_zyx(normal);
        quirk!(AcdreamFrictionThreshold => if leaving >= 0.0 { return });
        if leaving >= 0.25 {
            return;
        }
        self.body.velocity = (self.body.velocity - (normal * leaving).round_z()).store();
        let mut friction = self.friction;
        quirk!(HoltburgerFriction => friction = F32(0.5));
        if self.body.state.contains(State::SLEDDING) {
            let coasts = normal.z < real::cos(10.0 * RADIANS_PER_DEGREE);
            quirk!(AceSledFriction => let coasts = normal.z > F32(0.999_995_36));
            if velocity_mag2 < 1.25 * 1.25 {
                friction = F32::ONE;
            } else if velocity_mag2 >= 2.5 * 2.5 && coasts {
                friction = F32(0.2);
            }
        }
        self.body.velocity =
            (self.body.velocity * real::pow(1.0 - friction, quantum.wide())).store();
    }

    /// Gravity acts unless the object rests on walkable ground. A sled never rests.
    #[retail(CPhysicsObj::calc_acceleration, 0x0051_0950, 0x0051_1420, vectors)]
    #[inline]
    pub fn calc_acceleration(&mut self) {
        if self
            .body
            .transient_state
            .contains(Transient::CONTACT | Transient::ON_WALKABLE)
            && (!self.body.state.contains(State::SLEDDING) || quirk!(AceSledNoGravity))
        {
            self.acceleration = Vec3::ZERO;
            self.omega = Vec3::ZERO;
        } else if self.body.state.contains(State::GRAVITY) {
            self.acceleration = Vec3::vertical(GRAVITY);
        } else {
            self.acceleration = Vec3::ZERO;
        }
    }
}
