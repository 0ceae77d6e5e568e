//! How much of `physics` a hunt has put to the test.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SiteCounts {
    /// The places in `physics` that blame can alter.
    pub all: usize,
    /// Those that were seen to matter in a frame that agreed.
    pub checked: usize,
    /// The functions with no such site, the largest first.
    pub unchecked_functions: Vec<String>,
}
