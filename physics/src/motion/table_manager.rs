//! `MotionTableManager`: which commands are waiting for how many animations.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{
    AnimSequence, Command, MotionError, MotionState, MotionTable, MotionTables, MovementStruct,
    Owner,
};
use crate::annotation::{quirk, retail};
use crate::scene::Limit;

/// The kinds of command that a change of cycle, or of stance, cannot be undone across.
const NOT_CYCLES: u32 = 0xB000_0000;
const NOT_STYLES: u32 = 0x7000_0000;

/// A command, and the number of animations that play before its cycle.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct AnimNode {
    pub motion: Command,
    pub num_anims: u32,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct MotionTableManager {
    pub table: Option<Arc<MotionTable>>,
    pub state: MotionState,
    pub animation_counter: u32,
    pub pending_animations: VecDeque<AnimNode>,
}

#[retail(animation)]
impl MotionTableManager {
    /// Makes a manager, which refuses every command if its table is missing.
    #[retail(MotionTableManager::Create, 0x0051_BC50, 0x0051_C780)]
    pub fn create(tables: &MotionTables, mtable_id: u32) -> Box<Self> {
        let mut made = Box::new(Self {
            table: None,
            state: MotionState::unset(),
            animation_counter: 0,
            pending_animations: VecDeque::new(),
        });
        made.set_motion_table_id(tables, mtable_id);
        made
    }

    /// Looks a table up.
    #[retail(MotionTableManager::SetMotionTableID, 0x0051_BBD0, 0x0051_C700)]
    pub fn set_motion_table_id(&mut self, tables: &MotionTables, mtable_id: u32) {
        self.table = tables.get(&mtable_id).cloned();
        quirk!(AceMissingTable => self.table.get_or_insert_with(empty_table));
    }

    /// The table's id, or 0.
    #[retail(MotionTableManager::GetMotionTableID, 0x0051_BC10, 0x0051_C740)]
    pub fn get_motion_table_id(&self) -> u32 {
        self.table.as_ref().map_or(0, |table| table.id)
    }

    /// Plays the default cycle of the default stance.
    #[retail(MotionTableManager::initialize_state, 0x0051_C030, 0x0051_CB60)]
    pub fn initialize_state(&mut self, seq: &mut AnimSequence) {
        let num_anims = match &self.table {
            Some(table) => table.set_default_state(&mut self.state, seq),
            None => None,
        };
        self.add_to_queue(Command::READY, num_anims.unwrap_or(0), seq);
    }

    /// Has the table change the sequence, and waits for what that plays.
    #[retail(MotionTableManager::PerformMovement, 0x0051_C0B0, 0x0051_CBE0)]
    pub fn perform_movement(
        &mut self,
        ms: &MovementStruct,
        seq: &mut AnimSequence,
    ) -> Result<(), MotionError> {
        let Some(table) = &self.table else {
            return Err(MotionError::NoTable);
        };
        seq.guard.restart();
        let state = &mut self.state;
        let (awaited, num_anims) = match *ms {
            MovementStruct::Interpreted(motion, params) => (
                motion,
                table.do_object_motion(motion, state, seq, params.speed),
            ),
            MovementStruct::StopInterpreted(motion, _) => (
                Command::READY,
                table.stop_sequence_motion(motion, state, seq),
            ),
            MovementStruct::StopCompletely => (
                Command::READY,
                Some(table.stop_object_completely(state, seq)),
            ),
            _ => return Err(MotionError::Invalid),
        };
        self.add_to_queue(awaited, num_anims.ok_or(MotionError::NotInTable)?, seq);
        Ok(())
    }

    /// Waits for a command's animations.
    #[retail(MotionTableManager::add_to_queue, 0x0051_BFE0, 0x0051_CB10)]
    pub fn add_to_queue(&mut self, motion: Command, num_anims: u32, seq: &mut AnimSequence) {
        (self.pending_animations).push_back(AnimNode { motion, num_anims });
        self.remove_redundant_links(seq);
    }

