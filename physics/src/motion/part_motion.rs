//! `CPartArray`: its motion table and the sequence that it plays.

use super::{
    AnimHooks, AnimSequence, Command, MotionError, MotionTableManager, MotionTables,
    MovementParameters, MovementStruct, Owner,
};
use crate::annotation::retail;
use crate::math::{F32, Frame};
use crate::object::PartArray;

#[retail(animation)]
impl PartArray {
    fn table_and_sequence(&mut self) -> Option<(&mut MotionTableManager, &mut AnimSequence)> {
        (self.motion_table_manager.as_deref_mut()).zip(self.sequence.as_deref_mut())
    }

    fn perform(&mut self, mvs: &MovementStruct) -> Result<(), MotionError> {
        let (manager, sequence) = self.table_and_sequence().ok_or(MotionError::NoTable)?;
        manager.perform_movement(mvs, sequence)
    }

    /// Takes a motion table, unless it has that one. The sequence plays on.
    #[retail(CPartArray::SetMotionTableID, 0x0051_86E0, 0x0051_9210)]
    pub fn set_motion_table_id(&mut self, tables: &MotionTables, mtable_id: u32) {
        if let Some(manager) = &self.motion_table_manager
            && manager.get_motion_table_id() == mtable_id
        {
            return;
        }
        self.motion_table_manager = None;
        if mtable_id != 0 {
            self.motion_table_manager = Some(MotionTableManager::create(tables, mtable_id));
            self.sequence.get_or_insert_with(AnimSequence::empty);
        }
    }

    /// Puts the table in its default state.
    #[retail(CPartArray::InitializeMotionTables, 0x0051_7D10)]
    pub fn initialize_motion_tables(&mut self) {
        if let Some((manager, sequence)) = self.table_and_sequence() {
            manager.initialize_state(sequence);
        }
    }

    /// Plays a command from the table.
    #[retail(CPartArray::DoInterpretedMotion, 0x0051_8750, 0x0051_9280)]
    pub fn do_interpreted_motion(
        &mut self,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        self.perform(&MovementStruct::Interpreted(motion, *params))
    }

    /// Stops a command of the table.
    #[retail(CPartArray::StopInterpretedMotion, 0x0051_87F0, 0x0051_9320)]
    pub fn stop_interpreted_motion(
        &mut self,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        self.perform(&MovementStruct::StopInterpreted(motion, *params))
    }

    /// Stops every command of the table.
    #[retail(CPartArray::StopCompletelyInternal, 0x0051_8890, 0x0051_93C0)]
    pub fn stop_completely_internal(&mut self) -> Result<(), MotionError> {
        self.perform(&MovementStruct::StopCompletely)
    }

    /// Plays the sequence for a tick, adding its movement to a frame.
    #[retail(CPartArray::Update, 0x0051_7DB0, 0x0051_88E0)]
    pub fn update(&mut self, hook_obj: &mut AnimHooks, quantum: F32, offset_frame: &mut Frame) {
        if let Some(sequence) = &mut self.sequence {
            sequence.update(hook_obj, quantum.wide(), offset_frame);
        }
    }

    /// The arm of `UpdateParts` for an animation that has poses. Says whether it has.
    #[retail(within = 0x0051_90F0)]
    pub fn pose_parts(&mut self, frame: &Frame) -> bool {
        let sequence = self.sequence.as_deref();
        let Some(poses) = sequence.and_then(AnimSequence::get_curr_animframe) else {
            return false;
        };
        for (part, pose) in self.parts.iter_mut().zip(poses) {
            part.pos.frame.combine_scaled(frame, pose, self.scale);
        }
        true
    }

    /// Counts an animation that has ended.
    #[retail(CPartArray::AnimationDone, 0x0051_7D30, 0x0051_8860)]
    pub fn animation_done(&mut self, owner: &mut Owner<'_>, success: bool) {
        if let Some(manager) = &mut self.motion_table_manager {
            manager.animation_done(owner, success);
        }
    }

    /// Ends the oldest commands, as far as they have nothing to play.
    #[retail(CPartArray::CheckForCompletedMotions, 0x0051_7D50)]
    pub fn check_for_completed_motions(&mut self, owner: &mut Owner<'_>) {
        if let Some(manager) = &mut self.motion_table_manager {
            manager.check_for_completed_motions(owner);
        }
    }

    /// Gives the table's manager its turn in a tick, which only ends commands with nothing to play.
    #[retail(CPartArray::HandleMovement, 0x0051_7D60, 0x0051_8890)]
    pub fn handle_movement(&mut self, owner: &mut Owner<'_>) {
        if let Some(manager) = &mut self.motion_table_manager {
            manager.check_for_completed_motions(owner);
        }
    }

    /// Skips to the cycle, and cuts every command short.
    #[retail(CPartArray::HandleEnterWorld, 0x0051_7D70, 0x0051_88A0)]
    pub fn handle_enter_world(&mut self, owner: &mut Owner<'_>) {
        if let Some((manager, sequence)) = self.table_and_sequence() {
            manager.handle_enter_world(owner, sequence);
        }
    }

    /// Cuts every command short, and leaves its animations to play.
    #[retail(CPartArray::HandleExitWorld, 0x0051_7D90, 0x0051_88C0)]
    pub fn handle_exit_world(&mut self, owner: &mut Owner<'_>) {
        if let Some((manager, sequence)) = self.table_and_sequence() {
            manager.handle_exit_world(owner, sequence);
        }
    }
}
