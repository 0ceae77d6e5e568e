//! OpenAC's dumps of a cell or a gfxobj. They hold polygons and no trees, so we make the trees.

use asheron_dat::{neighbour, portal_side};
use asheron_physics::glam::{Mat3, Quat, Vec3};
use asheron_scenario::{Cell, CellPortal, GfxObj, Hex, Node, Polygon, Pose, Sphere};
use serde::Deserialize;

use super::numerics::{Plane, Point};
use crate::error::{Error, Result};

const OUTDOORS: u16 = 0xFFFF;
/// How far behind a plane a cell's vertex may lie, for the plane to bound the cell, in metres.
const FLATNESS: f32 = 0.005;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Face {
    id: i32,
    sides_type: i32,
    plane: Plane,
    vertices: Vec<Point>,
}

impl Face {
    /// Appends its vertices to a mesh's.
    fn polygon(&self, vertices: &mut Vec<[f32; 3]>) -> Polygon {
        let first = vertices.len() as u32;
        vertices.extend(self.vertices.iter().map(|point| point.0.to_array()));
        Polygon {
            id: self.id,
            vertices: (first..vertices.len() as u32).collect(),
            sides_type: self.sides_type,
        }
    }
}

/// A matrix for row vectors, less its last column.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Transform {
    m11: f32,
    m12: f32,
    m13: f32,
    m21: f32,
    m22: f32,
    m23: f32,
    m31: f32,
    m32: f32,
    m33: f32,
    m41: f32,
    m42: f32,
    m43: f32,
}

impl Transform {
    fn pose(&self) -> Pose {
        let axes = Mat3::from_cols(
            Vec3::new(self.m11, self.m12, self.m13),
            Vec3::new(self.m21, self.m22, self.m23),
            Vec3::new(self.m31, self.m32, self.m33),
        );
        let [x, y, z, w] = Quat::from_mat3(&axes).to_array();
        Pose {
            origin: [self.m41, self.m42, self.m43],
            quat: [w, x, y, z],
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Portal {
    other_cell_id: u16,
    polygon_id: i32,
    flags: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct CellDump {
    cell_id: u32,
    world_transform: Transform,
    resolved_polygons: Vec<Face>,
    /// All that are drawn, despite the name.
    portal_polygons: Vec<Face>,
    portals: Vec<Portal>,
    visible_cell_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct GfxObjDump {
    gfx_obj_id: u32,
    bounding_sphere_origin: Point,
    bounding_sphere_radius: f32,
    resolved_polygons: Vec<Face>,
}

impl GfxObjDump {
    pub fn gfxobj(&self) -> GfxObj {
        let mut vertices = Vec::new();
        let physics_polygons = polygons(&self.resolved_polygons, &mut vertices);
        let sphere = Sphere {
            center: self.bounding_sphere_origin.0.into(),
            radius: self.bounding_sphere_radius,
        };
        GfxObj {
            id: Hex(self.gfx_obj_id),
            physics_bsp: one_leaf(&physics_polygons, sphere),
            vertices,
            physics_polygons,
        }
    }
}

impl CellDump {
    pub fn cell(&self) -> Result<Cell> {
        let mut vertices = Vec::new();
        let physics_polygons = polygons(&self.resolved_polygons, &mut vertices);
        let mut portals = Vec::new();
        let mut bounds = Vec::new();
        for portal in &self.portals {
            let id = portal.polygon_id;
            let face = self.portal_polygons.iter().find(|face| face.id == id);
            let absent =
                || format!("a portal names polygon {id}, which is not among the PortalPolygons");
            let face = face.ok_or_else(absent).map_err(Error::new)?;
            let portal_side = portal_side(portal.flags);
            let sign = if portal_side == 0 { 1.0 } else { -1.0 };
            bounds.push((face.plane.normal.extend(face.plane.d) * sign).into());
            portals.push(CellPortal {
                other_cell_id: match portal.other_cell_id {
                    OUTDOORS => Hex(u32::MAX),
                    number => neighbour(Hex(self.cell_id), number),
                },
                other_portal_id: -1,
                portal_side,
                polygon: face.polygon(&mut vertices),
            });
        }

        let points = || vertices.iter().map(|&vertex| Vec3::from(vertex));
        let low = points().reduce(Vec3::min).unwrap_or_default();
        let high = points().reduce(Vec3::max).unwrap_or_default();
        for axis in Vec3::AXES {
            bounds.push(axis.extend(-axis.dot(low)).into());
            bounds.push((-axis).extend(axis.dot(high)).into());
        }
        for Plane { normal, d } in self.resolved_polygons.iter().map(|face| face.plane) {
            let plane = normal.extend(d).to_array();
            if !bounds.contains(&plane) && points().all(|it| normal.dot(it) + d >= -FLATNESS) {
                bounds.push(plane);
            }
        }
        let sphere = Sphere {
            center: low.midpoint(high).into(),
            radius: low.distance(high) / 2.0,
        };
        Ok(Cell {
            id: Hex(self.cell_id),
            frame: self.world_transform.pose(),
            physics_bsp: one_leaf(&physics_polygons, sphere),
            cell_bsp: convex_tree(&bounds)?,
            seen_outside: (self.portals.iter()).any(|portal| portal.other_cell_id == OUTDOORS),
            stab_list: self.visible_cell_ids.iter().copied().map(Hex).collect(),
            vertices,
            physics_polygons,
            portals,
        })
    }
}

fn polygons(faces: &[Face], vertices: &mut Vec<[f32; 3]>) -> Vec<Polygon> {
    faces.iter().map(|face| face.polygon(vertices)).collect()
}

/// A tree that tests every polygon, in the dump's order.
fn one_leaf(polygons: &[Polygon], sphere: Sphere) -> Option<Node> {
    (!polygons.is_empty()).then(|| Node::Leaf {
        solid: false,
        sphere: Some(sphere),
        polygons: polygons.iter().map(|polygon| polygon.id).collect(),
    })
}

/// A tree that holds the points in front of every plane.
fn convex_tree(planes: &[[f32; 4]]) -> Result<Node> {
    const MAX_PLANES: usize = 120;
    if planes.len() > MAX_PLANES {
        let cause = format!("the cell has more sides than the limit of {MAX_PLANES}");
        return Err(Error::new(cause));
    }
    let bounded = |inner, &plane| Node::Branch {
        plane,
        sphere: None,
        pos: Some(Box::new(inner)),
        neg: None,
    };
    Ok(planes.iter().fold(Node::BARE_LEAF, bounded))
}
