//! The records of `client_cell_1.dat`: terrain, and what stands where.

use asheron_physics::geometry::HeightTable;
use asheron_scenario::{Building, BuildingPortal, Cell, CellPortal, Hex, Landblock, Pose};

use crate::bytes::Bytes;
use crate::error::{Error, Result};
use crate::portal_records::CellStruct;

const SEEN_OUTSIDE: u32 = 0x1;
const HAS_STATICS: u32 = 0x2;
const FACES_INWARDS: u16 = 0x2;
const LEADS_OUTDOORS: u16 = 0x4;

/// A static object: a setup or a gfxobj, and where it stands.
#[derive(Clone, Copy)]
pub struct Static {
    pub model: Hex,
    pub pose: Pose,
}

#[derive(Default)]
pub struct LandblockInfo {
    /// They are numbered from 0x100.
    pub rooms: u32,
    pub statics: Vec<Static>,
    /// Their `gfxobj` may be a setup.
    pub buildings: Vec<Building>,
}

/// An indoor cell without its shape.
pub struct EnvCell {
    id: Hex,
    pub environment: u32,
    pub shape: usize,
    frame: Pose,
    seen_outside: bool,
    portals: Vec<Portal>,
    stab_list: Vec<Hex>,
    pub statics: Vec<Static>,
}

struct Portal {
    flags: u16,
    polygon: u16,
    other_cell: Hex,
    other_portal: i16,
}

/// The `portal_side` that a portal's flags stand for.
pub fn portal_side(flags: u16) -> i32 {
    i32::from(flags & FACES_INWARDS == 0)
}

/// A cell of the same landblock as `of`.
fn neighbour(bytes: &mut Bytes<'_>, of: Hex) -> Result<Hex> {
    Ok(Hex(of.0 & 0xFFFF_0000 | u32::from(bytes.u16()?)))
}

fn static_object(bytes: &mut Bytes<'_>) -> Result<Static> {
    Ok(Static {
        model: Hex(bytes.u32()?),
        pose: bytes.pose()?,
    })
}

pub fn landblock(bytes: &mut Bytes<'_>, id: Hex, table: &HeightTable) -> Result<Landblock> {
    let _has_info = bytes.u32()?;
    Ok(Landblock {
        id,
        terrain: bytes.list(81_u32, Bytes::u16)?,
        heights: table.heights(&bytes.array()?).to_vec(),
        buildings: Vec::new(),
    })
}

pub fn landblock_info(bytes: &mut Bytes<'_>, id: Hex) -> Result<LandblockInfo> {
    let rooms = bytes.u32()?;
    if rooms > 0xFFFE - 0x100 {
        return Err(Error::new(format_args!(
            "it has a count of {rooms} cells, more than there are ids for"
        )));
    }
    let statics = bytes.counted(static_object)?;
    let (count, _has_restrictions) = (bytes.u16()?, bytes.u16()?);
    let buildings = bytes.list(count, |bytes| {
        let (gfxobj, frame, _leaves) = (Hex(bytes.u32()?), bytes.pose()?, bytes.u32()?);
        let portals = bytes.counted(|bytes| building_portal(bytes, id))?;
        Ok(Building {
            gfxobj,
            frame,
            portals,
        })
    })?;
    Ok(LandblockInfo {
        rooms,
        statics,
        buildings,
    })
}

fn building_portal(bytes: &mut Bytes<'_>, landblock: Hex) -> Result<BuildingPortal> {
    let (flags, other_cell_id) = (bytes.u16()?, neighbour(bytes, landblock)?);
    let (other_portal, count) = (bytes.u16()?.cast_signed(), bytes.u16()?);
    let stab_list = bytes.list(count, |bytes| neighbour(bytes, landblock))?;
    bytes.align();
    Ok(BuildingPortal {
        portal_side: portal_side(flags),
        other_cell_id,
        other_portal_id: other_portal.into(),
        stab_list,
    })
}

pub fn env_cell(bytes: &mut Bytes<'_>, id: Hex) -> Result<EnvCell> {
    let (flags, _id_again) = (bytes.u32()?, bytes.u32()?);
    let (surfaces, portals, stabs) = (bytes.u8()?, bytes.u8()?, bytes.u16()?);
    bytes.skip_each(surfaces.into(), 2)?;
    Ok(EnvCell {
        id,
        seen_outside: flags & SEEN_OUTSIDE != 0,
        environment: 0x0D00_0000 | u32::from(bytes.u16()?),
        shape: bytes.u16()?.into(),
        frame: bytes.pose()?,
        portals: bytes.list(portals, |bytes| {
            Ok(Portal {
                flags: bytes.u16()?,
                polygon: bytes.u16()?,
                other_cell: neighbour(bytes, id)?,
                other_portal: bytes.u16()?.cast_signed(),
            })
        })?,
        stab_list: bytes.list(stabs, |bytes| neighbour(bytes, id))?,
        statics: match flags & HAS_STATICS {
            0 => Vec::new(),
            _ => bytes.counted(static_object)?,
        },
    })
}

impl EnvCell {
    /// `None` if a portal names a polygon that the shape lacks.
    pub fn with_shape(&self, shape: &CellStruct) -> Option<Cell> {
        let portal = |portal: &Portal| {
            let mut polygons = shape.drawn_polygons.iter();
            let polygon = polygons.find(|polygon| polygon.id == i32::from(portal.polygon))?;
            Some(CellPortal {
                other_cell_id: match portal.flags & LEADS_OUTDOORS {
                    0 => portal.other_cell,
                    _ => Hex(u32::MAX),
                },
                other_portal_id: portal.other_portal.into(),
                portal_side: portal_side(portal.flags),
                polygon: polygon.clone(),
            })
        };
        Some(Cell {
            id: self.id,
            frame: self.frame,
            vertices: shape.vertices.clone(),
            physics_polygons: shape.physics_polygons.clone(),
            physics_bsp: Some(shape.physics_bsp.clone()),
            cell_bsp: shape.cell_bsp.clone(),
            seen_outside: self.seen_outside,
            stab_list: self.stab_list.clone(),
            portals: self.portals.iter().map(portal).collect::<Option<_>>()?,
        })
    }
}
