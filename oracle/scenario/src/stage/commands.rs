//! What a motion command does to an object.

use std::sync::Arc;

use asheron_physics::rig::{
    self, ActionNode, Controls, F32, InterpretedMotionState, MotionMessage, MovementFlags,
    MovementParameters, MovementStruct,
};
use asheron_physics::{Character, Command, JumpError, MotionError, Weenie};

use super::Refusal;
use crate::{
    ActionState, CommandOutput, HoldKey, InterpretedState, MotionCommand, MotionParameters,
    MotionWeenie,
};

impl MotionWeenie {
    fn character(&self) -> Option<Character> {
        let mut character = Character::new(self.run_skill, self.jump_skill);
        character.strength = self.strength;
        character.encumb_augmentations = self.encumb_augmentations;
        character.burden = self.burden;
        character.stamina = self.stamina;
        self.is_the_player.then_some(character)
    }
}

impl Weenie for MotionWeenie {
    fn is_the_player(&self) -> bool {
        self.is_the_player
    }

    fn is_creature(&self) -> bool {
        self.is_creature
    }

    fn run_rate(&self) -> Option<f32> {
        self.character()?.run_rate()
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        self.character()?.jump_velocity(extent)
    }

    fn can_jump(&self, extent: f32) -> bool {
        self.character().is_some_and(|it| it.can_jump(extent))
    }

    fn jump_stamina_cost(&self, extent: f32) -> Option<i32> {
        self.character()?.jump_stamina_cost(extent)
    }
}

pub fn weenie(given: Option<MotionWeenie>) -> Option<Arc<dyn Weenie>> {
    given.map(|it| Arc::new(it) as _)
}

fn parameters(given: &MotionParameters) -> (Command, MovementParameters) {
    let new = MovementParameters::standard();
    let params = MovementParameters {
        bitfield: (given.bitfield).map_or(new.bitfield, |it| MovementFlags::from_bits_retain(it.0)),
        speed: given.speed.map_or(new.speed, F32),
        hold_key_to_apply: match given.hold_key_to_apply {
            Some(HoldKey::Invalid) | None => rig::HoldKey::Invalid,
            Some(HoldKey::None) => rig::HoldKey::None,
            Some(HoldKey::Run) => rig::HoldKey::Run,
        },
        context_id: given.context_id.unwrap_or(new.context_id),
        action_stamp: given.action_stamp.unwrap_or(new.action_stamp),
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
    let action = |&(action, speed, stamp, autonomous): &ActionState| ActionNode {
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

/// `ground` and `set` are no calls, and are left to the caller.
pub fn run(mut object: Controls<'_>, command: &MotionCommand) -> Result<CommandOutput, Refusal> {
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
                out.motions_pending = Some(answers.motions_pending.into());
                out.is_standing_still = Some(answers.is_standing_still.into());
                out.get_max_speed = Some(answers.max_speed);
                out.get_adjusted_max_speed = Some(answers.adjusted_max_speed);
            }
        }
        MotionCommand::Ground(_) | MotionCommand::Set(_) => {}
    }
    object.within_limits().map(|()| out)
}
