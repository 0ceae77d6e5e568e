//! `CELLARRAY`: the cells that something reaches.

use super::CellRef;
use crate::annotation::{Fields, quirk, retail};
use crate::math::CellId;

/// A cell that is not loaded is listed by its id alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellInfo {
    pub cell_id: CellId,
    pub cell: Option<CellRef>,
}

#[derive(Clone, Debug, Default, Fields)]
pub struct CellArray {
    pub added_outside: bool,
    pub do_not_load_cells: bool,
    pub cells: Vec<CellInfo>,
}

#[retail(bookkeeping)]
impl CellArray {
    #[inline]
    pub fn clear(&mut self) {
        self.cells.clear();
        self.added_outside = false;
    }

    /// Empties it for a search by spheres.
    #[inline]
    pub fn begin_search(&mut self) {
        quirk!(AceCellListKept => return self.added_outside = false);
        self.clear();
    }

    #[inline]
    pub fn lists(&self, cell_id: CellId) -> bool {
        self.cells.iter().any(|listed| listed.cell_id == cell_id)
    }

    /// Lists a cell, once.
    #[retail(CELLARRAY::add_cell, 0x006B_4FF0, 0x006B_5F30, vectors)]
    #[inline]
    pub fn add_cell(&mut self, cell_id: CellId, cell: Option<CellRef>) {
        if !self.lists(cell_id) {
            quirk!(AceCellListPruned => if fill_last_gap(&mut self.cells, CellInfo { cell_id, cell }) { return });
            self.cells.push(CellInfo { cell_id, cell });
        }
    }

    /// Drops a cell, moving the last into its place.
    #[retail(CELLARRAY::remove_cell, 0x006B_4E80, 0x006B_5DC0, vectors)]
    pub fn remove_cell(&mut self, index: usize) {
        if index < self.cells.len() {
            self.cells.swap_remove(index);
        }
    }
}

#[cfg(all(test, feature = "quirks"))]
mod tests {
    use super::*;
    use crate::quirks::Quirks;

    #[test]
    fn cells_that_ace_has_dropped_come_back_in_reverse_order() {
        let quirks: Quirks = "ace-cell-list-kept,ace-cell-list-pruned".parse().unwrap();
        let ids = [0xA9B4_0100, 0xA9B4_0001, 0xA9B4_0002].map(CellId);
        let mut array = CellArray::default();
        quirks.run(|| {
            ids.iter().for_each(|&id| array.add_cell(id, None));
            array.cells[1..].fill(CellInfo::default());
            array.begin_search();
            ids.iter().for_each(|&id| array.add_cell(id, None));
        });
        let listed: Vec<_> = array.cells.iter().map(|it| it.cell_id).collect();
        assert_eq!(listed, [ids[0], ids[2], ids[1]]);
    }
}
