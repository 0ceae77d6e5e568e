//! All that one run of `diff` found.

use asheron_formats::{Error, Layer};
use schemars::JsonSchema;
use serde::Serialize;

use crate::cause::Cause;
use crate::check::{Counts, Input};
use crate::function_counts::FunctionCounts;
use crate::picture::Picture;
use crate::suspect::Suspect;
use crate::tolerance::Tolerance;

/// All that one run found.
#[derive(Serialize, JsonSchema)]
pub struct DiffResult {
    pub summary: Counts,
    pub inputs: Vec<Input>,
    /// In the order in which to fix them.
    pub causes: Vec<Cause>,
    /// The diverged frames and vector calls that none of them accounts for.
    pub unexplained: usize,
    /// Over all inputs, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// Every error, of the inputs and of the run as a whole.
    pub errors: Vec<Error>,
    pub notes: Vec<String>,
    /// Null where every bit had to agree.
    pub tolerance: Option<Tolerance>,
    pub lockstep: bool,
    /// Those that the build declared as its own. The others were not exercised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<Layer>>,
    /// How often each retail function ran, by its address.
    pub functions: FunctionCounts,
    /// Pictures of the first causes, if they were asked for.
    pub exhibits: Vec<Picture>,
}
