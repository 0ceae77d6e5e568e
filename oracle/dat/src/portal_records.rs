//! The records of `client_portal.dat`: shapes that any landblock may use.

use std::collections::BTreeMap;

use asheron_physics::Frame;
use asheron_physics::loading::Degrade;
use asheron_scenario::{CylSphere, GfxObj, Hex, Node, Part, Polygon, Setup, Sphere};

use crate::bytes::Bytes;
use crate::error::Result;
use crate::mesh::{self, Tree};
use crate::motion_records::part_frames;

const HAS_PHYSICS: u32 = 0x1;
const HAS_DRAWING: u32 = 0x2;
const HAS_DEGRADES: u32 = 0x8;
const HAS_PARENTS: u32 = 0x1;
const HAS_SCALES: u32 = 0x2;
const ALLOWS_FREE_HEADING: u32 = 0x4;

pub struct GfxObjFile {
    pub gfxobj: GfxObj,
    /// Only of one with no physics BSP tree: nothing reads it otherwise.
    pub drawing_sphere: Option<Sphere>,
    pub degrades: u32,
}

pub struct SetupFile {
    /// Its parts are not posed.
    pub setup: Setup,
    pub placements: BTreeMap<u32, Vec<Frame>>,
    pub default_animation: u32,
    pub default_script: u32,
    pub default_motion_table: u32,
}

/// The shape that any number of indoor cells share.
pub struct CellStruct {
    pub vertices: Vec<[f32; 3]>,
    /// Portals are among these.
    pub drawn_polygons: Vec<Polygon>,
    pub cell_bsp: Node,
    pub physics_polygons: Vec<Polygon>,
    pub physics_bsp: Node,
}

pub fn gfxobj(bytes: &mut Bytes<'_>, id: Hex) -> Result<GfxObjFile> {
    let (flags, surfaces) = (bytes.u32()?, bytes.packed_count()?);
    bytes.skip_each(surfaces, 4)?;
    let mut gfxobj = GfxObj {
        id,
        vertices: mesh::vertices(bytes)?,
        physics_polygons: Vec::new(),
        physics_bsp: None,
    };
    if flags & HAS_PHYSICS != 0 {
        let count = bytes.packed_count()?;
        gfxobj.physics_polygons = bytes.list(count, mesh::polygon)?;
        gfxobj.physics_bsp = Some(mesh::tree(bytes, Tree::Physics, 0)?);
    }
    let (_sort_center, mut drawing_sphere) = (bytes.floats::<3>()?, None);
    if flags & HAS_DRAWING != 0 {
        let count = bytes.packed_count()?;
        bytes.list(count, |bytes| mesh::polygon(bytes).map(drop))?;
        drawing_sphere = Some(mesh::drawing_sphere(bytes)?).filter(|_| flags & HAS_PHYSICS == 0);
    }
    Ok(GfxObjFile {
        gfxobj,
        drawing_sphere,
        degrades: if flags & HAS_DEGRADES != 0 {
            bytes.u32()?
        } else {
            0
        },
    })
}

pub fn degrades(bytes: &mut Bytes<'_>, _: Hex) -> Result<Vec<Degrade>> {
    bytes.counted(|bytes| {
        let [gfxobj, mode, _nearest, _ideal, _farthest] = bytes.words()?;
        Ok(Degrade { gfxobj, mode })
    })
}

pub fn setup(bytes: &mut Bytes<'_>, id: Hex) -> Result<SetupFile> {
    let (flags, count) = (bytes.u32()?, bytes.u32()?);
    let mut parts = bytes.list(count, |bytes| Ok(Part::of(Hex(bytes.u32()?))))?;
    if flags & HAS_PARENTS != 0 {
        bytes.skip_each(count, 4)?;
    }
    if flags & HAS_SCALES != 0 {
        for part in &mut parts {
            part.scale = bytes.floats()?;
        }
    }
    let _holding_locations = bytes.counted(Bytes::array::<36>)?;
    let _connection_points = bytes.counted(Bytes::array::<36>)?;
    let placements = bytes.counted(|bytes| Ok((bytes.u32()?, part_frames(bytes, count)?)))?;
    let setup = Setup {
        id,
        parts,
        cylspheres: bytes.counted(|bytes| {
            Ok(CylSphere {
                low_pt: bytes.floats()?,
                radius: bytes.f32()?,
                height: bytes.f32()?,
            })
        })?,
        spheres: bytes.counted(Bytes::sphere)?,
        height: bytes.f32()?,
        radius: bytes.f32()?,
        step_up_height: bytes.f32()?,
        step_down_height: bytes.f32()?,
        sorting_sphere: bytes.sphere()?,
        allow_free_heading: flags & ALLOWS_FREE_HEADING != 0,
    };
    let (_selection_sphere, _lights) = (bytes.sphere()?, bytes.counted(Bytes::array::<48>)?);
    let [default_animation, default_script, default_motion_table] = bytes.words()?;
    Ok(SetupFile {
        setup,
        placements: placements.into_iter().collect(),
        default_animation,
        default_script,
        default_motion_table,
    })
}

/// Like the client, a cell finds its shape by its place in this list.
pub fn environment(bytes: &mut Bytes<'_>, _: Hex) -> Result<Vec<CellStruct>> {
    bytes.counted(|bytes| {
        let [_id, drawn, solid, portals] = bytes.words()?;
        let vertices = mesh::vertices(bytes)?;
        let drawn_polygons = bytes.list(drawn, mesh::polygon)?;
        bytes.skip_each(portals, 2)?;
        bytes.align();
        let shape = CellStruct {
            vertices,
            drawn_polygons,
            cell_bsp: mesh::tree(bytes, Tree::Cell, 0)?,
            physics_polygons: bytes.list(solid, mesh::polygon)?,
            physics_bsp: mesh::tree(bytes, Tree::Physics, 0)?,
        };
        if bytes.u32()? != 0 {
            mesh::drawing_sphere(bytes)?;
        }
        bytes.align();
        Ok(shape)
    })
}
