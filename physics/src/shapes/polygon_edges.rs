//! `CPolygon`: whether a disc in its plane reaches it, edge by edge.

use super::{Polygon, Sphere};
use crate::annotation::{quirk, retail, shortcut};
use crate::math::{Dot, EPSILON, F32, Store, Vec3, Wide};

/// A point in a polygon's plane, measured against one edge.
struct EdgeTest {
    edge: Vec3,
    /// From the edge's first vertex to the point.
    disp: Vec3,
    /// Perpendicular to the edge, towards the inside, and as long as the edge.
    inwards: Wide,
    /// How far inside the point is, times the edge's length.
    depth: f64,
}

impl EdgeTest {
    #[inline]
    fn new((from, to): (Wide, Wide), normal: Vec3, point: Vec3) -> Self {
        let disp = (point - from).round_xy();
        let inwards = inwards(normal, to - from);
        Self {
            edge: (to - from).store(),
            disp: disp.store(),
            inwards,
            depth: disp.dot_zyx(inwards),
        }
    }

    /// Whether a disc about the point stops short of the edge's line.
    #[inline]
    fn is_out_of_reach(&self, radius_squared: F32) -> bool {
        self.inwards.squared_zyx() * radius_squared < self.depth * self.depth
    }

    /// Whether the point lies between the edge's ends.
    #[inline]
    fn is_beside(&self) -> bool {
        let along = self.disp.dot_zyx(self.edge);
        along >= 0.0 && along <= self.edge.squared_zyx()
    }
}

/// `normal × edge`, in which only X sees the edge's Z unrounded.
#[inline]
fn inwards(normal: Vec3, edge: Wide) -> Wide {
    Wide {
        x: normal.cross(edge.round_xy()).x,
        ..normal.cross(edge.store())
    }
}

#[retail]
impl Polygon {
    /// Each edge's ends, starting with the edge that closes the polygon.
    #[inline]
    fn edges(&self) -> impl Iterator<Item = (Wide, Wide)> {
        let mut previous = Wide::from(self.vertices.last().copied().unwrap_or_default());
        self.vertices.iter().map(move |&vertex| {
            (
                std::mem::replace(&mut previous, vertex.into()),
                vertex.into(),
            )
        })
    }

    /// Where a point meets the plane when moved along `up`; nowhere if that runs along the plane.
    #[inline]
    fn project(&self, point: Vec3, up: Vec3) -> Option<Vec3> {
        let slope = self.plane.normal.dot_zyx(up);
        (slope.abs() >= EPSILON)
            .then(|| (point - (up * (self.plane.distance(point) / slope)).round_yz()).store())
    }

    /// Whether a sphere touches, in one pass. Gives the point of the plane nearest its centre.
    #[retail(
        CPolygon::polygon_hits_sphere,
        0x0053_87C0,
        0x0053_9500,
        lost_comparison,
        vectors,
        contact_test
    )]
    #[inline]
    pub fn polygon_hits_sphere(&self, object: &Sphere, contact_pt: &mut Vec3) -> bool {
        let distance = self.plane.distance(object.center);
        let radius = object.radius - EPSILON;
        if radius < distance.abs() {
            return false;
        }
        let section_squared = (radius * radius - distance * distance).store();
        *contact_pt = (object.center - (self.plane.normal * distance).round_z()).store();
        let mut inside = true;
        for ends in self.edges() {
            let test = EdgeTest::new(ends, self.plane.normal, *contact_pt);
            if !(test.depth >= 0.0) {
                if test.is_out_of_reach(section_squared) {
                    return false;
                }
                if test.is_beside() {
                    return true;
                }
                inside = false;
            }
            if test.disp.squared_zyx() <= section_squared {
                return true;
            }
        }
        inside
    }

    /// Whether a sphere touches, trying the inside first. Gives the nearest point of the plane.
    #[retail(
        CPolygon::polygon_hits_sphere_slow_but_sure,
        0x0053_8A10,
        0x0053_9750,
        lost_comparison,
        vectors,
        contact_test
    )]
    #[shortcut(mostly = touch_away_from_edges)]
    #[inline]
    pub fn polygon_hits_sphere_slow_but_sure(
        &self,
        object: &Sphere,
        contact_pt: &mut Vec3,
    ) -> bool {
        let normal = self.plane.normal;
        let distance = self.plane.distance(object.center);
        let radius = object.radius - EPSILON;
        if !(radius >= distance.abs()) {
            return false;
        }
        let section_squared = (radius * radius - distance * distance).store();
        let point = (object.center - (normal * distance).round_z()).store();
        *contact_pt = point;
        let outside = self
            .edges()
            .any(|(from, to)| (point - from).dot_zyx(normal.cross(to - from).round_xy()) < 0.0);
        if !outside {
            return true;
        }
        for ends in self.edges() {
            let test = EdgeTest::new(ends, normal, point);
            if test.depth < 0.0 {
                if test.is_out_of_reach(section_squared) {
                    return false;
                }
                if test.is_beside() {
                    return true;
                }
            }
            if test.disp.squared_zyx() <= section_squared {
                return true;
            }
        }
        false
    }

    /// Whether the polygon lies under some of a sphere.
    #[retail(
        CPolygon::check_walkable,
        0x0053_8E60,
        0x0053_9BA0,
        lost_comparison,
        vectors
    )]
    pub fn check_walkable(&self, sphere: &Sphere, up: Vec3) -> bool {
        let Some(center) = self.project(sphere.center, up) else {
            return false;
        };
        let radius_squared = (sphere.radius * sphere.radius).store();
        let mut inside = true;
        for ends in self.edges() {
            let test = EdgeTest::new(ends, self.plane.normal, center);
            if !(test.depth >= 0.0) {
                if test.is_out_of_reach(radius_squared) {
                    return false;
                }
                if test.is_beside() {
                    return true;
                }
                quirk!(AceWalkableCorner => return false);
                inside = false;
            }
            if test.disp.squared_zyx() <= radius_squared {
                return true;
            }
        }
        inside
    }

    /// Whether the polygon lies under some of a sphere half the size.
    #[retail(
        CPolygon::check_small_walkable,
        0x0053_90B0,
        0x0053_9DF0,
        lost_comparison,
        vectors
    )]
    pub fn check_small_walkable(&self, sphere: &Sphere, up: Vec3) -> bool {
        let Some(center) = self.project(sphere.center, up) else {
            return false;
        };
        let radius_squared = (sphere.radius * sphere.radius * 0.25).store();
        let mut inside = true;
        for ends in self.edges() {
            let test = EdgeTest::new(ends, self.plane.normal, center);
            if !(test.depth >= 0.0) {
                if test.is_out_of_reach(radius_squared) {
                    return false;
                }
                if test.is_beside() {
                    return true;
                }
                quirk!(AceWalkableCorner => return false);
                inside = false;
            }
            if test.disp.squared_zyx() <= radius_squared {
                return true;
            }
        }
        inside
    }

    /// Finds the first edge that a sphere's centre has passed, and gives its inward normal.
    #[retail(
        CPolygon::find_crossed_edge,
        0x0053_9300,
        0x0053_A040,
        lost_comparison,
        vectors
    )]
    pub fn find_crossed_edge(&self, sphere: &Sphere, up: Vec3, normal: &mut Vec3) -> bool {
        let Some(center) = self.project(sphere.center, up) else {
            return false;
        };
        for (from, to) in self.edges() {
            if (center - from).dot_zyx(inwards(self.plane.normal, to - from)) < 0.0 {
                *normal = self.plane.normal.cross((to - from).store()).store();
                normal.normalize();
                return true;
            }
        }
        false
    }
}
