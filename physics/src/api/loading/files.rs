//! The records that a loader asks for.

use std::collections::BTreeMap;

use crate::geometry::{AnimationFrames, GfxObj, IndoorCell, Landblock, MotionTable, Setup};
use crate::{CellId, Frame};

/// A record, or `None` if the files have none of that id. An error says why one cannot be read.
pub type Read<T> = Result<Option<T>, String>;

/// The game's data files. A loader checks what it is given, and keeps what it may need again.
///
/// # Errors
/// Each method fails if its record is damaged, with a message that names the file and the cause.
pub trait GameFiles: Send {
    /// From the region: the ids of scenes, by terrain type and then by scene type.
    fn scene_types(&mut self) -> Result<Vec<Vec<Vec<u32>>>, String>;
    /// What may be scattered around one vertex of terrain.
    fn scene(&mut self, id: u32) -> Read<Vec<SceneObject>>;
    /// The landblock whose id ends in `FFFF`, with its `LandblockInfo`.
    fn landblock(&mut self, id: CellId) -> Read<LandblockRecord>;
    /// An indoor cell, with its shape.
    fn cell(&mut self, id: CellId) -> Read<CellRecord>;
    /// A setup.
    fn setup(&mut self, id: u32) -> Read<SetupRecord>;
    /// A gfxobj.
    fn gfxobj(&mut self, id: u32) -> Read<GfxObjRecord>;
    /// A degrade table, from its most detailed level.
    fn degrades(&mut self, id: u32) -> Read<Vec<Degrade>>;
    /// A motion table.
    fn motion_table(&mut self, id: u32) -> Read<MotionTable>;
    /// An animation.
    fn animation(&mut self, id: u32) -> Read<AnimationFrames>;
}

/// An entry of a landblock's or a room's list of static objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaticObject {
    /// The id of a setup or a gfxobj.
    pub model: u32,
    /// Local to the landblock.
    pub frame: Frame,
}

/// A landblock, and what is listed as standing on it.
#[derive(Clone, Debug)]
pub struct LandblockRecord {
    /// The `gfxobj` of a building may be a setup.
    pub landblock: Landblock,
    /// In the file's order.
    pub statics: Vec<StaticObject>,
}

/// A room, and what stands in it.
#[derive(Clone, Debug)]
pub struct CellRecord {
    /// With its shape.
    pub cell: IndoorCell,
    /// In the file's order.
    pub statics: Vec<StaticObject>,
}

/// A setup, with all its poses. An id of 0 means none.
#[derive(Clone, Debug, Default)]
pub struct SetupRecord {
    /// The frames of its parts are not used.
    pub setup: Setup,
    /// By placement id, the frame of each part.
    pub placements: BTreeMap<u32, Vec<Frame>>,
    /// It poses the parts, in place of any placement.
    pub default_animation: u32,
    /// It only shows in a static object's state.
    pub default_script: u32,
    /// The table that the game gives a creature of this shape.
    pub default_motion_table: u32,
    /// Lets it load with no parts, which retail refuses. For files that are not the game's.
    pub may_lack_parts: bool,
}

/// A gfxobj.
#[derive(Clone, Debug, Default)]
pub struct GfxObjRecord {
    /// Its `always_2d` is not used: the degrade table decides that.
    pub gfxobj: GfxObj,
    /// The id of its degrade table, or 0.
    pub degrades: u32,
}

/// One level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Degrade {
    /// What is drawn, and at the first level what collides.
    pub gfxobj: u32,
    /// All but 1 are billboards.
    pub mode: u32,
}

/// One entry of a scene: retail's `ObjectDesc`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneObject {
    /// The id of a setup or a gfxobj.
    pub model: u32,
    /// From the vertex. The terrain decides the height.
    pub frame: Frame,
    /// The chance that it is there, from 0 to 1.
    pub frequency: f32,
    /// The most that is added to its X and its Y.
    pub displacement: [f32; 2],
    /// The least and the greatest.
    pub scale: [f32; 2],
    /// The greatest heading, in degrees.
    pub max_rotation: f32,
    /// The least and the greatest Z of the ground's normal.
    pub slope: [f32; 2],
    /// It faces up the slope.
    pub aligns: bool,
    /// The server makes it, and the client does not.
    pub is_weenie: bool,
}
