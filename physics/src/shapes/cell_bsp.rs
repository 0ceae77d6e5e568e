//! The BSP tree that says what is inside an indoor cell.

use super::Sphere;
use crate::annotation::{Fields, retail};
use crate::math::{BBox, EPSILON, F32, Plane, Sidedness, Store, Vec3};

/// A cell is convex, and retail only ever follows a node's positive child, so the tree is the
/// chain of those nodes' planes.
#[derive(Clone, Debug, Default)]
pub struct CellBsp {
    pub planes: Vec<Plane>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub enum Bounding {
    #[default]
    Outside = 0,
    PartiallyInside = 1,
    EntirelyInside = 2,
}

#[retail(bookkeeping)]
impl CellBsp {
    /// Whether a point is inside the cell.
    #[retail(BSPTREE::point_inside_cell_bsp, 0x0053_98C0)]
    pub fn point_inside_cell_bsp(&self, origin: Vec3) -> bool {
        point_inside_cell_bsp(&self.planes, origin)
    }

    /// How much of a sphere is inside the cell.
    #[retail(BSPTREE::sphere_intersects_cell_bsp, 0x0053_98D0)]
    pub fn sphere_intersects_cell_bsp(&self, sphere: &Sphere) -> Bounding {
        sphere_intersects_cell_bsp(&self.planes, sphere)
    }

    /// Whether a box may reach into the cell.
    #[retail(BSPTREE::box_intersects_cell_bsp, 0x0053_98B0)]
    pub fn box_intersects_cell_bsp(&self, #[field("box")] bbox: &BBox) -> bool {
        box_intersects_cell_bsp(&self.planes, bbox)
    }
}

/// Whether a point is behind none of the planes.
#[retail(BSPNODE::point_inside_cell_bsp, 0x0053_C1F0, bookkeeping)]
fn point_inside_cell_bsp(planes: &[Plane], origin: Vec3) -> bool {
    for plane in planes {
        if plane.distance(origin) < -EPSILON {
            return false;
        }
    }
    true
}

/// How much of a sphere, grown by a centimetre, is in front of all the planes.
#[retail(
    BSPNODE::sphere_intersects_cell_bsp,
    0x0053_C260,
    0x0053_CFC0,
    bookkeeping
)]
fn sphere_intersects_cell_bsp(planes: &[Plane], curr_sphere: &Sphere) -> Bounding {
    let mut reach = curr_sphere.radius + F32(0.01);
    for (index, plane) in planes.iter().enumerate() {
        let distance = plane.distance(curr_sphere.center);
        if distance <= -reach {
            return Bounding::Outside;
        }
        if distance < reach {
            if sphere_intersects_cell_bsp(&planes[index + 1..], curr_sphere) == Bounding::Outside {
                return Bounding::Outside;
            }
            return Bounding::PartiallyInside;
        }
        // Only the first plane sees the reach unrounded.
        reach = reach.store().wide();
    }
    Bounding::EntirelyInside
}

/// Whether no plane has all of a box behind it.
#[retail(
    BSPNODE::box_intersects_cell_bsp,
    0x0053_C880,
    0x0053_D5E0,
    bookkeeping
)]
fn box_intersects_cell_bsp(planes: &[Plane], #[field("box")] bbox: &BBox) -> bool {
    let corners = bbox.corners();
    for plane in planes {
        if corners
            .iter()
            .all(|&v| plane.which_side(v, EPSILON.store()) == Sidedness::Negative)
        {
            return false;
        }
    }
    true
}
