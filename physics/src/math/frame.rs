//! `Frame`: an origin and a rotation, and carrying points between frames.

use super::{Dot, EPSILON, F32, Store, Vec3, Wide};
use crate::annotation::{Fields, quirk, retail, shortcut};

#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[field(array)]
pub struct Quat {
    pub w: F32,
    pub x: F32,
    pub y: F32,
    pub z: F32,
}

impl Quat {
    pub const ZERO: Self = Self {
        w: F32::ZERO,
        x: F32::ZERO,
        y: F32::ZERO,
        z: F32::ZERO,
    };
    pub const IDENTITY: Self = Self {
        w: F32::ONE,
        ..Self::ZERO
    };

    #[inline]
    pub fn stored(w: f64, x: f64, y: f64, z: f64) -> Self {
        Self {
            w: w.store(),
            x: x.store(),
            y: y.store(),
            z: z.store(),
        }
    }

    #[inline]
    fn has_nan(self) -> bool {
        self.w.is_nan() || self.x.is_nan() || self.y.is_nan() || self.z.is_nan()
    }

    /// The product as the two overloads of `combine` for animation frames sum it.
    #[inline]
    fn then_animated(self, b: Quat) -> Self {
        let a = self;
        Self::stored(
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.z * b.x + a.y * b.w,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub quat: Quat,
    /// The local X, Y and Z axes in global terms: retail's `m_fl2gv`, three at a time.
    /// They are rounded to `float`s, and kept widened since every use would widen them again.
    pub axes: [Wide; 3],
    pub origin: Vec3,
}

impl Default for Frame {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[retail]
impl Frame {
    pub const IDENTITY: Self = Self {
        quat: Quat::IDENTITY,
        axes: [
            Wide {
                x: 1.0,
                y: 0.0,
                z: 0.0,
            },
            Wide {
                x: 0.0,
                y: 1.0,
                z: 0.0,
            },
            Wide {
                x: 0.0,
                y: 0.0,
                z: 1.0,
            },
        ],
        origin: Vec3::ZERO,
    };

    /// The quaternion is kept as given, not normalised.
    pub fn new(origin: Vec3, quat: Quat) -> Self {
        let mut frame = Self {
            quat,
            origin,
            ..Self::IDENTITY
        };
        frame.cache();
        frame
    }

    /// A local vector in global terms, the X, Y and Z terms summed in the order of the suffix.
    #[inline]
    pub fn global_xyz(&self, v: impl Into<Wide>) -> Wide {
        let [x, y, z] = self.terms(v.into());
        x + y + z
    }

    #[inline]
    pub fn global_zxy(&self, v: impl Into<Wide>) -> Wide {
        let [x, y, z] = self.terms(v.into());
        z + x + y
    }

    #[inline]
    pub fn global_zyx(&self, v: impl Into<Wide>) -> Wide {
        let [x, y, z] = self.terms(v.into());
        z + y + x
    }

    #[inline]
    fn terms(&self, v: Wide) -> [Wide; 3] {
        [self.axes[0] * v.x, self.axes[1] * v.y, self.axes[2] * v.z]
    }

    /// A global vector in local terms.
    #[inline]
    pub fn local_xyz(&self, v: Vec3) -> Wide {
        let [x, y, z] = self.axes;
        Wide::new(x.dot_xyz(v), y.dot_xyz(v), z.dot_xyz(v))
    }

    /// Works the matrix out from the quaternion.
    #[retail(Frame::cache, 0x0053_4DF0, 0x0053_5B30)]
    #[inline]
    pub fn cache(&mut self) {
        let Quat { w, x, y, z } = self.quat;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let (xx, xy, xz) = (x * x2, x * y2, x * z2);
        let (yy, yz, zz) = (y * y2, y * z2, z * z2);
        self.axes = [
            Wide::new(1.0 - yy - zz, xy + wz, xz - wy).store().into(),
            Wide::new(xy - wz, 1.0 - xx - zz, yz + wx).store().into(),
            Wide::new(xz + wy, yz - wx, 1.0 - xx - yy).store().into(),
        ];
    }

    #[inline]
    pub fn origin_has_nan(&self) -> bool {
        self.origin.x.is_nan() || self.origin.y.is_nan() || self.origin.z.is_nan()
    }

    /// Whether the frame has no NaN and a quaternion of unit length.
    #[retail(Frame::IsValid, 0x0053_4ED0, 0x0053_5C10, vectors)]
    #[inline]
    pub fn is_valid(&self) -> bool {
        let Quat { w, x, y, z } = self.quat;
        let norm = (z * z + y * y + x * x + w * w).store();
        // A NaN in the quaternion makes the norm NaN, which fails this test.
        (norm - 1.0).abs() <= EPSILON * 5.0 && !self.origin_has_nan()
    }

    /// Whether the quaternion has a NaN and the origin has none.
    #[retail(Frame::IsValidExceptForHeading, 0x0053_4FE0, 0x0053_5D20, vectors)]
    pub fn is_valid_except_for_heading(&self) -> bool {
        !self.origin_has_nan() && self.quat.has_nan()
    }

    /// Whether origin and rotation agree to within epsilon.
    #[retail(Frame::is_equal, 0x0042_4C30, 0x0042_4E90, vectors)]
    #[inline]
    pub fn is_equal(&self, rhs: &Frame) -> bool {
        Vec3::are_equal(self.origin, rhs.origin, EPSILON.store()) && self.is_quaternion_equal(rhs)
    }

    /// Whether the quaternions agree to within epsilon. A quaternion is not equal to its negative.
    #[retail(Frame::is_quaternion_equal, 0x0042_4C70, 0x0042_4ED0, vectors)]
    pub fn is_quaternion_equal(&self, rhs: &Frame) -> bool {
        let (a, b) = (self.quat, rhs.quat);
        (a.w - b.w).abs() < EPSILON
            && (a.x - b.x).abs() < EPSILON
            && (a.y - b.y).abs() < EPSILON
            && (a.z - b.z).abs() < EPSILON
    }

    /// A local point in global terms.
    #[retail(Frame::localtoglobal, 0x0045_2620, 0x0045_2660, loading)]
    pub fn localtoglobal(&self, #[field("in")] point: Vec3) -> Vec3 {
        (self.global_zxy(point) + self.origin).store()
    }

    /// A global point in local terms.
    #[retail(Frame::globaltolocal, 0x0045_2680, 0x0045_26C0, vectors)]
    #[inline(always)]
    pub fn globaltolocal(&self, #[field("in")] point: Vec3) -> Vec3 {
        let offset = (point - self.origin).round_xy();
        let stored = offset.store();
        let [x, y, z] = self.axes;
        Wide::new(x.dot_zxy(stored), y.dot_zxy(stored), z.dot_zxy(offset)).store()
    }

    /// Becomes `f2`, which is local to `f1`, in global terms.
    #[retail(Frame::combine, 0x0051_22E0, 0x0051_2DE0, vectors)]
    #[shortcut(combine_unturned)]
    pub fn combine(&mut self, f1: &Frame, f2: &Frame) {
        self.origin = (f1.global_zxy(f2.origin) + f1.origin).store();
        let (a, b) = (f1.quat, f2.quat);
        self.set_rotate(Quat::stored(
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            a.w * b.x + a.y * b.z + a.x * b.w - a.z * b.y,
            a.w * b.y - a.x * b.z + a.z * b.x + a.y * b.w,
            a.x * b.y + a.w * b.z - a.y * b.x + a.z * b.w,
        ));
    }

    /// Becomes a part's frame `f2` in global terms, on an object at `f1` of the given scale.
    #[retail(Frame::combine, 0x0051_8FD0, 0x0051_9B00, vectors)]
    pub fn combine_scaled(&mut self, f1: &Frame, f2: &Frame, scale: Vec3) {
        self.origin = (f1.global_zxy(f2.origin.per_axis(scale)) + f1.origin).store();
        self.set_rotate(f1.quat.then_animated(f2.quat));
    }

    /// Becomes `f1` moved on by one frame `f2` of an animation.
    #[retail(Frame::combine, 0x0052_5180, 0x0052_5D80, vectors)]
    pub fn combine_animated(&mut self, f1: &Frame, f2: &Frame) {
        self.origin = (f1.global_zxy(f2.origin) + f1.origin).store();
        self.set_rotate(f1.quat.then_animated(f2.quat));
    }

    /// Becomes `f1` moved back by one frame `f2` of an animation.
    #[retail(Frame::subtract1, 0x0053_5520, 0x0053_6260, animation)]
    pub fn subtract1(&mut self, f1: &Frame, f2: &Frame) {
        let (p, q) = (f1.quat, f2.quat);
        self.set_rotate(Quat::stored(
            p.y * q.y + p.x * q.x + p.w * q.w + p.z * q.z,
            p.x * q.w - p.w * q.x - p.y * q.z + p.z * q.y,
            p.y * q.w - p.w * q.y + p.x * q.z - p.z * q.x,
            p.z * q.w - (p.w * q.z + p.x * q.y) + p.y * q.x,
        ));
        self.origin = (self.global_zxy(-f2.origin).round_xy() + f1.origin).store();
        quirk!(AceRewindOrigin => self.origin = rewind_by_own_rotation(f1, f2));
    }

    /// Becomes `f1` as seen from `f2`.
    #[retail(Frame::subtract2, 0x0053_5650, 0x0053_6390, vectors)]
    pub fn subtract2(&mut self, f1: &Frame, f2: &Frame) {
        self.origin = f2.globaltolocal(f1.origin);
        let (a, b) = (f1.quat, f2.quat);
        self.set_rotate(Quat::stored(
            a.w * b.w + a.y * b.y + a.x * b.x + a.z * b.z,
            a.x * b.w - a.w * b.x - a.z * b.y + a.y * b.z,
            a.z * b.x + a.y * b.w - a.w * b.y - a.x * b.z,
            a.z * b.w - a.y * b.x + a.x * b.y - a.w * b.z,
        ));
    }
}
