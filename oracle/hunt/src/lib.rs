//! Looking for the bugs that no scenario shows yet.
//!
//! Bytes become a case ([`generate`]), which is played and looked at by the detectors. What shows is
//! confirmed, blamed and shrunk into findings. `oracle hunt` and the cargo-fuzz targets differ only in
//! where the bytes come from.

mod baseline;
mod confirm;
mod evidence;
mod folder;
mod frame;
pub mod generate;
mod history;
mod inspect;
mod known;
mod lockstep;
mod nudge;
mod pictures;
mod pool;
mod reproduction;
mod search;
mod seed;
mod setup;
mod sieve;
pub mod steer;
mod tester;
mod triage;

pub use baseline::Baseline;
pub use confirm::{Confirmation, Referee};
pub use folder::{Folder, digest};
pub use known::Known;
pub use pictures::draw_findings;
pub use pool::Pool;
pub use search::Search;
pub use seed::{Seed, plan_offset};
pub use setup::{Budget, Hunt};
pub use tester::{Hit, Subject, Target, Tester, Trial, Unplayed};
