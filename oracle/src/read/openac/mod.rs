//! The files that OpenAC, formerly acdream, writes.

mod dump;

pub(crate) use dump::{CellDump, GfxObjDump};