    /// If the newest links lead back to a cycle or a stance that is still awaited, drops them.
    #[retail(MotionTableManager::remove_redundant_links, 0x0051_BF20, 0x0051_CA20)]
    pub fn remove_redundant_links(&mut self, seq: &mut AnimSequence) {
        let mut nodes = self.pending_animations.iter();
        let Some(newest) = nodes.rposition(|node| node.num_anims != 0) else {
            return;
        };
        let motion = self.pending_animations[newest].motion;
        let is_cycle = motion.is_substate() && !motion.is_modifier();
        if !is_cycle && !motion.is_style() {
            return;
        }
        let barriers = if is_cycle { NOT_CYCLES } else { NOT_STYLES };
        for index in (0..newest).rev() {
            let node = self.pending_animations[index];
            if node.motion == motion && (node.num_anims != 0 || !is_cycle) {
                return self.truncate_animation_list(index, seq);
            }
            if node.num_anims != 0 && node.motion.0 & barriers != 0 {
                return;
            }
        }
    }

    /// Drops the links of every command after one. The commands stay, with nothing to play.
    #[retail(MotionTableManager::truncate_animation_list, 0x0051_BCA0, 0x0051_C7D0)]
    pub fn truncate_animation_list(&mut self, node: usize, seq: &mut AnimSequence) {
        let mut dropped: u32 = 0;
        for later in self.pending_animations.iter_mut().skip(node + 1) {
            dropped = dropped.wrapping_add(later.num_anims);
            later.num_anims = 0;
        }
        seq.remove_link_animations(dropped);
    }

    /// Counts an animation that has ended, and ends the commands that have had all of theirs.
    #[retail(MotionTableManager::AnimationDone, 0x0051_BCE0, 0x0051_C810)]
    pub fn animation_done(&mut self, owner: &mut Owner<'_>, success: bool) {
        if self.pending_animations.is_empty() {
            return;
        }
        self.animation_counter = self.animation_counter.wrapping_add(1);
        while let Some(&node) = self.pending_animations.front() {
            if node.num_anims > self.animation_counter {
                return;
            }
            if node.motion.is_action() {
                self.state.remove_action_head();
            }
            owner.motion_done(node.motion, success);
            self.animation_counter -= node.num_anims;
            self.pending_animations.pop_front();
        }
        self.animation_counter = 0;
    }

    /// Ends the oldest commands, as far as they have nothing to play.
    #[retail(MotionTableManager::CheckForCompletedMotions, 0x0051_BE00, 0x0051_C900)]
    pub fn check_for_completed_motions(&mut self, owner: &mut Owner<'_>) {
        while let Some(&node) = self.pending_animations.front()
            && node.num_anims == 0
        {
            if node.motion.is_action() {
                self.state.remove_action_head();
            }
            owner.motion_done(node.motion, true);
            self.pending_animations.pop_front();
        }
    }

    /// Skips to the cycle, and cuts every command short.
    #[retail(MotionTableManager::HandleEnterWorld, 0x0051_BDD0, 0x0051_CAD0)]
    pub fn handle_enter_world(&mut self, owner: &mut Owner<'_>, seq: &mut AnimSequence) {
        seq.remove_all_link_animations();
        self.refuse_endless_waits(seq);
        while !self.pending_animations.is_empty() {
            self.animation_done(owner, false);
        }
    }

    /// Cuts every command short.
    #[retail(MotionTableManager::HandleExitWorld, 0x0051_BDA0, 0x0051_C8D0)]
    pub fn handle_exit_world(&mut self, owner: &mut Owner<'_>, seq: &mut AnimSequence) {
        self.refuse_endless_waits(seq);
        while !self.pending_animations.is_empty() {
            self.animation_done(owner, false);
        }
    }

    /// Retail counts animations off one by one, and a cycle that has none is owed −1 of them.
    fn refuse_endless_waits(&mut self, seq: &mut AnimSequence) {
        for node in &mut self.pending_animations {
            if node.num_anims == u32::MAX {
                node.num_anims = 0;
                seq.guard.note(Limit::EmptyCycle);
            }
        }
    }
}
