//! How often each retail function ran in what was checked.

use std::collections::BTreeMap;

use asheron_physics::probe::{function_at, functions};
use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What ran one function. Being in a frame that diverged is no guilt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Runs {
    pub agreeing_frames: u32,
    pub diverged_frames: u32,
    /// Of traces in which some frame agreed.
    pub set_ups: u32,
    /// Its own, not its callers'.
    pub agreeing_vectors: u32,
    pub diverged_vectors: u32,
    /// The places in it that blame can alter.
    #[serde(default)]
    pub sites: u32,
    /// Those of them that mattered in a frame that agreed.
    #[serde(default)]
    pub checked_sites: u32,
    /// A diverged frame that nothing reproduces points at it, or it could hold a cause's bug.
    #[serde(default)]
    pub in_doubt: bool,
}

/// By address. A function that never ran is absent.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct FunctionCounts(BTreeMap<Hex, Runs>);

impl FunctionCounts {
    pub fn of(&self, address: Hex) -> Runs {
        self.0.get(&address).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Hex, Runs)> {
        self.0.iter().map(|(&address, &runs)| (address, runs))
    }

    pub fn entry(&mut self, index: usize) -> &mut Runs {
        self.0.entry(Hex(functions()[index].address)).or_default()
    }

    pub fn add(&mut self, other: &FunctionCounts) {
        for (&address, more) in &other.0 {
            let runs = self.0.entry(address).or_default();
            let pairs = [
                (&mut runs.agreeing_frames, more.agreeing_frames),
                (&mut runs.diverged_frames, more.diverged_frames),
                (&mut runs.set_ups, more.set_ups),
                (&mut runs.agreeing_vectors, more.agreeing_vectors),
                (&mut runs.diverged_vectors, more.diverged_vectors),
            ];
            for (sum, more) in pairs {
                *sum = sum.saturating_add(more);
            }
            runs.sites = runs.sites.max(more.sites);
            runs.checked_sites = runs.checked_sites.max(more.checked_sites);
            runs.in_doubt |= more.in_doubt;
        }
    }

    /// For when not every diverged frame was looked into.
    pub fn doubt_the_diverged(&mut self) {
        for runs in self.0.values_mut() {
            runs.in_doubt |= runs.diverged_frames > 0;
        }
    }

    pub(crate) fn add_vectors(&mut self, address: Hex, agreeing: usize, diverged: usize) {
        if let Some(function) = function_at(address.0) {
            let runs = self.entry(function.index);
            runs.agreeing_vectors += agreeing as u32;
            runs.diverged_vectors += diverged as u32;
        }
    }
}
