//! `LandDefs`: cell ids, and the grid of land cells that covers the map.

use std::fmt;

use super::real::{floor, floor_to_int};
use super::{EPSILON, F32, Store, Vec3, Wide};
use crate::annotation::{Fields, retail};

/// The side of a land cell, in metres.
pub const CELL_LENGTH: f64 = 24.0;
/// The side of a landblock, in metres.
pub const BLOCK_LENGTH: f64 = 192.0;
/// Land cells along one side of the map.
const MAP_CELLS: i32 = 2040;

/// Names a cell: its landblock's X and Y in the two high bytes, then the cell within it.
///
/// Land cells are numbered `0x0001` to `0x0040`, indoor cells from `0x0100`, and `0xFFFF` is the
/// landblock itself. Zero is no cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Fields)]
pub struct CellId(#[field(hex)] pub u32);

impl CellId {
    pub(crate) const NONE: Self = Self(0);

    /// The number within the landblock.
    #[inline]
    pub(crate) fn number(self) -> u16 {
        self.0 as u16
    }

    /// The landblock's X and Y.
    #[inline]
    pub(crate) fn block(self) -> (u8, u8) {
        ((self.0 >> 24) as u8, (self.0 >> 16) as u8)
    }

    /// The id that retail gives the cell's landblock.
    #[inline]
    pub(crate) fn landblock(self) -> Self {
        Self(self.0 | 0xFFFF)
    }

    /// Whether the id is in the range of indoor cells.
    #[inline]
    pub fn is_indoors(self) -> bool {
        self.number() >= 0x100
    }

    #[inline]
    pub(crate) fn has_valid_number(self) -> bool {
        matches!(self.number(), 1..=0x40 | 0x100..=0xFFFD | 0xFFFF)
    }

    /// A land cell's X and Y within its landblock.
    #[inline]
    pub(crate) fn within_block(self) -> (i32, i32) {
        let index = i32::from(self.number()) - 1;
        (index >> 3, index & 7)
    }

    /// The map coordinates of the landblock's first land cell.
    #[inline]
    fn block_corner(self) -> (i32, i32) {
        let (x, y) = self.block();
        (8 * i32::from(x), 8 * i32::from(y))
    }
}

impl fmt::Display for CellId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010X}", self.0)
    }
}

impl fmt::Debug for CellId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CellId({self})")
    }
}

#[inline]
pub fn is_on_map(x: i32, y: i32) -> bool {
    (0..MAP_CELLS).contains(&x) && (0..MAP_CELLS).contains(&y)
}

/// The map coordinates of a landblock's first cell.
#[retail(LandDefs::blockid_to_lcoord, 0x0043_D680, 0x0043_D820, vectors)]
#[inline]
pub fn blockid_to_lcoord(block_id: CellId, x: &mut i32, y: &mut i32) -> bool {
    if block_id == CellId::NONE {
        return false;
    }
    (*x, *y) = block_id.block_corner();
    is_on_map(*x, *y)
}

/// From the corner of one cell's landblock to that of another's.
#[retail(LandDefs::get_block_offset, 0x0043_E630, 0x0043_E7D0, vectors)]
#[inline]
pub fn get_block_offset(cell_from: CellId, cell_to: CellId) -> Vec3 {
    if cell_from.0 >> 16 == cell_to.0 >> 16 {
        return Vec3::ZERO;
    }
    offset_between_blocks(cell_from, cell_to)
}

#[retail(within = 0x0043_E630)]
#[cold]
fn offset_between_blocks(cell_from: CellId, cell_to: CellId) -> Vec3 {
    let (from_x, from_y) = cell_from.block_corner();
    // With no destination, retail reads the source's id as both coordinates.
    let (to_x, to_y) = if cell_to == CellId::NONE {
        (cell_from.0 as i32, cell_from.0 as i32)
    } else {
        cell_to.block_corner()
    };
    let cells = Wide::new(to_x.wrapping_sub(from_x), to_y.wrapping_sub(from_y), 0.0);
    (cells * CELL_LENGTH).store()
}

