//! `CMotionInterp`: starting and stopping one command, and hearing that it has played.
//!
//! While one of these runs, the interpreter is out of its object.

use super::{
    Command, HoldKey, MotionError, MotionInterp, MovementFlags, MovementParameters, MovementStruct,
    PositionManager,
};
use crate::annotation::{quirk, retail};
use crate::math::F32;
use crate::object::PhysicsObj;

const MAX_ACTIONS: usize = 6;

/// A command whose animations have yet to end.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct MotionNode {
    pub context_id: u32,
    pub motion: Command,
    /// Retail keeps an error code here, which is 0 or 72.
    pub forbids_jump: bool,
}

#[retail(animation)]
impl MotionInterp {
    /// Runs a request, then ends the commands that have nothing to play.
    #[retail(CMotionInterp::PerformMovement, 0x0052_8E80, 0x0052_9A90)]
    pub fn perform_movement(
        &mut self,
        physics_obj: &mut PhysicsObj,
        mvs: &MovementStruct,
    ) -> Result<(), MotionError> {
        let outcome = match *mvs {
            MovementStruct::Raw(motion, params) => self.do_motion(physics_obj, motion, &params),
            MovementStruct::Interpreted(motion, params) => {
                self.do_interpreted_motion(physics_obj, motion, &params)
            }
            MovementStruct::StopRaw(motion, params) => {
                self.stop_motion(physics_obj, motion, &params)
            }
            MovementStruct::StopInterpreted(motion, params) => {
                self.stop_interpreted_motion(physics_obj, motion, &params)
            }
            MovementStruct::StopCompletely => {
                self.stop_completely(physics_obj);
                Ok(())
            }
            MovementStruct::Invalid => return Err(MotionError::Invalid),
        };
        physics_obj.check_for_completed_motions(self);
        outcome
    }

    /// Interprets a command as pressed, and starts it.
    #[retail(CMotionInterp::DoMotion, 0x0052_8D20, 0x0052_9930)]
    pub fn do_motion(
        &mut self,
        physics_obj: &mut PhysicsObj,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        let cancel_moveto = params.has(MovementFlags::CANCEL_MOVETO);
        if cancel_moveto {
            physics_obj.cancel_moveto();
        }
        if params.has(MovementFlags::SET_HOLD_KEY) {
            self.set_hold_key(physics_obj, params.hold_key_to_apply, cancel_moveto);
        }
        let (mut played, mut adjusted) = (motion, *params);
        self.adjust_motion(&mut played, &mut adjusted.speed, params.hold_key_to_apply);
        quirk!(AceParametersDropped => drop_parameters(&mut adjusted));
        if self.interpreted_state.current_style != Command::NON_COMBAT {
            match motion {
                Command::CROUCH => return Err(MotionError::CrouchInCombat),
                Command::SITTING => return Err(MotionError::SitInCombat),
                Command::SLEEPING => return Err(MotionError::LieInCombat),
                _ if motion.is_chat_emote() => return Err(MotionError::EmoteInCombat),
                _ => {}
            }
        }
        if motion.is_action() && self.interpreted_state.get_num_actions() >= MAX_ACTIONS {
            return Err(MotionError::TooManyActions);
        }
        self.do_interpreted_motion(physics_obj, played, &adjusted)?;
        if params.has(MovementFlags::MODIFY_RAW_STATE) {
            self.raw_state.apply_motion(motion, params);
        }
        Ok(())
    }

    /// Interprets a command as pressed, and stops it.
    #[retail(CMotionInterp::StopMotion, 0x0052_8530, 0x0052_9140)]
    pub fn stop_motion(
        &mut self,
        physics_obj: &mut PhysicsObj,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        if params.has(MovementFlags::CANCEL_MOVETO) {
            physics_obj.cancel_moveto();
        }
        let (mut played, mut adjusted) = (motion, *params);
        self.adjust_motion(&mut played, &mut adjusted.speed, params.hold_key_to_apply);
        quirk!(AceParametersDropped => drop_parameters(&mut adjusted));
        self.stop_interpreted_motion(physics_obj, played, &adjusted)?;
        if params.has(MovementFlags::MODIFY_RAW_STATE) {
            self.raw_state.remove_motion(motion);
        }
        Ok(())
    }

    /// While a standing jump is charged, the keys that would move the creature only aim it.
    fn only_aims(&self, motion: Command) -> bool {
        self.standing_longjump != 0
            && matches!(
                motion,
                Command::WALK_FORWARD | Command::RUN_FORWARD | Command::SIDESTEP_RIGHT
            )
    }

    /// Plays a command. One that cannot play now is noted for later, unless it is an action.
    #[retail(CMotionInterp::DoInterpretedMotion, 0x0052_8360, 0x0052_8F70)]
    pub fn do_interpreted_motion(
        &mut self,
        physics_obj: &mut PhysicsObj,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        let has_footing = self.contact_allows_move(Some(&*physics_obj), motion);
        let mut outcome = Ok(());
        if has_footing && !self.only_aims(motion) {
            if motion == Command::DEAD {
                physics_obj.remove_link_animations(self);
            }
            outcome = physics_obj.do_interpreted_motion(motion, params);
            if outcome.is_ok() {
                let forbids_jump = params.has(MovementFlags::NO_JUMP_DURING_LINK)
                    || Self::motion_allows_jump(motion).is_err()
                    || !motion.is_action()
                        && Self::motion_allows_jump(self.interpreted_state.forward_command)
                            .is_err();
                self.add_to_queue(params.context_id, motion, forbids_jump);
            }
        } else if motion.is_action() {
            outcome = Err(MotionError::InTheAir);
        }
        if outcome.is_ok() && params.has(MovementFlags::MODIFY_INTERPRETED_STATE) {
            self.interpreted_state.apply_motion(motion, params);
        }
        if physics_obj.cell.is_none() {
            physics_obj.remove_link_animations(self);
        }
        outcome
    }

