//! `LScape` and the table of indoor cells: every loaded cell, found by its id without hashing.

use super::{Cell, CellRef, EnvCell, LandBlock};
use crate::annotation::retail;
use crate::math::{CellId, landdefs};
use crate::shapes::Polygon;

/// What is loaded of one landblock.
#[derive(Debug, Default)]
struct BlockEntry {
    land: Option<usize>,
    /// In order of id.
    indoor_cells: Vec<CellRef>,
}

/// Geometry that never changes, shared by any number of worlds.
#[derive(Debug, Default)]
pub struct Landscape {
    /// By the landblock's X, then its Y, each only as long as it needs to be.
    grid: Vec<Vec<BlockEntry>>,
    pub blocks: Vec<LandBlock>,
    pub cells: Vec<Cell>,
    /// Every polygon of a BSP tree, by `PolygonId`.
    pub polygons: Vec<Polygon>,
}

fn grown_to<T: Default>(list: &mut Vec<T>, index: u8) -> &mut T {
    let index = usize::from(index);
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

#[retail(bookkeeping)]
impl Landscape {
    #[inline]
    fn entry(&self, id: CellId) -> Option<&BlockEntry> {
        let (x, y) = id.block();
        self.grid.get(usize::from(x))?.get(usize::from(y))
    }

    fn entry_mut(&mut self, id: CellId) -> &mut BlockEntry {
        let (x, y) = id.block();
        grown_to(grown_to(&mut self.grid, x), y)
    }

    /// The landblock of any id in it.
    #[inline]
    pub fn block_of(&self, id: CellId) -> Option<&LandBlock> {
        self.blocks.get(self.entry(id)?.land?)
    }

    pub fn env_cell(&self, id: CellId) -> Option<&EnvCell> {
        let cells = &self.entry(id)?.indoor_cells;
        // The game numbers a landblock's cells without gaps.
        let unless_gaps = usize::from(id.number()).wrapping_sub(0x100);
        let found = match cells.get(unless_gaps) {
            Some(cell) if cell.id == id => unless_gaps,
            _ => cells.binary_search_by_key(&id, |cell| cell.id).ok()?,
        };
        self.cells[cells[found].index as usize].as_env()
    }

    /// The landblock's `index` and `first_cell`, like the cell's `this` below, are the next free.
    pub fn push_landblock(&mut self, block: LandBlock, lcell: impl IntoIterator<Item = Cell>) {
        self.entry_mut(block.id).land = Some(block.index);
        self.blocks.push(block);
        self.cells.extend(lcell);
    }

    pub fn push_env_cell(&mut self, cell: EnvCell) {
        let this = cell.base.this;
        let cells = &mut self.entry_mut(this.id).indoor_cells;
        cells.insert(cells.partition_point(|other| other.id < this.id), this);
        self.cells.push(Cell::Env(cell));
    }

    /// The loaded landblock of a land cell's id.
    #[retail(LScape::get_landblock, 0x0050_5E40, 0x0050_68A0)]
    #[inline]
    pub fn get_landblock(&self, cell_id: CellId) -> Option<&LandBlock> {
        if cell_id.is_indoors() || !landdefs::inbound_valid_cellid(cell_id) {
            return None;
        }
        self.block_of(cell_id)
    }

    /// The loaded land cell of an id.
    #[retail(LScape::get_landcell, 0x0050_5F10, 0x0050_6970)]
    #[inline]
    pub fn get_landcell(&self, cell_id: CellId) -> Option<CellRef> {
        let block = self.get_landblock(cell_id)?;
        Some(CellRef {
            index: block.first_cell + u32::from(cell_id.number()) - 1,
            id: cell_id,
        })
    }
}
