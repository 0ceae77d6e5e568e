//! `scenario/1`: a world, what moves in it, and the input for each frame.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use asheron_physics::update_bucket;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::keys::{Stroke, frames_of};
use crate::{Frame, Hex, MotionHeader, Mover, Object, WorldFile};

/// A `NAME.scenario.json`. It holds no results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(remote = "Self", deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(!remote))]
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
    /// The ids of the objects that are updated, if the mover is not alone. A build is given them all,
    /// the mover's too, in the order of update. A file need list only those that get no command,
    /// and have no `motion_table` or `transient_state`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub updated: Vec<Hex>,
    #[serde(default)]
    pub frames: Vec<Frame>,
    /// The mover's keys, which become further frames as the file is read.
    #[serde(default, skip_serializing)]
    keys: Vec<Stroke>,
    /// It stands for this motion case, and has no mover.
    #[doc(hidden)]
    #[serde(skip)]
    pub motion_case: Option<Arc<MotionHeader>>,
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
            updated: Vec::new(),
            frames,
            keys: Vec::new(),
            motion_case: None,
        }
    }

    /// What [`updated`](Self::updated) comes to in this world, as `CPhysics::UseTime` takes them.
    pub fn update_order(&self, world: &WorldFile) -> Vec<Hex> {
        let commands = self.frames.iter().flat_map(|frame| &frame.commands);
        let mut ids: HashSet<Hex> = commands.filter_map(|it| it.object).collect();
        let objects = || world.objects.iter().chain(&self.objects);
        let is_alive = |it: &&Object| it.motion_table.or(it.transient_state).is_some();
        let alive = objects().filter(is_alive).filter(|it| it.id != Hex(0));
        ids.extend(alive.map(|it| it.id).chain(self.updated.iter().copied()));
        ids.remove(&self.mover.id);
        if ids.is_empty() {
            return Vec::new();
        }
        let mut order = vec![self.mover.id];
        order.extend(objects().rev().map(|it| it.id).filter(|id| ids.remove(id)));
        // Those of no object are kept, for the stage to refuse.
        let mut unknown = Vec::from_iter(ids);
        unknown.sort();
        order.extend(unknown);
        order.sort_by_key(|id| update_bucket(id.0));
        order
    }
}

impl Serialize for Scenario {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Scenario::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Scenario {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut scenario = Scenario::deserialize(deserializer)?;
        let keys = std::mem::take(&mut scenario.keys);
        if !keys.is_empty() && scenario.mover.motion_table.is_none() {
            return Err(de::Error::custom(
                "`keys` need a mover with a `motion_table`",
            ));
        }
        (scenario.frames).extend(frames_of(&keys).map_err(de::Error::custom)?);
        Ok(scenario)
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
