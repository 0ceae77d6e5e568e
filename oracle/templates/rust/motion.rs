//! What the offers add: motion tables, commands and motion cases. See `docs/reference/motion.md`.

// Few ports read every field.
#![allow(dead_code)]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::messages::{Flag, Hex, Pose, Position, Quat, Vec3, Weenie};

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Offer {
    /// Scenarios with motion tables, skills, and commands to the motion layer.
    Keys,
    /// Scenarios in which other objects are updated, or the server sets a state or a position.
    Objects,
    /// Cases of the motion layer alone, which need no collision code.
    MotionCases,
}

/// A key is `style << 16 | motion & 0xFFFFFF`.
#[derive(Clone, Debug, Deserialize)]
pub struct MotionTable {
    pub id: Hex,
    pub default_style: Hex,
    pub style_defaults: BTreeMap<Hex, Hex>,
    pub cycles: BTreeMap<Hex, MotionData>,
    pub modifiers: BTreeMap<Hex, MotionData>,
    /// By the key of where they start, then by the whole command that they lead to.
    pub links: BTreeMap<Hex, BTreeMap<Hex, MotionData>>,
    /// Other tables may name these too.
    pub animations: BTreeMap<Hex, Animation>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct MotionData {
    pub bitfield: u32,
    pub velocity: Vec3,
    pub omega: Vec3,
    pub anims: Vec<AnimData>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct AnimData {
    pub anim_id: Hex,
    pub low_frame: i32,
    pub high_frame: i32,
    pub framerate: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Animation {
    pub num_frames: u32,
    pub pos_frames: Option<Vec<Pose>>,
    /// For each frame, the pose of each part.
    pub part_frames: Option<Vec<Vec<Pose>>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Command {
    /// With none, it is for the mover.
    pub object: Option<Hex>,
    #[serde(flatten)]
    pub op: Op,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Op {
    #[serde(rename = "DoMotion")]
    DoMotion(MotionParameters),
    #[serde(rename = "StopMotion")]
    StopMotion(MotionParameters),
    #[serde(rename = "PerformMovement")]
    PerformMovement(MotionParameters),
    #[serde(rename = "StopCompletely")]
    StopCompletely,
    #[serde(rename = "SetMotionTableID")]
    SetMotionTableId {
        mtable_id: Hex,
    },
    ReportExhaustion,
    SetWeenieObjPtr {
        weenie: Option<Weenie>,
    },
    /// Changes the weenie's answers, and tells nobody.
    Qualities {
        weenie: Weenie,
    },
    SetHoldRun {
        val: Flag,
    },
    ChargeJump,
    #[serde(rename = "FinishJump")]
    FinishJump,
    Jump {
        extent: f32,
    },
    UnpackMovement {
        autonomous: Flag,
        style: Hex,
        standing_longjump: Flag,
        state: InterpretedState,
    },
    EnterWorld,
    ExitWorld,
    Inquire,
    Ground(Ground),
    Set(SetFields),
    SetState {
        state: Hex,
    },
    SetEthereal {
        ethereal: Flag,
    },
    #[serde(rename = "MoveOrTeleport")]
    MoveOrTeleport {
        position: Position,
        teleport_timestamp: u16,
        contact: Flag,
    },
    SetVelocity {
        velocity: Vec3,
    },
    SetHeading {
        degrees: f32,
    },
    StickToObject {
        target: Hex,
    },
    /// From a newer oracle.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct MotionParameters {
    /// For `PerformMovement`.
    pub r#type: Option<u32>,
    pub motion: Hex,
    pub speed: f32,
    /// 0 goes by the key that is held, 1 is none, and 2 is the run key.
    pub hold_key_to_apply: u32,
    pub bitfield: Hex,
    pub context_id: u32,
    pub action_stamp: u32,
}

/// An action, its speed, its stamp, and whether it is autonomous.
pub type Action = (Hex, f32, u32, Flag);

#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Ground {
    pub contact: Flag,
    pub on_walkable: Flag,
}

/// Fields of the object to write, with no other effect.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct SetFields {
    pub state: Option<Hex>,
    /// Whether it has one.
    pub cell: Option<Flag>,
    pub active: Option<Flag>,
    pub quat: Option<Quat>,
    #[serde(rename = "m_velocityVector")]
    pub velocity: Option<Vec3>,
    pub last_move_was_autonomous: Option<Flag>,
    pub fully_constrained: Option<Flag>,
}

/// Its object starts with no cell and no table.
#[derive(Clone, Debug, Deserialize)]
pub struct MotionCase {
    pub name: String,
    pub scale: f32,
    pub weenie: Option<Weenie>,
}

/// Commands, and then a tick if there is a quantum.
#[derive(Clone, Debug, Deserialize)]
pub struct MotionInput {
    pub commands: Vec<Op>,
    pub quantum: Option<f32>,
    pub ground: Option<Ground>,
}

/// Wraps each field in an `Option`. What is left `None` is not sent, and so is not compared.
macro_rules! reported {
    ($($name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, Default, Serialize)]
        pub struct $name {$(
            $(#[$about])*
            #[serde(skip_serializing_if = "Option::is_none")]
            pub $field: Option<$type>,
        )*}
    )*};
}

// Lists run from head to tail. `Some(None)` says that the object has no such thing.
reported! {
    MotionOutput {
        /// One for each command.
        commands: Vec<CommandOutput>,
        root_offset: Vec3,
        root_quat: Quat,
        scaled_offset: Vec3,
        /// Each is such as `json!(["MotionDone", Hex(motion), 1])`.
        calls: Vec<Value>,
        state: MotionState,
    }

    CommandOutput {
        r#return: u32,
        /// Of `jump`.
        stamina_cost: Option<i32>,
        /// This and the next three are of `inquire`.
        motions_pending: Flag,
        is_standing_still: Flag,
        get_max_speed: f64,
        get_adjusted_max_speed: f64,
        calls: Vec<Value>,
    }

    MotionState {
        transient_state: Hex,
        last_move_was_autonomous: Flag,
        #[serde(rename = "m_velocityVector")]
        velocity: Vec3,
        motion_interpreter: Option<InterpreterState>,
        motion_table_manager: Option<TableManagerState>,
        sequence: SequenceState,
    }

    InterpreterState {
        raw_state: RawState,
        interpreted_state: InterpretedState,
        /// `charge_jump` sets it to 1, and `unpack_movement` to 512.
        standing_longjump: u32,
        jump_extent: f32,
        server_action_stamp: u32,
        my_run_rate: f32,
        /// Each is a context, a motion and the error that a jump would get.
        pending_motions: Vec<(u32, Hex, u32)>,
    }

    RawState {
        current_holdkey: u32,
        current_style: Hex,
        forward_command: Hex,
        forward_holdkey: u32,
        forward_speed: f32,
        sidestep_command: Hex,
        sidestep_holdkey: u32,
        sidestep_speed: f32,
        turn_command: Hex,
        turn_holdkey: u32,
        turn_speed: f32,
        actions: Vec<Action>,
    }

    TableManagerState {
        style: Hex,
        substate: Hex,
        substate_mod: f32,
        modifiers: Vec<(Hex, f32)>,
        actions: Vec<(Hex, f32)>,
        animation_counter: u32,
        /// Each is a motion, and the number of animations that it waits for.
        pending_animations: Vec<(Hex, u32)>,
    }

    SequenceState {
        /// Each is an animation, its low and high frames, and its frame rate.
        anim_list: Vec<(Hex, i32, i32, f32)>,
        first_cyclic: Option<usize>,
        curr_anim: Option<usize>,
        velocity: Vec3,
        omega: Vec3,
        frame_number: f64,
    }
}
