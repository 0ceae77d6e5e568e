//! `scenario/1`: a world, one mover and its input for each frame.

use std::fmt;

use asheron_physics::Transient;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::{flag, is_default};
use crate::{Hex, Object, Position, Weenie, WorldFile};

/// A `NAME.scenario.json`. It holds no results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scenario {
    pub format: ScenarioFormat,
    pub name: String,
    #[serde(default)]
    pub about: String,
    /// Left out where the geometry comes from elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub world: Option<WorldSource>,
    /// Entered after the world's own, in this order.
    #[serde(default)]
    pub objects: Vec<Object>,
    pub mover: Mover,
    pub frames: Vec<Frame>,
}

impl Scenario {
    /// One with no world and no other objects.
    pub fn new(name: impl Into<String>, mover: Mover, frames: Vec<Frame>) -> Self {
        Scenario {
            format: ScenarioFormat,
            name: name.into(),
            about: String::new(),
            world: None,
            objects: Vec::new(),
            mover,
            frames,
        }
    }
}

/// The text `"scenario/1"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScenarioFormat;

impl Serialize for ScenarioFormat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("scenario/1")
    }
}

impl<'de> Deserialize<'de> for ScenarioFormat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.as_str() {
            "scenario/1" => Ok(ScenarioFormat),
            newer if newer.starts_with("scenario/") => Err(de::Error::custom(format_args!(
                "the format {newer:?} needs a newer oracle: this one reads \"scenario/1\""
            ))),
            other => Err(de::Error::custom(format_args!(
                "the format is {other:?}, where a scenario has \"scenario/1\""
            ))),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum WorldSource {
    /// A world file, relative to the scenario's folder.
    Path(String),
    Inline(WorldFile),
}

// Written out, since a derived untagged enum would lose the line and cause of an error.
impl<'de> Deserialize<'de> for WorldSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct SourceVisitor;

        impl<'de> Visitor<'de> for SourceVisitor {
            type Value = WorldSource;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a world, or the path of a world file")
            }

            fn visit_str<E: de::Error>(self, path: &str) -> Result<WorldSource, E> {
                Ok(WorldSource::Path(path.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<WorldSource, A::Error> {
                WorldFile::deserialize(MapAccessDeserializer::new(map)).map(WorldSource::Inline)
            }
        }

        deserializer.deserialize_any(SourceVisitor)
    }
}

/// The one object that is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mover {
    pub id: Hex,
    pub setup: Hex,
    pub position: Position,
    /// `PhysicsState` bits.
    pub state: Hex,
    pub scale: f32,
    pub weenie: Option<Weenie>,
    pub transient_state: Hex,
    #[serde(rename = "m_velocityVector")]
    pub velocity: [f32; 3],
    #[serde(rename = "m_omegaVector")]
    pub omega: [f32; 3],
    /// By default, what `calc_acceleration` gives.
    #[serde(rename = "m_accelerationVector")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acceleration: Option<[f32; 3]>,
    pub elasticity: f32,
    pub friction: f32,
    pub contact_plane: [f32; 4],
    pub contact_plane_cell_id: Hex,
    pub sliding_normal: [f32; 3],
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub has_movement_manager: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_speed: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjusted_max_speed: f32,
    /// A local velocity, taken on leaving the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leave_ground_velocity: Option<[f32; 3]>,
}

impl Mover {
    /// An active mover at rest in the air, with retail's elasticity and friction.
    pub fn new(object: Object) -> Self {
        Mover {
            id: object.id,
            setup: object.setup,
            position: object.position,
            state: object.state,
            scale: object.scale,
            weenie: object.weenie,
            transient_state: Hex(Transient::ACTIVE.bits()),
            velocity: [0.0; 3],
            omega: [0.0; 3],
            acceleration: None,
            elasticity: 0.05,
            friction: 0.95,
            contact_plane: [0.0; 4],
            contact_plane_cell_id: Hex(0),
            sliding_normal: [0.0; 3],
            has_movement_manager: true,
            max_speed: 0.0,
            adjusted_max_speed: 0.0,
            leave_ground_velocity: None,
        }
    }

    /// The fields that it shares with every other object.
    pub fn object(&self) -> Object {
        Object {
            id: self.id,
            setup: self.setup,
            position: self.position,
            state: self.state,
            scale: self.scale,
            scenery: false,
            weenie: self.weenie,
        }
    }
}

/// One frame's input. The commands run in the order of these fields, then the clock advances by
/// `dt` and `CPhysicsObj::update_object` runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
