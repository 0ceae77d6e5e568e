//! `MovementManager`: passing requests and news on to the motion interpreter.

use super::{
    Command, InterpretedMotionState, MotionError, MotionInterp, MovementManager,
    MovementParameters, MovementStruct, Owner,
};
use crate::annotation::{quirk, retail};
use crate::object::PhysicsObj;

/// Retail keeps the message's flag where it found it.
const LONGJUMP_BIT: u32 = 0x200;

/// The server's word on how an object moves: a movement message of type 0, decoded.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct MotionMessage {
    pub style: Command,
    pub state: InterpretedMotionState,
    pub standing_longjump: bool,
}

#[retail(animation)]
impl MovementManager {
    pub fn interpreter(&mut self) -> Option<&mut MotionInterp> {
        match self {
            Self::Interpreted(interp) => Some(interp),
            _ => None,
        }
    }

    /// Takes an object's interpreter out for the length of a call, if it has one.
    pub fn lend<T>(
        physics_obj: &mut PhysicsObj,
        call: impl FnOnce(&mut MotionInterp, &mut PhysicsObj) -> T,
    ) -> Option<T> {
        let mut manager = physics_obj.movement_manager.take();
        let interp = manager.as_mut().and_then(Self::interpreter);
        let result = interp.map(|interp| call(interp, physics_obj));
        physics_obj.movement_manager = manager;
        result
    }

    /// Makes a manager, which has no interpreter until one is needed.
    #[retail(MovementManager::Create, 0x0052_4050, 0x0052_4C50)]
    pub fn create() -> Self {
        Self::Empty
    }

    /// Makes the interpreter if there is none, and puts it in its default state.
    #[retail(MovementManager::get_minterp, 0x0052_42A0)]
    pub fn get_minterp(physics_obj: &mut PhysicsObj, cur_time: f64) {
        if matches!(physics_obj.movement_manager, Some(Self::Empty)) {
            let mut interp = MotionInterp::create(physics_obj);
            interp.enter_default_state(physics_obj, cur_time);
            physics_obj.movement_manager = Some(Self::Interpreted(interp));
        }
    }

    /// Puts the interpreter in its default state, which a new one so enters twice.
    #[retail(MovementManager::EnterDefaultState, 0x0052_41C0, 0x0052_4DC0)]
    pub fn enter_default_state(physics_obj: &mut PhysicsObj, cur_time: f64) {
        quirk!(AceDefaultStateOnce => if physics_obj.interpreter().is_none() { return Self::get_minterp(physics_obj, cur_time) });
        Self::get_minterp(physics_obj, cur_time);
        Self::lend(physics_obj, |interp, object| {
            interp.enter_default_state(object, cur_time);
        });
    }

    /// Wakes the object, and runs a request.
    #[retail(MovementManager::PerformMovement, 0x0052_40D0, 0x0052_4CD0)]
    pub fn perform_movement(
        #[field(skip)] physics_obj: &mut PhysicsObj,
        mvs: &MovementStruct,
        cur_time: f64,
    ) -> Result<(), MotionError> {
        physics_obj.body.set_active(true, cur_time);
        if matches!(mvs, MovementStruct::Invalid) {
            return Err(MotionError::Invalid);
        }
        Self::get_minterp(physics_obj, cur_time);
        Self::lend(physics_obj, |interp, object| {
            interp.perform_movement(object, mvs)
        })
        .unwrap_or(Err(MotionError::NoTable))
    }

    /// Takes the server's stance, then its state. With no interpreter the message is lost.
    #[retail(MovementManager::unpack_movement, 0x0052_4440, 0x0052_5040)]
    pub fn unpack_movement(physics_obj: &mut PhysicsObj, message: &MotionMessage, cur_time: f64) {
        if physics_obj.interpreter().is_none() {
            return;
        }
        physics_obj.cancel_moveto();
        PhysicsObj::unstick_from_object(&mut physics_obj.position_manager);
        Self::lend(physics_obj, |interp, object| {
            if interp.inq_style() != message.style {
                let params = MovementParameters::standard();
                interp.do_motion(object, message.style, &params).ok();
            }
        });
        Self::move_to_interpreted_state(physics_obj, &message.state, cur_time);
        if let Some(interp) = physics_obj.interpreter() {
            interp.standing_longjump = if message.standing_longjump {
                LONGJUMP_BIT
            } else {
                0
            };
        }
    }

    /// Hands the server's state to the interpreter.
    #[retail(MovementManager::move_to_interpreted_state, 0x0052_4170, 0x0052_4D70)]
    pub fn move_to_interpreted_state(
        physics_obj: &mut PhysicsObj,
        state: &InterpretedMotionState,
        cur_time: f64,
    ) {
        Self::get_minterp(physics_obj, cur_time);
        Self::lend(physics_obj, |interp, object| {
            interp.move_to_interpreted_state(object, state);
        });
    }

    /// Tells the interpreter that its object has another weenie.
    #[retail(MovementManager::SetWeenieObject, 0x0052_4020)]
    pub fn set_weenie_object(physics_obj: &mut PhysicsObj) {
        Self::lend(physics_obj, MotionInterp::set_weenie_object);
    }

    /// Tells the interpreter that the run rate has changed.
    #[retail(MovementManager::ReportExhaustion, 0x0052_4360)]
    pub fn report_exhaustion(physics_obj: &mut PhysicsObj) {
        Self::lend(physics_obj, MotionInterp::report_exhaustion);
    }

    /// Tells the interpreter that a command has ended.
    #[retail(MovementManager::MotionDone, 0x0052_42D0)]
    pub fn motion_done(owner: &mut Owner<'_>) {
        if let Some(interp) = &mut owner.minterp {
            interp.motion_done(owner.position_manager);
        }
    }

    /// Tells the interpreter that its object is leaving the world.
    #[retail(MovementManager::HandleExitWorld, 0x0052_4350, 0x0052_4F50)]
    pub fn handle_exit_world(physics_obj: &mut PhysicsObj) {
        Self::lend(physics_obj, |interp, object| {
            interp.handle_exit_world(&mut object.position_manager);
        });
    }

    /// Whether some command has yet to end.
    #[retail(MovementManager::motions_pending, 0x0052_4280, 0x0052_4E80)]
    pub fn motions_pending(&self) -> bool {
        match self {
            Self::Interpreted(interp) => interp.motions_pending(),
            _ => false,
        }
    }
}
