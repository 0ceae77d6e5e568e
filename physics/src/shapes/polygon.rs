//! `CPolygon`: its plane, and moving spheres to it.

use std::sync::Arc;

use super::Sphere;
use crate::annotation::{Fields, quirk, retail};
use crate::math::{Dot, EPSILON, F32, Plane, Sidedness, Store, Vec3, Wide};
use crate::shortcuts::Rim;
use crate::transition::SpherePath;

/// A polygon's place in its geometry, which a transition can hold without borrowing it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PolygonId(pub u32);

#[derive(Clone, Debug, Default, Fields)]
pub struct Polygon {
    #[field(skip)]
    pub id: PolygonId,
    pub vertices: Arc<[Vec3]>,
    pub plane: Plane,
    /// Only the polygons of a BSP tree have one.
    #[field(skip)]
    pub rim: Option<Arc<Rim>>,
}

#[retail]
impl Polygon {
    pub fn new(vertices: Arc<[Vec3]>) -> Self {
        let mut polygon = Self {
            id: PolygonId::default(),
            vertices,
            plane: Plane::default(),
            rim: None,
        };
        polygon.make_plane();
        polygon
    }

    /// Works the plane out from a fan of triangles and the mean of the vertices.
    #[retail(CPolygon::make_plane, 0x0053_83D0, 0x0053_9110, vectors, loading)]
    pub fn make_plane(&mut self) {
        let mut sum = Wide::default();
        if let [first, fan @ ..] = &*self.vertices {
            for pair in fan.windows(2) {
                let area = (pair[0] - *first).round_xy().cross(pair[1] - *first);
                sum = (sum + area.round_xy()).round_z();
            }
        }
        let inverse = 1.0 / sum.squared_zyx().sqrt();
        let normal = sum
            .per_axis(Wide::new(inverse, inverse, inverse).round_yz())
            .store();
        let mut total = 0.0;
        for vertex in self.vertices.iter() {
            total = total + normal.z * vertex.z + normal.y * vertex.y + normal.x * vertex.x;
        }
        self.plane = Plane {
            normal,
            d: (-(total / self.vertices.len() as f64)).store(),
        };
    }

    /// Whether a point is inside, seen from above (`Positive`) or from below.
    #[retail(CPolygon::point_in_poly2D, 0x0053_8060, 0x0053_8DA0, vectors)]
    #[inline]
    pub fn point_in_poly2d(&self, point: Vec3, side: Sidedness) -> bool {
        let Some(mut next) = self.vertices.first().copied().map(Wide::from) else {
            return true;
        };
        for vertex in self.vertices.iter().rev().copied().map(Wide::from) {
            let (a, b) = (next.y - vertex.y, vertex.x - next.x);
            let outwards = -(a * vertex.x) - b * vertex.y + b * point.y + a * point.x;
            let outside = if side == Sidedness::Positive {
                outwards > 0.0
            } else {
                outwards < 0.0
            };
            if outside {
                return false;
            }
            next = vertex;
        }
        true
    }

    /// The fraction of `movement` after which a sphere starting at `curr_pos` touches the plane.
    #[retail(
        CPolygon::adjust_sphere_to_poly,
        0x0053_8170,
        0x0053_8EB0,
        lost_comparison,
        vectors
    )]
    pub fn adjust_sphere_to_poly(&self, check_pos: Sphere, curr_pos: Vec3, movement: Vec3) -> f64 {
        let distance = self.plane.distance(curr_pos).store();
        if !(check_pos.radius <= distance.abs()) {
            return 1.0;
        }
        let closing = self.plane.normal.dot_zyx(movement);
        if !(closing.abs() >= EPSILON) {
            return 0.0;
        }
        let radius = if distance <= 0.0 {
            -check_pos.radius
        } else {
            check_pos.radius
        };
        (radius - distance) / closing
    }

    /// Backs a sphere out along `movement` until it rests on the plane, if that is the highest yet.
    #[retail(CPolygon::adjust_sphere_to_plane, 0x0053_8210, 0x0053_8F50, vectors)]
    pub fn adjust_sphere_to_plane(
        &self,
        path: &mut SpherePath,
        valid_pos: &mut Sphere,
        movement: Vec3,
    ) -> bool {
        let distance = self.plane.distance(valid_pos.center);
        let closing = self.plane.normal.dot_zyx(movement);
        let overlap = if !(closing <= EPSILON) {
            -valid_pos.radius - distance
        } else if closing < -EPSILON {
            distance - valid_pos.radius
        } else {
            return false;
        };
        let fraction = overlap / closing;
        let walk_interp = (1.0 - fraction) * path.walk_interp;
        if walk_interp >= path.walk_interp || walk_interp.store() < -0.5 {
            return false;
        }
        valid_pos.center = (valid_pos.center - (movement * fraction).round_yz()).store();
        path.walk_interp = walk_interp.store();
        true
    }

    /// Pushes both of a mover's spheres along the normal until the struck one is clear.
    #[retail(CPolygon::adjust_to_placement_poly, 0x0053_8CE0, 0x0053_9A20, vectors)]
    pub fn adjust_to_placement_poly(
        &self,
        struck_sphere: &mut Sphere,
        other_sphere: &mut Sphere,
        radius: F32,
        center_solid: bool,
        solid_check: bool,
    ) {
        let distance = self.plane.distance(struck_sphere.center);
        let mut wanted = radius;
        if solid_check {
            if center_solid {
                wanted = -wanted;
            }
            if distance <= 0.0 {
                wanted = -wanted;
            }
        }
        quirk!(AcePlacementPush => if solid_check && center_solid { wanted = -radius });
        let push = (self.plane.normal * (wanted - distance)).round_yz();
        struck_sphere.center = (push + struck_sphere.center).store();
        other_sphere.center = (push + other_sphere.center).store();
    }

    /// Whether a sphere touches while moving against the face. Any touch sets `struck_poly`.
    #[retail(CPolygon::pos_hits_sphere, 0x0053_94F0, 0x0053_A230, contact_test)]
    #[inline]
    pub fn pos_hits_sphere<'a>(
        &'a self,
        object: &Sphere,
        movement: Vec3,
        contact_pt: &mut Vec3,
        struck_poly: &mut Option<&'a Polygon>,
    ) -> bool {
        let touches = self.polygon_hits_sphere_slow_but_sure(object, contact_pt);
        if touches {
            *struck_poly = Some(self);
        }
        touches && !(self.plane.normal.dot_zyx(movement) >= 0.0)
    }

    /// Whether a sphere touches.
    #[retail(CPolygon::hits_sphere, 0x0053_9540, 0x0053_A280, vectors, contact_test)]
    #[inline]
    pub fn hits_sphere(&self, object: &Sphere) -> bool {
        self.polygon_hits_sphere_slow_but_sure(object, &mut Vec3::default())
    }

    /// Whether a sphere touches, and the polygon is level enough to stand on.
    #[retail(
        CPolygon::walkable_hits_sphere,
        0x0053_9560,
        0x0053_A2A0,
        vectors,
        contact_test
    )]
    #[inline]
    pub fn walkable_hits_sphere(&self, path: &SpherePath, object: &Sphere, up: Vec3) -> bool {
        if self.plane.normal.dot_zyx(up) > path.walkable_allowance {
            let mut contact_pt = Vec3::ZERO;
            let touches = self.polygon_hits_sphere_slow_but_sure(object, &mut contact_pt);
            // Left over from debugging: retail runs the quick test too, and ignores its answer.
            self.polygon_hits_sphere(object, &mut contact_pt);
            return touches;
        }
        false
    }
}
