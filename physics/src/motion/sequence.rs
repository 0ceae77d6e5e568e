//! Root motion: how an animation moves the object that plays it.

use crate::annotation::{Fields, retail};
use crate::math::{F32, Frame, Vec3};
use crate::scene::Handle;

/// The game's animation system, for objects that have no motion table. Walking is root motion: it
/// never passes through the velocity.
///
/// `()` plays nothing, and a closure of the same arguments is an animation too.
pub trait Animation {
    /// Plays one tick of an object's animation, adding its movement to `root`.
    fn advance(&mut self, object: Handle, root: &mut RootMotion);
}

impl Animation for () {
    fn advance(&mut self, _: Handle, _: &mut RootMotion) {}
}

impl<F: FnMut(Handle, &mut RootMotion)> Animation for F {
    fn advance(&mut self, object: Handle, root: &mut RootMotion) {
        self(object, root);
    }
}

/// How far an animation moves and turns an object in one tick, in the object's own frame.
#[derive(Debug)]
pub struct RootMotion {
    pub(crate) offset: Frame,
    pub(crate) quantum: F32,
}

/// The motion of a `CSequence`.
#[derive(Clone, Copy, Debug, Default, Fields)]
pub struct Sequence {
    pub velocity: Vec3,
    pub omega: Vec3,
}

#[retail]
impl Sequence {
    /// Moves and turns a frame for a time; backwards if `sign` is negative.
    #[retail(
        CSequence::apply_physics,
        0x0052_4AB0,
        0x0052_56B0,
        lost_comparison,
        vectors
    )]
    #[inline]
    pub fn apply_physics(&self, frame: &mut Frame, quantum: f64, sign: f64) {
        let time = if sign < 0.0 {
            -quantum.abs()
        } else {
            quantum.abs()
        };
        frame.origin = ((self.velocity * time).round_yz() + frame.origin).store();
        frame.rotate((self.omega * time).store());
    }

    /// Replaces the velocity.
    #[retail(CSequence::set_velocity, 0x0052_4880, 0x0052_5480, animation)]
    pub fn set_velocity(&mut self, v: Vec3) {
        self.velocity = v;
    }

    /// Replaces the spin.
    #[retail(CSequence::set_omega, 0x0052_48A0, 0x0052_54A0, animation)]
    pub fn set_omega(&mut self, o: Vec3) {
        self.omega = o;
    }

    /// Adds to the velocity and the spin.
    #[retail(CSequence::combine_physics, 0x0052_48C0, 0x0052_54C0, animation)]
    pub fn combine_physics(&mut self, v: Vec3, o: Vec3) {
        self.velocity = (self.velocity + v).store();
        self.omega = (self.omega + o).store();
    }

    /// Takes from the velocity and the spin.
    #[retail(CSequence::subtract_physics, 0x0052_4900, 0x0052_5500, animation)]
    pub fn subtract_physics(&mut self, v: Vec3, o: Vec3) {
        self.velocity = (self.velocity - v).store();
        self.omega = (self.omega - o).store();
    }

    /// Leaves no velocity and no spin.
    #[retail(CSequence::clear_physics, 0x0052_4D50, 0x0052_5950, animation)]
    pub fn clear_physics(&mut self) {
        self.velocity = Vec3::ZERO;
        self.omega = Vec3::ZERO;
    }
}
