//! `CMotionTable`: its entries, its default state, and stopping what it plays.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::motion_data::{add_motion, num_anims, subtract_motion};
use super::{AnimSequence, Command, MotionData, MotionState};
use crate::annotation::retail;
use crate::math::F32;
use crate::scene::Limit;

/// By id.
pub type MotionTables = BTreeMap<u32, Arc<MotionTable>>;

#[derive(Clone, Debug)]
pub struct MotionTable {
    pub id: u32,
    pub default_style: Command,
    pub style_defaults: BTreeMap<u32, Command>,
    pub cycles: BTreeMap<u32, MotionData>,
    pub modifiers: BTreeMap<u32, MotionData>,
    /// By where they start, then by the whole command that they lead to.
    pub links: BTreeMap<u32, BTreeMap<u32, MotionData>>,
}

/// The two overlap in eight bits, as in retail.
pub const fn key(style: Command, motion: Command) -> u32 {
    style.0 << 16 | motion.0 & 0xFF_FFFF
}

#[retail(animation)]
impl MotionTable {
    /// An object is only ever in a stance that has a default.
    pub(super) fn default_of(&self, style: Command) -> Command {
        (self.style_defaults.get(&style.0).copied()).unwrap_or_default()
    }

    pub(super) fn cycle(&self, style: Command, motion: Command) -> Option<&MotionData> {
        self.cycles.get(&key(style, motion))
    }

    fn link(&self, style: Command, from: Command, to: Command) -> Option<&MotionData> {
        self.links.get(&key(style, from))?.get(&to.0)
    }

    /// Whether a cycle may follow the present one. Some may follow only the stance's default.
    #[retail(CMotionTable::is_allowed, 0x0052_26C0, 0x0052_3260)]
    pub fn is_allowed(&self, motion: Command, mdata: &MotionData, state: &MotionState) -> bool {
        !mdata.only_from_default
            || motion == state.substate
            || self.default_of(state.style) == state.substate
    }

    /// The animations between two motions. If either plays backwards, it is the link the other way.
    #[retail(CMotionTable::get_link, 0x0052_2710, 0x0052_32B0)]
    pub fn get_link(
        &self,
        style: Command,
        substate: Command,
        substate_speed: F32,
        motion: Command,
        speed: F32,
    ) -> Option<&MotionData> {
        if speed < 0.0 || substate_speed < 0.0 {
            self.link(style, motion, substate)
                .or_else(|| self.link(style, substate, self.default_of(style)))
        } else {
            self.link(style, substate, motion)
                .or_else(|| self.link(style, Command::NONE, motion))
        }
    }

    /// Plays the default cycle of the default stance and nothing else, if the table has it.
    #[retail(CMotionTable::SetDefaultState, 0x0052_30A0, 0x0052_3C40)]
    pub fn set_default_state(
        &self,
        state: &mut MotionState,
        sequence: &mut AnimSequence,
    ) -> Option<u32> {
        let substate = *self.style_defaults.get(&self.default_style.0)?;
        state.clear_modifiers();
        state.clear_actions();
        let cycle = self.cycle(self.default_style, substate)?;
        state.style = self.default_style;
        state.substate = substate;
        state.substate_mod = F32::ONE;
        sequence.physics.clear_physics();
        sequence.clear_animations();
        add_motion(sequence, Some(cycle), state.substate_mod);
        Some(num_anims(Some(cycle)).wrapping_sub(1))
    }

    /// Plays a command, and gives the number of animations before its cycle.
    #[retail(CMotionTable::DoObjectMotion, 0x0052_3E90, 0x0052_4A90)]
    pub fn do_object_motion(
        &self,
        motion: Command,
        curr_state: &mut MotionState,
        sequence: &mut AnimSequence,
        speed_mod: F32,
    ) -> Option<u32> {
        self.get_object_sequence(motion, curr_state, sequence, speed_mod, false)
    }

    /// Stops a cycle by playing the stance's default, or a modifier by taking it away.
    #[retail(CMotionTable::StopSequenceMotion, 0x0052_2FC0, 0x0052_3B60)]
    pub fn stop_sequence_motion(
        &self,
        motion: Command,
        curr_state: &mut MotionState,
        sequence: &mut AnimSequence,
    ) -> Option<u32> {
        if motion.is_substate() && motion == curr_state.substate {
            let default = self.default_of(curr_state.style);
            let played = self.get_object_sequence(default, curr_state, sequence, F32::ONE, true);
            return Some(played.unwrap_or(0));
        }
        if !motion.is_modifier() {
            return None;
        }
        let place = (curr_state.modifiers.iter()).position(|it| it.motion == motion)?;
        let mut data = self.modifiers.get(&key(curr_state.style, motion));
        if data.is_none() {
            data = self.modifiers.get(&key(Command::NONE, motion));
        }
        subtract_motion(sequence, data?, curr_state.modifiers[place].speed_mod);
        curr_state.remove_modifier(place);
        Some(0)
    }

    /// Stops every modifier, then the cycle.
    #[retail(CMotionTable::StopObjectCompletely, 0x0052_3ED0, 0x0052_4AD0)]
    pub fn stop_object_completely(
        &self,
        curr_state: &mut MotionState,
        sequence: &mut AnimSequence,
    ) -> u32 {
        while let Some(&modifier) = curr_state.modifiers.front()
            && sequence.guard.allows(Limit::Modifiers)
        {
            self.stop_sequence_motion(modifier.motion, curr_state, sequence);
        }
        let substate = curr_state.substate;
        (self.stop_sequence_motion(substate, curr_state, sequence)).unwrap_or(0)
    }

    /// Applies the modifiers to a new cycle: the first, once for each in the list.
    #[retail(CMotionTable::re_modify, 0x0052_22E0, 0x0052_2E30)]
    pub fn re_modify(&self, sequence: &mut AnimSequence, state: &mut MotionState) {
        for _ in 0..state.modifiers.len() {
            let Some(&first) = state.modifiers.front() else {
                return sequence.guard.note(Limit::LostModifier);
            };
            if !sequence.guard.allows(Limit::Modifiers) {
                return;
            }
            state.remove_modifier(0);
            self.get_object_sequence(first.motion, state, sequence, first.speed_mod, false);
        }
    }
}
