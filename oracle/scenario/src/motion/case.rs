//! `motion/1`: a header, then a line for each tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{MotionCommand, MotionOutput};
use crate::value::flag;
use crate::{Frame, Hex, Mover, Object, Position, Scenario, Weenie};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum MotionFormat {
    #[default]
    #[serde(rename = "motion/1")]
    V1,
}

/// The first line of a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MotionHeader {
    pub format: MotionFormat,
    pub name: String,
    #[serde(default)]
    pub about: String,
    /// The name of the table that it starts with. A command has yet to set it.
    pub table: String,
    pub scale: f32,
    pub weenie: Option<Weenie>,
}

/// Any later line of a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MotionLine {
    pub tick: usize,
    #[serde(rename = "in")]
    pub input: MotionInput,
    #[serde(rename = "out")]
    pub output: MotionOutput,
}

/// Commands, and then a tick if there is a quantum.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ground {
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub contact: bool,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub on_walkable: bool,
}

/// A [`MotionInput`] without its commands.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    pub quantum: f32,
    pub ground: Option<Ground>,
}

impl MotionHeader {
    /// The scenario that stands for a case, so that it is played and judged as any other.
    pub fn scenario(self, frames: Vec<Frame>) -> Scenario {
        let nowhere = Position {
            objcell_id: Hex(0),
            origin: [0.0; 3],
            quat: [1.0, 0.0, 0.0, 0.0],
        };
        let mover = Mover::new(Object {
            scale: self.scale,
            weenie: self.weenie,
            ..Object::new(Hex(0), Hex(0), nowhere, Hex(0))
        });
        let mut scenario = Scenario::new(&self.name, mover, frames);
        scenario.about.clone_from(&self.about);
        scenario.motion_case = Some(Arc::new(self));
        scenario
    }
}

impl TryFrom<MotionInput> for Frame {
    type Error = &'static str;

    fn try_from(input: MotionInput) -> Result<Self, Self::Error> {
        if input.commands.iter().any(MotionCommand::needs_a_world) {
            return Err("a command here needs a world, so only a scenario can have it");
        }
        let ground = input.ground;
        Ok(Frame {
            commands: input.commands.into_iter().map(Into::into).collect(),
            tick: input.quantum.map(|quantum| Tick { quantum, ground }),
            ..Frame::lasting(input.quantum.unwrap_or_default().into())
        })
    }
}

impl From<&Frame> for MotionInput {
    fn from(frame: &Frame) -> Self {
        MotionInput {
            commands: frame.commands.iter().map(|it| it.op.clone()).collect(),
            quantum: frame.tick.map(|it| it.quantum),
            ground: frame.tick.and_then(|it| it.ground),
        }
    }
}