/// Whether an id is well formed and on the map.
#[retail(LandDefs::inbound_valid_cellid, 0x0049_79A0, 0x0049_7C80, vectors)]
#[inline]
pub fn inbound_valid_cellid(cell_id: CellId) -> bool {
    let (x, y) = cell_id.block_corner();
    cell_id.has_valid_number() && is_on_map(x, y)
}

/// The map coordinates of a land cell.
#[retail(LandDefs::gid_to_lcoord, 0x0049_7A90, 0x0049_7D70, vectors)]
#[inline]
pub fn gid_to_lcoord(cell_id: CellId, x: &mut i32, y: &mut i32) -> bool {
    if !inbound_valid_cellid(cell_id) || cell_id.is_indoors() {
        return false;
    }
    let (block_x, block_y) = cell_id.block_corner();
    let (cell_x, cell_y) = cell_id.within_block();
    (*x, *y) = (block_x + cell_x, block_y + cell_y);
    is_on_map(*x, *y)
}

/// The land cell at map coordinates; none off the map.
#[retail(LandDefs::lcoord_to_gid, 0x004A_19A0, 0x004A_1CD0, vectors)]
#[inline]
pub fn lcoord_to_gid(x: i32, y: i32) -> CellId {
    if !is_on_map(x, y) {
        return CellId::NONE;
    }
    let (x, y) = (x as u32, y as u32);
    CellId((x >> 3) << 24 | (y >> 3) << 16 | (8 * (x & 7) + (y & 7) + 1))
}

/// Takes the region's 256 terrain heights, stopping at one outside 0 to 800 m.
#[retail(LandDefs::set_height_table, 0x005A_99E0, 0x005A_AA90)]
pub fn set_height_table(land_height_table: &mut [F32; 256], height_table: &[F32; 256]) -> bool {
    for (entry, &height) in land_height_table.iter_mut().zip(height_table) {
        if !(0.0..=1000.0 - 200.0).contains(&height.wide()) {
            return false;
        }
        *entry = height;
    }
    true
}

/// The map coordinates of the land cell under a point of a cell's landblock.
#[retail(LandDefs::get_outside_lcoord, 0x005A_9B00, 0x005A_ABB0, vectors)]
#[inline]
pub fn get_outside_lcoord(cell_id: CellId, loc: Vec3, x: &mut i32, y: &mut i32) -> bool {
    if !cell_id.has_valid_number() {
        return false;
    }
    blockid_to_lcoord(cell_id, x, y);
    *x = x.wrapping_add(floor_to_int(loc.x / CELL_LENGTH));
    *y = y.wrapping_add(floor_to_int(loc.y / CELL_LENGTH));
    is_on_map(*x, *y)
}

/// Whether a circle lies inside its landblock. It may touch the south and west sides.
#[retail(LandDefs::within_block, 0x0050_E800, 0x0050_F2D0, loading)]
pub fn within_block(vc: Vec3, radius: F32) -> bool {
    let far = BLOCK_LENGTH - radius;
    vc.x >= radius && vc.y >= radius && vc.x < far && vc.y < far
}

/// Restates a point in the land cell, and the landblock, that it lies over.
#[retail(LandDefs::adjust_to_outside, 0x005A_9BC0, 0x005A_AC70, vectors)]
#[inline(always)]
pub fn adjust_to_outside(cell_id: &mut CellId, loc: &mut Vec3) -> bool {
    if cell_id.has_valid_number() {
        if loc.x.abs() < EPSILON {
            loc.x = F32::ZERO;
        }
        if loc.y.abs() < EPSILON {
            loc.y = F32::ZERO;
        }
        let (mut x, mut y) = (0, 0);
        if get_outside_lcoord(*cell_id, *loc, &mut x, &mut y) {
            *cell_id = lcoord_to_gid(x, y);
            loc.x = (loc.x - floor(loc.x / BLOCK_LENGTH) * BLOCK_LENGTH).store();
            loc.y = (loc.y - floor(loc.y / BLOCK_LENGTH) * BLOCK_LENGTH).store();
            return true;
        }
    }
    *cell_id = CellId::NONE;
    false
}
