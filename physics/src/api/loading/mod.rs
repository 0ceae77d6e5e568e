//! Loading the world around the player, as retail does: terrain, buildings, rooms, static objects,
//! and the trees and rocks that it scatters by formula.
//!
//! A [`Loader`] does no I/O. It asks a [`GameFiles`] for records, and the crate `asheron-dat` is one.

mod database;
mod files;
mod loader;
mod objects;

pub(crate) use database::Database;
pub use files::{
    CellRecord, Degrade, GameFiles, GfxObjRecord, LandblockRecord, Read, SceneObject, SetupRecord,
    StaticObject,
};
pub use loader::Loader;
pub use objects::{Model, ModelPart, Placed, Skipped};

pub use crate::cells::StaticKind;
