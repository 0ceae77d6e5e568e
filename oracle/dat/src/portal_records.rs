//! The records of `client_portal.dat`: shapes that any landblock may use.

use asheron_physics::geometry::HeightTable;
use asheron_scenario::{CylSphere, GfxObj, Hex, Node, Part, Polygon, Setup};

use crate::bytes::Bytes;
use crate::error::Result;
use crate::mesh::{self, Tree};

const HAS_PHYSICS: u32 = 0x1;
const HAS_PARENTS: u32 = 0x1;
const HAS_SCALES: u32 = 0x2;
const ALLOWS_FREE_HEADING: u32 = 0x4;
/// The placement that the client gives a new object, and the one that it falls back on.
const PLACEMENTS: [u32; 2] = [0x65, 0];

/// The shape that any number of indoor cells share.
pub struct CellStruct {
    pub vertices: Vec<[f32; 3]>,
    /// Portals are among these.
    pub drawn_polygons: Vec<Polygon>,
    pub cell_bsp: Node,
    pub physics_polygons: Vec<Polygon>,
    pub physics_bsp: Node,
}

/// The start of the region's record.
pub fn height_table(bytes: &mut Bytes<'_>, _: Hex) -> Result<HeightTable> {
    let (_number, _version, name_length) = (bytes.u32()?, bytes.u32()?, bytes.u16()?);
    bytes.take(name_length.into())?;
    bytes.align();
    let _sizes_of_the_map = bytes.array::<32>()?;
    Ok(HeightTable::new(&bytes.floats()?).ok_or("a land height is outside 0 to 800 m")?)
}

/// Stops before what is only drawn.
pub fn gfxobj(bytes: &mut Bytes<'_>, id: Hex) -> Result<GfxObj> {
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
    Ok(gfxobj)
}

pub fn setup(bytes: &mut Bytes<'_>, id: Hex) -> Result<Setup> {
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
    let placements = bytes.counted(|bytes| {
        let (key, frames) = (bytes.u32()?, bytes.list(count, Bytes::pose)?);
        bytes.counted(skip_hook)?;
        Ok((key, frames))
    })?;
    let placement = |wanted| placements.iter().find(|(key, _)| key == wanted);
    if let Some((_, frames)) = PLACEMENTS.iter().find_map(placement) {
        for (part, frame) in parts.iter_mut().zip(frames) {
            part.frame = *frame;
        }
    }
    Ok(Setup {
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
    })
}

/// An animation hook: a sound, a particle or the like, whose length follows from its type.
fn skip_hook(bytes: &mut Bytes<'_>) -> Result<()> {
    const REPLACE_OBJECT: u32 = 5;
    let (kind, _direction) = (bytes.u32()?, bytes.u32()?);
    let words = match kind {
        0 | 4 | 17 => 0,
        1 | 2 | 6 | 14..=16 | 18 | 25 => 1,
        12 | 19 | 23 => 2,
        8 | 10 | 20 | 22 | 24 => 3,
        7 | 9 | 11 | 21 => 4,
        3 => 7,
        13 | 26 => 10,
        // A part's index, an id whose top bit says that it has four bytes and not two, and padding.
        REPLACE_OBJECT => u32::from(bytes.array::<4>()?[2] >> 7),
        _ => return Err(format!("an animation hook has the type {kind}")),
    };
    bytes.skip_each(words, 4)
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
            mesh::tree(bytes, Tree::Drawing, 0)?;
        }
        bytes.align();
        Ok(shape)
    })
}
