//! `motion/1`: a header, then a line for each tick.

use serde::{Deserialize, Serialize};

use super::{MotionCommand, MotionOutput};
use crate::value::flag;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MotionFormat {
    #[default]
    #[serde(rename = "motion/1")]
    V1,
}

/// The first line of a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MotionHeader {
    pub format: MotionFormat,
    pub name: String,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub source: String,
    #[serde(default)]
    pub client: String,
    /// The name of the table that it starts with. A command has yet to set it.
    pub table: String,
    pub scale: f32,
    pub weenie: Option<MotionWeenie>,
}

/// The game's side of an object. Only the player's answers questions about running and jumping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MotionWeenie {
    #[serde(with = "flag")]
    pub is_the_player: bool,
    #[serde(with = "flag")]
    pub is_creature: bool,
    pub run_skill: i32,
    pub jump_skill: i32,
    pub strength: i32,
    pub encumb_augmentations: i32,
    pub burden: i32,
    pub stamina: i32,
}

/// Any later line of a case. Read it as `MotionLine<IgnoredAny>` to pass over what is expected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MotionLine<Output = MotionOutput> {
    pub tick: usize,
    #[serde(rename = "in")]
    pub input: MotionInput,
    #[serde(rename = "out")]
    pub output: Output,
}

/// Commands, and then a tick if there is a quantum.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MotionInput {
    #[serde(default)]
    pub commands: Vec<MotionCommand>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quantum: Option<f32>,
    /// What the tick's commit finds. With none, there is no commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground: Option<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    #[serde(with = "flag")]
    pub contact: bool,
    #[serde(with = "flag")]
    pub on_walkable: bool,
}
