//! Nobody here can run cdb or the retail client. So a script's text runs in an interpreter, against a
//! memory image that `physics` fills. It shares no code with the recorder.

mod client;
mod debugger;
mod image;
mod session;
mod syntax;

pub use client::{BUILDS, Build, Client};
pub use debugger::{Debugger, start_of_tick};
pub use image::LAYOUTS_TSV;
pub use session::{LAND_ON_SPHERE, RECORDABLE, Session, TICK, VALIDATE_TRANSITION};
pub use syntax::{MAX_LINE, parse_line};
