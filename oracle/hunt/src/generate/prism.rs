//! Convex prisms, as solids and as rooms, with their BSP trees.

use asheron_scenario::{Cell, CellPortal, GfxObj, Hex, Node, Polygon, Pose, Sphere};
use glam::Vec3;

/// An outline in Y and Z, drawn out along X.
pub(super) struct Prism {
    vertices: Vec<Vec3>,
    /// Anticlockwise from outside: one for each edge of the outline, then the two ends.
    faces: Vec<Vec<u32>>,
}

/// A face of a room that is open.
pub(super) struct Doorway {
    pub face: usize,
    pub to: Hex,
    pub other_portal: i32,
    /// The game's portals face either way.
    pub faces_in: bool,
}

impl Prism {
    /// The faces of a [`Prism::slab`] that look along +Y and −Y.
    pub const FAR: usize = 1;
    pub const NEAR: usize = 3;

    /// The outline is convex, and anticlockwise with Y to the right and Z up.
    pub fn new(outline: &[[f32; 2]], width: f32) -> Self {
        let end = |x: f32| outline.iter().map(move |&[y, z]| Vec3::new(x, y, z));
        let corners = outline.len() as u32;
        let side = |from: u32| {
            let to = (from + 1) % corners;
            vec![from, to, to + corners, from + corners]
        };
        let mut faces: Vec<_> = (0..corners).map(side).collect();
        faces.push((0..corners).rev().collect());
        faces.push((corners..2 * corners).collect());
        Prism {
            vertices: end(-width / 2.0).chain(end(width / 2.0)).collect(),
            faces,
        }
    }

    /// A box from its near bottom edge, whose far end is `rise` higher.
    pub fn slab([y, z]: [f32; 2], size: Vec3, rise: f32) -> Self {
        let (far, top) = (y + size.y, z + size.z);
        let outline = [[y, z], [far, z + rise], [far, top + rise], [y, top]];
        Prism::new(&outline, size.x)
    }

    /// Twice `half` wider, about the same middle.
    pub fn widened(mut self, half: f32) -> Self {
        (self.vertices.iter_mut()).for_each(|it| it.x += half.copysign(it.x));
        self
    }

    pub fn bounds(&self) -> Sphere {
        let center = self.vertices.iter().sum::<Vec3>() / self.vertices.len() as f32;
        let distances = self.vertices.iter().map(|vertex| vertex.distance(center));
        Sphere {
            center: center.into(),
            radius: distances.fold(0.0, f32::max) + 0.01,
        }
    }

    pub fn solid(&self, id: Hex) -> GfxObj {
        let sphere = Some(self.bounds());
        let inside = leaf(true, sphere, (0..self.faces.len() as i32).collect());
        let behind = |behind, face| branch(self.outward(face), sphere, open_leaf(), behind);
        let faces = 0..self.faces.len();
        GfxObj {
            id,
            vertices: self.vertex_list(),
            physics_polygons: faces.clone().map(|face| self.polygon(face)).collect(),
            physics_bsp: Some(faces.rev().fold(inside, behind)),
        }
    }

    pub fn room(&self, id: Hex, frame: Pose, doorways: &[Doorway]) -> Cell {
        let sphere = Some(self.bounds());
        let inward = |face| self.outward(face).map(|term| -term);
        let faces = 0..self.faces.len();
        let is_wall = |&face: &usize| doorways.iter().all(|doorway| doorway.face != face);
        let walls = faces.clone().filter(is_wall);

        let facing_in = |face| {
            let mut polygon = self.polygon(face);
            polygon.vertices.reverse();
            polygon
        };
        let before_wall = |inside, face| {
            let wall = leaf(true, sphere, vec![face as i32]);
            branch(inward(face), sphere, inside, wall)
        };
        let within = |inside, face| Node::Branch {
            plane: inward(face),
            sphere: None,
            pos: Some(Box::new(inside)),
            neg: None,
        };
        let portal = |doorway: &Doorway| CellPortal {
            other_cell_id: doorway.to,
            other_portal_id: doorway.other_portal,
            // 1 if the room is behind the polygon.
            portal_side: (!doorway.faces_in).into(),
            polygon: match doorway.faces_in {
                true => facing_in(doorway.face),
                false => self.polygon(doorway.face),
            },
        };
        let bare_leaf = leaf(false, None, Vec::new());
        Cell {
            id,
            frame,
            vertices: self.vertex_list(),
            physics_polygons: walls.clone().map(facing_in).collect(),
            physics_bsp: Some(walls.fold(open_leaf(), before_wall)),
            cell_bsp: faces.fold(bare_leaf, within),
            seen_outside: false,
            stab_list: Vec::new(),
            portals: doorways.iter().map(portal).collect(),
        }
    }

    fn vertex_list(&self) -> Vec<[f32; 3]> {
        self.vertices.iter().map(Vec3::to_array).collect()
    }

    fn polygon(&self, face: usize) -> Polygon {
        Polygon {
            id: face as i32,
            vertices: self.faces[face].clone(),
            sides_type: 0,
        }
    }

    fn outward(&self, face: usize) -> [f32; 4] {
        let [a, b, c] = [0, 1, 2].map(|corner| self.vertices[self.faces[face][corner] as usize]);
        let normal = (b - a).cross(c - a).normalize();
        normal.extend(-normal.dot(a)).into()
    }
}

fn open_leaf() -> Node {
    leaf(false, Some(Sphere::default()), Vec::new())
}

fn leaf(solid: bool, sphere: Option<Sphere>, polygons: Vec<i32>) -> Node {
    Node::Leaf {
        solid,
        sphere,
        polygons,
    }
}

fn branch(plane: [f32; 4], sphere: Option<Sphere>, pos: Node, neg: Node) -> Node {
    Node::Branch {
        plane,
        sphere,
        pos: Some(Box::new(pos)),
        neg: Some(Box::new(neg)),
    }
}
