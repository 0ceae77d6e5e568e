//! What a line of a `motion/1` case gives. Lists run from head to tail, and a field that is `None`
//! is not reported.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Pairs, Path, Zip};
use crate::value::flag;
use crate::{Hex, Real};

/// Tells a null from a field that is absent.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

/// Records in which any field may be absent, and which can be walked beside each other.
macro_rules! reported {
    ($($(#[$about:meta])* $name:ident { $($(#[$own:meta])* $field:ident $(as $key:literal)?: $type:ty,)* })*) => {
        impl MotionOutput {
            /// Every key that it may have, at any depth.
            #[doc(hidden)]
            pub const KEYS: &[&str] = &[$($([$($key,)? stringify!($field)][0],)*)*];
        }
        $(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default)]
        pub struct $name {$(
            $(#[$own])*
            $(#[serde(rename = $key)])?
            #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
            pub $field: Option<$type>,
        )*}

        impl Zip for $name {
            fn zip(&self, theirs: Option<&Self>, path: &Path<'_>, pairs: &mut impl Pairs) {$(
                if let Some(ours) = &self.$field {
                    let path = path.field([$($key,)? stringify!($field)][0]);
                    Zip::zip(ours, theirs.and_then(|it| it.$field.as_ref()), &path, pairs);
                }
            )*}
        }
    )*};
}

type Float = Real<f32>;

/// An action, its speed, its stamp, and whether it is autonomous.
pub type ActionOutput = (Hex, Float, u32, Flag);
/// A function of `CPhysicsObj` by name, then its arguments, then any result.
pub type MotionCall = Vec<CallItem>;

reported! {
    /// The `out` of a line. A line with no tick has only `commands` and `state`.
    MotionOutput {
        commands: Vec<CommandOutput>,
        root_offset: [Float; 3],
        root_quat: [Float; 4],
        scaled_offset: [Float; 3],
        calls: Vec<MotionCall>,
        state: StateOutput,
    }

    /// What one command gives.
    CommandOutput {
        result as "return": u32,
        /// Of `jump`. It is null if `jump` did not write it.
        stamina_cost: Option<i32>,
        /// This and the next three are of `inquire`.
        motions_pending: Flag,
        is_standing_still: Flag,
        get_max_speed: Real<f64>,
        get_adjusted_max_speed: Real<f64>,
        calls: Vec<MotionCall>,
    }

    StateOutput {
        transient_state: Hex,
        last_move_was_autonomous: Flag,
        velocity as "m_velocityVector": [Float; 3],
        motion_interpreter: Option<InterpreterOutput>,
        motion_table_manager: Option<TableManagerOutput>,
        sequence: SequenceOutput,
    }

    /// `CMotionInterp`.
    InterpreterOutput {
        raw_state: RawOutput,
        interpreted_state: InterpretedOutput,
        standing_longjump: Truth,
        jump_extent: Float,
        server_action_stamp: u32,
        my_run_rate: Float,
        /// Each is a context, a motion and the error that a jump would get.
        pending_motions: Vec<(u32, Hex, u32)>,
    }

    /// `RawMotionState`.
    RawOutput {
        current_holdkey: u32,
        current_style: Hex,
        forward_command: Hex,
        forward_holdkey: u32,
        forward_speed: Float,
        sidestep_command: Hex,
        sidestep_holdkey: u32,
        sidestep_speed: Float,
        turn_command: Hex,
        turn_holdkey: u32,
        turn_speed: Float,
        actions: Vec<ActionOutput>,
    }

    /// `InterpretedMotionState`.
    InterpretedOutput {
        current_style: Hex,
        forward_command: Hex,
        forward_speed: Float,
        sidestep_command: Hex,
        sidestep_speed: Float,
        turn_command: Hex,
        turn_speed: Float,
        actions: Vec<ActionOutput>,
    }

    /// `MotionTableManager`.
    TableManagerOutput {
        style: Hex,
        substate: Hex,
        substate_mod: Float,
        modifiers: Vec<(Hex, Float)>,
        actions: Vec<(Hex, Float)>,
        animation_counter: u32,
        /// Each is a motion, and the number of animations that it waits for.
        pending_animations: Vec<(Hex, u32)>,
    }

    /// `CSequence`.
    SequenceOutput {
        /// Each is an animation, its low and high frames, and its frame rate.
        anim_list: Vec<(Hex, i32, i32, Float)>,
        first_cyclic: Option<u32>,
        curr_anim: Option<u32>,
        velocity: [Float; 3],
        omega: [Float; 3],
        frame_number: Real<f64>,
    }
}

impl MotionOutput {
    /// Whether it has the three parts of the state that a later tick depends on.
    pub fn can_restart(&self) -> bool {
        self.state.as_ref().is_some_and(|it| {
            it.motion_interpreter.is_some()
                && it.motion_table_manager.is_some()
                && it.sequence.is_some()
        })
    }

    #[must_use]
    pub fn without_calls(mut self) -> Self {
        self.calls = None;
        (self.commands.iter_mut().flatten()).for_each(|it| it.calls = None);
        self
    }

    pub fn has_calls(&self) -> bool {
        self.calls.is_some() || self.commands.iter().flatten().any(|it| it.calls.is_some())
    }
}

/// 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Flag(
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub bool,
);

/// A number of which retail asks only whether it is 0, so that any other is as good as its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Truth(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum CallItem {
    Text(String),
    Integer(i64),
    Real(f32),
    Vector([Float; 3]),
}
