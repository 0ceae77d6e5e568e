//! `Frame`: turning, and headings.

use super::real::{self, DEGREES_PER_RADIAN, RADIANS_PER_DEGREE};
use super::{Dot, EPSILON, F32, Frame, Quat, Store, Vec3, Wide};
use crate::annotation::{Fields, quirk, retail, shortcut};

/// What an Euler order, packed in five bits, means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct EulerOrder {
    pub i: usize,
    pub j: usize,
    pub k: usize,
    pub odd_parity: bool,
    pub repeats_axis: bool,
    pub rotating_frame: bool,
}

/// Unpacks an Euler order into its three axes and three flags.
#[retail(EulGetOrd, 0x0053_4D70, 0x0053_5AB0)]
pub fn eul_get_ord(order: u32) -> EulerOrder {
    const FIRST_AXIS: [usize; 4] = [0, 1, 2, 0];
    const NEXT_AXIS: [usize; 4] = [1, 2, 0, 1];
    let odd_parity = order & 4 != 0;
    let i = FIRST_AXIS[(order >> 3) as usize & 3];
    EulerOrder {
        i,
        j: NEXT_AXIS[i + usize::from(odd_parity)],
        k: NEXT_AXIS[i + 1 - usize::from(odd_parity)],
        odd_parity,
        repeats_axis: order & 2 != 0,
        rotating_frame: order & 1 != 0,
    }
}

#[retail]
impl Frame {
    /// Takes a rotation, normalised. One that would make the frame invalid is ignored.
    #[retail(Frame::set_rotate, 0x0053_5080, 0x0053_5DC0)]
    #[shortcut(take_unit_rotation)]
    pub fn set_rotate(&mut self, new: Quat) {
        let old = self.quat;
        let Quat { w, x, y, z } = new;
        let factor = 1.0 / (w * w + x * x + y * y + z * z).sqrt();
        self.quat = Quat::stored(w * factor, x * factor, y * factor, z * factor);
        if self.is_valid() {
            self.cache();
        } else {
            self.quat = old;
        }
    }

    /// Turns about a local axis by as many radians as `w` is long.
    #[retail(Frame::rotate, 0x0045_25B0, 0x0045_25F0, vectors)]
    #[shortcut(mostly = turn_by_nothing)]
    #[inline]
    pub fn rotate(&mut self, w: Vec3) {
        self.grotate(self.global_zxy(w).store());
    }

    /// Turns about a global axis by as many radians as `w` is long.
    #[retail(Frame::grotate, 0x0053_57A0, 0x0053_64E0, vectors)]
    #[shortcut(mostly = turn_by_nothing)]
    #[inline]
    pub fn grotate(&mut self, w: Vec3) {
        quirk!(AceSpinAxes => return turn_by_angles(self, w));
        let angle_squared = w.squared_xyz();
        if angle_squared >= EPSILON * EPSILON {
            let angle = angle_squared.sqrt();
            let inverse = (1.0 / angle).store();
            let sin = real::sin(angle * 0.5);
            let cos = real::cos(angle * 0.5).store();
            let x = (sin * w.x * inverse).store();
            let y = (inverse * sin * w.y).store();
            let z = sin * inverse * w.z;
            let q = self.quat;
            self.set_rotate(Quat::stored(
                cos * q.w - x * q.x - y * q.y - z * q.z,
                cos * q.x + y * q.z + x * q.w - z * q.y,
                cos * q.y - x * q.z + z * q.x + y * q.w,
                x * q.y + cos * q.z - y * q.x + z * q.w,
            ));
        }
    }

