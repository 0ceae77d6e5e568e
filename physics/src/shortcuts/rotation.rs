//! A rotation that is normalised already, or that nothing turns.

use glam::Vec4;

use crate::math::{F32, Frame, Quat, Vec3};

/// With a squared length this near 1, normalising moves no component by half a `float`'s last
/// place, which is at least 2⁻²⁵ of it.
const ROUNDS_TO_ITSELF: f64 = 0.99 / (1 << 24) as f64;

#[inline(always)]
fn lanes(Quat { w, x, y, z }: Quat) -> Vec4 {
    Vec4::new(w.0, x.0, y.0, z.0)
}

/// The signs must agree too, since that of a zero reaches the matrix.
#[inline(always)]
fn are_same(a: Quat, b: Quat) -> bool {
    let (a, b) = (lanes(a), lanes(b));
    a == b && a.is_negative_bitmask() == b.is_negative_bitmask()
}

#[inline(always)]
fn has_negative_zero(quat: Quat) -> bool {
    lanes(quat).cmpeq(Vec4::ZERO).bitmask() & lanes(quat).is_negative_bitmask() != 0
}

#[inline(always)]
fn rounds_to_itself(Quat { w, x, y, z }: Quat) -> bool {
    ((w * w + y * y) + (x * x + z * z) - 1.0).abs() < ROUNDS_TO_ITSELF
}

#[inline(always)]
fn would_be_kept(frame: &Frame, quat: Quat) -> bool {
    rounds_to_itself(quat) && !frame.origin_has_nan()
}

/// Does all of `set_rotate` if normalising would change nothing.
#[inline(always)]
pub fn take_unit_rotation(frame: &mut Frame, new: Quat) -> Option<()> {
    would_be_kept(frame, new).then(|| {
        if !are_same(new, frame.quat) {
            frame.quat = new;
            frame.cache();
        }
    })
}

/// Does all of `combine` if `offset` has no turn. A negative zero might not survive the product.
#[inline(always)]
pub fn combine_unturned(frame: &mut Frame, start: &Frame, offset: &Frame) -> Option<()> {
    if !are_same(offset.quat, Quat::IDENTITY) || has_negative_zero(start.quat) {
        return None;
    }
    frame.origin = (start.global_zxy(offset.origin) + start.origin).store();
    would_be_kept(frame, start.quat).then(|| (frame.quat, frame.axes) = (start.quat, start.axes))
}

/// `interpolate_rotation` has nothing to do if both ends are the frame's own rotation: any mean of
/// a `float` with itself rounds back to it.
#[inline(always)]
pub fn keep_rotation(frame: &Frame, from: &Frame, to: &Frame, t: F32) -> Option<()> {
    let is_kept = are_same(from.quat, to.quat)
        && are_same(from.quat, frame.quat)
        && t.0 > 0.0
        && t.0 <= 1.0
        && rounds_to_itself(from.quat);
    is_kept.then_some(())
}

/// `rotate` and `grotate` have nothing to do for a zero vector, whatever the frame holds.
#[inline(always)]
pub fn turn_by_nothing(_: &Frame, w: Vec3) -> Option<()> {
    ((w.x.0.to_bits() | w.y.0.to_bits() | w.z.0.to_bits()) << 1 == 0).then_some(())
}
