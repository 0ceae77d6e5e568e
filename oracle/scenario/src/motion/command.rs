//! The commands of a scenario's frame, and of a motion case's tick.

use asheron_physics::Command as Motion;
use asheron_physics::rig::{MovementFlags, MovementParameters};
use serde::{Deserialize, Serialize};

use super::Ground;
use crate::value::flag;
use crate::{Hex, Position, Weenie};

/// A command, and whom it is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Command {
    /// An object's id. With none it is for the mover.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<Hex>,
    #[serde(flatten)]
    pub op: MotionCommand,
}

impl From<MotionCommand> for Command {
    fn from(op: MotionCommand) -> Self {
        Command { object: None, op }
    }
}

/// A call into the motion layer, under retail's name for it, or a change to the object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "op", deny_unknown_fields)]
#[non_exhaustive]
pub enum MotionCommand {
    DoMotion(MotionParameters),
    StopMotion(MotionParameters),
    /// That of `MovementManager`.
    PerformMovement(MotionParameters),
    StopCompletely {},
    #[serde(rename = "report_exhaustion")]
    ReportExhaustion {},
    SetMotionTableID {
        mtable_id: Hex,
    },
    #[serde(rename = "set_weenie_obj_ptr")]
    SetWeenie {
        weenie: Option<Weenie>,
    },
    /// Changes the weenie's answers, and tells nobody.
    #[serde(rename = "qualities")]
    Qualities {
        weenie: Weenie,
    },
    #[serde(rename = "set_hold_run")]
    SetHoldRun {
        #[serde(with = "flag")]
        #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
        val: bool,
    },
    #[serde(rename = "charge_jump")]
    ChargeJump {},
    FinishJump {},
    #[serde(rename = "jump")]
    Jump {
        extent: f32,
    },
    /// The server's movement message, decoded.
    #[serde(rename = "unpack_movement")]
    UnpackMovement {
        #[serde(default, with = "flag")]
        #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
        autonomous: bool,
        #[serde(default = "out_of_combat")]
        style: Hex,
        #[serde(default, with = "flag")]
        #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
        standing_longjump: bool,
        state: InterpretedState,
    },
    #[serde(rename = "enter_world")]
    EnterWorld {},
    #[serde(rename = "exit_world")]
    ExitWorld {},
    #[serde(rename = "inquire")]
    Inquire {},
    #[serde(rename = "ground")]
    Ground(Ground),
    #[serde(rename = "set")]
    Set(SetFields),
    /// The server's new `PhysicsState` bits.
    #[serde(rename = "set_state")]
    SetState {
        state: Hex,
    },
    /// What a door's animation does as it opens and shuts.
    #[serde(rename = "set_ethereal")]
    SetEthereal {
        #[serde(with = "flag")]
        #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
        ethereal: bool,
    },
    /// The server's position update.
    MoveOrTeleport {
        position: Position,
        /// The server's count of its teleports, which starts at 0.
        teleport_timestamp: u16,
        #[serde(with = "flag")]
        #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
        contact: bool,
    },
    /// In world space.
    #[serde(rename = "set_velocity")]
    SetVelocity {
        velocity: [f32; 3],
    },
    #[serde(rename = "set_heading")]
    SetHeading {
        degrees: f32,
    },
    #[serde(rename = "stick_to_object")]
    StickToObject {
        target: Hex,
    },
}

impl MotionCommand {
    /// Whether it is no part of the motion layer, so that a motion case cannot have it.
    pub fn needs_a_world(&self) -> bool {
        matches!(
            self,
            Self::SetState { .. }
                | Self::SetEthereal { .. }
                | Self::MoveOrTeleport { .. }
                | Self::SetVelocity { .. }
                | Self::SetHeading { .. }
                | Self::StickToObject { .. }
        )
    }

    /// The server's word that an object is in this state.
    pub fn from_the_server(state: InterpretedState) -> Self {
        Self::UnpackMovement {
            autonomous: false,
            style: state.current_style,
            standing_longjump: false,
            state,
        }
    }

    pub fn to(self, object: Hex) -> Command {
        let object = Some(object);
        Command { object, op: self }
    }
}

fn out_of_combat() -> Hex {
    Hex(Motion::NON_COMBAT.0)
}

/// An action, its speed, its stamp, and whether it is autonomous.
pub type Action = (Hex, f32, u32, u8);

/// `InterpretedMotionState`. What is left out is as for standing still, out of combat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct InterpretedState {
    pub current_style: Hex,
    pub forward_command: Hex,
    pub forward_speed: f32,
    pub sidestep_command: Hex,
    pub sidestep_speed: f32,
    pub turn_command: Hex,
    pub turn_speed: f32,
    pub actions: Vec<Action>,
}

impl Default for InterpretedState {
    fn default() -> Self {
        InterpretedState {
            current_style: out_of_combat(),
            forward_command: Hex(Motion::READY.0),
            forward_speed: 1.0,
            sidestep_command: Hex(0),
            sidestep_speed: 1.0,
            turn_command: Hex(0),
            turn_speed: 1.0,
            actions: Vec::new(),
        }
    }
}

/// A motion, and its `MovementParameters`. What is left out is as in new ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MotionParameters {
    /// For `PerformMovement`: 1 does and 3 stops a motion, 2 and 4 an interpreted one, and 5 stops all.
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<u32>,
    pub motion: Hex,
    #[serde(default = "usual_speed")]
    pub speed: f32,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "u8"))]
    pub hold_key_to_apply: HoldKey,
    #[serde(default = "usual_bits")]
    pub bitfield: Hex,
    #[serde(default)]
    pub context_id: u32,
    #[serde(default)]
    pub action_stamp: u32,
}

fn usual_speed() -> f32 {
    MovementParameters::standard().speed.0
}

fn usual_bits() -> Hex {
    Hex(MovementParameters::standard().bitfield.bits())
}

impl MotionParameters {
    pub fn new(motion: Hex) -> Self {
        MotionParameters {
            kind: None,
            motion,
            speed: usual_speed(),
            hold_key_to_apply: HoldKey::Invalid,
            bitfield: usual_bits(),
            context_id: 0,
            action_stamp: 0,
        }
    }

    /// As the client sends it for a key that is pressed.
    pub fn of_key(motion: Hex) -> Self {
        MotionParameters {
            bitfield: Hex(usual_bits().0 | MovementFlags::AUTONOMOUS.bits()),
            ..MotionParameters::new(motion)
        }
    }
}

/// 0 goes by the key that is held, 1 is none, and 2 is the run key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub enum HoldKey {
    #[default]
    Invalid,
    None,
    Run,
}

impl From<HoldKey> for u8 {
    fn from(key: HoldKey) -> u8 {
        key as u8
    }
}

impl TryFrom<u8> for HoldKey {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        let known = [Self::Invalid, Self::None, Self::Run];
        let key = known.get(usize::from(number)).copied();
        key.ok_or_else(|| format!("a hold key is 0, 1 or 2, and not {number}"))
    }
}

/// Fields of the object to write, with no other effect. Flags are 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SetFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Hex>,
    /// Whether it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quat: Option<[f32; 4]>,
    #[serde(rename = "m_velocityVector", skip_serializing_if = "Option::is_none")]
    pub velocity: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_move_was_autonomous: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fully_constrained: Option<u8>,
}
