//! A rotation that is normalised already.

use crate::math::{Frame, Quat};

/// With a squared length this near 1, normalising moves no component by half a `float`'s last
/// place, which is at least 2⁻²⁵ of it.
const ROUNDS_TO_ITSELF: f64 = 0.99 / (1 << 24) as f64;

/// Does all of `set_rotate` if normalising would change nothing, and says whether it did.
#[inline(always)]
pub fn take_unit_rotation(frame: &mut Frame, new: Quat) -> bool {
    let Quat { w, x, y, z } = new;
    let is_unit = ((w * w + x * x) + (y * y + z * z) - 1.0).abs() < ROUNDS_TO_ITSELF;
    if !is_unit || frame.origin_has_nan() {
        return false;
    }
    // By bits, since the sign of a zero reaches the matrix.
    let bits = |quat: Quat| [quat.w, quat.x, quat.y, quat.z].map(|part| part.0.to_bits());
    if bits(new) != bits(frame.quat) {
        frame.quat = new;
        frame.cache();
    }
    true
}
