//! What a command does to an object.

use asheron_physics::rig::{
    self, ActionNode, Controls, F32, InterpretedMotionState, MotionMessage, MovementFlags,
    MovementParameters, MovementStruct,
};
use asheron_physics::{Command, JumpError, MotionError, ObjectMut, ServerUpdate, State, Transient};

use super::Refusal;
use super::convert::{position, rotation, weenie};
use crate::{
    Action, CommandOutput, Flag, HoldKey, InterpretedState, MotionCommand, MotionParameters, Real,
    SetFields,
};

pub fn hold_key(key: HoldKey) -> rig::HoldKey {
    match key {
        HoldKey::Invalid => rig::HoldKey::Invalid,
        HoldKey::None => rig::HoldKey::None,
        HoldKey::Run => rig::HoldKey::Run,
    }
}

fn parameters(given: &MotionParameters) -> (Command, MovementParameters) {
    let params = MovementParameters {
        bitfield: MovementFlags::from_bits_retain(given.bitfield.0),
        speed: F32(given.speed),
        hold_key_to_apply: hold_key(given.hold_key_to_apply),
        context_id: given.context_id,
        action_stamp: given.action_stamp,
    };
    (Command(given.motion.0), params)
}

fn request(given: &MotionParameters) -> MovementStruct {
    let (motion, params) = parameters(given);
    match given.kind {
        Some(1) => MovementStruct::Raw(motion, params),
        Some(2) => MovementStruct::Interpreted(motion, params),
        Some(3) => MovementStruct::StopRaw(motion, params),
        Some(4) => MovementStruct::StopInterpreted(motion, params),
        Some(5) => MovementStruct::StopCompletely,
        _ => MovementStruct::Invalid,
    }
}

fn interpreted(given: &InterpretedState) -> InterpretedMotionState {
    let action = |&(action, speed, stamp, autonomous): &Action| ActionNode {
        action: Command(action.0),
        speed: F32(speed),
        stamp,
        autonomous: autonomous != 0,
    };
    InterpretedMotionState {
        current_style: Command(given.current_style.0),
        forward_command: Command(given.forward_command.0),
        forward_speed: F32(given.forward_speed),
        sidestep_command: Command(given.sidestep_command.0),
        sidestep_speed: F32(given.sidestep_speed),
        turn_command: Command(given.turn_command.0),
        turn_speed: F32(given.turn_speed),
        actions: given.actions.iter().map(action).collect(),
    }
}

fn code(outcome: Result<(), MotionError>) -> Option<u32> {
    outcome.map_or_else(MotionError::code, |()| Some(0))
}

fn jump_code<T>(outcome: Result<T, JumpError>) -> Option<u32> {
    Some(outcome.map_or_else(|error| error as u32, |_| 0))
}

/// Only a rig's cell can be set, which is left to the caller.
fn set(object: &mut Controls<'_>, fields: &SetFields) {
    if let Some(bits) = fields.state {
        object.set_state(State::from_bits_retain(bits.0));
    }
    if let Some(flag) = fields.active {
        object.transient_state().set(Transient::ACTIVE, flag != 0);
    }
    if let Some(quat) = fields.quat {
        object.set_rotation(rotation(quat));
    }
    if let Some(velocity) = fields.velocity {
        object.set_velocity(velocity.into());
    }
    if let Some(flag) = fields.last_move_was_autonomous {
        object.set_last_move_was_autonomous(flag != 0);
    }
    if let Some(flag) = fields.fully_constrained {
        object.set_fully_constrained(flag != 0);
    }
}

pub fn run(object: &mut ObjectMut<'_>, command: &MotionCommand) -> Result<CommandOutput, Refusal> {
    match *command {
        MotionCommand::SetState { state } => {
            object.set_physics_state(State::from_bits_retain(state.0));
        }
        MotionCommand::SetEthereal { ethereal } => _ = object.set_ethereal(ethereal),
        MotionCommand::MoveOrTeleport {
            position: place,
            teleport_timestamp,
            contact,
        } => {
            let mut update = ServerUpdate::new(position(place), teleport_timestamp);
            update.in_contact = contact;
            object.move_or_teleport(update)?;
        }
        MotionCommand::SetVelocity { velocity } => object.set_velocity(velocity.into()),
        MotionCommand::SetHeading { degrees } => object.set_heading(degrees),
        MotionCommand::StickToObject { target } => object.stick_to(target.0),
        _ => {}
    }
    let mut object = object.controls();
    let out = in_the_motion_layer(&mut object, command);
    object.within_limits().map(|()| out)
}

fn in_the_motion_layer(object: &mut Controls<'_>, command: &MotionCommand) -> CommandOutput {
    let mut out = CommandOutput::default();
    match command {
        MotionCommand::DoMotion(given) => {
            let (motion, params) = parameters(given);
            out.result = code(object.do_motion(motion, &params));
        }
        MotionCommand::StopMotion(given) => {
            let (motion, params) = parameters(given);
            out.result = code(object.stop_motion(motion, &params));
        }
        MotionCommand::PerformMovement(given) => {
            out.result = code(object.perform_movement(&request(given)));
        }
        MotionCommand::StopCompletely {} => object.stop_completely(),
        MotionCommand::ReportExhaustion {} => object.report_exhaustion(),
        MotionCommand::SetMotionTableID { mtable_id } => {
            out.result = Some(object.set_motion_table_id(mtable_id.0).into());
        }
        MotionCommand::SetWeenie { weenie: given } => object.set_weenie_obj_ptr(weenie(*given)),
        MotionCommand::Qualities { weenie: given } => object.swap_weenie(weenie(Some(*given))),
        MotionCommand::SetHoldRun { val } => object.set_hold_run(*val),
        MotionCommand::ChargeJump {} => out.result = jump_code(object.charge_jump()),
        MotionCommand::FinishJump {} => object.finish_jump(),
        MotionCommand::Jump { extent } => {
            let outcome = object.jump(*extent);
            (out.result, out.stamina_cost) = (jump_code(outcome), Some(outcome.ok().flatten()));
        }
        MotionCommand::UnpackMovement {
            autonomous,
            style,
            standing_longjump,
            state,
        } => {
            let message = MotionMessage {
                style: Command(style.0),
                state: interpreted(state),
                standing_longjump: *standing_longjump,
            };
            object.unpack_movement(&message, *autonomous);
        }
        MotionCommand::EnterWorld {} => object.handle_enter_world(),
        MotionCommand::ExitWorld {} => object.handle_exit_world(),
        MotionCommand::Inquire {} => {
            if let Some(answers) = object.inquire() {
                out.motions_pending = Some(Flag(answers.motions_pending));
                out.is_standing_still = Some(Flag(answers.is_standing_still));
                out.get_max_speed = Some(Real(answers.max_speed));
                out.get_adjusted_max_speed = Some(Real(answers.adjusted_max_speed));
            }
        }
        MotionCommand::Ground(ground) => object.ground(ground.contact, ground.on_walkable),
        MotionCommand::Set(fields) => set(object, fields),
        _ => {}
    }
    out
}
