//! Loading landblocks and indoor cells around the player, with all that stands in them.

mod block;
mod lscape;
mod object_desc;
mod region;
mod rooms;
mod scenery;
mod statics;

pub use lscape::LScape;
pub use object_desc::ObjectDesc;
pub use region::Region;
pub use statics::{Stab, StaticKind};
