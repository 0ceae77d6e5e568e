//! What a detector reports.

use std::fmt;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::object_key::ObjectKey;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The build crashed, hung or stopped making sense.
    Crash,
    /// The build does not always play a case the same way. Only a hunt finds this.
    Unsteady,
    NonFinite,
    /// An object is passed through, and another one has the same key.
    PartId,
    /// An object is passed through.
    LostObject,
    FallThrough,
    /// The mover hangs in the air.
    Fsf,
    /// The mover is pinned where nothing is in its way.
    SlidingNormal,
    /// The mover hangs on a slope that is too steep to stand on.
    SteepSlope,
    /// A frame differs from retail's.
    Divergence,
}

/// As it is written in JSON.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Symptom {
    pub kind: Kind,
    /// Its first frame, from 0.
    pub frame: usize,
    /// How many it lasts.
    pub frames: usize,
    /// The frame by which it is beyond doubt.
    #[serde(skip)]
    pub shown_by: usize,
    /// What happens, in a sentence.
    pub what: String,
    /// An object that is passed through, then the one that took its key.
    pub objects: Vec<ObjectKey>,
    /// Unknown where `physics` was not asked, as when there is no world.
    pub retail_shares: Option<bool>,
    /// Whether the quirks that are allowed account for it.
    pub allowed: bool,
}

impl Symptom {
    pub fn new(kind: Kind, frames: Range<usize>, what: impl Into<String>) -> Self {
        Symptom {
            kind,
            frame: frames.start,
            frames: frames.len(),
            shown_by: frames.end.saturating_sub(1),
            what: what.into(),
            objects: Vec::new(),
            retail_shares: None,
            allowed: false,
        }
    }

    /// Whether neither retail nor an allowed quirk is known to do the same.
    pub fn is_a_fault(&self) -> bool {
        self.retail_shares != Some(true) && !self.allowed
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from frame {}, {}", self.frame, self.what)?;
        f.write_str(match (self.retail_shares, self.allowed) {
            (Some(true), _) => "; retail does the same",
            (_, true) => "; a difference that you allow does the same",
            (Some(false), _) => "; retail does not",
            (None, _) => "",
        })
    }
}
