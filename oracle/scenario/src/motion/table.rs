//! `motion-table/1`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Hex, Pose};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum MotionTableFormat {
    #[default]
    #[serde(rename = "motion-table/1")]
    V1,
}

/// A motion table, with its animations. A key is `style << 16 | motion & 0xFFFFFF`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MotionTable {
    pub format: MotionTableFormat,
    pub name: String,
    #[serde(default)]
    pub about: String,
    pub id: Hex,
    pub default_style: Hex,
    /// For each stance, the cycle that it rests in.
    pub style_defaults: BTreeMap<Hex, Hex>,
    pub cycles: BTreeMap<Hex, MotionData>,
    pub modifiers: BTreeMap<Hex, MotionData>,
    /// By the key of where they start, then by the whole command that they lead to.
    pub links: BTreeMap<Hex, BTreeMap<Hex, MotionData>>,
    /// Other tables may name these too.
    pub animations: BTreeMap<Hex, AnimationFrames>,
}

/// One entry of a motion table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MotionData {
    /// 0x1 clears and refuses modifiers, and 0x2 allows a cycle only from its stance's default.
    pub bitfield: u32,
    pub velocity: [f32; 3],
    pub omega: [f32; 3],
    pub anims: Vec<AnimData>,
}

/// A stretch of an animation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AnimData {
    pub anim_id: Hex,
    pub low_frame: i32,
    pub high_frame: i32,
    pub framerate: f32,
}

/// What the physics needs of an animation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AnimationFrames {
    pub num_frames: u32,
    /// How each frame moves the object.
    pub pos_frames: Option<Vec<Pose>>,
    /// For each frame, the pose of each part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_frames: Option<Vec<Vec<Pose>>>,
}
