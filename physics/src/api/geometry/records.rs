//! Descriptions of the game's records. Start from a constructor or `default`, then set fields.

use glam::Vec3;

use super::Mesh;
use crate::api::error::{require, require_finite};
use crate::math::{F32, landdefs};
use crate::{CellId, Error, Frame, Plane, shapes};

/// A ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    /// Local to what holds it.
    pub center: Vec3,
    /// In metres.
    pub radius: f32,
}

/// A cylinder that stays upright however its object turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CylSphere {
    /// The middle of its base.
    pub low_point: Vec3,
    /// In metres.
    pub height: f32,
    /// In metres.
    pub radius: f32,
}

impl Sphere {
    pub(super) fn checked(self, what: &str) -> Result<shapes::Sphere, Error> {
        require_finite(self.center.is_finite() && self.radius.is_finite(), what)?;
        require(self.radius >= 0.0, || {
            format!("{what} has a negative radius")
        })?;
        Ok(shapes::Sphere {
            center: self.center.into(),
            radius: F32(self.radius),
        })
    }
}

/// A solid, of which parts and buildings are instances.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GfxObj {
    /// What collides. Its bounding box covers all the vertices, used or not.
    pub mesh: Mesh,
    /// Decides which cells a part with no BSP tree reaches.
    pub drawing_sphere: Option<Sphere>,
    /// It is drawn as a billboard, and so reaches land cells by its sphere and not its box.
    pub always_2d: bool,
}

impl From<Mesh> for GfxObj {
    fn from(mesh: Mesh) -> Self {
        Self {
            mesh,
            ..Self::default()
        }
    }
}

/// The shape of an object.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// What others hit if the object has [`State::HAS_PHYSICS_BSP`](crate::State).
    pub parts: Vec<Part>,
    /// What others hit otherwise.
    pub cylspheres: Vec<CylSphere>,
    /// What others hit if there is no cylsphere. The object itself moves as the first two.
    pub spheres: Vec<Sphere>,
    /// Decides which cells an object of spheres reaches until it first moves.
    pub sorting_sphere: Sphere,
    /// In metres. Not a shape.
    pub height: f32,
    /// How far off a follower stays. Not a shape.
    pub radius: f32,
    /// The highest step that it climbs.
    pub step_up_height: f32,
    /// The deepest step that it walks down.
    pub step_down_height: f32,
    /// It takes a move's final rotation at once, since turning cannot make it collide.
    pub allow_free_heading: bool,
}

impl Setup {
    /// The size of retail's player.
    pub fn human() -> Self {
        let sphere = |z| Sphere {
            center: Vec3::new(0.0, 0.0, z),
            radius: 0.48,
        };
        Self {
            spheres: vec![sphere(0.475), sphere(1.35)],
            sorting_sphere: Sphere {
                center: Vec3::new(0.0, 0.0, 0.915),
                radius: 1.145,
            },
            height: 1.835,
            radius: 0.678_822_5,
            step_up_height: 0.6,
            step_down_height: 1.5,
            allow_free_heading: true,
            ..Self::default()
        }
    }

    /// A piece of scenery made of parts.
    pub fn of_parts(parts: Vec<Part>) -> Self {
        Self {
            parts,
            ..Self::default()
        }
    }
}

/// One solid of a setup.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The solid's id.
    pub gfxobj: u32,
    /// Local to the object.
    pub frame: Frame,
    /// Collision uses only its Z.
    pub scale: Vec3,
}

impl Part {
    /// A part at its natural size.
    pub fn new(gfxobj: u32, frame: Frame) -> Self {
        Self {
            gfxobj,
            frame,
            scale: Vec3::ONE,
        }
    }
}

/// 192 m square of terrain. Both grids have a vertex every 24 m, at index 9x + y.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Landblock {
    /// In metres.
    pub heights: [f32; 81],
    /// The client's words. The type is bits 2 to 6, and types 16 to 20 are water.
    pub terrain: [u16; 81],
    /// Each stands in the one land cell under its origin, and a cell keeps only its first.
    pub buildings: Vec<Building>,
    /// Land cells that players enter only by leave of a house, and that house's id.
    pub restrictions: Vec<(CellId, u32)>,
}

impl Landblock {
    /// Dry, level ground.
    pub fn level(height: f32) -> Self {
        Self {
            heights: [height; 81],
            terrain: [0; 81],
            buildings: Vec::new(),
            restrictions: Vec::new(),
        }
    }
}

/// The region's 256 heights, which a landblock of the game's data picks from by index.
#[derive(Clone, Debug)]
pub struct HeightTable([F32; 256]);

impl HeightTable {
    /// Takes the table, unless a height is outside 0 to 800 m.
    pub fn new(heights: &[f32; 256]) -> Option<Self> {
        let mut table = [F32::ZERO; 256];
        landdefs::set_height_table(&mut table, &heights.map(F32)).then_some(Self(table))
    }

    /// A landblock's heights in metres.
    pub fn heights(&self, indices: &[u8; 81]) -> [f32; 81] {
        indices.map(|index| self.0[usize::from(index)].0)
    }
}

/// A building's shell.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Building {
    /// The solid's id.
    pub gfxobj: u32,
    /// Local to the landblock.
    pub frame: Frame,
    /// The ways in.
    pub portals: Vec<BuildingPortal>,
}

/// A way from outdoors into a room.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildingPortal {
    /// The room.
    pub other_cell: CellId,
    /// The index of the room's own portal. Without one, this is no way in.
    pub other_portal: Option<u16>,
    /// The cells that can be seen through it.
    pub stab_list: Vec<CellId>,
}

/// A convex room.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IndoorCell {
    /// Local to the landblock. All else here is local to this frame.
    pub frame: Frame,
    /// The walls, floor and ceiling.
    pub mesh: Mesh,
    /// Planes that face inwards: those of the cell BSP tree's root and its positive children.
    pub bounds: Vec<Plane>,
    /// The ways out. As in retail, a cell with none holds no point.
    pub portals: Vec<Portal>,
    /// The cells that can be seen from it.
    pub stab_list: Vec<CellId>,
    /// It can be seen from outdoors.
    pub seen_outside: bool,
    /// The id of the house by whose leave players enter.
    pub restriction: Option<u32>,
}

/// A way out of a room.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Portal {
    /// The room beyond, or `None` for outdoors.
    pub other_cell: Option<CellId>,
    /// Indices into the vertices of the room's mesh.
    pub polygon: Vec<u32>,
    /// The room is behind the polygon: retail's `portal_side` is 1.
    pub room_is_behind: bool,
}
