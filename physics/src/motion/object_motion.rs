//! `CPhysicsObj`: the calls that join its movement manager to its part array's motion table.

use std::sync::Arc;

use super::{
    Command, MotionError, MotionInterp, MotionMessage, MotionTables, MovementManager,
    MovementParameters, MovementStruct, PositionManager,
};
use crate::annotation::{quirk, retail};
use crate::math::{F32, Frame};
use crate::object::{PartArray, PhysicsObj, Weenie};
use crate::scene::Limit;

/// All of an object that the end of a command can change, so that its part array can call back.
pub struct Owner<'a> {
    pub minterp: Option<&'a mut MotionInterp>,
    pub position_manager: &'a mut Option<Box<PositionManager>>,
}

#[retail(animation)]
impl Owner<'_> {
    /// Tells the movement manager that a command has played, or has been cut short.
    #[retail(CPhysicsObj::MotionDone, 0x0050_FDB0, 0x0051_0880)]
    #[allow(unused_variables, reason = "nor does retail read them; probes do")]
    pub fn motion_done(&mut self, motion: Command, success: bool) {
        MovementManager::motion_done(self);
    }
}

/// The hooks that a tick's animation has queued. All say that an animation is done: the hooks in
/// the game's animations are the game's to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimHooks(u32);

#[retail(animation)]
impl AnimHooks {
    /// Queues a hook for the end of the tick's movement.
    #[retail(CPhysicsObj::add_anim_hook, 0x0051_4C20, 0x0051_5720)]
    pub fn add_anim_hook(&mut self) {
        self.0 += 1;
    }
}

/// Tells an object that one of its animations has ended.
#[retail(AnimDoneHook::Execute, 0x0052_6C20, 0x0052_7820, animation)]
fn execute_anim_done_hook(object: &mut PhysicsObj) {
    object.hook_anim_done();
}

#[retail(animation)]
impl PhysicsObj {
    /// Whether it has had a motion table. Until then its animations are the game's.
    #[inline]
    pub fn is_animated(&self) -> bool {
        (self.part_array.as_ref()).is_some_and(|part_array| part_array.sequence.is_some())
    }

    pub fn interpreter(&mut self) -> Option<&mut MotionInterp> {
        self.movement_manager.as_mut()?.interpreter()
    }

