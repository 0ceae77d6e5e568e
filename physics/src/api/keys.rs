//! A creature's movement keys, and jumping.

use std::sync::Arc;

use glam::Vec3;

use super::ObjectMut;
use crate::math::F32;
use crate::motion::{HoldKey, MotionInterp, MovementManager, RawMotionState};
use crate::{Command, JumpError, Weenie};

/// Where a creature's speeds come from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Movement {
    /// From its [`Keys`] and its [`Weenie`], by retail's motion interpreter.
    Interpreted,
    /// From the game, which then jumps by setting a velocity.
    Given {
        /// Its running speed. Following goes at five times this.
        max_speed: f32,
        /// The speed of the run under way. Gliding goes at twice this.
        adjusted_max_speed: f32,
        /// A local velocity that it takes whenever it leaves walkable ground.
        leave_ground_velocity: Option<Vec3>,
    },
}

impl Movement {
    pub(super) fn manager(self, weenie: &Option<Arc<dyn Weenie>>) -> MovementManager {
        match self {
            Self::Interpreted => {
                MovementManager::Interpreted(Box::new(MotionInterp::new(weenie.clone())))
            }
            Self::Given {
                max_speed,
                adjusted_max_speed,
                leave_ground_velocity,
            } => MovementManager::Given {
                max_speed: F32(max_speed),
                adjusted_max_speed: F32(adjusted_max_speed),
                leave_ground_velocity: leave_ground_velocity.map(Into::into),
            },
        }
    }
}

/// A command, and the rate at which its animation plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// What to do.
    pub command: Command,
    /// 1 is the animation's own pace; a negative rate plays it backwards.
    pub speed: f32,
}

impl From<Command> for Motion {
    fn from(command: Command) -> Self {
        Self {
            command,
            speed: 1.0,
        }
    }
}

/// The movement that a creature asks for, or once interpreted the animations that it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keys {
    /// Forwards, backwards, or a posture.
    pub forward: Motion,
    /// Left or right.
    pub sidestep: Motion,
    /// Left or right.
    pub turn: Motion,
    /// The run key is held.
    pub run: bool,
}

impl Default for Keys {
    /// Standing still.
    fn default() -> Self {
        Self {
            forward: Command::READY.into(),
            sidestep: Command::NONE.into(),
            turn: Command::NONE.into(),
            run: false,
        }
    }
}

impl Keys {
    fn held(raw: &RawMotionState) -> Self {
        let motion = |command, F32(speed)| Motion { command, speed };
        Self {
            forward: motion(raw.forward_command, raw.forward_speed),
            sidestep: motion(raw.sidestep_command, raw.sidestep_speed),
            turn: motion(raw.turn_command, raw.turn_speed),
            run: raw.current_holdkey == HoldKey::Run,
        }
    }

    fn hold(self, raw: &mut RawMotionState) {
        let parts = |motion: Motion| (motion.command, F32(motion.speed));
        (raw.forward_command, raw.forward_speed) = parts(self.forward);
        (raw.sidestep_command, raw.sidestep_speed) = parts(self.sidestep);
        (raw.turn_command, raw.turn_speed) = parts(self.turn);
        raw.current_holdkey = if self.run {
            HoldKey::Run
        } else {
            HoldKey::None
        };
    }
}

impl ObjectMut<'_> {
    /// Takes all the keys that are held, and gives the commands and rates that they come to. They
    /// also set the velocity of its next take-off. `None` without [`Movement::Interpreted`].
    ///
    /// An object with a motion table plays them. For any other, that is the game's part.
    pub fn set_keys(&mut self, keys: Keys) -> Option<Keys> {
        let (object, scene, _) = self.split();
        let is_animated = object.is_animated();
        let was_autonomous = object.last_move_was_autonomous;
        MovementManager::lend(object, |interp, object| {
            // Playing the same keys again would queue their commands again.
            if is_animated && was_autonomous && Keys::held(&interp.raw_state) == keys {
                return;
            }
            keys.hold(&mut interp.raw_state);
            if is_animated {
                object.last_move_was_autonomous = true;
                object.body.set_active(true, scene.cur_time);
            }
            interp.apply_raw_movement(object, true, false);
        })?;
        let played = &object.interpreter()?.interpreted_state;
        Some(Keys {
            forward: Motion {
                command: played.forward_command,
                speed: played.forward_speed.0,
            },
            sidestep: Motion {
                command: played.sidestep_command,
                speed: played.sidestep_speed.0,
            },
            turn: Motion {
                command: played.turn_command,
                speed: played.turn_speed.0,
            },
            run: keys.run,
        })
    }

    /// Whether a command may start now. In the air a creature can only turn.
    pub fn allows(&self, command: Command) -> bool {
        let object = self.get().0;
        match &object.movement_manager {
            Some(MovementManager::Interpreted(interp)) => {
                interp.contact_allows_move(Some(object), command)
            }
            _ => true,
        }
    }

    /// Starts charging a jump. Says whether it is a standing one, in which the keys aim the jump
    /// and are not to be played.
    ///
    /// # Errors
    /// Its posture or its burden forbids a jump.
    pub fn charge_jump(&mut self) -> Result<bool, JumpError> {
        let object = self.split().0;
        let mut manager = object.movement_manager.take();
        let standing = match &mut manager {
            Some(MovementManager::Interpreted(interp)) => interp
                .charge_jump(object)
                .map(|()| interp.standing_longjump != 0),
            _ => Err(JumpError::NoInterpreter),
        };
        object.movement_manager = manager;
        standing
    }

    /// Jumps with a charge from 0 to 1, and gives the stamina spent.
    ///
    /// # Errors
    /// Retail's reason for refusing.
    pub fn jump(&mut self, extent: f32) -> Result<i32, JumpError> {
        let (object, scene, _) = self.split();
        let mut stamina = 0;
        MotionInterp::jump(object, F32(extent), &mut stamina, scene.cur_time).map(|()| stamina)
    }
}
