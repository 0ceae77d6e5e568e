//! A sphere that is well over a polygon, or well to one side of it.

use std::sync::Arc;

use glam::{Vec3A, Vec4};

use super::planes::{Four, LARGEST, distances, four_of, total_size};
use super::{are_on, packed, packed_sphere};
use crate::math::{Dot, EPSILON, Vec3, Wide};
use crate::shapes::{Polygon, Sphere};

/// How far a vertex may be off the polygon's plane, or outside one of its edges, in metres.
const FLAW: f64 = 1e-4;
/// In metres. A flaw tilts a shorter edge too much.
const SHORTEST_EDGE: f64 = 0.01;
/// Nearer than this to a limit, retail's own arithmetic decides.
const MARGIN: f32 = 1e-3;
/// The margin for each metre that goes into a distance.
const ROUNDING: f32 = 1e-5;

/// The planes through a polygon's edges, square to it and facing inwards.
#[derive(Debug)]
pub struct Rim {
    planes: Four,
    /// The most that a vertex brings into a distance, in metres.
    size: f32,
}

impl Rim {
    /// None unless the polygon is flat and convex, with three or four edges.
    pub fn of(polygon: &Polygon) -> Option<Arc<Self>> {
        let (vertices, plane) = (&polygon.vertices[..], polygon.plane);
        let is_flat = vertices.iter().all(|&it| plane.distance(it).abs() < FLAW);
        if !(are_on() && is_flat && matches!(vertices.len(), 3 | 4)) {
            return None;
        }
        let mut planes = [Vec4::ZERO; 4];
        // A triangle has its first edge twice.
        for (index, side) in planes.iter_mut().enumerate() {
            let [from, to] = [index, index + 1].map(|it| vertices[it % vertices.len()]);
            let inwards: Wide = plane.normal.cross(to - from);
            let length = inwards.squared_xyz().sqrt();
            let inwards = inwards * (1.0 / length);
            let is_inside = |&vertex: &Vec3| inwards.dot_xyz(vertex - from) > -FLAW;
            if !(length > SHORTEST_EDGE && vertices.iter().all(is_inside)) {
                return None;
            }
            *side = packed(inwards.store()).extend(-inwards.dot_xyz(from) as f32);
        }
        let sizes = vertices.iter().map(|&it| packed(it).abs().element_sum());
        Some(Arc::new(Self {
            planes: four_of(planes),
            size: sizes.fold(0.0, f32::max),
        }))
    }
}

/// Does all of `polygon_hits_sphere_slow_but_sure`, unless the sphere is near an edge. One that
/// stops short of an edge's plane reaches no edge and no vertex, as all are on the other side.
#[inline(always)]
pub fn touch_away_from_edges(
    polygon: &Polygon,
    sphere: &Sphere,
    contact_pt: &mut Vec3,
) -> Option<bool> {
    let distance = polygon.plane.distance(sphere.center);
    let radius = sphere.radius - EPSILON;
    if !(radius >= distance.abs()) {
        return Some(false);
    }
    let (rim, numbers) = (polygon.rim.as_deref()?, packed_sphere(*sphere));
    let size = total_size(numbers) + rim.size;
    if !(size < LARGEST) {
        return None;
    }
    let doubt = MARGIN + ROUNDING * size;
    let section = ((radius * radius - distance * distance) as f32).sqrt();
    let depths = distances(&rim.planes, Vec3A::from_vec4(numbers));
    let is_over = depths.cmpgt(Vec4::splat(doubt)).all();
    (is_over || depths.cmplt(Vec4::splat(-section - doubt)).any()).then(|| {
        *contact_pt = (sphere.center - (polygon.plane.normal * distance).round_z()).store();
        is_over
    })
}
