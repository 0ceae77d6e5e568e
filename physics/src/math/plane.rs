//! `Plane`.

use super::{BBox, Dot, EPSILON, F32, Position, Store, Vec3, Wide};
use crate::annotation::{Fields, retail};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub d: F32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub enum Sidedness {
    #[default]
    Positive = 0,
    Negative = 1,
    InPlane = 2,
    Crossing = 3,
}

#[retail]
impl Plane {
    /// The signed distance of a point, summed as most of the client sums it.
    #[inline]
    pub fn distance(&self, point: impl Into<Wide>) -> f64 {
        self.normal.dot_zyx(point) + self.d
    }

    /// The plane through a point.
    #[retail(Plane::Plane, 0x0053_6A20, 0x0053_7760)]
    #[inline]
    pub fn new(normal: Vec3, point: Vec3) -> Plane {
        Plane {
            normal,
            d: (-point.dot_zyx(normal)).store(),
        }
    }

    /// The side that a point is on.
    #[retail(Plane::which_side, 0x0044_4720, 0x0044_4880, vectors)]
    #[inline]
    pub fn which_side(&self, v: Vec3, epsilon: F32) -> Sidedness {
        let distance = self.distance(v);
        if !(distance <= epsilon) {
            Sidedness::Positive
        } else if distance >= -epsilon {
            Sidedness::InPlane
        } else {
            Sidedness::Negative
        }
    }

    /// Gives an offset the height that makes it run along the plane.
    #[retail(Plane::snap_to_plane, 0x0050_9C50, 0x0050_A720, vectors)]
    pub fn snap_to_plane(&self, offset: &mut Vec3) {
        if self.normal.z.abs() > EPSILON {
            let distance = offset.horizontal().dot_xyz(self.normal) + self.d;
            let inverse_z = 1.0 / self.normal.z;
            offset.z = (-distance * inverse_z - inverse_z * -self.d).store();
        }
    }

    /// Moves a point up or down on to the plane, unless that is upright.
    #[retail(Plane::set_height, 0x0052_F050, 0x0052_FD90, loading)]
    pub fn set_height(&self, vc: &mut Vec3) -> bool {
        if self.normal.z.abs() <= EPSILON {
            return false;
        }
        vc.z = (-((vc.y * self.normal.y + vc.x * self.normal.x + self.d) / self.normal.z)).store();
        true
    }

    /// A plane local to `from`, in the landblock of `to`.
    #[retail(Plane::localtoglobal, 0x005A_A0A0, 0x005A_B150, vectors)]
    pub fn localtoglobal(to: &Position, from: &Position, local_plane: &Plane) -> Plane {
        let local_point = (local_plane.normal * -local_plane.d).store();
        let normal = from.frame.global_zyx(local_plane.normal).store();
        let point = to.localtoglobal(from, local_point);
        Plane {
            normal,
            d: (-normal.dot_zyx(point)).store(),
        }
    }

    /// The side that all of a box is on, or `Crossing`.
    #[retail(Plane::intersect_box, 0x005A_A170, 0x005A_B220, vectors)]
    pub fn intersect_box(&self, #[field("box")] bbox: &BBox) -> Sidedness {
        let [first, others @ ..] = bbox.corners();
        let side = self.which_side(first, EPSILON.store());
        if side == Sidedness::InPlane {
            return Sidedness::Crossing;
        }
        for corner in others {
            if self.which_side(corner, EPSILON.store()) != side {
                return Sidedness::Crossing;
            }
        }
        side
    }
}
