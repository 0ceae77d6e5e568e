//! What the protocol carries. The names are the retail client's.

// Few ports read every field.
#![allow(dead_code)]

use serde::{Deserialize, Serialize};

use crate::motion::MotionTable;

pub type Vec3 = [f32; 3];
/// `[w, x, y, z]`, to be used as given.
pub type Quat = [f32; 4];
/// The normal, then `d`.
pub type Plane = [f32; 4];

/// An id, or a set of bits.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "String", into = "String")]
pub struct Hex(pub u32);

impl TryFrom<String> for Hex {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u32::from_str_radix(text.trim_start_matches("0x"), 16).map(Hex)
    }
}

impl From<Hex> for String {
    fn from(hex: Hex) -> String {
        format!("0x{:08X}", hex.0)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Flag(pub bool);

impl From<u8> for Flag {
    fn from(number: u8) -> Flag {
        Flag(number != 0)
    }
}

impl From<Flag> for u8 {
    fn from(flag: Flag) -> u8 {
        flag.0.into()
    }
}

/// A group of retail's functions; `oracle functions` gives the layer of each.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// Vectors, frames, positions and landblock coordinates.
    Math,
    /// Spheres, cylspheres, polygons and BSP trees.
    Shapes,
    /// Terrain, buildings, indoor cells, and the search for cells.
    Cells,
    /// The sweep: stepping up and down, and sliding.
    Transition,
    /// The update of an object, its commit, and its registration in cells.
    Object,
    /// Root motion, jumps, interpolation, sticking and constraints.
    Motion,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub world: World,
    /// The last scenario had this world too, so geometry that was built for it may be kept.
    pub is_same_world: bool,
    /// They enter after the world's own, and before the mover.
    pub objects: Vec<Object>,
    pub mover: Mover,
    /// The ids of all that is updated, in the order of update. Empty if only the mover is.
    pub updated: Vec<Hex>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct World {
    pub gfxobjs: Vec<GfxObj>,
    pub setups: Vec<Setup>,
    pub landblocks: Vec<Landblock>,
    pub cells: Vec<Cell>,
    pub objects: Vec<Object>,
    #[serde(default)]
    pub motion_tables: Vec<MotionTable>,
    #[serde(default)]
    pub drawn: Vec<Drawn>,
    #[serde(default)]
    pub restrictions: Vec<Restriction>,
}

/// How a gfxobj is drawn, where that decides which cells a part of it reaches.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Drawn {
    pub gfxobj: Hex,
    pub sphere: Option<Sphere>,
    pub always_2d: Flag,
}

/// A cell that a player enters only by leave of the object `house`. 0 is none.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Restriction {
    pub cell: Hex,
    pub house: Hex,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Pose {
    pub origin: Vec3,
    pub quat: Quat,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Position {
    pub objcell_id: Hex,
    /// In metres from the corner of the cell's landblock.
    pub origin: Vec3,
    pub quat: Quat,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CylSphere {
    pub low_pt: Vec3,
    pub height: f32,
    pub radius: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Polygon {
    pub id: i32,
    /// Indices into the vertices of its gfxobj or cell.
    pub vertices: Vec<usize>,
    pub sides_type: i32,
}

/// A leaf has the ids of polygons; a branch has a plane and children. A cell BSP has no spheres.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct BspNode {
    pub leaf: Flag,
    pub solid: Flag,
    pub sphere: Option<Sphere>,
    pub polygons: Vec<i32>,
    pub plane: Option<Plane>,
    pub pos: Option<Box<BspNode>>,
    pub neg: Option<Box<BspNode>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct GfxObj {
    pub id: Hex,
    pub vertices: Vec<Vec3>,
    pub physics_polygons: Vec<Polygon>,
    pub physics_bsp: Option<BspNode>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Part {
    pub gfxobj: Hex,
    pub frame: Pose,
    pub scale: Vec3,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Setup {
    pub id: Hex,
    pub parts: Vec<Part>,
    pub spheres: Vec<Sphere>,
    pub cylspheres: Vec<CylSphere>,
    pub sorting_sphere: Sphere,
    pub height: f32,
    pub radius: f32,
    pub step_up_height: f32,
    pub step_down_height: f32,
    #[serde(default)]
    pub allow_free_heading: Flag,
}

/// Both grids hold 81 entries, at 9x + y.
#[derive(Clone, Debug, Deserialize)]
pub struct Landblock {
    pub id: Hex,
    /// In metres.
    pub heights: Vec<f32>,
    pub terrain: Vec<u16>,
    pub buildings: Vec<Building>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Building {
    pub gfxobj: Hex,
    pub frame: Pose,
    pub portals: Vec<BuildingPortal>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct BuildingPortal {
    pub portal_side: i32,
    pub other_cell_id: Hex,
    pub other_portal_id: i32,
    pub stab_list: Vec<Hex>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Cell {
    pub id: Hex,
    pub frame: Pose,
    pub vertices: Vec<Vec3>,
    pub physics_polygons: Vec<Polygon>,
    pub physics_bsp: Option<BspNode>,
    pub cell_bsp: BspNode,
    pub seen_outside: Flag,
    pub stab_list: Vec<Hex>,
    pub portals: Vec<CellPortal>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct CellPortal {
    /// `0xFFFFFFFF` leads outdoors.
    pub other_cell_id: Hex,
    pub other_portal_id: i32,
    pub portal_side: i32,
    pub polygon: Polygon,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Weenie {
    pub is_player: Flag,
    pub is_creature: Flag,
    pub is_pk: Flag,
    pub is_pk_lite: Flag,
    pub is_impenetrable: Flag,
    /// The local player. Only its weenie answers questions about running and jumping.
    pub is_the_player: Flag,
    pub run_skill: i32,
    pub jump_skill: i32,
    pub strength: i32,
    pub encumb_augmentations: i32,
    pub burden: i32,
    pub stamina: i32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Object {
    /// It need not be unique: static objects from the game's files all have 0.
    pub id: Hex,
    pub setup: Hex,
    pub position: Position,
    pub state: Hex,
    pub scale: f32,
    /// Scale it only after it has entered its cells, and leave its parts where they are.
    #[serde(default)]
    pub scenery: Flag,
    pub weenie: Option<Weenie>,
    pub motion_table: Option<Hex>,
    /// Of another object that is updated. With none it is active, and in the air.
    pub transient_state: Option<Hex>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Mover {
    #[serde(flatten)]
    pub object: Object,
    pub transient_state: Hex,
    #[serde(rename = "m_velocityVector")]
    pub velocity: Vec3,
    #[serde(rename = "m_omegaVector")]
    pub omega: Vec3,
    /// Without one, `calc_acceleration` runs.
    #[serde(rename = "m_accelerationVector")]
    pub acceleration: Option<Vec3>,
    pub elasticity: f32,
    pub friction: f32,
    pub contact_plane: Plane,
    pub contact_plane_cell_id: Hex,
    pub sliding_normal: Vec3,
    pub has_movement_manager: Flag,
    #[serde(default)]
    pub max_speed: f32,
    #[serde(default)]
    pub adjusted_max_speed: f32,
    pub leave_ground_velocity: Option<Vec3>,
}

/// The commands run in this order, up to `set_velocity`. Root motion lasts for this frame only.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub dt: f64,
    pub teleport_hook: Flag,
    pub set_position: Option<SetPosition>,
    pub unconstrain: Flag,
    pub constrain_to: Option<ConstrainTo>,
    pub interpolate_to: Option<InterpolateTo>,
    pub unstick_from_object: Flag,
    pub stick_to_object: Option<Hex>,
    pub set_heading: Option<f32>,
    pub set_velocity: Option<Vec3>,
    pub root_velocity: Option<Vec3>,
    pub root_omega: Option<Vec3>,
    pub root_offset: Option<Vec3>,
    pub root_quat: Option<Quat>,
    pub transition_to: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct SetPosition {
    pub position: Position,
    pub flags: Hex,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct ConstrainTo {
    pub position: Position,
    pub start_distance: f32,
    pub max_distance: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct InterpolateTo {
    pub position: Position,
    pub keep_heading: Flag,
}

/// An object after a frame. What is left `None` is unknown, and is not compared.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct State {
    #[serde(rename = "m_position")]
    pub position: StatePosition,
    #[serde(rename = "m_velocityVector")]
    pub velocity: Option<Vec3>,
    #[serde(rename = "m_accelerationVector")]
    pub acceleration: Option<Vec3>,
    #[serde(rename = "m_omegaVector")]
    pub omega: Option<Vec3>,
    pub cached_velocity: Option<Vec3>,
    pub transient_state: Option<Hex>,
    pub contact_plane: Option<Plane>,
    pub contact_plane_cell_id: Option<Hex>,
    pub sliding_normal: Option<Vec3>,
    pub update_time: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct StatePosition {
    pub objcell_id: Option<Hex>,
    pub origin: Option<Vec3>,
    pub quat: Option<Quat>,
}

/// A static object that a mover in `cell` is tested against.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Registration {
    pub cell: Hex,
    pub setup: Hex,
    /// The object's, in its own landblock.
    pub origin: Vec3,
    /// From a port that registers parts one by one.
    pub part: Option<usize>,
}
