//! `LScape`: which landblocks are loaded, and the pass that follows each change of the player's cell.

use std::collections::BTreeMap;

use super::block::Block;
use super::rooms::Rooms;
use super::statics::Static;
use crate::annotation::retail;
use crate::api::loading::Database;
use crate::math::{CellId, Position};
use crate::scene::Scene;

/// How many landblocks retail draws on each side of the player's.
const MID_RADIUS: i32 = 5;

#[derive(Debug, Default)]
pub struct LScape {
    /// Those at full detail. No others get cells or objects.
    pub blocks: BTreeMap<CellId, Block>,
    pub rooms: Rooms,
}

/// How many cells a square of a landblock's terrain spans, and on which side, as retail's
/// `LandDefs::Direction`, it meets coarser terrain.
#[retail(LScape::get_block_orient, 0x0050_4F90, 0x0050_59F0, loading)]
fn get_block_orient(ix: i32, iy: i32) -> (i32, u32) {
    let (x, y) = (ix - MID_RADIUS, iy - MID_RADIUS);
    let size = match x.abs().max(y.abs()) {
        0 | 1 => 1,
        2 => 2,
        3 | 4 => 4,
        _ => return (8, 0),
    };
    let [within, north, south] = if x == size {
        [3, 7, 8]
    } else if x == -size {
        [4, 5, 6]
    } else {
        [0, 1, 2]
    };
    if y == size {
        (size, north)
    } else if y == -size {
        (size, south)
    } else {
        (size, within)
    }
}

/// The landblocks that are at full detail when the player is in a cell.
fn at_full_detail(cell: CellId) -> Vec<CellId> {
    let (x, y) = cell.block();
    let on_map = |middle, index: i32| {
        let place = u8::try_from(i32::from(middle) + index - MID_RADIUS);
        place.ok().filter(|&it| it != 0xFF)
    };
    let mut ids = Vec::new();
    for ix in 0..=2 * MID_RADIUS {
        for iy in 0..=2 * MID_RADIUS {
            if let (Some(x), Some(y), (1, _)) =
                (on_map(x, ix), on_map(y, iy), get_block_orient(ix, iy))
            {
                ids.push(CellId(u32::from_be_bytes([x, y, 0xFF, 0xFF])));
            }
        }
    }
    ids
}

#[retail(loading)]
impl LScape {
    /// Has just these landblocks loaded, with their buildings.
    fn keep_blocks(&mut self, scene: &mut Scene, db: &mut Database, ids: &[CellId]) {
        for (_, block) in self.blocks.extract_if(.., |id, _| !ids.contains(id)) {
            block.unload(scene);
        }
        for &id in ids {
            if scene.landscape.block_of(id).is_none() {
                self.blocks
                    .extend(Block::load(scene, db, id).map(|block| (id, block)));
            }
        }
    }

    /// Loads the rooms of every landblock's buildings, and then gives each landblock its objects.
    #[retail(LScape::grab_visible_cells, 0x0050_4EC0, 0x0050_5920)]
    fn grab_visible_cells(&mut self, scene: &mut Scene, db: &mut Database) {
        for block in self.blocks.values() {
            block.grab_visible_cells(scene, db, &mut self.rooms);
        }
        for block in self.blocks.values_mut() {
            block.init_static_objs(scene, db);
        }
    }

    /// Loads an indoor cell and all that it sees, and the outdoors only if that sees it.
    #[retail(CEnvCell::grab_visible_cells, 0x0052_E220, 0x0052_EE80)]
    fn grab_cells_seen_from(&mut self, scene: &mut Scene, db: &mut Database, p: &Position) {
        self.rooms.add_visible_cell(scene, db, p.objcell_id);
        let Some(cell) = scene.landscape.env_cell(p.objcell_id) else {
            return;
        };
        let (stab_list, seen_outside) = (cell.stab_list.clone(), cell.seen_outside);
        self.rooms.grab_visible(scene, db, &stab_list);
        if seen_outside {
            self.keep_blocks(scene, db, &at_full_detail(p.get_outside_cell_id()));
            self.grab_visible_cells(scene, db);
        } else {
            self.keep_blocks(scene, db, &[]);
        }
    }

    /// What `CellManager::ChangePosition` does for the physics when the player changes cell.
    pub fn change_position(&mut self, scene: &mut Scene, db: &mut Database, p: &Position) {
        if !p.objcell_id.is_indoors() {
            return self.load(scene, db, &at_full_detail(p.objcell_id), &[]);
        }
        self.rooms.release_all();
        self.grab_cells_seen_from(scene, db, p);
        self.rooms.flush_cells(scene, db);
    }

    /// One pass over these landblocks, and then one for the rooms that they do not bring.
    pub fn load(
        &mut self,
        scene: &mut Scene,
        db: &mut Database,
        blocks: &[CellId],
        rooms: &[CellId],
    ) {
        self.rooms.release_all();
        self.keep_blocks(scene, db, blocks);
        self.grab_visible_cells(scene, db);
        self.rooms.flush_cells(scene, db);
        if !rooms.is_empty() {
            self.rooms.grab_visible(scene, db, rooms);
            self.rooms.flush_cells(scene, db);
        }
    }

    /// In the order of entry.
    pub fn statics(&self) -> Vec<Static> {
        let outdoors = self.blocks.values().map(|block| &block.static_objects);
        let indoors = self
            .rooms
            .loaded
            .values()
            .flat_map(|room| &room.static_objects);
        let mut all: Vec<_> = outdoors.chain(indoors).flatten().copied().collect();
        all.sort_by_key(|it| it.number);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terrain_gets_coarser_in_rings_whose_rims_face_outwards() {
        let orient = |x, y| get_block_orient(MID_RADIUS + x, MID_RADIUS + y);
        let rim = [
            (0, 1),
            (0, -1),
            (1, 0),
            (-1, 0),
            (-1, 1),
            (-1, -1),
            (1, 1),
            (1, -1),
        ];
        assert_eq!(rim.map(|(x, y)| orient(x, y).1), [1, 2, 3, 4, 5, 6, 7, 8]);
        let eastwards = [0, 1, 2, 3, 4, 5].map(|x| orient(x, 0));
        assert_eq!(eastwards, [(1, 0), (1, 3), (2, 3), (4, 0), (4, 3), (8, 0)]);
    }
}
