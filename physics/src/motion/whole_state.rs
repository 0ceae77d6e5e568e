//! `CMotionInterp`: playing a whole state, as after a landing or a message from the server.
//!
//! While one of these runs, the interpreter is out of its object.

use super::{
    Command, InterpretedMotionState, MotionInterp, MovementFlags, MovementParameters,
    RawMotionState,
};
use crate::annotation::{quirk, retail};
use crate::math::F32;
use crate::object::PhysicsObj;

/// Compares two of the server's stamps, which wrap at 15 bits.
#[retail(within = 0x0052_89C0)]
fn is_newer(stamp: u32, than: u32) -> bool {
    let (stamp, than) = (stamp & 0x7FFF, than & 0x7FFF);
    if stamp.abs_diff(than) <= 0x3FFF {
        than < stamp
    } else {
        stamp < than
    }
}

#[retail(animation)]
impl MotionInterp {
    /// Makes an interpreter, which plays nothing until it enters its default state.
    #[retail(CMotionInterp::Create, 0x0052_8C00, 0x0052_9810)]
    pub fn create(physics_obj: &mut PhysicsObj) -> Box<Self> {
        let mut made = Box::new(Self::new(None));
        made.set_weenie_object(physics_obj);
        made.set_physics_object(physics_obj);
        made
    }

    /// Forgets both states, starts the table, and takes off from wherever the object is.
    #[retail(CMotionInterp::enter_default_state, 0x0052_8C80, 0x0052_9890)]
    pub fn enter_default_state(&mut self, physics_obj: &mut PhysicsObj, cur_time: f64) {
        self.raw_state = RawMotionState::standing();
        self.interpreted_state = InterpretedMotionState::standing();
        physics_obj.initialize_motion_tables();
        self.add_to_queue(0, Command::READY, false);
        self.initted = true;
        // It leaves no ground, so the game is not told that it did.
        let reports = physics_obj.reports.len();
        self.leave_ground(physics_obj, cur_time);
        physics_obj.reports.truncate(reports);
    }

    /// An object with no weenie counts as the local player, and so does one whose keys are pressed.
    fn is_the_player(&self, physics_obj: &PhysicsObj) -> bool {
        physics_obj.keyboard.is_some()
            || (self.weenie_obj.as_ref()).is_none_or(|weenie| weenie.is_the_player())
    }

    /// Plays the keys if the local player moved last, and otherwise the server's commands.
    #[retail(CMotionInterp::apply_current_movement, 0x0052_8870, 0x0052_9480)]
    pub fn apply_current_movement(
        &mut self,
        physics_obj: &mut PhysicsObj,
        cancel_moveto: bool,
        disallow_jump: bool,
    ) {
        if !self.initted {
            return;
        }
        let is_the_player = self.is_the_player(physics_obj);
        quirk!(AceCreatureAsPlayer => let is_the_player = self.is_creature());
        if is_the_player && physics_obj.movement_is_autonomous() {
            self.apply_raw_movement(physics_obj, cancel_moveto, disallow_jump);
        } else {
            self.apply_interpreted_movement(physics_obj, cancel_moveto, disallow_jump);
        }
    }

    /// Plays the state again, at the run rate that the weenie now gives.
    #[retail(CMotionInterp::ReportExhaustion, 0x0052_88D0, 0x0052_94E0)]
    pub fn report_exhaustion(&mut self, physics_obj: &mut PhysicsObj) {
        quirk!(AceExhaustionNoWeenie => if self.weenie_obj.is_none() { return play_keys(self, physics_obj) });
        quirk!(AceExhaustionBarsJump => return self.apply_current_movement(physics_obj, false, true));
        self.apply_current_movement(physics_obj, false, false);
    }

    /// Takes the object's weenie, and plays the state again.
    #[retail(CMotionInterp::SetWeenieObject, 0x0052_8920, 0x0052_9530)]
    pub fn set_weenie_object(&mut self, physics_obj: &mut PhysicsObj) {
        self.weenie_obj = physics_obj.weenie_obj.clone();
        self.apply_current_movement(physics_obj, true, false);
    }

