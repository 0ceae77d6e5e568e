//! A floor that a capture's mover stands on and the world lacks, made of the record's own polygon.

use asheron_formats::openac::Body;
use asheron_formats::{CELL_METRES, has_cell};
use asheron_physics::State;
use asheron_physics::glam::Vec3;
use asheron_scenario::{GfxObj, Hex, Node, Object, Polygon, Pose, Position, Sphere, WorldFile};

use crate::space::across;

/// How far a corner may be from the contact plane, in metres.
const FLATNESS: f32 = 0.01;
/// The ids of floor 0. No gfxobj of the game's is so high.
const FIRST_GFXOBJ: u32 = 0x01FF_0000;
const FIRST_OBJECT: u32 = 0x7FFF_0000;

#[derive(Clone, Debug, PartialEq)]
pub struct Floor {
    cell: Hex,
    /// In the cell's landblock, anticlockwise from above.
    corners: Vec<Vec3>,
}

impl Floor {
    /// What a body stands on. `corner` is that of the landblock of `home`, in the capture's frame.
    pub fn under(body: &Body, home: Hex, corner: Vec3, world: &WorldFile) -> Option<Self> {
        let (plane, given) = (body.contact_plane()?, body.walkable()?);
        let is_flat = |it: &Vec3| (plane.normal.dot(*it) + plane.d).abs() < FLATNESS;
        // Terrain is never missing, so a build whose own differs is wrong.
        let is_on_grid = |it: &Vec3| it.x % CELL_METRES == 0.0 && it.y % CELL_METRES == 0.0;
        if !given.iter().all(is_flat) || given.iter().all(is_on_grid) {
            return None;
        }
        let own = Hex(body.contact_plane_cell_id);
        let cell = if has_cell(world, own) { own } else { home };
        let corner = corner + across(home, cell);
        let mut corners: Vec<Vec3> = given.iter().map(|&it| it - corner).collect();
        let fan = corners[1..].windows(2);
        let area: Vec3 = fan
            .map(|it| (it[0] - corners[0]).cross(it[1] - corners[0]))
            .sum();
        if area.dot(plane.normal) < 0.0 {
            corners.reverse();
        }
        (area.length() > FLATNESS * FLATNESS).then_some(Floor { cell, corners })
    }

    /// Adds it as a static object of one face.
    pub fn add_to(&self, world: &mut WorldFile, number: u16) {
        let center = self.corners.iter().sum::<Vec3>() / self.corners.len() as f32;
        let reach = self.corners.iter().map(|it| it.distance(center));
        let sphere = Sphere {
            center: center.into(),
            radius: reach.fold(0.0, f32::max),
        };
        let id = Hex(FIRST_GFXOBJ + u32::from(number));
        world.gfxobjs.push(GfxObj {
            id,
            vertices: self.corners.iter().map(Vec3::to_array).collect(),
            physics_polygons: vec![Polygon {
                id: 0,
                vertices: (0..self.corners.len() as u32).collect(),
                sides_type: 0,
            }],
            physics_bsp: Some(Node::Leaf {
                solid: false,
                sphere: Some(sphere),
                polygons: vec![0],
            }),
        });
        // At the landblock's corner, so that the vertices keep their bits.
        let Pose { origin, quat } = Pose::IDENTITY;
        let place = Position {
            objcell_id: self.cell,
            origin,
            quat,
        };
        let state = Hex((State::DEFAULT | State::STATIC | State::HAS_PHYSICS_BSP).bits());
        let own = Hex(FIRST_OBJECT + u32::from(number));
        world.objects.push(Object::new(own, id, place, state));
    }
}
