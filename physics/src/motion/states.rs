//! `RawMotionState` and `InterpretedMotionState`: what was asked for, and what it came to.

use std::collections::VecDeque;

use super::{Command, HoldKey, MovementFlags, MovementParameters};
use crate::annotation::{Fields, retail};
use crate::math::F32;

/// An action that is playing or waiting.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ActionNode {
    pub action: Command,
    pub speed: F32,
    pub stamp: u32,
    pub autonomous: bool,
}

impl ActionNode {
    fn of(action: Command, params: &MovementParameters) -> Self {
        Self {
            action,
            speed: params.speed,
            stamp: params.action_stamp,
            autonomous: params.has(MovementFlags::AUTONOMOUS),
        }
    }
}

/// The keys as pressed.
#[derive(Clone, Debug, Fields)]
#[doc(hidden)]
pub struct RawMotionState {
    pub current_holdkey: HoldKey,
    pub current_style: Command,
    pub forward_command: Command,
    pub forward_holdkey: HoldKey,
    pub forward_speed: F32,
    pub sidestep_command: Command,
    pub sidestep_holdkey: HoldKey,
    pub sidestep_speed: F32,
    pub turn_command: Command,
    pub turn_holdkey: HoldKey,
    pub turn_speed: F32,
    #[field(skip)]
    pub actions: VecDeque<ActionNode>,
}

#[retail(animation)]
impl RawMotionState {
    /// Standing, out of combat.
    #[retail(RawMotionState::RawMotionState, 0x0051_E7F0, 0x0051_F300)]
    pub fn standing() -> Self {
        Self {
            current_holdkey: HoldKey::None,
            current_style: Command::NON_COMBAT,
            forward_command: Command::READY,
            forward_holdkey: HoldKey::Invalid,
            forward_speed: F32::ONE,
            sidestep_command: Command::NONE,
            sidestep_holdkey: HoldKey::Invalid,
            sidestep_speed: F32::ONE,
            turn_command: Command::NONE,
            turn_holdkey: HoldKey::Invalid,
            turn_speed: F32::ONE,
            actions: VecDeque::new(),
        }
    }

    /// Notes a command under its kind. A run is not noted: it is a walk with the run key.
    #[retail(RawMotionState::ApplyMotion, 0x0051_EB60, 0x0051_F670)]
    pub fn apply_motion(&mut self, motion: Command, params: &MovementParameters) {
        let key = if params.has(MovementFlags::SET_HOLD_KEY) {
            HoldKey::Invalid
        } else {
            params.hold_key_to_apply
        };
        if matches!(motion, Command::SIDESTEP_RIGHT | Command::SIDESTEP_LEFT) {
            self.sidestep_command = motion;
            self.sidestep_holdkey = key;
            self.sidestep_speed = params.speed;
        } else if matches!(motion, Command::TURN_RIGHT | Command::TURN_LEFT) {
            self.turn_command = motion;
            self.turn_holdkey = key;
            self.turn_speed = params.speed;
        } else if motion.is_substate() {
            if motion != Command::RUN_FORWARD {
                self.forward_command = motion;
                self.forward_holdkey = key;
                self.forward_speed = params.speed;
            }
        } else if motion.is_style() {
            if motion != self.current_style {
                self.forward_command = Command::READY;
                self.current_style = motion;
            }
        } else if motion.is_action() {
            self.add_action(ActionNode::of(motion, params));
        }
    }

    /// Forgets a command. Either sidestep ends the other, and so does either turn.
    #[retail(RawMotionState::RemoveMotion, 0x0051_E6E0, 0x0051_F1F0)]
    pub fn remove_motion(&mut self, motion: Command) {
        if matches!(motion, Command::SIDESTEP_RIGHT | Command::SIDESTEP_LEFT) {
            self.sidestep_command = Command::NONE;
        } else if matches!(motion, Command::TURN_RIGHT | Command::TURN_LEFT) {
            self.turn_command = Command::NONE;
        } else if motion.is_substate() {
            if motion == self.forward_command {
                self.forward_command = Command::READY;
                self.forward_speed = F32::ONE;
            }
        } else if motion.is_style() && motion == self.current_style {
            self.current_style = Command::NON_COMBAT;
        }
    }

