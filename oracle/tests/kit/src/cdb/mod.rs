//! Nobody here can run cdb or the retail client. So a script's text runs in an interpreter, against a
//! memory image that `physics` fills. It shares no code with the recorder.

mod client;
mod debugger;
mod image;
mod playback;
mod session;
mod syntax;

pub use client::{BUILDS, Build, Client};
pub use debugger::{Debugger, start_of_tick};
pub use image::LAYOUTS_TSV;
pub use playback::Rounds;
pub use session::{
    JUMP_HEIGHT, LAND_ON_SPHERE, RECORDABLE, SET_LOCAL_VELOCITY, Session, TICK, VALIDATE_TRANSITION,
};
pub use syntax::{MAX_LINE, parse_line};
