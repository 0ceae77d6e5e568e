//! `result/1`: an outcome, with what it takes to make a report of it alone.

use asheron_results::DiffResult;
use schemars::JsonSchema;
use serde::Serialize;

use crate::gate::Changes;

/// What `oracle diff --format json` prints.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "format", rename = "result/1")]
pub struct WrittenResult {
    #[serde(flatten)]
    pub outcome: DiffResult,
    /// The command that was judged, if one was.
    pub build: Option<String>,
    /// The run's options that `explain` and `shrink` need to see the same.
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
}
