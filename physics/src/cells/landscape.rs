//! `LScape` and the table of indoor cells: every loaded cell, found by its id without hashing.

use super::{Cell, CellRef, EnvCell, LandBlock, Polygons};
use crate::annotation::retail;
use crate::math::{CellId, landdefs};

/// What is loaded of one landblock.
#[derive(Clone, Debug, Default)]
struct BlockEntry {
    land: Option<usize>,
    /// In order of id.
    indoor_cells: Vec<CellRef>,
}

/// Geometry that any number of worlds may share. A loader changes only a copy that is its own.
#[derive(Clone, Debug, Default)]
pub struct Landscape {
    /// By the landblock's X, then its Y, each only as long as it needs to be.
    grid: Vec<Vec<BlockEntry>>,
    pub blocks: Vec<LandBlock>,
    pub cells: Vec<Cell>,
    pub polygons: Polygons,
    /// The places in `blocks` and in `cells` of what has been unloaded, to be used again.
    free_blocks: Vec<usize>,
    free_rooms: Vec<u32>,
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

    /// The `index` and `first_cell` that the next landblock must have.
    pub fn next_block(&self) -> (usize, u32) {
        match self.free_blocks.last() {
            Some(&index) => (index, self.blocks[index].first_cell),
            None => (self.blocks.len(), self.cells.len() as u32),
        }
    }

    /// The index that the next indoor cell must have.
    pub fn next_room(&self) -> u32 {
        (self.free_rooms.last().copied()).unwrap_or(self.cells.len() as u32)
    }

    fn put(&mut self, cell: Cell) {
        match self.cells.get_mut(cell.base().this.index as usize) {
            Some(unloaded) => *unloaded = cell,
            None => self.cells.push(cell),
        }
    }

    pub fn push_landblock(&mut self, block: LandBlock, lcell: impl IntoIterator<Item = Cell>) {
        self.entry_mut(block.id).land = Some(block.index);
        match self.free_blocks.pop() {
            Some(index) => self.blocks[index] = block,
            None => self.blocks.push(block),
        }
        lcell.into_iter().for_each(|cell| self.put(cell));
    }

    pub fn push_env_cell(&mut self, cell: EnvCell) {
        let this = cell.base.this;
        let cells = &mut self.entry_mut(this.id).indoor_cells;
        cells.insert(cells.partition_point(|other| other.id < this.id), this);
        self.free_rooms.pop();
        self.put(Cell::Env(cell));
    }

    pub fn remove_landblock(&mut self, id: CellId) {
        let index = self.entry_mut(id).land.take();
        self.free_blocks.extend(index);
    }

    pub fn remove_env_cell(&mut self, id: CellId) {
        let cells = &mut self.entry_mut(id).indoor_cells;
        if let Ok(found) = cells.binary_search_by_key(&id, |cell| cell.id) {
            let index = cells.remove(found).index;
            if cells.is_empty() {
                cells.shrink_to_fit();
            }
            self.free_rooms.push(index);
        }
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
