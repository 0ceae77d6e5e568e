//! `CMotionTable::GetObjectSequence`: the animations that take an object to a command.

use super::motion_data::{
    add_motion, change_cycle_speed, combine_motion, num_anims, same_sign, subtract_motion,
};
use super::{AnimSequence, Command, MotionState, MotionTable, key};
use crate::annotation::{quirk, retail};
use crate::math::F32;

#[retail(animation)]
impl MotionTable {
    /// Plays a command as the first of a stance, a cycle, an action and a modifier that it can be.
    ///
    /// Gives the number of animations before the cycle, or `None` if the table cannot play it.
    #[retail(CMotionTable::GetObjectSequence, 0x0052_2860, 0x0052_3400)]
    pub fn get_object_sequence(
        &self,
        motion: Command,
        state: &mut MotionState,
        sequence: &mut AnimSequence,
        speed_mod: F32,
        stop_modifiers: bool,
    ) -> Option<u32> {
        if state.style == Command::NONE || state.substate == Command::NONE {
            return None;
        }
        // Standing up does not end a turn or a sidestep that is playing as the cycle.
        if motion == self.default_of(state.style) && !stop_modifiers && state.substate.is_modifier()
        {
            return Some(0);
        }
        let mut played = None;
        if motion.is_style() {
            played = self.play_style(motion, state, sequence, speed_mod);
        }
        if played.is_none() && motion.is_substate() {
            played = self.play_cycle(motion, state, sequence, speed_mod);
        }
        if played.is_none() && motion.is_action() {
            played = self.play_action(motion, state, sequence, speed_mod);
        }
        if played.is_none() && motion.is_modifier() {
            played = self.play_modifier(motion, state, sequence, speed_mod);
        }
        played
    }

    /// Goes to this stance's default, then to the other's: directly, or by the default stance.
    #[retail(within = 0x0052_2860)]
    fn play_style(
        &self,
        style: Command,
        state: &mut MotionState,
        sequence: &mut AnimSequence,
        speed_mod: F32,
    ) -> Option<u32> {
        let (old, old_speed) = (state.style, state.substate_mod);
        if old == style {
            return Some(0);
        }
        let at_rest = self.default_of(old);
        let mut to_rest = None;
        if state.substate != at_rest {
            to_rest = self.get_link(old, state.substate, old_speed, at_rest, speed_mod);
        }
        let substate = self.style_defaults.get(&style.0);
        quirk!(AceStanceDefault => let substate = self.style_defaults.get(&old.0));
        let substate = *substate?;
        let cycle = self.cycle(style, substate)?;
        if cycle.bars_modifiers {
            state.clear_modifiers();
        }
        let mut link = self.get_link(old, at_rest, old_speed, style, speed_mod);
        let mut second_link = None;
        if link.is_none() {
            let between = self.default_style;
            link = self.get_link(old, at_rest, F32::ONE, between, F32::ONE);
            second_link =
                self.get_link(between, self.default_of(between), F32::ONE, style, F32::ONE);
        }
        sequence.physics.clear_physics();
        sequence.remove_cyclic_anims();
        add_motion(sequence, to_rest, speed_mod);
        add_motion(sequence, link, speed_mod);
        add_motion(sequence, second_link, speed_mod);
        add_motion(sequence, Some(cycle), speed_mod);
        state.substate = substate;
        state.style = style;
        state.substate_mod = speed_mod;
        self.re_modify(sequence, state);
        let links = num_anims(to_rest) + num_anims(link) + num_anims(second_link);
        Some((links + num_anims(Some(cycle))).wrapping_sub(1))
    }