    /// Takes the rotation a fraction `t` of the short way round from one frame's to another's.
    #[retail(
        Frame::interpolate_rotation,
        0x0053_5390,
        0x0053_60D0,
        lost_comparison,
        vectors
    )]
    #[shortcut(mostly = keep_rotation)]
    #[inline]
    pub fn interpolate_rotation(&mut self, from: &Frame, to: &Frame, t: F32) {
        let (a, mut b) = (from.quat, to.quat);
        let mut cos_omega = a.y * b.y + a.w * b.w + a.x * b.x + a.z * b.z;
        if cos_omega < 0.0 {
            cos_omega = -cos_omega;
            b = Quat {
                w: -b.w,
                x: -b.x,
                y: -b.y,
                z: -b.z,
            };
        }
        let (mut weight_a, mut weight_b) = (1.0 - t, t.wide());
        if 1.0 - cos_omega > EPSILON {
            let omega = real::acos(cos_omega);
            let inverse_sin = 1.0 / real::sin(omega);
            let arc_a = inverse_sin * real::sin(omega * (1.0 - t));
            let arc_b = real::sin(t * omega) * inverse_sin;
            if (0.0..=1.0).contains(&arc_a) && (0.0..=1.0).contains(&arc_b) {
                (weight_a, weight_b) = (arc_a, arc_b);
            }
        }
        quirk!(AceRotationLerp => (weight_a, weight_b) = (1.0 - t, t.wide()));
        self.set_rotate(Quat::stored(
            a.w * weight_a + b.w * weight_b,
            a.x * weight_a + b.x * weight_b,
            a.y * weight_a + b.y * weight_b,
            a.z * weight_a + b.z * weight_b,
        ));
    }

    /// Takes the rotation of three Euler angles, in radians.
    #[retail(Frame::euler_set_rotate, 0x0053_5BF0, 0x0053_6930, vectors)]
    pub fn euler_set_rotate(&mut self, x: F32, y: F32, z: F32, order: u32) {
        let order = eul_get_ord(order);
        let (first, last) = if order.rotating_frame { (z, x) } else { (x, z) };
        let middle = if order.odd_parity { -y } else { y };
        let (half_i, half_j, half_h) = (first * 0.5, middle * 0.5, (last * 0.5).store().wide());
        let cos_i = real::cos(half_i).store();
        let cos_j = real::cos(half_j).store();
        let cos_h = real::cos(half_h).store();
        let sin_i = real::sin(half_i).store();
        let sin_j = real::sin(half_j);
        let sin_h = real::sin(half_h);
        let (cc, cs) = ((cos_i * cos_h).store(), (cos_i * sin_h).store());
        let (sc, ss) = ((sin_i * cos_h).store(), (sin_i * sin_h).store());

        let mut axis = [0.0; 3];
        let w = if order.repeats_axis {
            axis[order.i] = (sc + cs) * cos_j;
            axis[order.j] = (ss + cc) * sin_j;
            axis[order.k] = (cs - sc) * sin_j;
            (cc - ss) * cos_j
        } else {
            axis[order.i] = sc * cos_j - cs * sin_j;
            axis[order.j] = cc * sin_j + ss * cos_j;
            axis[order.k] = cs * cos_j - sc * sin_j;
            ss * sin_j + cc * cos_j
        };
        if order.odd_parity {
            axis[order.j] = -axis[order.j];
        }
        self.set_rotate(Quat::stored(w, axis[0], axis[1], axis[2]));
    }

    /// The local Y axis, by a full multiplication whose zeros can change the sign of a zero.
    #[inline]
    fn forward(&self) -> Wide {
        let [x, y, z] = self.axes;
        (z + x) * 0.0 + y
    }

    /// The direction that the frame faces.
    #[retail(Frame::get_vector_heading, 0x0053_5720, 0x0053_6460, vectors)]
    pub fn get_vector_heading(&self) -> Vec3 {
        self.forward().store()
    }

    /// The compass heading in degrees.
    #[retail(Frame::get_heading, 0x0053_5760, 0x0053_64A0, vectors)]
    pub fn get_heading(&self) -> f64 {
        let forward = self.forward();
        real::compass_heading(forward.x, forward.y)
    }

    /// Faces along a direction, pitch included, with no roll.
    #[retail(Frame::set_vector_heading, 0x0053_5DB0, 0x0053_6AF0, vectors)]
    pub fn set_vector_heading(&mut self, heading: Vec3) {
        let mut unit = heading;
        if !unit.normalize_check_small() {
            let yaw = -real::compass_heading(unit.x.wide(), unit.y.wide()) * RADIANS_PER_DEGREE;
            let pitch = real::asin(unit.z.wide()) * DEGREES_PER_RADIAN * RADIANS_PER_DEGREE;
            quirk!(AcePitchAxis => return self.set_rotate(from_angles(pitch, 0.0, yaw)));
            self.euler_set_rotate(pitch.store(), F32::ZERO, yaw.store(), 0);
        }
    }

    /// Faces a compass heading, keeping about the same pitch.
    #[retail(Frame::set_heading, 0x0053_5E40, 0x0053_6B80, vectors)]
    pub fn set_heading(&mut self, degrees: F32) {
        let radians = degrees * RADIANS_PER_DEGREE;
        let direction = Wide::new(real::sin(radians), real::cos(radians), self.forward().z);
        quirk!(AceHeadingTilt => let direction = Wide::new(direction.x, direction.y, direction.z + self.axes[0].z));
        self.set_vector_heading(direction.store());
    }
}
