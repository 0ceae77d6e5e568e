//! A rotation that is normalised already, or that nothing turns.

use crate::math::{F32, Frame, Quat};

/// With a squared length this near 1, normalising moves no component by half a `float`'s last
/// place, which is at least 2⁻²⁵ of it.
const ROUNDS_TO_ITSELF: f64 = 0.99 / (1 << 24) as f64;

/// Rotations are compared by bits, since the sign of a zero reaches the matrix.
#[inline(always)]
fn bits(quat: Quat) -> [u32; 4] {
    [quat.w, quat.x, quat.y, quat.z].map(|part| part.0.to_bits())
}

#[inline(always)]
fn would_be_kept(frame: &Frame, Quat { w, x, y, z }: Quat) -> bool {
    ((w * w + x * x) + (y * y + z * z) - 1.0).abs() < ROUNDS_TO_ITSELF && !frame.origin_has_nan()
}

/// Does all of `set_rotate` if normalising would change nothing.
#[inline(always)]
pub fn take_unit_rotation(frame: &mut Frame, new: Quat) -> Option<()> {
    would_be_kept(frame, new).then(|| {
        if bits(new) != bits(frame.quat) {
            frame.quat = new;
            frame.cache();
        }
    })
}

/// Does all of `combine` if `offset` has no turn. A negative zero might not survive the product.
#[inline(always)]
pub fn combine_unturned(frame: &mut Frame, start: &Frame, offset: &Frame) -> Option<()> {
    if bits(offset.quat) != bits(Quat::IDENTITY) || bits(start.quat).contains(&(-0.0_f32).to_bits())
    {
        return None;
    }
    frame.origin = (start.global_zxy(offset.origin) + start.origin).store();
    would_be_kept(frame, start.quat).then(|| (frame.quat, frame.axes) = (start.quat, start.axes))
}

/// `interpolate_rotation` has nothing to do if both ends are the frame's own rotation: any mean of
/// a `float` with itself rounds back to it.
#[inline(always)]
pub fn keep_rotation(frame: &Frame, from: &Frame, to: &Frame, t: F32) -> Option<()> {
    let is_kept = bits(from.quat) == bits(to.quat)
        && bits(from.quat) == bits(frame.quat)
        && t.0 > 0.0
        && t.0 <= 1.0
        && would_be_kept(frame, from.quat);
    is_kept.then_some(())
}
