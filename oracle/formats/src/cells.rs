//! What the id of a cell says.

use asheron_physics::{BLOCK_LENGTH, CELL_LENGTH};
use asheron_scenario::{Hex, WorldFile};

/// The side of a landblock.
pub const LANDBLOCK_METRES: f32 = BLOCK_LENGTH as f32;
/// The side of a land cell.
pub const CELL_METRES: f32 = CELL_LENGTH as f32;

/// The id, ending in 0000, of a cell's landblock.
pub fn landblock_of(cell: Hex) -> Hex {
    Hex(cell.0 & 0xFFFF_0000)
}

pub fn is_outdoors(cell: Hex) -> bool {
    cell.0 & 0xFFFF < 0x100
}

/// Whether a cell is the room `place`, or in the landblock of the land cell `place`.
pub fn is_within(cell: Hex, place: Hex) -> bool {
    cell == place || (is_outdoors(place) && landblock_of(cell) == landblock_of(place))
}

/// A landblock and those of its eight neighbours that are on the map.
pub fn with_neighbours(landblock: Hex) -> impl Iterator<Item = Hex> {
    let [x, y, ..] = landblock.0.to_be_bytes();
    let near = |middle: u8| middle.saturating_sub(1)..=middle.saturating_add(1).min(0xFE);
    near(x).flat_map(move |x| near(y).map(move |y| Hex(u32::from_be_bytes([x, y, 0, 0]))))
}

/// One id for all of a landblock's outdoors, and one for its rooms: they load the same.
pub fn representative(cell: Hex) -> Hex {
    Hex(landblock_of(cell).0 | if is_outdoors(cell) { 1 } else { 0x100 })
}

pub fn has_cell(world: &WorldFile, id: Hex) -> bool {
    if matches!(id.0 & 0xFFFF, 1..=64) {
        let mut landblocks = world.landblocks.iter();
        landblocks.any(|landblock| landblock_of(landblock.id) == landblock_of(id))
    } else {
        world.cells.iter().any(|cell| cell.id == id)
    }
}

/// The cell under a point. `None` outside the landblock, where the client drops a static object.
pub fn land_cell(landblock: Hex, [x, y, _]: [f32; 3]) -> Option<Hex> {
    let index = |metres: f32| {
        let cells = (f64::from(metres) / CELL_LENGTH).floor();
        (0.0..8.0).contains(&cells).then_some(cells as u32)
    };
    Some(Hex(landblock.0 + 8 * index(x)? + index(y)? + 1))
}
