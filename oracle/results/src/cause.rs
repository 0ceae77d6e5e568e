//! One difference from retail, and the frames that are put down to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::felt::Felt;
use crate::suspect::Suspect;

/// How far a cause's first suspect can be trusted.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// Nothing reproduces the frames: the suspects are what runs in them and seldom elsewhere.
    #[default]
    Guess,
    /// A change there reproduces the frames, but it spoils others, or the evidence is weak.
    Likely,
    /// One change reproduces the frames, and spoils none of those that agreed.
    Sure,
}

/// One of a cause's frames.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Example {
    /// The input's path.
    pub input: String,
    /// `None` for a vector.
    pub scenario: Option<String>,
    /// From 0; for vectors, the index of the call.
    pub frame: usize,
}

/// One difference from retail, and the frames that are put down to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// An answer above the level of a line, such as "Your build has no friction".
    #[serde(default)]
    pub headline: Option<String>,
    /// Diverged frames or vector calls. One that has two causes counts under both.
    pub frames: usize,
    pub scenarios: Vec<String>,
    /// The fields that differ in them.
    pub fields: Vec<String>,
    /// The furthest that one of them puts the mover from where it should be, in metres.
    pub largest_error: Option<f64>,
    /// Under `--feel`: the worst that a player would notice of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub felt: Option<Felt>,
    pub confidence: Confidence,
    /// What the confidence rests on.
    pub why: String,
    /// Its traces have too little state to restart from.
    pub weak: bool,
    pub example: Example,
    /// The likeliest first.
    pub suspects: Vec<Suspect>,
    /// What to do next.
    #[serde(default)]
    pub advice: String,
}