    /// Plays the state on a new object.
    #[retail(CMotionInterp::SetPhysicsObject, 0x0052_8970, 0x0052_9580)]
    pub fn set_physics_object(&mut self, physics_obj: &mut PhysicsObj) {
        self.apply_current_movement(physics_obj, true, false);
    }

    /// Plays the stance, the forward command or a fall, the sidestep and the turn.
    #[retail(CMotionInterp::apply_interpreted_movement, 0x0052_8600, 0x0052_9210)]
    pub fn apply_interpreted_movement(
        &mut self,
        physics_obj: &mut PhysicsObj,
        cancel_moveto: bool,
        disallow_jump: bool,
    ) {
        let mut params = MovementParameters::standard();
        let flags = &mut params.bitfield;
        flags.remove(MovementFlags::SET_HOLD_KEY | MovementFlags::MODIFY_INTERPRETED_STATE);
        flags.set(MovementFlags::CANCEL_MOVETO, cancel_moveto);
        flags.set(MovementFlags::NO_JUMP_DURING_LINK, disallow_jump);
        let InterpretedMotionState {
            current_style,
            forward_command,
            forward_speed,
            sidestep_command,
            sidestep_speed,
            turn_command,
            turn_speed,
            ..
        } = self.interpreted_state;
        if forward_command == Command::RUN_FORWARD {
            self.my_run_rate = forward_speed;
        }
        self.try_to_play(physics_obj, current_style, F32::ONE, &mut params);
        if !self.contact_allows_move(Some(&*physics_obj), forward_command) {
            self.try_to_play(physics_obj, Command::FALLING, F32::ONE, &mut params);
        } else if self.standing_longjump != 0 {
            self.try_to_play(physics_obj, Command::READY, F32::ONE, &mut params);
            self.try_to_stop(physics_obj, Command::SIDESTEP_RIGHT, &params);
        } else {
            self.try_to_play(physics_obj, forward_command, forward_speed, &mut params);
            if sidestep_command == Command::NONE {
                self.try_to_stop(physics_obj, Command::SIDESTEP_RIGHT, &params);
            } else {
                self.try_to_play(physics_obj, sidestep_command, sidestep_speed, &mut params);
            }
        }
        if turn_command == Command::NONE {
            self.try_to_stop(physics_obj, Command::TURN_RIGHT, &params);
        } else {
            self.try_to_play(physics_obj, turn_command, turn_speed, &mut params);
        }
    }

    /// What the table lacks is passed over. The speed stays in `params` for the next stop.
    #[retail(within = 0x0052_8600)]
    fn try_to_play(
        &mut self,
        physics_obj: &mut PhysicsObj,
        motion: Command,
        speed: F32,
        params: &mut MovementParameters,
    ) {
        params.speed = speed;
        self.do_interpreted_motion(physics_obj, motion, params).ok();
    }

    fn try_to_stop(
        &mut self,
        physics_obj: &mut PhysicsObj,
        motion: Command,
        params: &MovementParameters,
    ) {
        self.stop_interpreted_motion(physics_obj, motion, params)
            .ok();
    }

    /// Takes the server's state and plays its new actions, but for those the player began itself.
    #[retail(CMotionInterp::move_to_interpreted_state, 0x0052_89C0, 0x0052_95D0)]
    pub fn move_to_interpreted_state(
        &mut self,
        physics_obj: &mut PhysicsObj,
        new_state: &InterpretedMotionState,
    ) {
        self.raw_state.current_style = new_state.current_style;
        physics_obj.cancel_moveto();
        let disallow_jump =
            Self::motion_allows_jump(self.interpreted_state.forward_command).is_err();
        self.interpreted_state.copy_movement_from(new_state);
        self.apply_current_movement(physics_obj, true, disallow_jump);
        let mut params = MovementParameters::standard();
        for node in new_state.actions.iter() {
            let is_its_own = self.is_the_player(physics_obj) && node.autonomous;
            quirk!(AceEchoedActions => let is_its_own = !has_a_creature(self) && !node.autonomous);
            if is_newer(node.stamp, self.server_action_stamp) && !is_its_own {
                self.server_action_stamp = node.stamp;
                params.speed = node.speed;
                (params.bitfield).set(MovementFlags::AUTONOMOUS, node.autonomous);
                self.do_interpreted_motion(physics_obj, node.action, &params)
                    .ok();
            }
        }
    }
}
