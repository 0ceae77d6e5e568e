//! A difference from retail that a port keeps on purpose.

use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::patch::Patch;
use crate::patch_text::read_if_resolved;
use crate::suspect::Suspect;

/// One cause that the porter accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// The cause's first suspect.
    pub function: String,
    pub address: Hex,
    /// Why the port keeps the difference.
    pub reason: String,
    /// What the difference is, for a reader.
    #[serde(default)]
    pub difference: String,
    /// The change to `physics` that comes nearest to it.
    #[serde(default, deserialize_with = "read_if_resolved")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Patch>,
    /// Whether the patch gives the build's states. If not, every cause in the function is accepted.
    #[serde(default)]
    pub exact: bool,
    /// For one that is not exact: the most that a frame's position was off, in metres. Twice that passes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub largest_error: Option<f64>,
    /// For one that is not exact: the fields that may differ in a frame which has no cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
}

impl Acceptance {
    /// The patch, if `physics` can take it on.
    pub fn stand_in(&self) -> Option<&Patch> {
        self.patch.as_ref().filter(|_| self.exact)
    }

    /// Whether a position that is so many metres off may be this difference's doing.
    pub fn admits(&self, error: Option<f64>) -> bool {
        const ALWAYS: f64 = 0.001;
        let both = error.zip(self.largest_error);
        both.is_none_or(|(error, largest)| error <= ALWAYS.max(2.0 * largest))
    }

    /// Whether it answers for a cause that has this first suspect. A known bug is one of its own.
    pub fn covers(&self, suspect: &Suspect) -> bool {
        self.stand_in().is_none()
            && (self.address, &self.function) == (suspect.address, &suspect.function)
            && (suspect.quirk.is_none() || suspect.patch == self.patch)
    }
}

/// What one came to in a run.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    pub entry: Acceptance,
    /// The frames that would diverge without it. With none, it no longer occurs, or not in these inputs.
    pub frames: usize,
}
