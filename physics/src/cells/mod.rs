//! Land cells, indoor cells and buildings: which of them a mover reaches, and what it hits there.

mod building;
mod cell_array;
mod cell_list;
mod contents;
mod env_cell;
mod env_transit;
mod land_cell;
mod landblock;
mod landscape;
mod loading;
mod obj_cell;
mod outside_cells;
mod polygons;
mod water;

pub use building::{BldPortal, Building};
pub use cell_array::{CellArray, CellInfo};
pub use cell_list::{
    find_cell_list_for_cylspheres, find_cell_list_for_path, find_cell_list_for_sphere,
};
pub use contents::{CellContents, ShadowObj};
pub use env_cell::{CellPortal, CellStruct, EnvCell};
pub use land_cell::LandCell;
pub use landblock::LandBlock;
pub use landscape::Landscape;
pub use loading::{LScape, ObjectDesc, Region, Stab, StaticKind};
pub use obj_cell::{Cell, CellRef, ObjCell};
pub use polygons::Polygons;
pub use water::{Terrain, WaterType};