    /// Stops a command, or forgets one that was noted for later.
    #[retail(CMotionInterp::StopInterpretedMotion, 0x0052_8470, 0x0052_9080)]
    pub fn stop_interpreted_motion(
        &mut self,
        physics_obj: &mut PhysicsObj,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        let mut outcome = Ok(());
        if self.contact_allows_move(Some(&*physics_obj), motion) && !self.only_aims(motion) {
            outcome = physics_obj.stop_interpreted_motion(motion, params);
            if outcome.is_ok() {
                self.add_to_queue(params.context_id, Command::READY, false);
            }
        }
        if outcome.is_ok() && params.has(MovementFlags::MODIFY_INTERPRETED_STATE) {
            self.interpreted_state.remove_motion(motion);
        }
        if physics_obj.cell.is_none() {
            physics_obj.remove_link_animations(self);
        }
        outcome
    }

    /// Stands still, in both states and in the table.
    #[retail(CMotionInterp::StopCompletely, 0x0052_7E40, 0x0052_8A50)]
    pub fn stop_completely(&mut self, physics_obj: &mut PhysicsObj) {
        physics_obj.cancel_moveto();
        let forbids_jump =
            Self::motion_allows_jump(self.interpreted_state.forward_command).is_err();
        self.raw_state.forward_command = Command::READY;
        self.raw_state.forward_speed = F32::ONE;
        self.raw_state.sidestep_command = Command::NONE;
        self.raw_state.turn_command = Command::NONE;
        self.interpreted_state.forward_command = Command::READY;
        self.interpreted_state.forward_speed = F32::ONE;
        self.interpreted_state.sidestep_command = Command::NONE;
        self.interpreted_state.turn_command = Command::NONE;
        physics_obj.stop_completely_internal();
        self.add_to_queue(0, Command::READY, forbids_jump);
        if physics_obj.cell.is_none() {
            physics_obj.remove_link_animations(self);
        }
    }

    /// Takes the run key's state, and if it has changed plays the keys again.
    #[retail(CMotionInterp::set_hold_run, 0x0052_8B70, 0x0052_9780)]
    pub fn set_hold_run(&mut self, physics_obj: &mut PhysicsObj, val: bool, cancel_moveto: bool) {
        if val != (self.raw_state.current_holdkey == HoldKey::Run) {
            self.raw_state.current_holdkey = if val { HoldKey::Run } else { HoldKey::None };
            self.apply_current_movement(physics_obj, cancel_moveto, false);
        }
    }

    /// Takes the key that comes with a command, unless it says to go by the one that is held.
    #[retail(CMotionInterp::SetHoldKey, 0x0052_8BB0, 0x0052_97C0)]
    pub fn set_hold_key(
        &mut self,
        physics_obj: &mut PhysicsObj,
        key: HoldKey,
        cancel_moveto: bool,
    ) {
        quirk!(AceHoldKeyNeverRuns => if key == HoldKey::Run { return });
        let is_running = self.raw_state.current_holdkey == HoldKey::Run;
        if key == HoldKey::None && is_running || key == HoldKey::Run && !is_running {
            self.raw_state.current_holdkey = key;
            self.apply_current_movement(physics_obj, cancel_moveto, false);
        }
    }

    /// Waits for a command's animations.
    #[retail(CMotionInterp::add_to_queue, 0x0052_7B80, 0x0052_8790)]
    pub fn add_to_queue(&mut self, context_id: u32, motion: Command, forbids_jump: bool) {
        self.pending_motions.push_back(MotionNode {
            context_id,
            motion,
            forbids_jump,
        });
    }

    /// Ends the oldest command, whichever one has finished. The end of an action unsticks.
    #[retail(CMotionInterp::MotionDone, 0x0052_7EC0, 0x0052_8AD0)]
    pub fn motion_done(&mut self, position_manager: &mut Option<Box<PositionManager>>) {
        if let Some(node) = self.pending_motions.pop_front()
            && node.motion.is_action()
        {
            PhysicsObj::unstick_from_object(position_manager);
            self.interpreted_state.remove_action();
            self.raw_state.remove_action();
        }
    }

    /// Ends every command that is left.
    #[retail(CMotionInterp::HandleExitWorld, 0x0052_7F30)]
    pub fn handle_exit_world(&mut self, position_manager: &mut Option<Box<PositionManager>>) {
        while let Some(node) = self.pending_motions.pop_front() {
            if node.motion.is_action() {
                PhysicsObj::unstick_from_object(position_manager);
                self.interpreted_state.remove_action();
                self.raw_state.remove_action();
            }
        }
    }

    /// Whether some command has yet to end.
    #[retail(CMotionInterp::motions_pending, 0x0052_7FE0, 0x0052_8BF0)]
    pub fn motions_pending(&self) -> bool {
        !self.pending_motions.is_empty()
    }

    /// Whether it is on the ground with no command under way.
    #[retail(CMotionInterp::is_standing_still, 0x0052_7FA0, 0x0052_8BB0)]
    pub fn is_standing_still(&self, physics_obj: &PhysicsObj) -> bool {
        physics_obj.on_ground()
            && self.interpreted_state.forward_command == Command::READY
            && self.interpreted_state.sidestep_command == Command::NONE
            && self.interpreted_state.turn_command == Command::NONE
    }

    /// The stance.
    #[retail(CMotionInterp::InqStyle, 0x0052_7B10)]
    pub fn inq_style(&self) -> Command {
        self.interpreted_state.current_style
    }
}
