//! `CMotionInterp`: from the keys held to commands and speeds.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{InterpretedMotionState, MotionNode, RawMotionState};
use crate::annotation::{Fields, quirk, retail};
use crate::math::{Dot, F32, Store, Vec3, Wide};
use crate::object::{PhysicsObj, State, Weenie};

/// In metres a second, at a speed of 1.
const WALK_SPEED: F32 = F32(3.12);
const RUN_SPEED: f64 = 4.0;
const SIDESTEP_SPEED: f64 = 1.25;
const BACKWARD_FACTOR: F32 = F32(-0.65);
const MAX_SIDESTEP_RATE: f64 = 3.0;

/// One of the game's motion commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Fields)]
pub struct Command(#[field(hex)] pub u32);

impl Command {
    /// No sidestep, or no turn.
    pub const NONE: Self = Self(0);
    /// Standing.
    pub const READY: Self = Self(0x4100_0003);
    /// Walking forwards, and after interpretation backwards too.
    pub const WALK_FORWARD: Self = Self(0x4500_0005);
    /// Walking backwards.
    pub const WALK_BACKWARDS: Self = Self(0x4500_0006);
    /// Running forwards.
    pub const RUN_FORWARD: Self = Self(0x4400_0007);
    /// Turning right, and after interpretation left too.
    pub const TURN_RIGHT: Self = Self(0x6500_000D);
    /// Turning left.
    pub const TURN_LEFT: Self = Self(0x6500_000E);
    /// Stepping right, and after interpretation left too.
    pub const SIDESTEP_RIGHT: Self = Self(0x6500_000F);
    /// Stepping left.
    pub const SIDESTEP_LEFT: Self = Self(0x6500_0010);
    /// Dying, and lying dead.
    pub const DEAD: Self = Self(0x4000_0011);
    /// Being in the air.
    pub const FALLING: Self = Self(0x4000_0015);
    /// Crouching.
    pub const CROUCH: Self = Self(0x4100_0012);
    /// Sitting.
    pub const SITTING: Self = Self(0x4100_0013);
    /// Lying down.
    pub const SLEEPING: Self = Self(0x4100_0014);
    /// A door that is open.
    pub const ON: Self = Self(0x4000_000B);
    /// A door that is shut.
    pub const OFF: Self = Self(0x4000_000C);
    /// The stance out of combat.
    pub const NON_COMBAT: Self = Self(0x8000_003D);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
#[doc(hidden)]
pub enum HoldKey {
    /// Goes by the key that is held now.
    #[default]
    Invalid = 0,
    None = 1,
    Run = 2,
}

#[derive(Clone, Debug, Fields)]
#[doc(hidden)]
pub struct MotionInterp {
    pub weenie_obj: Option<Arc<dyn Weenie>>,
    pub raw_state: RawMotionState,
    pub interpreted_state: InterpretedMotionState,
    pub current_speed_factor: F32,
    /// The rate of the last run, for a weenie that knows none.
    pub my_run_rate: F32,
    /// A flag, which the server's message sets to 512.
    pub standing_longjump: u32,
    pub jump_extent: F32,
    /// It has entered its default state. Until then it plays nothing by itself.
    pub initted: bool,
    #[field(skip)]
    pub server_action_stamp: u32,
    #[field(skip)]
    pub pending_motions: VecDeque<MotionNode>,
}

impl Default for MotionInterp {
    fn default() -> Self {
        Self::new(None)
    }
}

#[retail]
impl MotionInterp {
    pub fn new(weenie_obj: Option<Arc<dyn Weenie>>) -> Self {
        Self {
            weenie_obj,
            raw_state: RawMotionState::standing(),
            interpreted_state: InterpretedMotionState::standing(),
            current_speed_factor: F32::ONE,
            my_run_rate: F32::ONE,
            standing_longjump: 0,
            jump_extent: F32::ZERO,
            initted: false,
            server_action_stamp: 0,
            pending_motions: VecDeque::new(),
        }
    }

    /// An object with no weenie counts as one.
    pub(super) fn is_creature(&self) -> bool {
        self.weenie_obj
            .as_ref()
            .is_none_or(|weenie| weenie.is_creature())
    }

    /// Whether the object is a creature that falls, and so needs ground to act.
    pub(super) fn needs_ground(&self, physics_obj: &PhysicsObj) -> bool {
        self.is_creature() && physics_obj.body.state.contains(State::GRAVITY)
    }

    fn run_rate(&self) -> F32 {
        match &self.weenie_obj {
            Some(weenie) => weenie.run_rate().map_or(self.my_run_rate, F32),
            None => F32::ONE,
        }
    }

    /// The running speed, in metres a second.
    #[retail(CMotionInterp::get_max_speed, 0x0052_7CB0, 0x0052_88C0, vectors)]
    pub fn get_max_speed(&self) -> f64 {
        self.run_rate() * RUN_SPEED
    }

    /// The speed of the run under way, or else the running speed.
    #[retail(
        CMotionInterp::get_adjusted_max_speed,
        0x0052_7D00,
        0x0052_8910,
        vectors
    )]
    pub fn get_adjusted_max_speed(&self) -> f64 {
        let mut rate = self.run_rate().wide();
        if self.interpreted_state.forward_command == Command::RUN_FORWARD {
            rate = self.interpreted_state.forward_speed / self.current_speed_factor;
        }
        rate * RUN_SPEED
    }

    /// The local velocity of the commands under way, no faster than a run.
    #[retail(CMotionInterp::get_state_velocity, 0x0052_7D50, 0x0052_8960, vectors)]
    pub fn get_state_velocity(&self, v: &mut Vec3) {
        let state = &self.interpreted_state;
        let right = if state.sidestep_command == Command::SIDESTEP_RIGHT {
            SIDESTEP_SPEED * state.sidestep_speed
        } else {
            0.0
        };
        let forward = match state.forward_command {
            Command::WALK_FORWARD => WALK_SPEED * state.forward_speed,
            Command::RUN_FORWARD => RUN_SPEED * state.forward_speed,
            _ => 0.0,
        };
        *v = Wide::new(right, forward, 0.0).store();
        let max_speed = self.run_rate() * RUN_SPEED;
        quirk!(AceTakeOffNoWeenie => let max_speed = rate_or_last(self) * RUN_SPEED);
        let speed = v.squared_xyz().sqrt();
        if speed > max_speed {
            *v = (*v * (1.0 / speed) * max_speed).store();
        }
    }

    /// Speeds a command up for the run key. A backstep stays a walk, at the run rate.
    #[retail(CMotionInterp::apply_run_to_command, 0x0052_7BE0, 0x0052_87F0, vectors)]
    pub fn apply_run_to_command(&self, motion: &mut Command, speed: &mut F32) {
        match *motion {
            Command::WALK_FORWARD => {
                if *speed > 0.0 {
                    *motion = Command::RUN_FORWARD;
                }
                *speed = (self.run_rate() * *speed).store();
            }
            Command::TURN_RIGHT => *speed = (1.5 * *speed).store(),
            Command::SIDESTEP_RIGHT => {
                *speed = (self.run_rate() * *speed)
                    .clamp(-MAX_SIDESTEP_RATE, MAX_SIDESTEP_RATE)
                    .store();
            }
            _ => {}
        }
    }

    /// Turns backwards and leftwards into their opposites at negative speeds, then applies the key.
    #[retail(CMotionInterp::adjust_motion, 0x0052_8010, 0x0052_8C20, vectors)]
    pub fn adjust_motion(&self, motion: &mut Command, speed: &mut F32, key: HoldKey) {
        if !self.is_creature() {
            return;
        }
        let sidestep_rate = WALK_SPEED / SIDESTEP_SPEED * 0.5;
        let backward = BACKWARD_FACTOR.wide();
        quirk!(HoltburgerBackstep => let backward = -1.0 / WALK_SPEED);
        let (command, factor) = match *motion {
            Command::RUN_FORWARD => return,
            Command::WALK_BACKWARDS => (Command::WALK_FORWARD, backward),
            Command::TURN_LEFT => (Command::TURN_RIGHT, -1.0),
            Command::SIDESTEP_RIGHT => (Command::SIDESTEP_RIGHT, sidestep_rate),
            Command::SIDESTEP_LEFT => (Command::SIDESTEP_RIGHT, -sidestep_rate),
            other => (other, 1.0),
        };
        *motion = command;
        *speed = (factor * *speed).store();
        let held = if key == HoldKey::Invalid {
            self.raw_state.current_holdkey
        } else {
            key
        };
        if held == HoldKey::Run {
            self.apply_run_to_command(motion, speed);
        }
    }

    /// Interprets the keys, and plays the result.
    #[retail(CMotionInterp::apply_raw_movement, 0x0052_87E0, 0x0052_93F0, vectors)]
    pub fn apply_raw_movement(
        &mut self,
        physics_obj: &mut PhysicsObj,
        cancel_moveto: bool,
        disallow_jump: bool,
    ) {
        let raw = &self.raw_state;
        let mut state = InterpretedMotionState {
            current_style: raw.current_style,
            forward_command: raw.forward_command,
            forward_speed: raw.forward_speed,
            sidestep_command: raw.sidestep_command,
            sidestep_speed: raw.sidestep_speed,
            turn_command: raw.turn_command,
            turn_speed: raw.turn_speed,
            actions: VecDeque::new(),
        };
        self.adjust_motion(
            &mut state.forward_command,
            &mut state.forward_speed,
            raw.forward_holdkey,
        );
        self.adjust_motion(
            &mut state.sidestep_command,
            &mut state.sidestep_speed,
            raw.sidestep_holdkey,
        );
        self.adjust_motion(
            &mut state.turn_command,
            &mut state.turn_speed,
            raw.turn_holdkey,
        );
        self.interpreted_state.copy_movement_from(&state);
        self.apply_interpreted_movement(physics_obj, cancel_moveto, disallow_jump);
    }

    /// Whether a command may start now. In the air a creature can only turn, fall or die.
    #[retail(CMotionInterp::contact_allows_move, 0x0052_8240, 0x0052_8E50, vectors)]
    pub fn contact_allows_move(&self, physics_obj: Option<&PhysicsObj>, motion: Command) -> bool {
        let Some(physics_obj) = physics_obj else {
            return false;
        };
        matches!(
            motion,
            Command::TURN_RIGHT | Command::TURN_LEFT | Command::FALLING | Command::DEAD
        ) || !self.needs_ground(physics_obj)
            || physics_obj.on_ground()
    }
}
