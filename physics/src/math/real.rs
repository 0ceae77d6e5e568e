//! The C library's functions and constants, as the client uses them.
//!
//! `pxfm` rounds them correctly, on every system alike. `libm` would not do: its `atan2` can be a
//! last bit off, and a heading keeps that bit.

use std::f64::consts::PI;

pub use pxfm::{f_acos as acos, f_asin as asin, f_cos as cos, f_pow as pow, f_sin as sin};

pub const RADIANS_PER_DEGREE: f64 = PI / 180.0;
pub const DEGREES_PER_RADIAN: f64 = 180.0 / PI;

/// Degrees clockwise from north, which is +Y.
pub fn compass_heading(x: f64, y: f64) -> f64 {
    (450.0 - pxfm::f_atan2(y, x) * DEGREES_PER_RADIAN) % 360.0
}

/// Adding this leaves no fraction bits, so the sum holds the nearest integer in its low bits.
/// Baseline x86-64 has no instruction for `floor`.
const INTEGER_SHIFT: f64 = 1.5 * (1u64 << 52) as f64;

/// `floor`, then the client's conversion, which keeps the low 32 bits. Exact up to 2⁵¹.
#[inline]
pub fn floor_to_int(value: f64) -> i32 {
    let shifted = value + INTEGER_SHIFT;
    (shifted.to_bits() as i32).wrapping_sub(i32::from(shifted - INTEGER_SHIFT > value))
}

/// `floor`, with zero always positive. Exact up to 2⁵¹.
#[inline]
pub fn floor(value: f64) -> f64 {
    let nearest = value + INTEGER_SHIFT - INTEGER_SHIFT;
    if nearest > value {
        nearest - 1.0
    } else {
        nearest
    }
}
