//! `MotionState`: where in its motion table an object is.

use std::collections::VecDeque;

use super::Command;
use crate::annotation::retail;
use crate::math::F32;

#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct MotionList {
    pub motion: Command,
    pub speed_mod: F32,
}

#[derive(Clone, Debug)]
pub struct MotionState {
    pub style: Command,
    pub substate: Command,
    pub substate_mod: F32,
    /// The newest first.
    pub modifiers: VecDeque<MotionList>,
    /// The oldest first.
    pub actions: VecDeque<MotionList>,
}

#[retail(animation)]
impl MotionState {
    /// In no stance, from which no command can play.
    #[retail(MotionState::MotionState, 0x0052_5FD0, 0x0052_6BD0)]
    pub fn unset() -> Self {
        Self {
            style: Command::NONE,
            substate: Command::NONE,
            substate_mod: F32::ONE,
            modifiers: VecDeque::new(),
            actions: VecDeque::new(),
        }
    }

    /// Adds a modifier, unless it is one already or is the cycle.
    #[retail(MotionState::add_modifier, 0x0052_6340, 0x0052_6F40)]
    pub fn add_modifier(&mut self, modifier: Command, speed_mod: F32) -> bool {
        if self.modifiers.iter().any(|it| it.motion == modifier) || self.substate == modifier {
            return false;
        }
        self.add_modifier_no_check(modifier, speed_mod);
        true
    }

    /// Adds a modifier at the head of the list.
    #[retail(MotionState::add_modifier_no_check, 0x0052_5FF0, 0x0052_6BF0)]
    pub fn add_modifier_no_check(&mut self, motion: Command, speed_mod: F32) {
        self.modifiers.push_front(MotionList { motion, speed_mod });
    }

    /// Drops the modifier at a place in the list.
    #[retail(MotionState::remove_modifier, 0x0052_6040, 0x0052_6C40)]
    pub fn remove_modifier(&mut self, curr: usize) {
        self.modifiers.remove(curr);
    }

    /// Drops every modifier.
    #[retail(MotionState::clear_modifiers, 0x0052_6070, 0x0052_6C70)]
    pub fn clear_modifiers(&mut self) {
        self.modifiers.clear();
    }

    /// Queues an action.
    #[retail(MotionState::add_action, 0x0052_60A0, 0x0052_6CA0)]
    pub fn add_action(&mut self, motion: Command, speed_mod: F32) {
        self.actions.push_back(MotionList { motion, speed_mod });
    }

    /// Drops the oldest action.
    #[retail(MotionState::remove_action_head, 0x0052_6120, 0x0052_6D20)]
    pub fn remove_action_head(&mut self) {
        self.actions.pop_front();
    }

    /// Drops every action.
    #[retail(MotionState::clear_actions, 0x0052_60F0, 0x0052_6CF0)]
    pub fn clear_actions(&mut self) {
        self.actions.clear();
    }
}
