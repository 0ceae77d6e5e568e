//! From files to values: scenarios and their worlds, traces and function vectors.

mod atlas;
pub(crate) mod cdb;
mod dat;
mod inputs;
mod library;
mod lines;
pub(crate) mod openac;
mod source;
mod trace;
mod vectors;

pub use atlas::Atlas;
pub(crate) use atlas::{
    NO_SCENERY, has_cell, is_outdoors, is_within, land_cell, landblock_of, representative,
};
pub use dat::Dat;
pub use inputs::find_inputs;
pub(crate) use inputs::{ACTUAL_TRACE, Contents, is_json_lines, open_input};
pub use library::{Case, Library, World};
pub(crate) use lines::{Line, Lines};
pub use source::Source;
pub(crate) use trace::{Header, TraceReader};
pub use trace::{ListedCall, Provenance, Record, Return};
pub(crate) use vectors::{Vector, VectorHeader, VectorReader};
