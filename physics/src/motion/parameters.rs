//! What goes with a motion command, and why one can be refused.

use std::fmt;

use super::{Command, HoldKey};
use crate::annotation::{Fields, retail};
use crate::math::F32;
use crate::scene::Limit;

bitflags::bitflags! {
    /// The bits of `MovementParameters` that are not move-to's.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[doc(hidden)]
    pub struct MovementFlags: u32 {
        const SET_HOLD_KEY = 0x800;
        const AUTONOMOUS = 0x1000;
        const MODIFY_RAW_STATE = 0x2000;
        const MODIFY_INTERPRETED_STATE = 0x4000;
        const CANCEL_MOVETO = 0x8000;
        const NO_JUMP_DURING_LINK = 0x2_0000;
    }
}

#[derive(Clone, Copy, Debug, Fields)]
#[doc(hidden)]
pub struct MovementParameters {
    #[field(skip)]
    pub bitfield: MovementFlags,
    pub speed: F32,
    pub hold_key_to_apply: HoldKey,
    pub context_id: u32,
    pub action_stamp: u32,
}

#[retail(animation)]
impl MovementParameters {
    /// Full speed, with the key that is held now, changing both states.
    #[retail(MovementParameters::MovementParameters, 0x0052_4380, 0x0052_4F80)]
    pub fn standard() -> Self {
        Self {
            bitfield: MovementFlags::from_bits_retain(0x1_EE0F),
            speed: F32::ONE,
            hold_key_to_apply: HoldKey::Invalid,
            context_id: 0,
            action_stamp: 0,
        }
    }

    pub fn has(&self, flag: MovementFlags) -> bool {
        self.bitfield.contains(flag)
    }
}

/// A request to a manager. Move-to's four are left out.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum MovementStruct {
    Raw(Command, MovementParameters),
    Interpreted(Command, MovementParameters),
    StopRaw(Command, MovementParameters),
    StopInterpreted(Command, MovementParameters),
    StopCompletely,
    Invalid,
}

/// Why a motion command is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MotionError {
    /// The object has no motion table.
    NoTable,
    /// An action needs walkable ground.
    InTheAir,
    /// Crouching needs peace.
    CrouchInCombat,
    /// Sitting needs peace.
    SitInCombat,
    /// Lying down needs peace.
    LieInCombat,
    /// An emote needs peace.
    EmoteInCombat,
    /// The table has no such motion from this stance, or it was not playing.
    NotInTable,
    /// Six actions are waiting already.
    TooManyActions,
    /// The request is of no known kind.
    Invalid,
    /// Retail would have crashed or hung on this table. The command is left unfinished.
    Limit(Limit),
}

impl MotionError {
    /// Retail's error code. It has none for a limit.
    pub fn code(self) -> Option<u32> {
        Some(match self {
            Self::NoTable => 7,
            Self::InTheAir => 36,
            Self::CrouchInCombat => 63,
            Self::SitInCombat => 64,
            Self::LieInCombat => 65,
            Self::EmoteInCombat => 66,
            Self::NotInTable => 67,
            Self::TooManyActions => 69,
            Self::Invalid => 71,
            Self::Limit(_) => return None,
        })
    }
}

impl fmt::Display for MotionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoTable => "the object has no motion table",
            Self::InTheAir => "cannot do that while in the air",
            Self::CrouchInCombat => "cannot crouch in a combat stance",
            Self::SitInCombat => "cannot sit in a combat stance",
            Self::LieInCombat => "cannot lie down in a combat stance",
            Self::EmoteInCombat => "cannot emote in a combat stance",
            Self::NotInTable => "the motion table has no such motion here, or it is not playing",
            Self::TooManyActions => "six actions are waiting already",
            Self::Invalid => "the request is of no known kind",
            Self::Limit(limit) => return limit.fmt(f),
        })
    }
}

impl std::error::Error for MotionError {}

impl Command {
    /// A stance.
    pub(crate) fn is_style(self) -> bool {
        self.0 & 0x8000_0000 != 0
    }

    /// Has a cycle, which plays until another replaces it.
    pub(crate) fn is_substate(self) -> bool {
        self.0 & 0x4000_0000 != 0
    }

    /// Can add its velocity and spin to another's cycle.
    pub(crate) fn is_modifier(self) -> bool {
        self.0 & 0x2000_0000 != 0
    }

    /// Plays once.
    pub(crate) fn is_action(self) -> bool {
        self.0 & 0x1000_0000 != 0
    }

    /// Lasts as long as its key is down.
    pub(crate) fn is_held(self) -> bool {
        self.0 & 0x0400_0000 != 0
    }

    pub(crate) fn is_chat_emote(self) -> bool {
        self.0 & 0x0200_0000 != 0
    }
}
