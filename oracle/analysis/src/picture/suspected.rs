//! The patch that blame found, played in place of a build that is not at hand.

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
        let change = match patch.quirks.iter().next() {
            Some(quirk) => format!("with `{quirk}`"),
            None if patch.removed.is_empty() => "with the suspected slip".to_owned(),
            None => "without the missing objects".to_owned(),
        };
        Some(Suspected {
            address: suspect.address.0,
            patch: allowed.and(patch),
            name: format!("`physics` {change}"),
        })
    }
}
