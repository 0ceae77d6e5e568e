//! The patch that blame found, played in place of a build that is not at hand.

use asheron_physics::quirks::Quirks;
use asheron_results::{Patch, Suspect};

pub(super) struct Suspected {
    /// The function that is blamed.
    pub address: u32,
    /// With what is allowed.
    pub patch: Patch,
    /// What a sentence calls `physics` with that patch.
    pub name: String,
}

impl Suspected {
    pub fn of(suspect: &Suspect, allowed: &Patch) -> Option<Self> {
        let patch = suspect.stand_in()?;
        let change = match &patch.mutations[..] {
            [] if patch.quirks == Quirks::NONE => "without the missing objects".to_owned(),
            [only] if *patch == Patch::from(*only) => "with the suspected change".to_owned(),
            _ => format!("with {patch}"),
        };
        Some(Suspected {
            address: suspect.address.0,
            patch: allowed.and(patch),
            name: format!("`physics` {change}"),
        })
    }
}
