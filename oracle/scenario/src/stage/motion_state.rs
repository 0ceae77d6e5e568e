//! Reading the motion layer's state, as a case records it.

use asheron_physics::glam::Vec3;
use asheron_physics::rig::{
    ActionNode, AnimSequence, F32, MotionInterp, MotionList, MotionTableManager,
};
use asheron_physics::{Command, JumpError, ObjectRef};

use crate::{
    ActionOutput, Flag, Hex, InterpretedOutput, InterpreterOutput, RawOutput, Real, SequenceOutput,
    StateOutput, TableManagerOutput, Truth,
};

fn hex(command: Command) -> Option<Hex> {
    Some(Hex(command.0))
}

fn real(F32(float): F32) -> Option<Real<f32>> {
    Some(Real(float))
}

fn vector(vector: impl Into<Vec3>) -> Option<[Real<f32>; 3]> {
    Some(vector.into().to_array().map(Real))
}

fn action(it: &ActionNode) -> ActionOutput {
    (
        Hex(it.action.0),
        Real(it.speed.0),
        it.stamp,
        Flag(it.autonomous),
    )
}

fn interpreter(interp: &MotionInterp) -> InterpreterOutput {
    let (raw, played) = (&interp.raw_state, &interp.interpreted_state);
    let pending = interp.pending_motions.iter().map(|it| {
        let refusal = u32::from(it.forbids_jump) * JumpError::WrongPosture as u32;
        (it.context_id, Hex(it.motion.0), refusal)
    });
    InterpreterOutput {
        raw_state: Some(RawOutput {
            current_holdkey: Some(raw.current_holdkey as u32),
            current_style: hex(raw.current_style),
            forward_command: hex(raw.forward_command),
            forward_holdkey: Some(raw.forward_holdkey as u32),
            forward_speed: real(raw.forward_speed),
            sidestep_command: hex(raw.sidestep_command),
            sidestep_holdkey: Some(raw.sidestep_holdkey as u32),
            sidestep_speed: real(raw.sidestep_speed),
            turn_command: hex(raw.turn_command),
            turn_holdkey: Some(raw.turn_holdkey as u32),
            turn_speed: real(raw.turn_speed),
            actions: Some(raw.actions.iter().map(action).collect()),
        }),
        interpreted_state: Some(InterpretedOutput {
            current_style: hex(played.current_style),
            forward_command: hex(played.forward_command),
            forward_speed: real(played.forward_speed),
            sidestep_command: hex(played.sidestep_command),
            sidestep_speed: real(played.sidestep_speed),
            turn_command: hex(played.turn_command),
            turn_speed: real(played.turn_speed),
            actions: Some(played.actions.iter().map(action).collect()),
        }),
        standing_longjump: Some(Truth(interp.standing_longjump)),
        jump_extent: real(interp.jump_extent),
        server_action_stamp: Some(interp.server_action_stamp),
        my_run_rate: real(interp.my_run_rate),
        pending_motions: Some(pending.collect()),
    }
}

fn table_manager(manager: &MotionTableManager) -> TableManagerOutput {
    let (state, pending) = (&manager.state, manager.pending_animations.iter());
    let listed = |it: &MotionList| (Hex(it.motion.0), Real(it.speed_mod.0));
    TableManagerOutput {
        style: hex(state.style),
        substate: hex(state.substate),
        substate_mod: real(state.substate_mod),
        modifiers: Some(state.modifiers.iter().map(listed).collect()),
        actions: Some(state.actions.iter().map(listed).collect()),
        animation_counter: Some(manager.animation_counter),
        pending_animations: Some(pending.map(|it| (Hex(it.motion.0), it.num_anims)).collect()),
    }
}

fn sequence(sequence: &AnimSequence) -> SequenceOutput {
    let nodes = sequence.anim_list.iter();
    let nodes = nodes.map(|it| {
        (
            Hex(it.anim_id),
            it.low_frame,
            it.high_frame,
            Real(it.framerate.0),
        )
    });
    let first_cyclic = sequence.first_cyclic().map(|it| it as u32);
    SequenceOutput {
        anim_list: Some(nodes.collect()),
        first_cyclic: Some(first_cyclic),
        curr_anim: Some(first_cyclic.and(Some(sequence.curr_anim as u32))),
        velocity: vector(sequence.physics.velocity),
        omega: vector(sequence.physics.omega),
        frame_number: Some(Real(sequence.frame_number)),
    }
}

pub fn of(object: ObjectRef<'_>) -> StateOutput {
    let state = object.state();
    StateOutput {
        transient_state: Some(Hex(state.transient_state.bits())),
        last_move_was_autonomous: Some(Flag(object.last_move_was_autonomous())),
        velocity: vector(state.velocity),
        motion_interpreter: Some(object.motion_interpreter().map(interpreter)),
        motion_table_manager: Some(object.motion_table_manager().map(table_manager)),
        sequence: object.sequence().map(sequence),
    }
}
