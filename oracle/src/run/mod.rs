//! Playing scenarios and answering vectors: in `physics`, or in somebody's build.

mod build;
mod calls;
pub(crate) mod captured;
mod command;
mod launcher;
mod live;
mod physics;
mod process;
mod protocol;
mod serve;

pub use build::{Build, Failure};
pub use calls::Call;
pub(crate) use calls::{FunctionList, find_functions, location};
pub use launcher::Launcher;
pub use physics::PhysicsBuild;
pub(crate) use physics::{Physics, answer_vector, recorded_calls};
pub(crate) use process::end_all_processes;
pub use serve::serve;
