//! Putting a port under the oracle.
//!
//! A port in Rust implements [`Port`] and runs [`Conformance`] in a test. For any other,
//! `oracle adapter` writes a program that speaks the protocol.
//!
//! ```no_run
//! use asheron_oracle::adapter::scenario::{Frame, Scenario, State, WorldFile};
//! use asheron_oracle::adapter::{Conformance, Failure, Layer, Port};
//!
//! #[derive(Default)]
//! struct MyPort(State);
//!
//! impl Port for MyPort {
//!     fn layers(&self) -> &[Layer] {
//!         &[Layer::Object]
//!     }
//!
//!     fn load(&mut self, scenario: &Scenario, _: &WorldFile) -> Result<(), Failure> {
//!         self.0.position.origin = Some(scenario.mover.position.origin);
//!         Ok(())
//!     }
//!
//!     fn step(&mut self, _: &Frame) -> Result<State, Failure> {
//!         Ok(self.0)
//!     }
//! }
//!
//! Conformance::of(MyPort::default).allow("ace-max-quantum").assert();
//! ```

mod cells;
mod check;
mod check_scenarios;
mod conformance;
mod template;

pub use asheron_builds::{Contact, Failure, Place, Port, Registration, Resolver, Resolving};
pub use asheron_formats::{Layer, Offer};

pub(crate) use self::cells::compare_cells;
pub(crate) use self::check::{AdapterCheck, Verdict};
pub use self::conformance::Conformance;
pub(crate) use self::template::{CPP, CSHARP, FileStatus, RUST, Template};

/// The types of scenarios, frames and states.
pub use asheron_scenario as scenario;
