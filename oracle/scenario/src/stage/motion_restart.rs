//! Giving the motion layer another side's state, to play the next tick from.

use std::collections::VecDeque;

use asheron_physics::glam::Vec3;
use asheron_physics::rig::{
    self, ActionNode, AnimNode, Controls, F32, MotionInterp, MotionList, MotionNode,
    MotionTableManager,
};
use asheron_physics::{Command, Transient};

use super::commands::hold_key;
use crate::{
    ActionOutput, Hex, HoldKey, InterpreterOutput, Real, SequenceOutput, StateOutput,
    TableManagerOutput, Truth,
};

/// No animation is so long, and counting frames from further off could overflow.
const MOST_FRAMES: f64 = 1e7;

/// A reported value as `physics` holds it, if it can.
trait Held<T> {
    fn held(&self) -> Option<T>;
}

macro_rules! held {
    ($($from:ty => $to:ty: |$it:pat_param| $body:expr;)*) => {$(
        impl Held<$to> for $from {
            fn held(&self) -> Option<$to> {
                let $it = *self;
                $body
            }
        }
    )*};
}

held! {
    u32 => u32: |it| Some(it);
    Truth => u32: |it| Some(it.0);
    u32 => rig::HoldKey: |it| HoldKey::try_from(u8::try_from(it).ok()?).ok().map(hold_key);
    Hex => Command: |it| Some(Command(it.0));
    Real<f32> => F32: |Real(it)| it.is_finite().then_some(F32(it));
    [Real<f32>; 3] => Vec3: |it| Some(Vec3::from(it.map(|it| it.0))).filter(|it| it.is_finite());
    ActionOutput => ActionNode: |(action, speed, stamp, autonomous)| Some(ActionNode {
        action: action.held()?,
        speed: speed.held()?,
        stamp,
        autonomous: autonomous.0,
    });
    (u32, Hex, u32) => MotionNode: |(context_id, motion, error)| Some(MotionNode {
        context_id,
        motion: motion.held()?,
        forbids_jump: error != 0,
    });
    (Hex, Real<f32>) => MotionList: |(motion, speed)| Some(MotionList {
        motion: motion.held()?,
        speed_mod: speed.held()?,
    });
    (Hex, u32) => AnimNode: |(motion, num_anims)| Some(AnimNode { motion: motion.held()?, num_anims });
}

impl<T, Given: Held<T>> Held<VecDeque<T>> for Vec<Given> {
    fn held(&self) -> Option<VecDeque<T>> {
        self.iter().map(Held::held).collect()
    }
}

/// Writes those of the fields that are reported.
macro_rules! take {
    ($ours:expr, $theirs:expr; $($field:ident)*) => {$(
        if let Some(given) = &$theirs.$field {
            $ours.$field = given.held()?;
        }
    )*};
}

fn interpreter(ours: &mut MotionInterp, theirs: &InterpreterOutput) -> Option<()> {
    if let Some(raw) = &theirs.raw_state {
        take!(ours.raw_state, raw; current_holdkey current_style actions
            forward_command forward_holdkey forward_speed
            sidestep_command sidestep_holdkey sidestep_speed
            turn_command turn_holdkey turn_speed);
    }
    if let Some(played) = &theirs.interpreted_state {
        take!(ours.interpreted_state, played; current_style actions forward_command forward_speed
            sidestep_command sidestep_speed turn_command turn_speed);
    }
    take!(ours, theirs; standing_longjump jump_extent server_action_stamp my_run_rate pending_motions);
    Some(())
}

fn table_manager(ours: &mut MotionTableManager, theirs: &TableManagerOutput) -> Option<()> {
    take!(ours.state, theirs; style substate substate_mod modifiers actions);
    take!(ours, theirs; animation_counter pending_animations);
    Some(())
}

fn sequence(object: &mut Controls<'_>, theirs: &SequenceOutput) -> Option<()> {
    if let Some(list) = &theirs.anim_list {
        let stretch = |&(id, low, high, rate): &(Hex, i32, i32, Real<f32>)| {
            object.stretch(id.0, [low, high], rate.held()?.0)
        };
        object.sequence()?.anim_list = list.iter().map(stretch).collect::<Option<_>>()?;
    }
    let ours = object.sequence()?;
    if let Some(index) = theirs.curr_anim {
        ours.curr_anim = index.unwrap_or(0) as usize;
    }
    if let Some(velocity) = theirs.velocity {
        ours.physics.velocity = velocity.held()?.into();
    }
    if let Some(omega) = theirs.omega {
        ours.physics.omega = omega.held()?.into();
    }
    ours.frame_number = theirs.frame_number.map_or(ours.frame_number, |it| it.0);
    let is_sound =
        ours.curr_anim < ours.anim_list.len().max(1) && ours.frame_number.abs() < MOST_FRAMES;
    is_sound.then_some(())
}

/// `None` if retail could not be in that state. The object is then left half changed.
pub fn take(object: &mut Controls<'_>, theirs: &StateOutput) -> Option<()> {
    if let Some(bits) = theirs.transient_state {
        *object.transient_state() = Transient::from_bits_retain(bits.0);
    }
    if let Some(flag) = theirs.last_move_was_autonomous {
        object.set_last_move_was_autonomous(flag.0);
    }
    if let Some(velocity) = theirs.velocity {
        object.set_velocity(velocity.held()?);
    }
    if let (Some(ours), Some(Some(theirs))) =
        (object.motion_interpreter(), &theirs.motion_interpreter)
    {
        interpreter(ours, theirs)?;
    }
    if let (Some(ours), Some(Some(theirs))) =
        (object.motion_table_manager(), &theirs.motion_table_manager)
    {
        table_manager(ours, theirs)?;
    }
    (theirs.sequence.iter()).try_for_each(|theirs| sequence(object, theirs))
}
