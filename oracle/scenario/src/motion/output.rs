//! What a line of a `motion/1` case gives. Lists run from head to tail.

use serde::{Deserialize, Deserializer, Serialize};

use super::HoldKey;
use crate::Hex;
use crate::value::flag;

/// The `out` of a line. A line with no tick has only `commands` and `state`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MotionOutput {
    pub commands: Vec<CommandOutput>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_offset: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_quat: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scaled_offset: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<MotionCall>>,
    pub state: MotionState,
}

impl MotionOutput {
    /// Whether the offsets, the velocities and the frame number are, on which all else shows.
    pub fn is_finite(&self) -> bool {
        let (state, sequence) = (&self.state, &self.state.sequence);
        let offsets = [self.root_offset, self.scaled_offset].into_iter().flatten();
        let vectors = offsets.chain([state.velocity, sequence.velocity, sequence.omega]);
        vectors.flatten().all(f32::is_finite) && sequence.frame_number.is_finite()
    }
}

/// What one command gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CommandOutput {
    #[serde(rename = "return", skip_serializing_if = "Option::is_none")]
    pub result: Option<u32>,
    /// Of `jump`. It is null if `jump` did not write it.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub stamina_cost: Option<Option<i32>>,
    /// This and the next three are of `inquire`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motions_pending: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_standing_still: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub get_max_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub get_adjusted_max_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<MotionCall>>,
}

/// Tells a null from a field that is absent.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<i32>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// A function of `CPhysicsObj` by name, then its arguments, then any result.
pub type MotionCall = Vec<CallItem>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CallItem {
    Text(String),
    Integer(i64),
    Real(f32),
    Vector([f32; 3]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MotionState {
    pub transient_state: Hex,
    #[serde(with = "flag")]
    pub last_move_was_autonomous: bool,
    #[serde(rename = "m_velocityVector")]
    pub velocity: [f32; 3],
    pub motion_interpreter: Option<InterpreterState>,
    pub motion_table_manager: Option<TableManagerState>,
    pub sequence: SequenceState,
}

/// `CMotionInterp`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InterpreterState {
    pub raw_state: RawState,
    pub interpreted_state: InterpretedState,
    pub standing_longjump: u32,
    pub jump_extent: f32,
    pub server_action_stamp: u32,
    pub my_run_rate: f32,
    /// Each is a context, a motion and the error that a jump would get.
    pub pending_motions: Vec<(u32, Hex, u32)>,
}

/// An action, its speed, its stamp, and whether it is autonomous.
pub type ActionState = (Hex, f32, u32, u8);

/// `RawMotionState`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RawState {
    pub current_holdkey: HoldKey,
    pub current_style: Hex,
    pub forward_command: Hex,
    pub forward_holdkey: HoldKey,
    pub forward_speed: f32,
    pub sidestep_command: Hex,
    pub sidestep_holdkey: HoldKey,
    pub sidestep_speed: f32,
    pub turn_command: Hex,
    pub turn_holdkey: HoldKey,
    pub turn_speed: f32,
    pub actions: Vec<ActionState>,
}

/// `InterpretedMotionState`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InterpretedState {
    pub current_style: Hex,
    pub forward_command: Hex,
    pub forward_speed: f32,
    pub sidestep_command: Hex,
    pub sidestep_speed: f32,
    pub turn_command: Hex,
    pub turn_speed: f32,
    pub actions: Vec<ActionState>,
}

/// `MotionTableManager`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableManagerState {
    pub style: Hex,
    pub substate: Hex,
    pub substate_mod: f32,
    pub modifiers: Vec<(Hex, f32)>,
    pub actions: Vec<(Hex, f32)>,
    pub animation_counter: u32,
    /// Each is a motion, and the number of animations that it waits for.
    pub pending_animations: Vec<(Hex, u32)>,
}

/// `CSequence`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SequenceState {
    /// Each is an animation, its low and high frames, and its frame rate.
    pub anim_list: Vec<(Hex, i32, i32, f32)>,
    pub first_cyclic: Option<usize>,
    pub curr_anim: Option<usize>,
    pub velocity: [f32; 3],
    pub omega: [f32; 3],
    pub frame_number: f64,
}
