//! Watching and altering the retail functions as they run. Needs the `probe` feature.
//!
//! - [`functions`] is the registry.
//! - A [`Probe`] records calls, inspects their arguments, notes which [`Site`]s they reach, and
//!   alters sites.
//! - [`call_vector`] runs one function on the `in` of a vector.
//!
//! A probe acts on its own thread only, and only for the length of [`Probe::run`].

mod adapters;
mod addition;
mod conventions;
mod coverage;
mod fields;
mod fuel;
pub(crate) mod hook;
mod inspection;
mod jitter;
mod number;
mod passes;
mod registry;
mod roles;
mod scalars;
mod session;
mod site;
mod site_hooks;
mod specialise;
#[cfg(test)]
mod tests;
mod types;
mod vector;
mod watches;
mod weenie;

pub use addition::Addition;
pub use coverage::{Hit, Operands, Visit};
pub use fields::{FieldError, Fields, ToValue};
pub use inspection::Inspected;
pub use number::Return;
pub use registry::{Function, function_at, functions, sites};
pub use roles::Roles;
pub use session::{Call, Probe};
pub use site::{Alteration, Domain, Site, SiteKind, Switch};
pub use vector::{VectorError, blank_vector, call_vector, call_vector_under};
