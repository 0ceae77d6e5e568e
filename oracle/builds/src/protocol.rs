//! The messages of the live protocol: one JSON object a line, one reply to each request, in order.

use std::borrow::Cow;
use std::collections::BTreeMap;

use asheron_formats::{Layer, ListedCall};
use asheron_scenario::{
    Frame, Hex, MotionHeader, MotionInput, MotionOutput, MotionTable, Scenario, State,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::build::Failure;
use crate::registration::Registration;

pub const PROTOCOL: &str = "oracle/1";
/// A line with none of these is the build's own log.
pub const REPLY_KEYS: &[&str] = &[
    "state",
    "ok",
    "out",
    "motion",
    "registered",
    "protocol",
    "unsupported",
    "failed",
];

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Request<'a> {
    Hello {
        protocol: String,
    },
    /// With no frames. Its world is inside it, unless it is that of the last `load` and the build
    /// supports `same_world`.
    Load(Box<Scenario>),
    Step(Cow<'a, Frame>),
    SetState(State),
    /// Only if the build supports `motion_cases`, as is `tick`.
    LoadMotion {
        header: Cow<'a, MotionHeader>,
        /// Left out if they are those of the last request of this kind.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tables: Option<Cow<'a, [MotionTable]>>,
    },
    Tick(MotionInput),
    Vector {
        address: Hex,
        #[serde(rename = "in")]
        input: Cow<'a, Value>,
    },
    Landblock {
        id: Hex,
    },
}

pub const REQUEST_KEYS: &[&str] = &[
    "hello",
    "load",
    "step",
    "load_motion",
    "tick",
    SET_STATE,
    VECTOR,
    LANDBLOCK,
];
/// The requests that a build need not understand. It lists those that it does.
pub const SET_STATE: &str = "set_state";
pub const VECTOR: &str = "vector";
pub const LANDBLOCK: &str = "landblock";
/// Listed with those by a build that takes a `load` without a world.
pub const SAME_WORLD: &str = "same_world";
/// Listed by a build that has only the sweep.
pub const RESOLVE_ONLY: &str = "resolve_only";

/// The reply to any request: each has its own few fields.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supports: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<Layer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ok: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub objects: BTreeMap<Hex, State>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motion: Option<Box<MotionOutput>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<ListedCall>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub registered: Option<Vec<Registration>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsupported: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<String>,
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        let mut reply = Reply::default();
        match failure {
            Failure::Unsupported(what) => reply.unsupported = Some(what),
            Failure::Broken(cause) => reply.failed = Some(cause),
        }
        reply
    }
}
