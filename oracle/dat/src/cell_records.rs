//! The records of `client_cell_1.dat`: terrain, and what stands where.

use asheron_physics::geometry::HeightTable;
use asheron_physics::loading::StaticObject;
use asheron_scenario::{
    Building, BuildingPortal, Cell, CellPortal, Hex, Landblock, Pose, Restriction,
};

use crate::bytes::Bytes;
use crate::error::Result;
use crate::portal_records::CellStruct;

const SEEN_OUTSIDE: u32 = 0x1;
const HAS_STATICS: u32 = 0x2;
const HAS_HOUSE: u32 = 0x8;
const HAS_RESTRICTIONS: u16 = 0x1;
const FACES_INWARDS: u16 = 0x2;
const LEADS_OUTDOORS: u16 = 0x4;

#[derive(Default)]
pub struct LandblockInfo {
    pub statics: Vec<StaticObject>,
    /// Their `gfxobj` may be a setup.
    pub buildings: Vec<Building>,
    /// Of its land cells.
    pub restrictions: Vec<Restriction>,
}

/// An indoor cell without its shape.
pub struct EnvCell {
    id: Hex,
    pub environment: Hex,
    pub shape: usize,
    frame: Pose,
    seen_outside: bool,
    /// Each one's flags, polygon, other cell and other portal.
    portals: Vec<[u16; 4]>,
    stab_list: Vec<Hex>,
    pub statics: Vec<StaticObject>,
    /// The id of the house that restricts it, or 0.
    pub house: Hex,
}

/// The `portal_side` that a portal's flags stand for.
pub fn portal_side(flags: u16) -> i32 {
    i32::from(flags & FACES_INWARDS == 0)
}

/// The cell of this number, in the same landblock as `of`.
pub fn neighbour(of: Hex, number: u16) -> Hex {
    Hex(of.0 & 0xFFFF_0000 | u32::from(number))
}

/// Every portal's record begins with four 16-bit numbers.
fn portal(bytes: &mut Bytes<'_>) -> Result<[u16; 4]> {
    Ok([bytes.u16()?, bytes.u16()?, bytes.u16()?, bytes.u16()?])
}

fn static_object(bytes: &mut Bytes<'_>) -> Result<StaticObject> {
    Ok(StaticObject {
        model: bytes.u32()?,
        frame: bytes.frame()?,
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
    // It is too low in some landblocks, and the client uses it only to fetch cells ahead of time.
    let _count_of_rooms = bytes.u32()?;
    let statics = bytes.counted(static_object)?;
    let (count, flags) = (bytes.u16()?, bytes.u16()?);
    let buildings = bytes.list(count, |bytes| {
        let (gfxobj, frame, _leaves) = (Hex(bytes.u32()?), bytes.pose()?, bytes.u32()?);
        let portals = bytes.counted(|bytes| building_portal(bytes, id))?;
        Ok(Building {
            gfxobj,
            frame,
            portals,
        })
    })?;
    let mut restrictions = Vec::new();
    if flags & HAS_RESTRICTIONS != 0 {
        let (count, _buckets) = (bytes.u16()?, bytes.u16()?);
        restrictions = bytes.list(count, |bytes| {
            let [cell, house] = bytes.words()?.map(Hex);
            Ok(Restriction { cell, house })
        })?;
    }
    // The client looks up only its own land cells. A room's house is in the room's record.
    let land_cells = neighbour(id, 1)..=neighbour(id, 64);
    restrictions.retain(|it| land_cells.contains(&it.cell));
    Ok(LandblockInfo {
        statics,
        buildings,
        restrictions,
    })
}

fn building_portal(bytes: &mut Bytes<'_>, landblock: Hex) -> Result<BuildingPortal> {
    let [flags, other_cell, other_portal, count] = portal(bytes)?;
    let stab_list = bytes.list(count, |bytes| Ok(neighbour(landblock, bytes.u16()?)))?;
    bytes.align();
    Ok(BuildingPortal {
        portal_side: portal_side(flags),
        other_cell_id: neighbour(landblock, other_cell),
        other_portal_id: other_portal.cast_signed().into(),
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
        environment: Hex(0x0D00_0000 | u32::from(bytes.u16()?)),
        shape: bytes.u16()?.into(),
        frame: bytes.pose()?,
        portals: bytes.list(portals, portal)?,
        stab_list: bytes.list(stabs, |bytes| Ok(neighbour(id, bytes.u16()?)))?,
        statics: match flags & HAS_STATICS {
            0 => Vec::new(),
            _ => bytes.counted(static_object)?,
        },
        house: match flags & HAS_HOUSE {
            0 => Hex(0),
            _ => Hex(bytes.u32()?),
        },
    })
}

impl EnvCell {
    /// `None` if a portal names a polygon that the shape lacks.
    pub fn with_shape(&self, shape: &CellStruct) -> Option<Cell> {
        let portal = |&[flags, polygon, other_cell, other_portal]: &[u16; 4]| {
            let mut polygons = shape.drawn_polygons.iter();
            Some(CellPortal {
                other_cell_id: match flags & LEADS_OUTDOORS {
                    0 => neighbour(self.id, other_cell),
                    _ => Hex(u32::MAX),
                },
                other_portal_id: other_portal.cast_signed().into(),
                portal_side: portal_side(flags),
                polygon: polygons.find(|it| it.id == i32::from(polygon))?.clone(),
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
