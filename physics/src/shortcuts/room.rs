//! A sphere or a point that is well inside a room, or well outside it.

use glam::{Vec3A, Vec4};

use super::planes::{BELOW_ANY, LONGEST_NORMAL, Planes, Sides, above};
use super::{packed, packed_sphere};
use crate::cells::EnvCell;
use crate::math::{Dot, EPSILON, Frame, Plane, Store, Vec3};
use crate::shapes::Sphere;

/// `sphere_intersects_cell_bsp` grows the sphere by this.
const GROWTH: f32 = 0.01;

/// The planes that bound an indoor cell, in its landblock's space.
#[derive(Clone, Debug)]
pub struct Bounds {
    planes: Planes,
    above_all: Sides,
}

impl Bounds {
    /// None if there are many planes, or if the frame or a normal would stretch a distance.
    pub fn of(frame: &Frame, local: &[Plane]) -> Option<Box<Self>> {
        let normals = local.iter().map(|plane| plane.normal.into());
        let mut directions = frame.axes.into_iter().chain(normals);
        if !directions.all(|it| it.squared_xyz() < f64::from(LONGEST_NORMAL)) {
            return None;
        }
        let carried = |plane: &Plane| {
            let normal = frame.global_xyz(plane.normal);
            let d = (plane.d - normal.dot_xyz(frame.origin)).store();
            Vec4::from((packed(normal.store()), d.0))
        };
        let planes: Vec<_> = local.iter().map(carried).collect();
        Some(Box::new(Self {
            planes: Planes::new(&planes, packed(frame.origin).abs().element_sum())?,
            above_all: (0..planes.len()).map(above).sum(),
        }))
    }

    /// Whether a sphere, once grown, is not wholly behind any plane, unless it is too near to say.
    #[inline(always)]
    fn are_within(&self, sphere: Vec4, growth: f32) -> Option<bool> {
        let (doubt, limit) = (self.planes.doubt(sphere)?, Vec4::splat(-growth - sphere.w));
        let sides = (self.planes).sides(Vec3A::from_vec4(sphere), limit - doubt, limit + doubt);
        if sides & BELOW_ANY != 0 {
            return Some(false);
        }
        (sides == self.above_all).then_some(true)
    }

    /// The answer of `CCellStruct::point_in_cell`, for a point of the landblock.
    #[inline(always)]
    pub(super) fn hold(&self, point: Vec3) -> Option<bool> {
        self.are_within(packed(point).extend(0.0), EPSILON as f32)
    }

    /// Whether `CCellStruct::sphere_intersects_cell` would put any of the sphere inside.
    #[inline(always)]
    pub(super) fn are_reached_by(&self, sphere: &Sphere) -> Option<bool> {
        self.are_within(packed_sphere(*sphere), GROWTH)
    }
}

/// The answer of `CEnvCell::point_in_cell`.
#[inline(always)]
pub fn is_point_in_room(room: &EnvCell, point: Vec3) -> Option<bool> {
    Some(room.bounds.as_ref()?.hold(point)? && !room.portals.is_empty())
}

#[inline(always)]
pub fn does_sphere_reach_room(room: &EnvCell, sphere: &Sphere) -> Option<bool> {
    room.bounds.as_ref()?.are_reached_by(sphere)
}
