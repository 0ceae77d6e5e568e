//! From files to values: scenarios and their worlds, traces and function vectors.

mod atlas;
pub mod cdb;
mod cells;
mod error;
mod inputs;
mod layer;
mod library;
mod lines;
pub mod openac;
mod source;
mod trace;
mod vectors;
mod write;

pub use atlas::{Atlas, NO_SCENERY, land_cell};
pub use cells::{has_cell, is_outdoors, is_within, landblock_of, representative};
pub use error::{Error, Result};
pub use inputs::{ACTUAL_TRACE, Contents, find_inputs, is_json_lines, open_input};
pub use layer::Layer;
pub use library::{Case, Library, World};
pub use lines::{Line, Lines};
pub use source::Source;
pub use trace::{Header, ListedCall, Provenance, Record, Return, TraceReader};
pub use vectors::{Vector, VectorHeader, VectorReader};
pub use write::{unwritable, write_files};
