//! How a build differs from its baseline.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::frame_set::FrameSet;

/// How a build differs from its baseline.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    pub headline: String,
    /// How many checks both have.
    pub compared: usize,
    /// What is worse comes first.
    pub changes: Vec<Change>,
    /// What could not be compared, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: Kind,
    pub is_worse: bool,
    /// A scenario, a function with vectors, a capture, or a hunt's finding.
    pub subject: String,
    pub frames: FrameSet,
    pub fields: Vec<String>,
    /// All of it but the subject, in words.
    pub text: String,
    /// Its place among the build's checks.
    #[serde(skip)]
    pub check: Option<usize>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[serde(alias = "uncovered")]
    NewDivergence,
    LargerError,
    NewSkip,
    DroppedField,
    Fixed,
    SmallerError,
    NewlyChecked,
    NewlyReported,
}

impl Changes {
    pub fn worse(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.is_worse)
    }

    pub fn accepts_skips(&self) -> bool {
        self.worse().all(|change| change.kind != Kind::NewSkip)
    }

    pub fn is_worse(&self) -> bool {
        self.worse().next().is_some()
    }
}
