//! The files that OpenAC, formerly acdream, writes.

mod capture;
mod dump;
mod log;
mod numerics;

pub use capture::{Body, Call, Capture, is_capture};
pub use dump::{CellDump, GfxObjDump};
pub use log::{CellSearch, Console, LogKind, read_cell_searches};
pub use numerics::Plane;
