//! Root motion: how an animation moves the object that plays it.

use crate::annotation::{Fields, retail, retail_omitted};
use crate::math::{F32, Frame, Vec3};
use crate::scene::Handle;

/// The game's animation system. Walking is root motion: it never passes through the velocity.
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

retail_omitted!(
    "operator*",
    0x0052_5D00,
    0x0052_6900,
    "Scales an animation's frame rate. Playing animations is the game's part, behind the `Animation` trait."
);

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
}
