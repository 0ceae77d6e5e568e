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

/// Does all of `set_rotate` if normalising would change nothing, and says whether it did.
#[inline(always)]
pub fn take_unit_rotation(frame: &mut Frame, new: Quat) -> bool {
    if !would_be_kept(frame, new) {
        return false;
    }
    if bits(new) != bits(frame.quat) {
        frame.quat = new;
        frame.cache();
    }
    true
}

/// Gives `frame` the rotation of `start` turned by `turn`, if that is no turn. A negative zero
/// might not survive the product.
#[inline(always)]
pub fn take_unturned(frame: &mut Frame, start: &Frame, turn: Quat) -> bool {
    let is_unturned = bits(turn) == bits(Quat::IDENTITY)
        && !bits(start.quat).contains(&(-0.0_f32).to_bits())
        && would_be_kept(frame, start.quat);
    if is_unturned {
        (frame.quat, frame.axes) = (start.quat, start.axes);
    }
    is_unturned
}

/// Whether `interpolate_rotation` has nothing to do: both ends are the frame's own rotation, and
/// any mean of a `float` with itself rounds back to it.
#[inline(always)]
pub fn keep_rotation(frame: &Frame, from: Quat, to: Quat, t: F32) -> bool {
    bits(from) == bits(to)
        && bits(from) == bits(frame.quat)
        && t.0 > 0.0
        && t.0 <= 1.0
        && would_be_kept(frame, from)
}
