//! From files to values: scenarios and their worlds, traces, function vectors and motion cases.

mod case;
pub mod cdb;
mod cells;
mod error;
mod inputs;
mod json;
mod layer;
mod library;
mod lines;
mod motion;
mod offer;
pub mod openac;
mod quoting;
mod source;
mod spelling;
mod states;
mod tables;
mod trace;
mod vectors;
mod words;
mod world_loader;
mod write;

pub use case::{Case, World};
pub use cells::{
    CELL_METRES, LANDBLOCK_METRES, has_cell, is_outdoors, is_within, land_cell, landblock_of,
    representative,
};
pub use error::{Error, Result};
pub use inputs::{ACTUAL_TRACE, Contents, find_inputs, is_json_lines, open_input};
pub use json::parse_json;
pub use layer::Layer;
pub use library::{LeftOut, Library};
pub use lines::{Line, Lines};
pub use motion::{MotionCase, MotionReader, motion_case_text};
pub use offer::Offer;
pub use quoting::{command_line, windows_argument};
pub use source::Source;
pub use spelling::{misspelt, resembles};
pub use states::States;
pub use tables::{
    DOOR_TABLE, HUMAN_TABLE, MONSTER_TABLE, bundled_table, bundled_tables, world_of_tables,
};
pub use trace::{Header, ListedCall, Provenance, Record, Return, TRANSITION_STATES, TraceReader};
pub use vectors::{Vector, VectorHeader, VectorReader};
pub use words::words_of;
pub use world_loader::{CellOrder, FromGame, Listing, Survey, Trouble, WorldLoader};
pub use write::{pause_writing, require_no_input, require_ours, unwritable, write_files};
