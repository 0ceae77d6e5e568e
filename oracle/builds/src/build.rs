//! What the oracle asks of anything under test.

use asheron_formats::{Case, Error, Offer, Record};
use asheron_scenario::{Frame, Hex};
use serde_json::Value;

use crate::registration::Registration;

/// A physics engine that the oracle can drive. After a [`Failure`] it takes a new `load`.
pub trait Build: Send {
    /// Whether it may be sent a case that needs this. One that cannot say so fails on `load`.
    fn offers(&mut self, offer: Offer) -> bool;

    /// Whether it has only the sweep, and so is sent each scenario as frames of `transition_to`.
    fn only_resolves(&mut self) -> bool {
        false
    }

    /// Sets up a scenario's world, objects and mover, with the clock at 0. Returns the functions
    /// that its records' calls index into.
    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure>;

    /// Plays `frame`. The caller promises that its next steps, until it loads again, are `ahead`,
    /// so that a build may get on with them.
    fn step(&mut self, frame: &Frame, ahead: &[Frame]) -> Result<Record, Failure>;

    /// Called after a scenario's last frame, for a build that can still fail then.
    fn finish(&mut self) -> Result<(), Failure> {
        Ok(())
    }

    /// Calls the retail function at `address` on a vector's `in`, and returns its `out`.
    fn answer(&mut self, address: Hex, input: &Value) -> Result<Value, Failure>;

    /// Loads a landblock from the build's own files, and lists what its cells hold.
    fn landblock(&mut self, _id: Hex) -> Result<Vec<Registration>, Failure> {
        Err(Failure::declined("loading a landblock"))
    }
}

impl dyn Build + '_ {
    /// Something that the case needs and the build does not offer.
    pub fn lacks_for(&mut self, case: &Case) -> Option<Offer> {
        case.needs().into_iter().find(|&it| !self.offers(it))
    }

    pub(crate) fn require_offers(&mut self, case: &Case) -> Result<(), Failure> {
        self.lacks_for(case)
            .map_or(Ok(()), |it| Err(Failure::not_offered(it)))
    }
}

/// Why a build gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Failure {
    /// It does not do this, and says so. What was asked is skipped.
    #[strum(transparent)]
    Unsupported(String),
    /// It crashed, hung or talked nonsense.
    #[strum(transparent)]
    Broken(String),
}

impl Failure {
    pub(crate) fn not_loaded() -> Self {
        Failure::Broken("no scenario is loaded".to_owned())
    }

    #[doc(hidden)]
    pub fn not_offered(name: impl std::fmt::Display) -> Self {
        Failure::Unsupported(format!(
            "the build does not list \"{name}\" under \"supports\""
        ))
    }

    /// A build's own word that it does not do `what`.
    pub fn declined(what: &str) -> Self {
        Failure::Unsupported(format!("the build does not support this: {what}"))
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Broken(error.to_string())
    }
}
