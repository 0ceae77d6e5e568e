//! What the id of a cell says.

use asheron_scenario::{Hex, WorldFile};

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
