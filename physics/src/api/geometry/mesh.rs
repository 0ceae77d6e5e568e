//! Polygons and the BSP tree over them.

use glam::Vec3;

use super::Sphere;
use crate::api::error::{require, require_finite};
use crate::cells::Polygons;
use crate::shapes::{self, BspLeaf, BspNode, BspTree, Polygon};
use crate::shortcuts::Rim;
use crate::{Error, Plane, math};

/// The walks recurse, so this bounds the stack.
pub(super) const MAX_BSP_DEPTH: usize = 200;

/// Convex polygons and the tree that finds them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// Local to the solid or the room.
    pub vertices: Vec<Vec3>,
    /// Indices into `vertices`, anticlockwise as seen from the open side.
    pub polygons: Vec<Vec<u32>>,
    /// With none, nothing collides.
    pub bsp: Option<Bsp>,
}

/// A physics BSP tree. Its planes and spheres are used as given.
#[derive(Clone, Debug)]
pub enum Bsp {
    /// Splits space in two.
    Node {
        /// The positive side is the one that the normal points to.
        plane: Plane,
        /// Bounds all that is under the node.
        sphere: Sphere,
        /// What is on the positive side.
        positive: Option<Box<Bsp>>,
        /// What is on the negative side.
        negative: Option<Box<Bsp>>,
    },
    /// A convex piece of space.
    Leaf {
        /// It is inside the solid.
        solid: bool,
        /// Bounds the polygons.
        sphere: Sphere,
        /// Indices into the mesh's polygons, in the order in which they are tested.
        polygons: Vec<u32>,
    },
}

impl Mesh {
    /// A mesh with the tree given.
    pub fn new(vertices: Vec<Vec3>, polygons: Vec<Vec<u32>>, bsp: Option<Bsp>) -> Self {
        Self {
            vertices,
            polygons,
            bsp,
        }
    }

    /// A solid box along the axes, with a tree of its six faces.
    pub fn cuboid(min: Vec3, max: Vec3) -> Self {
        let corner = |bits: u32| {
            Vec3::select(
                glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
                max,
                min,
            )
        };
        let faces = [
            (Vec3::Z, [4, 5, 7, 6]),
            (Vec3::NEG_Z, [0, 2, 3, 1]),
            (Vec3::X, [1, 3, 7, 5]),
            (Vec3::NEG_X, [0, 4, 6, 2]),
            (Vec3::Y, [2, 6, 7, 3]),
            (Vec3::NEG_Y, [0, 1, 5, 4]),
        ];
        let sphere = Sphere {
            center: min.midpoint(max),
            radius: min.distance(max) / 2.0,
        };
        let inside = Bsp::Leaf {
            solid: true,
            sphere,
            polygons: (0..6).collect(),
        };
        let bsp = faces
            .iter()
            .fold(inside, |behind, &(normal, corners)| Bsp::Node {
                plane: Plane {
                    normal,
                    d: -normal.dot(corner(corners[0])),
                },
                sphere,
                positive: None,
                negative: Some(Box::new(behind)),
            });
        Self::new(
            (0..8).map(corner).collect(),
            faces.map(|(_, corners)| corners.to_vec()).to_vec(),
            Some(bsp),
        )
    }

    pub(super) fn checked_vertices(&self) -> Result<Vec<math::Vec3>, Error> {
        require_finite(
            self.vertices.iter().all(|vertex| vertex.is_finite()),
            "a vertex",
        )?;
        Ok(self.vertices.iter().map(|&vertex| vertex.into()).collect())
    }

    /// Builds the tree, adding its polygons to all those of the geometry.
    pub(super) fn build(
        &self,
        vertices: &[math::Vec3],
        all: &mut Polygons,
    ) -> Result<Option<BspTree>, Error> {
        let mut own = Vec::with_capacity(self.polygons.len());
        for (indices, id) in self.polygons.iter().zip(all.next_ids()) {
            let made = polygon(vertices, indices)?;
            let rim = Rim::of(&made);
            own.push(Polygon { id, rim, ..made });
        }
        let root = self
            .bsp
            .as_ref()
            .map(|root| build_node(Some(root), &own, 1))
            .transpose()?;
        all.add(own);
        Ok(root.map(BspTree::new))
    }
}

pub(super) fn polygon(vertices: &[math::Vec3], indices: &[u32]) -> Result<Polygon, Error> {
    require(indices.len() >= 3, || {
        format!("a polygon has only {} vertices", indices.len())
    })?;
    let vertex = |&index: &u32| {
        let cause = || {
            format!(
                "a polygon names vertex {index}, but there are only {}",
                vertices.len()
            )
        };
        vertices
            .get(index as usize)
            .copied()
            .ok_or_else(|| Error::Invalid(cause()))
    };
    Ok(Polygon::new(
        indices.iter().map(vertex).collect::<Result<_, _>>()?,
    ))
}

fn build_node(node: Option<&Bsp>, own: &[Polygon], depth: usize) -> Result<shapes::Bsp, Error> {
    let Some(node) = node else {
        return Ok(shapes::Bsp::Leaf(BspLeaf::default()));
    };
    require(depth <= MAX_BSP_DEPTH, || {
        format!("the BSP tree is over {MAX_BSP_DEPTH} levels deep")
    })?;
    Ok(match node {
        Bsp::Node {
            plane,
            sphere,
            positive,
            negative,
        } => {
            require_finite(plane.is_finite(), "a BSP plane")?;
            shapes::Bsp::Node(Box::new(BspNode {
                sphere: sphere.checked("a BSP sphere")?,
                splitting_plane: (*plane).into(),
                pos_node: build_node(positive.as_deref(), own, depth + 1)?,
                neg_node: build_node(negative.as_deref(), own, depth + 1)?,
            }))
        }
        Bsp::Leaf {
            solid,
            sphere,
            polygons,
        } => {
            let listed = |&index: &u32| {
                let cause = || {
                    format!(
                        "a BSP leaf names polygon {index}, but there are only {}",
                        own.len()
                    )
                };
                own.get(index as usize)
                    .cloned()
                    .ok_or_else(|| Error::Invalid(cause()))
            };
            let in_polys: Vec<_> = polygons.iter().map(listed).collect::<Result<_, _>>()?;
            // Nothing reads the sphere of an empty leaf below the root, so it may hold anything.
            let sphere = if in_polys.is_empty() && depth > 1 {
                shapes::Sphere::default()
            } else {
                sphere.checked("a BSP sphere")?
            };
            shapes::Bsp::Leaf(BspLeaf {
                sphere,
                solid: *solid,
                in_polys,
            })
        }
    })
}
