//! Spheres, cylspheres, polygons and BSP trees, and what each does to a mover that meets it.

mod bsp_node;
mod bsp_tree;
mod cell_bsp;
mod cylsphere;
mod polygon;
mod polygon_edges;
mod sphere;
mod sphere_slide;

pub use bsp_node::{Bsp, BspLeaf, BspNode};
pub use bsp_tree::BspTree;
pub use cell_bsp::{Bounding, CellBsp};
pub use cylsphere::CylSphere;
pub use polygon::{Polygon, PolygonId};
pub use sphere::Sphere;