    /// The part array, and what it calls back. `lent` is the interpreter, if that is out.
    pub fn parts_and_owner<'a>(
        &'a mut self,
        lent: Option<&'a mut MotionInterp>,
    ) -> Option<(&'a mut PartArray, Owner<'a>)> {
        let in_place = (self.movement_manager.as_mut()).and_then(MovementManager::interpreter);
        let owner = Owner {
            minterp: lent.or(in_place),
            position_manager: &mut self.position_manager,
        };
        Some((self.part_array.as_mut()?, owner))
    }

    /// The limit that its motion table has passed since this was last asked.
    pub fn take_motion_limit(&mut self) -> Option<Limit> {
        self.part_array.as_mut()?.sequence.as_mut()?.guard.take()
    }

    /// Takes a motion table, or none with id 0, and starts a new movement manager on it.
    #[retail(CPhysicsObj::SetMotionTableID, 0x0051_2780, 0x0051_3280)]
    pub fn set_motion_table_id(
        &mut self,
        tables: &MotionTables,
        mtable_id: u32,
        cur_time: f64,
    ) -> bool {
        let Some(part_array) = &mut self.part_array else {
            return false;
        };
        part_array.set_motion_table_id(tables, mtable_id);
        self.movement_manager = None;
        if mtable_id != 0 {
            self.make_movement_manager(true, cur_time);
        }
        true
    }

    /// Makes the movement manager if there is none, which wakes the object.
    #[retail(CPhysicsObj::MakeMovementManager, 0x0051_0270, 0x0051_0D40)]
    pub fn make_movement_manager(&mut self, init_motion: bool, cur_time: f64) {
        if self.movement_manager.is_none() {
            self.movement_manager = Some(MovementManager::create());
            if init_motion {
                MovementManager::enter_default_state(self, cur_time);
            }
            self.body.set_active(true, cur_time);
        }
    }

    /// Makes the movement manager and its interpreter, if either is lacking.
    #[retail(CPhysicsObj::get_minterp, 0x0051_20C0, 0x0051_2B90)]
    pub fn require_minterp(&mut self, cur_time: f64) {
        quirk!(AceInterpreterAsleep => make_manager_asleep(self, cur_time));
        self.make_movement_manager(true, cur_time);
        MovementManager::get_minterp(self, cur_time);
    }

    /// Takes another weenie, and tells the movement manager.
    #[retail(CPhysicsObj::set_weenie_obj_ptr, 0x0050_F4D0, 0x0050_FFA0)]
    pub fn set_weenie_obj_ptr(&mut self, wobj: Option<Arc<dyn Weenie>>) {
        self.weenie_obj = wobj;
        MovementManager::set_weenie_object(self);
    }

    /// Starts a command of the object's own.
    #[retail(CPhysicsObj::DoMotion, 0x0051_0020, 0x0051_0AF0)]
    pub fn do_motion(
        &mut self,
        motion: Command,
        params: &MovementParameters,
        cur_time: f64,
    ) -> Result<(), MotionError> {
        self.last_move_was_autonomous = true;
        if self.movement_manager.is_none() {
            return Err(MotionError::NoTable);
        }
        MovementManager::perform_movement(self, &MovementStruct::Raw(motion, *params), cur_time)
    }

    /// Stops a command of the object's own.
    #[retail(CPhysicsObj::StopMotion, 0x0051_00D0, 0x0051_0BA0)]
    pub fn stop_motion(
        &mut self,
        motion: Command,
        params: &MovementParameters,
        cur_time: f64,
    ) -> Result<(), MotionError> {
        self.last_move_was_autonomous = true;
        if self.movement_manager.is_none() {
            return Err(MotionError::NoTable);
        }
        let request = MovementStruct::StopRaw(motion, *params);
        MovementManager::perform_movement(self, &request, cur_time)
    }

    /// Stops every command.
    #[retail(CPhysicsObj::StopCompletely, 0x0051_0180, 0x0051_0C50)]
    pub fn stop_completely(&mut self, cur_time: f64) {
        if self.movement_manager.is_some() {
            MovementManager::perform_movement(self, &MovementStruct::StopCompletely, cur_time).ok();
        }
    }

    /// Takes the server's movement message.
    #[retail(CPhysicsObj::unpack_movement, 0x0051_2040, 0x0051_2B10)]
    pub fn unpack_movement(&mut self, message: &MotionMessage, cur_time: f64) {
        self.make_movement_manager(false, cur_time);
        MovementManager::unpack_movement(self, message, cur_time);
    }

    /// Tells the movement manager that the run rate has changed.
    #[retail(CPhysicsObj::report_exhaustion, 0x0050_FDD0)]
    pub fn report_exhaustion(&mut self) {
        MovementManager::report_exhaustion(self);
    }

    /// Whether the last command was the object's own, and not the server's.
    #[retail(CPhysicsObj::movement_is_autonomous, 0x0050_EB30)]
    pub fn movement_is_autonomous(&self) -> bool {
        self.last_move_was_autonomous
    }

    /// Whether some command has yet to end.
    #[retail(CPhysicsObj::motions_pending, 0x0050_EAB0, 0x0050_F580)]
    pub fn motions_pending(&self) -> bool {
        (self.movement_manager.as_ref()).is_some_and(MovementManager::motions_pending)
    }

    /// Marks where retail cancels a move-to. This library has none, so there is nothing to cancel.
    #[retail(CPhysicsObj::cancel_moveto, 0x0051_01F0, 0x0051_0CC0)]
    pub fn cancel_moveto(#[field(skip)] &self) {}

    /// Stops following another object.
    #[retail(CPhysicsObj::unstick_from_object, 0x0050_EAE0, 0x0050_F5B0)]
    pub fn unstick_from_object(position_manager: &mut Option<Box<PositionManager>>) {
        if let Some(manager) = position_manager {
            manager.un_stick();
        }
    }

    /// Puts the motion table in its default state.
    #[retail(CPhysicsObj::InitializeMotionTables, 0x0050_EA60, 0x0050_F530)]
    pub fn initialize_motion_tables(#[field(skip)] &mut self) {
        if let Some(part_array) = &mut self.part_array {
            part_array.initialize_motion_tables();
        }
    }

    /// Plays a command from the motion table.
    #[retail(CPhysicsObj::DoInterpretedMotion, 0x0050_EA70, 0x0050_F540)]
    pub fn do_interpreted_motion(
        #[field(skip)] &mut self,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        match &mut self.part_array {
            Some(part_array) => part_array.do_interpreted_motion(motion, params),
            None => Err(MotionError::Invalid),
        }
    }

    /// Stops a command of the motion table.
    #[retail(CPhysicsObj::StopInterpretedMotion, 0x0050_EA90, 0x0050_F560)]
    pub fn stop_interpreted_motion(
        #[field(skip)] &mut self,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        match &mut self.part_array {
            Some(part_array) => part_array.stop_interpreted_motion(motion, params),
            None => Err(MotionError::Invalid),
        }
    }

    /// Stops every command of the motion table.
    #[retail(CPhysicsObj::StopCompletely_Internal, 0x0050_EAD0, 0x0050_F5A0)]
    pub fn stop_completely_internal(#[field(skip)] &mut self) {
        if let Some(part_array) = &mut self.part_array {
            part_array.stop_completely_internal().ok();
        }
    }

    /// Skips to the cycle, and cuts every command short.
    #[retail(CPhysicsObj::RemoveLinkAnimations, 0x0050_FE20, 0x0051_08F0)]
    pub fn remove_link_animations(
        #[field(skip)] &mut self,
        #[field(skip)] minterp: &mut MotionInterp,
    ) {
        if let Some((part_array, mut owner)) = self.parts_and_owner(Some(minterp)) {
            part_array.handle_enter_world(&mut owner);
        }
    }

    /// Ends the oldest commands, as far as they have nothing to play.
    #[retail(CPhysicsObj::CheckForCompletedMotions, 0x0050_FE30, 0x0051_0900)]
    pub fn check_for_completed_motions(
        #[field(skip)] &mut self,
        #[field(skip)] minterp: &mut MotionInterp,
    ) {
        if let Some((part_array, mut owner)) = self.parts_and_owner(Some(minterp)) {
            part_array.check_for_completed_motions(&mut owner);
        }
    }

    /// Runs the hooks that the tick's animation queued.
    #[retail(CPhysicsObj::process_hooks, 0x0051_1550, 0x0051_2020)]
    pub fn process_hooks(&mut self) {
        for _ in 0..self.anim_hooks.0 {
            execute_anim_done_hook(self);
        }
        self.anim_hooks.0 = 0;
    }

    /// Tells the part array that an animation has played to its end.
    #[retail(CPhysicsObj::Hook_AnimDone, 0x0050_FDA0, 0x0051_0870)]
    pub fn hook_anim_done(#[field(skip)] &mut self) {
        if let Some((part_array, mut owner)) = self.parts_and_owner(None) {
            part_array.animation_done(&mut owner, true);
        }
    }

    /// Plays the part array's sequence for a tick.
    pub fn play_sequence(&mut self, quantum: F32, offset_frame: &mut Frame) {
        if let Some(part_array) = &mut self.part_array {
            part_array.update(&mut self.anim_hooks, quantum, offset_frame);
        }
    }

    /// The part array's turn, after a tick's commit.
    pub fn handle_movement(&mut self) {
        if let Some((part_array, mut owner)) = self.parts_and_owner(None) {
            part_array.handle_movement(&mut owner);
        }
    }

    /// What `enter_world` ends with.
    pub fn handle_enter_world(&mut self) {
        if let Some((part_array, mut owner)) = self.parts_and_owner(None) {
            part_array.handle_enter_world(&mut owner);
        }
    }

    /// What `exit_world` begins with.
    pub fn handle_exit_world(&mut self) {
        if let Some((part_array, mut owner)) = self.parts_and_owner(None) {
            part_array.handle_exit_world(&mut owner);
        }
        MovementManager::handle_exit_world(self);
    }
}
