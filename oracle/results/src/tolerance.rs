//! How far a build may be from retail, after one frame, and still be close.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The largest error that counts as close, by kind of value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tolerance {
    /// In metres: the origin, and the contact plane's distance from it. `cached_velocity` is a
    /// distance over `dt`, and gets this over `dt`.
    pub position: f64,
    /// In m/s; also m/s² for the acceleration and rad/s for the spin.
    pub velocity: f64,
    /// The distance between two unit normals or quaternions, which is about their angle in radians.
    pub direction: f64,
    /// In seconds.
    pub time: f64,
    /// For the floats of a function vector: absolute up to 1, and relative beyond.
    pub value: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Tolerance {
            position: 5e-4,
            velocity: 2e-4,
            direction: 5e-4,
            time: 1e-5,
            value: 1e-4,
        }
    }
}

/// As `--tolerance` takes it.
impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "position={},velocity={},direction={},time={},value={}",
            self.position, self.velocity, self.direction, self.time, self.value
        )
    }
}

impl FromStr for Tolerance {
    type Err = String;

    /// The defaults, changed by a list such as `position=0.01,time=1e-3`.
    fn from_str(list: &str) -> Result<Self, String> {
        let mut tolerance = Tolerance::default();
        for setting in list.split(',') {
            let (kind, amount) = setting.split_once('=').unwrap_or((setting, ""));
            let slot = match kind.trim().to_ascii_lowercase().as_str() {
                "position" => &mut tolerance.position,
                "velocity" => &mut tolerance.velocity,
                "direction" => &mut tolerance.direction,
                "time" => &mut tolerance.time,
                "value" => &mut tolerance.value,
                _ => {
                    return Err(format!(
                        "{kind:?} is not position, velocity, direction, time or value"
                    ));
                }
            };
            let amount = amount
                .trim()
                .parse()
                .ok()
                .filter(|amount| (0.0..f64::INFINITY).contains(amount));
            *slot = amount.ok_or(format!(
                "{kind} needs a number of 0 or more, as in {kind}=0.01"
            ))?;
        }
        Ok(tolerance)
    }
}