    /// Changes the cycle's speed, or links to another cycle: directly, or by the stance's default.
    #[retail(within = 0x0052_2860)]
    fn play_cycle(
        &self,
        motion: Command,
        state: &mut MotionState,
        sequence: &mut AnimSequence,
        speed_mod: F32,
    ) -> Option<u32> {
        let (style, old, old_speed) = (state.style, state.substate, state.substate_mod);
        let cycle =
            (self.cycle(style, motion)).or_else(|| self.cycle(self.default_style, motion))?;
        if !self.is_allowed(motion, cycle, state) {
            return None;
        }
        if motion == old && same_sign(speed_mod, old_speed) && sequence.has_anims() {
            change_cycle_speed(sequence, old_speed, speed_mod);
            subtract_motion(sequence, cycle, old_speed);
            combine_motion(sequence, cycle, speed_mod);
            state.substate_mod = speed_mod;
            return Some(0);
        }
        if cycle.bars_modifiers {
            state.clear_modifiers();
        }
        let at_rest = self.default_of(style);
        let mut link = self.get_link(style, old, old_speed, motion, speed_mod);
        let mut second_link = None;
        if link.is_none() || !same_sign(speed_mod, old_speed) {
            link = self.get_link(style, old, old_speed, at_rest, F32::ONE);
            second_link = self.get_link(style, at_rest, F32::ONE, motion, speed_mod);
        }
        sequence.physics.clear_physics();
        sequence.remove_cyclic_anims();
        let link_speed = if second_link.is_some() {
            old_speed
        } else if old_speed >= 0.0 || speed_mod <= 0.0 {
            speed_mod
        } else {
            -speed_mod
        };
        add_motion(sequence, link, link_speed);
        add_motion(sequence, second_link, speed_mod);
        add_motion(sequence, Some(cycle), speed_mod);
        // A turn or a sidestep that was the cycle goes on as a modifier.
        if old != motion && old.is_modifier() && motion != at_rest {
            state.add_modifier_no_check(old, old_speed);
        }
        state.substate_mod = speed_mod;
        state.substate = motion;
        self.re_modify(sequence, state);
        let links = num_anims(link) + num_anims(second_link);
        Some((links + num_anims(Some(cycle))).wrapping_sub(1))
    }

    /// Plays an action from the cycle, or else from the stance's default, and returns to the cycle.
    #[retail(within = 0x0052_2860)]
    fn play_action(
        &self,
        action: Command,
        state: &mut MotionState,
        sequence: &mut AnimSequence,
        speed_mod: F32,
    ) -> Option<u32> {
        let (style, substate, cycle_speed) = (state.style, state.substate, state.substate_mod);
        let cycle = self.cycle(style, substate)?;
        let mut link = self.get_link(style, substate, cycle_speed, action, speed_mod);
        let (mut to_rest, mut from_rest) = (None, None);
        if link.is_none() {
            let at_rest = self.default_of(style);
            to_rest = Some(self.get_link(style, substate, cycle_speed, at_rest, F32::ONE)?);
            link = Some(self.get_link(style, at_rest, F32::ONE, action, speed_mod)?);
            from_rest = self.get_link(style, at_rest, F32::ONE, substate, cycle_speed);
        }
        state.add_action(action, speed_mod);
        sequence.physics.clear_physics();
        sequence.remove_cyclic_anims();
        add_motion(sequence, to_rest, F32::ONE);
        add_motion(sequence, link, speed_mod);
        add_motion(sequence, from_rest, F32::ONE);
        add_motion(sequence, Some(cycle), cycle_speed);
        self.re_modify(sequence, state);
        quirk!(AceActionLinkCount => let from_rest = from_rest.and(to_rest));
        Some(num_anims(to_rest) + num_anims(link) + num_anims(from_rest))
    }

    /// Adds a modifier's velocity and spin to the cycle's, in place of its earlier ones.
    #[retail(within = 0x0052_2860)]
    fn play_modifier(
        &self,
        motion: Command,
        state: &mut MotionState,
        sequence: &mut AnimSequence,
        speed_mod: F32,
    ) -> Option<u32> {
        if self.cycle(state.style, state.substate)?.bars_modifiers {
            return None;
        }
        // The stance's own, or else the one for every stance.
        let mut data = self.modifiers.get(&key(state.style, motion));
        if data.is_none() {
            data = self.modifiers.get(&key(Command::NONE, motion));
        }
        let data = data?;
        if !state.add_modifier(motion, speed_mod) {
            self.stop_sequence_motion(motion, state, sequence);
            if !state.add_modifier(motion, speed_mod) {
                return None;
            }
        }
        combine_motion(sequence, data, speed_mod);
        Some(0)
    }
}
