//! Errors that lean one way.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fields::Field;
use crate::values::{count, quantity};

/// Errors in one field that are each within tolerance, and add up to more.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Lean {
    pub field: String,
    /// The first frame that has one, and how many do.
    pub frame: usize,
    pub frames: usize,
    /// Their sum: in metres, degrees, m/s or rad/s.
    pub total: f64,
    /// The time over which they add up.
    pub seconds: f64,
}

impl fmt::Display for Lean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, unit) = match &*self.field {
            name if name == Field::Origin.name() => ("position", "m"),
            name if name == Field::Quat.name() => ("facing", "°"),
            name if name == Field::Omega.name() => ("spin", "rad/s"),
            _ => ("velocity", "m/s"),
        };
        let amount = |number: f64| match unit {
            "°" => format!("{number:.2}°"),
            _ => quantity(number, unit),
        };
        write!(
            f,
            "each frame is close, but the errors in {what} lean one way: "
        )?;
        if self.seconds > 0.0 {
            write!(
                f,
                "{} a minute, or ",
                amount(self.total / self.seconds * 60.0)
            )?;
        }
        let frames = count(self.frames, "frame");
        write!(
            f,
            "{} in {frames} from frame {}",
            amount(self.total),
            self.frame
        )
    }
}