    /// Queues an action.
    #[retail(RawMotionState::AddAction, 0x0051_E840, 0x0051_F350)]
    pub fn add_action(&mut self, action: ActionNode) {
        self.actions.push_back(action);
    }

    /// Drops the oldest action.
    #[retail(RawMotionState::RemoveAction, 0x0051_E8A0, 0x0051_F3B0)]
    pub fn remove_action(&mut self) {
        self.actions.pop_front();
    }
}

/// The commands as played, and as the server sends them.
#[derive(Clone, Debug, Fields)]
#[doc(hidden)]
pub struct InterpretedMotionState {
    pub current_style: Command,
    pub forward_command: Command,
    pub forward_speed: F32,
    pub sidestep_command: Command,
    pub sidestep_speed: F32,
    pub turn_command: Command,
    pub turn_speed: F32,
    #[field(skip)]
    pub actions: VecDeque<ActionNode>,
}

#[retail(animation)]
impl InterpretedMotionState {
    /// Standing, out of combat.
    #[retail(
        InterpretedMotionState::InterpretedMotionState,
        0x0051_E8D0,
        0x0051_F3E0
    )]
    pub fn standing() -> Self {
        Self {
            current_style: Command::NON_COMBAT,
            forward_command: Command::READY,
            forward_speed: F32::ONE,
            sidestep_command: Command::NONE,
            sidestep_speed: F32::ONE,
            turn_command: Command::NONE,
            turn_speed: F32::ONE,
            actions: VecDeque::new(),
        }
    }

    /// Takes all of another state but its actions.
    #[retail(InterpretedMotionState::copy_movement_from, 0x0051_E750, 0x0051_F260)]
    pub fn copy_movement_from(&mut self, rhs: &Self) {
        self.current_style = rhs.current_style;
        self.forward_command = rhs.forward_command;
        self.forward_speed = rhs.forward_speed;
        self.sidestep_command = rhs.sidestep_command;
        self.sidestep_speed = rhs.sidestep_speed;
        self.turn_command = rhs.turn_command;
        self.turn_speed = rhs.turn_speed;
    }

    /// Notes a command under its kind. Any stance, even the present one, ends the forward command.
    #[retail(InterpretedMotionState::ApplyMotion, 0x0051_EA40, 0x0051_F550)]
    pub fn apply_motion(&mut self, motion: Command, params: &MovementParameters) {
        if motion == Command::TURN_RIGHT {
            self.turn_command = motion;
            self.turn_speed = params.speed;
        } else if motion == Command::SIDESTEP_RIGHT {
            self.sidestep_command = motion;
            self.sidestep_speed = params.speed;
        } else if motion.is_substate() {
            self.forward_command = motion;
            self.forward_speed = params.speed;
        } else if motion.is_style() {
            self.forward_command = Command::READY;
            self.current_style = motion;
        } else if motion.is_action() {
            self.add_action(ActionNode::of(motion, params));
        }
    }

    /// Forgets a command.
    #[retail(InterpretedMotionState::RemoveMotion, 0x0051_E790, 0x0051_F2A0)]
    pub fn remove_motion(&mut self, motion: Command) {
        if motion == Command::TURN_RIGHT {
            self.turn_command = Command::NONE;
        } else if motion == Command::SIDESTEP_RIGHT {
            self.sidestep_command = Command::NONE;
        } else if motion.is_substate() {
            if motion == self.forward_command {
                self.forward_command = Command::READY;
                self.forward_speed = F32::ONE;
            }
        } else if motion.is_style() && motion == self.current_style {
            self.current_style = Command::NON_COMBAT;
        }
    }

    /// Queues an action.
    #[retail(InterpretedMotionState::AddAction, 0x0051_E9E0, 0x0051_F4F0)]
    pub fn add_action(&mut self, action: ActionNode) {
        self.actions.push_back(action);
    }

    /// Drops the oldest action.
    #[retail(InterpretedMotionState::RemoveAction, 0x0051_EAD0, 0x0051_F5E0)]
    pub fn remove_action(&mut self) {
        self.actions.pop_front();
    }

    /// The number of actions that are playing or waiting.
    #[retail(InterpretedMotionState::GetNumActions, 0x0051_EB00, 0x0051_F610)]
    pub fn get_num_actions(&self) -> usize {
        self.actions.len()
    }
}
