//! `Vector3`: the vector functions that the client calls out of line.

use super::{Dot, EPSILON, F32, Store, Wide, real};
use crate::annotation::{Fields, retail};

/// A stored vector. Its operators give a [`Wide`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[field(array)]
pub struct Vec3 {
    pub x: F32,
    pub y: F32,
    pub z: F32,
}

#[retail]
impl Vec3 {
    pub const ZERO: Self = Self::vertical(F32::ZERO);
    pub const UP: Self = Self::vertical(F32::ONE);

    #[inline]
    pub const fn new(x: F32, y: F32, z: F32) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub const fn vertical(z: F32) -> Self {
        Self::new(F32::ZERO, F32::ZERO, z)
    }

    #[inline]
    pub const fn horizontal(self) -> Self {
        Self::new(self.x, self.y, F32::ZERO)
    }

    /// Whether no axis differs by more than `epsilon`.
    #[retail(Vector3Math::AreEqual, 0x0042_4CE0, 0x0042_4F40, vectors)]
    #[inline]
    pub fn are_equal(a: Vec3, b: Vec3, epsilon: F32) -> bool {
        (a.x - b.x).abs() <= epsilon && (a.y - b.y).abs() <= epsilon && (a.z - b.z).abs() <= epsilon
    }

    /// Scales in place.
    #[retail("Vector3::operator*=", 0x0043_D6F0, 0x0043_D890, vectors)]
    #[inline]
    pub fn scale(&mut self, rhs: F32) {
        *self = (*self * rhs).store();
    }

    /// The stored sum.
    #[retail("Vector3::operator+", 0x0043_D710, 0x0043_D8B0, vectors)]
    #[inline]
    pub fn plus(self, rhs: Vec3) -> Vec3 {
        (self + rhs).store()
    }

    /// The stored difference.
    #[retail("Vector3::operator-", 0x0043_D740, 0x0043_D8E0, vectors)]
    #[inline]
    pub fn minus(self, rhs: Vec3) -> Vec3 {
        (self - rhs).store()
    }

    /// The stored difference, in the client's older vector class.
    #[retail("AC1Legacy::Vector3::operator-", 0x0045_24C0, 0x0045_2500, vectors)]
    #[inline]
    pub fn legacy_minus(self, b: Vec3) -> Vec3 {
        (self - b).store()
    }

    /// The stored product with a number on the right.
    #[retail("Vector3::operator*", 0x0043_D770, 0x0043_D910, vectors)]
    #[inline]
    pub fn times(self, rhs: F32) -> Vec3 {
        (self * rhs).store()
    }

    /// The stored product with a number on the left.
    #[retail("operator*", 0x0045_5E10, 0x0045_5F30, vectors)]
    #[inline]
    pub fn product(f: F32, v: Vec3) -> Vec3 {
        (v * f).store()
    }

    /// Divides in place, by multiplying with the reciprocal.
    #[retail("Vector3::operator/=", 0x0045_1AA0, 0x0045_1AE0, vectors)]
    #[inline]
    pub fn divide(&mut self, rhs: F32) {
        *self = (*self * (1.0 / rhs)).store();
    }

    /// The stored quotient. Only X sees the reciprocal unrounded.
    #[retail("Vector3::operator/", 0x0045_5DE0, 0x0045_5F00, vectors)]
    #[inline]
    pub fn divided_by(self, rhs: F32) -> Vec3 {
        let reciprocal = 1.0 / rhs;
        let stored = reciprocal.store();
        Wide::new(reciprocal * self.x, stored * self.y, stored * self.z).store()
    }

    /// The length.
    #[retail(AC1Legacy::Vector3::magnitude, 0x0045_23D0, 0x0045_2410, vectors)]
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.squared_xyz().sqrt()
    }

    /// Makes the length 1. A zero vector becomes NaN.
    #[retail(Vector3::Normalize, 0x0043_E6E0, 0x0043_E880, vectors)]
    #[inline]
    pub fn normalize(&mut self) {
        *self = (*self * (1.0 / self.squared_xyz().sqrt())).store();
    }

    /// Makes the length 1 and returns a copy, in the client's older vector class.
    #[retail(AC1Legacy::Vector3::normalize, 0x0045_2400, 0x0045_2440, vectors)]
    #[inline]
    pub fn legacy_normalize(&mut self) -> Vec3 {
        *self = (*self * (1.0 / self.squared_xyz().sqrt())).store();
        *self
    }

    /// Makes the length 1, or says that the vector is too short for that and leaves it.
    #[retail(
        AC1Legacy::Vector3::normalize_check_small,
        0x0045_2460,
        0x0045_24A0,
        vectors
    )]
    #[inline]
    pub fn normalize_check_small(&mut self) -> bool {
        let length = self.squared_xyz().sqrt();
        if length >= EPSILON {
            *self = (*self * (1.0 / length)).store();
            return false;
        }
        true
    }

    /// The compass heading in degrees; 0 for a vertical vector.
    #[retail(AC1Legacy::Vector3::get_heading, 0x0045_75D0, 0x0045_76F0, vectors)]
    pub fn get_heading(self) -> f64 {
        let mut normal = self.horizontal();
        if normal.normalize_check_small() {
            return 0.0;
        }
        real::compass_heading(normal.x.wide(), normal.y.wide())
    }

    /// Whether some axis differs by more than epsilon.
    #[retail("Vector3::operator!=", 0x0045_F9F0, 0x0045_FAD0, vectors)]
    #[inline]
    pub fn differs_from(self, rhs: Vec3) -> bool {
        let gap = self - rhs;
        gap.x.abs() > EPSILON || gap.y.abs() > EPSILON || gap.z.abs() > EPSILON
    }

    /// Whether every axis agrees to within epsilon.
    #[retail("AC1Legacy::Vector3::operator==", 0x0050_9F10, 0x0050_A9E0, vectors)]
    #[inline]
    pub fn equals(self, v: Vec3) -> bool {
        let gap = self - v;
        gap.x.abs() <= EPSILON && gap.y.abs() <= EPSILON && gap.z.abs() <= EPSILON
    }

    /// Whether every axis is under epsilon.
    #[retail(AC1Legacy::Vector3::is_zero, 0x0050_E7B0, 0x0050_F280, vectors)]
    #[inline]
    pub fn is_zero(self) -> bool {
        self.x.abs() < EPSILON && self.y.abs() < EPSILON && self.z.abs() < EPSILON
    }
}
