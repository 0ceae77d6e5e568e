//! Reading the motion layer's state, as a case records it.

use asheron_physics::glam::Vec3;
use asheron_physics::rig::{
    self, ActionNode, AnimSequence, MotionInterp, MotionList, MotionTableManager, Rig,
};
use asheron_physics::{Command, JumpError};

use crate::{
    ActionState, Hex, HoldKey, InterpretedState, InterpreterState, MotionState, RawState,
    SequenceState, TableManagerState,
};

fn hex(command: Command) -> Hex {
    Hex(command.0)
}

fn key(key: rig::HoldKey) -> HoldKey {
    match key {
        rig::HoldKey::Invalid => HoldKey::Invalid,
        rig::HoldKey::None => HoldKey::None,
        rig::HoldKey::Run => HoldKey::Run,
    }
}

fn action(it: &ActionNode) -> ActionState {
    (hex(it.action), it.speed.0, it.stamp, it.autonomous.into())
}

fn interpreter(interp: &MotionInterp) -> InterpreterState {
    let (raw, played) = (&interp.raw_state, &interp.interpreted_state);
    let pending = interp.pending_motions.iter().map(|it| {
        let refusal = u32::from(it.forbids_jump) * JumpError::WrongPosture as u32;
        (it.context_id, hex(it.motion), refusal)
    });
    InterpreterState {
        raw_state: RawState {
            current_holdkey: key(raw.current_holdkey),
            current_style: hex(raw.current_style),
            forward_command: hex(raw.forward_command),
            forward_holdkey: key(raw.forward_holdkey),
            forward_speed: raw.forward_speed.0,
            sidestep_command: hex(raw.sidestep_command),
            sidestep_holdkey: key(raw.sidestep_holdkey),
            sidestep_speed: raw.sidestep_speed.0,
            turn_command: hex(raw.turn_command),
            turn_holdkey: key(raw.turn_holdkey),
            turn_speed: raw.turn_speed.0,
            actions: raw.actions.iter().map(action).collect(),
        },
        interpreted_state: InterpretedState {
            current_style: hex(played.current_style),
            forward_command: hex(played.forward_command),
            forward_speed: played.forward_speed.0,
            sidestep_command: hex(played.sidestep_command),
            sidestep_speed: played.sidestep_speed.0,
            turn_command: hex(played.turn_command),
            turn_speed: played.turn_speed.0,
            actions: played.actions.iter().map(action).collect(),
        },
        standing_longjump: interp.standing_longjump,
        jump_extent: interp.jump_extent.0,
        server_action_stamp: interp.server_action_stamp,
        my_run_rate: interp.my_run_rate.0,
        pending_motions: pending.collect(),
    }
}

fn table_manager(manager: &MotionTableManager) -> TableManagerState {
    let (state, pending) = (&manager.state, manager.pending_animations.iter());
    let listed = |it: &MotionList| (hex(it.motion), it.speed_mod.0);
    TableManagerState {
        style: hex(state.style),
        substate: hex(state.substate),
        substate_mod: state.substate_mod.0,
        modifiers: state.modifiers.iter().map(listed).collect(),
        actions: state.actions.iter().map(listed).collect(),
        animation_counter: manager.animation_counter,
        pending_animations: pending.map(|it| (hex(it.motion), it.num_anims)).collect(),
    }
}

fn sequence(sequence: &AnimSequence) -> SequenceState {
    let nodes = sequence.anim_list.iter();
    let nodes = nodes.map(|it| (Hex(it.anim_id), it.low_frame, it.high_frame, it.framerate.0));
    SequenceState {
        anim_list: nodes.collect(),
        first_cyclic: sequence.first_cyclic(),
        curr_anim: sequence.first_cyclic().and(Some(sequence.curr_anim)),
        velocity: Vec3::from(sequence.physics.velocity).into(),
        omega: Vec3::from(sequence.physics.omega).into(),
        frame_number: sequence.frame_number,
    }
}

pub fn of(rig: &Rig) -> MotionState {
    MotionState {
        transient_state: Hex(rig.transient_state().bits()),
        last_move_was_autonomous: rig.last_move_was_autonomous(),
        velocity: rig.velocity().into(),
        motion_interpreter: rig.motion_interpreter().map(interpreter),
        motion_table_manager: rig.motion_table_manager().map(table_manager),
        sequence: rig.sequence().map(sequence).unwrap_or_default(),
    }
}
