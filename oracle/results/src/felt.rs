//! A difference that a player would notice.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::values::quantity;

/// What the build's mover does and retail's does not, the mildest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Feel {
    Strays,
    /// It goes on where retail's is stopped.
    PassesThrough,
    Sticks,
    Falls,
    /// Its position is not finite, or in no cell.
    IsLost,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Felt {
    pub kind: Feel,
    /// The first frame of the short run that shows it, and how many that has.
    pub frame: usize,
    pub frames: usize,
    /// The furthest that the two movers are apart in it.
    pub metres: f64,
}

impl Felt {
    pub fn run(&self) -> Range<usize> {
        self.frame..self.frame + self.frames
    }

    /// The worse is the greater.
    pub fn by_severity(&self, other: &Felt) -> Ordering {
        (self.kind.cmp(&other.kind)).then(self.metres.total_cmp(&other.metres))
    }

    pub fn worst(all: impl IntoIterator<Item = Felt>) -> Option<Felt> {
        all.into_iter().max_by(Felt::by_severity)
    }
}

impl fmt::Display for Felt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            Feel::Strays => "strays",
            Feel::PassesThrough => "goes on where retail's is stopped",
            Feel::Sticks => "sticks",
            Feel::Falls => "falls",
            Feel::IsLost => {
                return f.write_str("the mover's position is not finite, or in no cell");
            }
        };
        let metres = quantity(self.metres, "m");
        write!(f, "the mover {what}, and ends up {metres} from retail's")
    }
}
