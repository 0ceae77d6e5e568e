//! Playing scenarios and answering vectors: in `physics`, or in somebody's build.

mod build;
mod calls;
pub(crate) mod captured;
mod command;
mod launcher;
mod layer;
mod live;
mod physics;
mod player;
mod port;
mod process;
mod protocol;
mod registration;
mod serve;

pub use build::{Build, Failure};
pub use calls::Call;
pub(crate) use calls::{FunctionList, find_functions, location};
pub use launcher::Launcher;
pub use layer::Layer;
pub(crate) use live::LiveBuild;
pub use physics::PhysicsBuild;
pub(crate) use physics::{Physics, answer_vector, recorded_calls};
pub(crate) use player::{PLAYER_ID, player};
pub use port::Port;
pub(crate) use process::end_all_processes;
pub(crate) use protocol::{Reply, Request};
pub(crate) use registration::Loaded;
pub use registration::Registration;
pub use serve::serve;
