//! The files that OpenAC, formerly acdream, writes.

mod capture;
mod dump;
mod log;

pub(crate) use capture::{Body, Call, Capture, Plane, is_capture};
pub(crate) use dump::{CellDump, GfxObjDump};
pub(crate) use log::{CellSearch, Console, LogKind, read_cell_searches};
