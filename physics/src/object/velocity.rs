//! `CPhysicsObj`: setting and reading velocity, and waking.

use super::{Body, PhysicsObj, State, Transient};
use crate::annotation::{quirk, retail};
use crate::math::{Dot, F32, Vec3};

/// In metres a second.
pub const MAX_VELOCITY: f64 = 50.0;

#[retail]
impl Body {
    /// Wakes or rests the object. Waking skips the time that it slept; a static one cannot wake.
    #[retail(CPhysicsObj::set_active, 0x0050_FC40, 0x0051_0710, vectors)]
    #[inline]
    pub fn set_active(&mut self, active: bool, cur_time: f64) -> bool {
        if !active {
            self.transient_state.remove(Transient::ACTIVE);
            return true;
        }
        if self.state.contains(State::STATIC) {
            return false;
        }
        if !self.transient_state.contains(Transient::ACTIVE) {
            self.update_time = cur_time;
        }
        self.transient_state.insert(Transient::ACTIVE);
        true
    }

    /// Sets the velocity, clamped to 50 m/s, and wakes the object. A change within epsilon is ignored.
    #[retail(
        CPhysicsObj::set_velocity,
        0x0051_13F0,
        0x0051_1EC0,
        lost_comparison,
        vectors
    )]
    pub fn set_velocity(&mut self, new_velocity: Vec3, cur_time: f64) {
        if new_velocity.differs_from(self.velocity)
            || quirk!(AceVelocityExact) && self.velocity != new_velocity
        {
            self.velocity = new_velocity;
            if self.velocity.squared_xyz() > MAX_VELOCITY * MAX_VELOCITY
                && !quirk!(HoltburgerNoTerminalVelocity)
            {
                self.velocity = (self.velocity.legacy_normalize() * MAX_VELOCITY).store();
            }
            self.jumped_this_frame = true;
        }
        self.set_active(true, cur_time);
    }
}

#[retail]
impl PhysicsObj {
    /// Sets the velocity in the object's own frame.
    #[retail(CPhysicsObj::set_local_velocity, 0x0051_14D0, 0x0051_1FA0, vectors)]
    pub fn set_local_velocity(&mut self, new_velocity: Vec3, cur_time: f64) {
        self.body.set_velocity(
            self.position.frame.global_xyz(new_velocity).store(),
            cur_time,
        );
    }

    /// The velocity that the last tick achieved, walking included.
    #[retail(CPhysicsObj::get_velocity, 0x0051_13C0, 0x0051_1E90, vectors)]
    pub fn get_velocity(&self) -> Vec3 {
        self.cached_velocity
    }

    /// The integrator's velocity, in the object's own frame.
    #[retail(CPhysicsObj::get_local_physics_velocity, 0x0051_2140, 0x0051_2C10)]
    pub fn get_local_physics_velocity(&self) -> Vec3 {
        self.position.frame.local_xyz(self.body.velocity).store()
    }

    /// Sets the spin, in radians a second about a global axis.
    #[retail(CPhysicsObj::set_omega, 0x0050_F6D0, 0x0051_01A0, vectors)]
    pub fn set_omega(&mut self, new_omega: Vec3) {
        self.omega = new_omega;
    }

    /// Sets the elasticity, clamped to between 0 and 0.1.
    #[retail(CPhysicsObj::set_elasticity, 0x0050_FD40, 0x0051_0810, vectors)]
    pub fn set_elasticity(&mut self, elasticity: F32) -> bool {
        self.elasticity = if elasticity > 0.1 {
            F32(0.1)
        } else if elasticity >= 0.0 {
            elasticity
        } else {
            F32::ZERO
        };
        true
    }
}
