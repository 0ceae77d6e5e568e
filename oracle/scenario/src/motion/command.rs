//! The commands of a `motion/1` case.

use serde::{Deserialize, Serialize};

use super::{Ground, InterpretedState, MotionWeenie};
use crate::Hex;
use crate::value::flag;

/// A call into the motion layer, under retail's name for it, or a change to the object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        weenie: Option<MotionWeenie>,
    },
    /// Changes the weenie's answers, and tells nobody.
    #[serde(rename = "qualities")]
    Qualities {
        weenie: MotionWeenie,
    },
    #[serde(rename = "set_hold_run")]
    SetHoldRun {
        #[serde(with = "flag")]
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
        #[serde(with = "flag")]
        autonomous: bool,
        style: Hex,
        #[serde(with = "flag")]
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
}

/// A motion, and what is written over a new `MovementParameters`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MotionParameters {
    /// For `PerformMovement`: 1 does and 3 stops a motion, 2 and 4 an interpreted one, and 5 stops all.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<u32>,
    pub motion: Hex,
    pub speed: Option<f32>,
    pub hold_key_to_apply: Option<HoldKey>,
    pub bitfield: Option<Hex>,
    pub context_id: Option<u32>,
    pub action_stamp: Option<u32>,
}

/// 0 goes by the key that is held, 1 is none, and 2 is the run key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub enum HoldKey {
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
