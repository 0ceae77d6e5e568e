//! One frame's input.

use serde::de;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::{flag, is_default};
use crate::{Command, Hex, MotionCommand, Position, Tick};

/// One frame's input. The commands run in the order of these fields, then the clock advances by
/// `dt` and `CPhysicsObj::update_object` runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(remote = "Self", deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(!remote))]
#[non_exhaustive]
pub struct Frame {
    pub dt: f64,
    #[serde(default, with = "flag", skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub teleport_hook: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_position: Option<SetPosition>,
    #[serde(default, with = "flag", skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub unconstrain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constrain_to: Option<ConstrainTo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interpolate_to: Option<InterpolateTo>,
    #[serde(default, with = "flag", skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub unstick_from_object: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stick_to_object: Option<Hex>,
    /// In degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_heading: Option<f32>,
    /// In world space.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_velocity: Option<[f32; 3]>,
    /// For the mover, or for the object that each names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
    /// The animation's local velocity, for this frame only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_velocity: Option<[f32; 3]>,
    /// The animation's local spin, in radians a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_omega: Option<[f32; 3]>,
    /// The animation's local offset, for a frame of one tick; in place of the two above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_offset: Option<[f32; 3]>,
    /// The animation's rotation; only with `root_offset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_quat: Option<[f32; 4]>,
    /// In place of the update: one `CPhysicsObj::transition` to this origin, in the mover's
    /// landblock. Only the position, the contact and the sliding normal are taken from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transition_to: Option<[f32; 3]>,
    /// In a motion case, what takes the place of the update.
    #[doc(hidden)]
    #[serde(skip)]
    pub tick: Option<Tick>,
}

impl Frame {
    /// One with no input.
    pub fn lasting(dt: f64) -> Self {
        Frame {
            dt,
            ..Frame::default()
        }
    }

    /// One in which the animation moves at this local velocity.
    pub fn walking(dt: f64, velocity: [f32; 3]) -> Self {
        Frame {
            root_velocity: Some(velocity),
            ..Frame::lasting(dt)
        }
    }
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Frame::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let frame = Frame::deserialize(deserializer)?;
        let has_rates = frame.root_velocity.is_some() || frame.root_omega.is_some();
        if frame.root_offset.is_some() && has_rates {
            return Err(de::Error::custom(
                "a frame has either `root_offset`, or `root_velocity` and `root_omega`",
            ));
        }
        if frame.root_quat.is_some() && frame.root_offset.is_none() {
            return Err(de::Error::custom("`root_quat` needs a `root_offset`"));
        }
        for Command { op, .. } in &frame.commands {
            if matches!(op, MotionCommand::Set(fields) if fields.cell == Some(0)) {
                return Err(de::Error::custom(
                    "only in a motion case can `set` take an object's cell away",
                ));
            }
        }
        Ok(frame)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SetPosition {
    pub position: Position,
    /// `SetPositionFlag` bits.
    pub flags: Hex,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ConstrainTo {
    pub position: Position,
    pub start_distance: f32,
    pub max_distance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct InterpolateTo {
    pub position: Position,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub keep_heading: bool,
}
