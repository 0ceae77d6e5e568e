//! Water on the terrain: which cells have it, and how far a mover sinks.

use super::{LandBlock, LandCell};
use crate::annotation::{Fields, quirk, retail};
use crate::math::landdefs::CELL_LENGTH;
use crate::math::{CellId, F32, Vec3};
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub enum WaterType {
    #[default]
    Dry = 0,
    Partial = 1,
    Entire = 2,
}

/// A landblock's 81 terrain words, at index 9x + y.
#[derive(Clone, Debug, Fields)]
pub struct Terrain {
    #[field("terrain")]
    pub words: [u16; 81],
}

impl Default for Terrain {
    fn default() -> Self {
        Self { words: [0; 81] }
    }
}

#[retail]
impl Terrain {
    fn is_water(&self, x: i32, y: i32) -> bool {
        self.words
            .get((9 * x + y) as usize)
            .is_some_and(|word| matches!((word >> 2) & 0x1F, 16..=20))
    }

    /// How many of a cell's four corners are water: none, some or all.
    #[retail(
        CLandBlockStruct::CalcCellWater,
        0x0053_1550,
        0x0053_2290,
        vectors,
        loading
    )]
    pub fn calc_cell_water(&self, cell_x: i32, cell_y: i32) -> WaterType {
        let (mut has_water, mut all_water) = (false, true);
        for x in cell_x..=cell_x + 1 {
            for y in cell_y..=cell_y + 1 {
                if self.is_water(x, y) {
                    has_water = true;
                } else {
                    all_water = false;
                }
            }
        }
        WaterType::of(has_water, all_water)
    }

    /// The depth in a cell that is partly water, by the corner nearest the point.
    #[retail(
        CLandBlockStruct::calc_water_depth,
        0x0053_15F0,
        0x0053_2330,
        lost_comparison,
        vectors
    )]
    pub fn calc_water_depth(&self, cell_id: CellId, point: Vec3) -> f64 {
        let (mut x, mut y) = cell_id.within_block();
        if point.x - f64::from(x) * CELL_LENGTH > CELL_LENGTH / 2.0 {
            x += 1;
        }
        if point.y - f64::from(y) * CELL_LENGTH > CELL_LENGTH / 2.0 {
            y += 1;
        }
        quirk!(AceWaterCorner => (x, y) = corner_by_remainder(cell_id, point));
        if self.is_water(x, y) {
            F32(0.45).wide()
        } else {
            F32(0.1).wide()
        }
    }
}

impl WaterType {
    fn of(has_water: bool, all_water: bool) -> Self {
        match (has_water, all_water) {
            (false, _) => Self::Dry,
            (true, false) => Self::Partial,
            (true, true) => Self::Entire,
        }
    }
}

#[retail]
impl LandBlock {
    /// Marks each cell, and the landblock, as dry, partly water or all water.
    #[retail(CLandBlockStruct::CalcWater, 0x0053_27E0, 0x0053_3520, loading)]
    pub fn calc_water(&mut self, lcell: &mut [LandCell]) {
        let (mut has_water, mut all_water) = (false, true);
        for cell in lcell {
            let (x, y) = cell.base.this.id.within_block();
            cell.water_type = self.terrain.calc_cell_water(x, y);
            if cell.water_type != WaterType::Dry {
                has_water = true;
            }
            if cell.water_type != WaterType::Entire {
                all_water = false;
            }
        }
        self.water_type = WaterType::of(has_water, all_water);
    }
}

#[retail]
impl LandCell {
    /// How much of the cell's landblock is water.
    #[retail(CObjCell::get_block_water_type, 0x0052_AD90, 0x0052_B9A0)]
    #[inline]
    pub fn get_block_water_type(&self, scene: &Scene) -> WaterType {
        scene.landscape.blocks[self.block].water_type
    }

    /// How far below the terrain a mover stands at a point.
    #[retail(CObjCell::get_water_depth, 0x0052_B8A0, 0x0052_C4B0)]
    #[inline]
    pub fn get_water_depth(&self, scene: &Scene, point: Vec3) -> f64 {
        match self.water_type {
            WaterType::Dry => 0.0,
            WaterType::Partial => scene.landscape.blocks[self.block]
                .terrain
                .calc_water_depth(self.base.this.id, point),
            WaterType::Entire => F32(0.9).wide(),
        }
    }
}
