//! `CLandBlock` and `CLandBlockStruct`: building 192 m of terrain at full detail.

use super::{Building, CellRef, LandCell, ObjCell, Terrain, WaterType};
use crate::annotation::{retail, retail_omitted};
use crate::math::landdefs::{self, BLOCK_LENGTH, CELL_LENGTH};
use crate::math::{CellId, F32, Frame, Position, Vec3, Wide};
use crate::shapes::Polygon;

const SIDE_CELLS: i32 = 8;
const SIDE_VERTICES: usize = 9;

#[derive(Clone, Debug, Default)]
pub struct LandBlock {
    /// Ends in `FFFF`.
    pub id: CellId,
    /// The landblock's place in the landscape.
    pub index: usize,
    /// The place in the landscape of the first of its 64 cells.
    pub first_cell: u32,
    pub terrain: Terrain,
    pub water_type: WaterType,
    /// The indoor cells that can be seen from outdoors.
    pub stablist: Vec<CellId>,
}

retail_omitted!(
    CLandBlockStruct::AdjPlanes,
    0x0053_1380,
    0x0053_20C0,
    bookkeeping,
    "Redoes the planes when distant terrain is stitched to a neighbour of other detail. Terrain here is built once, at full detail, and `AddPolygon` makes each plane."
);

/// The terrain's 81 vertices, at index 9x + y.
#[retail(
    CLandBlockStruct::ConstructVertices,
    0x0053_28D0,
    0x0053_3610,
    bookkeeping,
    loading
)]
fn construct_vertices(heights: &[F32; 81]) -> [Vec3; 81] {
    let poly_size = BLOCK_LENGTH / f64::from(SIDE_CELLS);
    std::array::from_fn(|index| {
        let (x, y) = (index / SIDE_VERTICES, index % SIDE_VERTICES);
        Wide::new(x as f64 * poly_size, y as f64 * poly_size, heights[index]).store()
    })
}

/// One triangle of terrain.
#[retail(
    CLandBlockStruct::AddPolygon,
    0x0053_10D0,
    0x0053_1E10,
    bookkeeping,
    loading
)]
fn add_polygon(vertices: &[Vec3; 81], vindex0: usize, vindex1: usize, vindex2: usize) -> Polygon {
    Polygon::new([vertices[vindex0], vertices[vindex1], vertices[vindex2]].into())
}

#[retail(bookkeeping)]
impl LandBlock {
    /// Builds the landblock's 64 cells from its heights.
    #[retail(CLandBlockStruct::generate, 0x0053_2BB0, 0x0053_38F0, loading)]
    pub fn generate(&mut self, heights: &[F32; 81]) -> Vec<LandCell> {
        let mut lcell = self.construct_polygons(&construct_vertices(heights));
        self.calc_water(&mut lcell);
        lcell
    }

    /// Cuts each cell into two triangles, along the diagonal that a hash of its place picks.
    #[retail(CLandBlockStruct::ConstructPolygons, 0x0053_1D10, 0x0053_2A50, loading)]
    fn construct_polygons(&self, vertices: &[Vec3; 81]) -> Vec<LandCell> {
        let (mut block_x, mut block_y) = (0, 0);
        landdefs::blockid_to_lcoord(self.id, &mut block_x, &mut block_y);
        let mut lcell = Vec::with_capacity(64);
        for i in 0..SIDE_CELLS {
            for j in 0..SIDE_CELLS {
                let (x, y) = (block_x + i, block_y + j);
                let hash = y
                    .wrapping_mul(x.wrapping_mul(214_614_067).wrapping_add(1_813_693_831))
                    .wrapping_sub(x.wrapping_mul(1_109_124_029))
                    .wrapping_sub(1_369_149_221);
                let south_west = i as usize * SIDE_VERTICES + j as usize;
                let south_east = south_west + SIDE_VERTICES;
                let (north_west, north_east) = (south_west + 1, south_east + 1);
                let polygons = if f64::from(hash as u32) / 4_294_967_296.0 >= 0.5 {
                    [
                        add_polygon(vertices, south_west, south_east, north_east),
                        add_polygon(vertices, south_west, north_east, north_west),
                    ]
                } else {
                    [
                        add_polygon(vertices, south_west, south_east, north_west),
                        add_polygon(vertices, north_east, north_west, south_east),
                    ]
                };
                let id = landdefs::lcoord_to_gid(x, y);
                let center = (Wide::new(2 * i + 1, 2 * j + 1, 0.0) * (CELL_LENGTH / 2.0)).store();
                let base = ObjCell {
                    this: CellRef {
                        index: self.first_cell + lcell.len() as u32,
                        id,
                    },
                    pos: Position {
                        objcell_id: id,
                        frame: Frame {
                            origin: center,
                            ..Frame::IDENTITY
                        },
                    },
                    restriction_obj: 0,
                };
                lcell.push(LandCell {
                    base,
                    polygons,
                    water_type: WaterType::Dry,
                    block: self.index,
                    building: None,
                });
            }
        }
        lcell
    }

    /// The cell of an id, if it is one of this landblock's.
    #[retail(CLandBlock::get_landcell, 0x0052_FD20, 0x0053_0A60, loading)]
    pub fn get_landcell(lcell: &mut [LandCell], cell_id: CellId) -> Option<&mut LandCell> {
        let (mut x, mut y) = (0, 0);
        landdefs::gid_to_lcoord(cell_id, &mut x, &mut y);
        lcell
            .get_mut(((y & 7) + (x & 7) * SIDE_CELLS) as usize)
            .filter(|cell| cell.base.this.id == cell_id)
    }

    /// Stands each building in the cell under its origin. One outside the landblock is dropped.
    #[retail(CLandBlock::init_buildings, 0x0052_FD80, 0x0053_0AC0, loading)]
    pub fn init_buildings(&mut self, lcell: &mut [LandCell], buildings: Vec<(Building, Frame)>) {
        for (mut building, frame) in buildings {
            let (mut cell_id, mut origin) = (self.id, frame.origin);
            landdefs::adjust_to_outside(&mut cell_id, &mut origin);
            if let Some(cell) = LandBlock::get_landcell(lcell, cell_id) {
                building.object.set_initial_frame(&frame);
                building.add_to_stablist(&mut self.stablist);
                building.add_to_cell(cell);
            }
        }
    }
}
