//! Starting somebody's build, and asking it to play scenarios and answer vectors.

mod build;
mod command;
mod launcher;
mod live;
mod port;
mod process;
mod protocol;
mod registration;
mod resolver;

pub use build::{Build, Failure};
pub use launcher::Launcher;
pub use live::LiveBuild;
pub use port::Port;
pub use process::{end_all_processes, temporary_folder};
pub use protocol::{
    LANDBLOCK, PROTOCOL, REQUEST_KEYS, Reply, Request, SAME_WORLD, SET_STATE, VECTOR,
};
pub use registration::{Loaded, Registration};
pub use resolver::{Contact, Place, Resolver, Resolving};
