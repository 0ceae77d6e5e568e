//! Driving an object that has a motion table: by keys, by commands, or by the server.

use std::sync::Arc;

use super::{Error, Keys, Motion, ObjectMut, ObjectRef};
use crate::math::F32;
use crate::motion::{
    ActionNode, CommandInterpreter, InterpretedMotionState, MotionMessage, MovementParameters,
};
use crate::object::PhysicsObj;
use crate::{Command, Limit, MotionError, Weenie};

/// An action in a [`ServerMotion`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// What to play, and how fast.
    pub motion: Motion,
    /// The server's count. An action that is no newer than the last is not played again.
    pub stamp: u16,
    /// The object's own client began it.
    pub autonomous: bool,
}

/// The server's word on what an object is doing. Its commands are already interpreted: a run is
/// [`Command::RUN_FORWARD`] at the run rate, and left is right at a negative speed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerMotion {
    /// The stance.
    pub style: Command,
    /// Forwards, backwards, or a posture.
    pub forward: Motion,
    /// The sidestep.
    pub sidestep: Motion,
    /// The turn.
    pub turn: Motion,
    /// What to play once.
    pub actions: Vec<Action>,
    /// It passes on what the object's own client did.
    pub autonomous: bool,
    /// The object is charging a jump from a standstill.
    pub standing_longjump: bool,
}

impl Default for ServerMotion {
    /// Standing still, out of combat.
    fn default() -> Self {
        let Keys {
            forward,
            sidestep,
            turn,
            ..
        } = Keys::default();
        Self {
            style: Command::NON_COMBAT,
            forward,
            sidestep,
            turn,
            actions: Vec::new(),
            autonomous: false,
            standing_longjump: false,
        }
    }
}

impl ServerMotion {
    pub(super) fn message(&self) -> MotionMessage {
        let action = |it: &Action| ActionNode {
            action: it.motion.command,
            speed: F32(it.motion.speed),
            stamp: it.stamp.into(),
            autonomous: it.autonomous,
        };
        MotionMessage {
            style: self.style,
            state: InterpretedMotionState {
                current_style: self.style,
                forward_command: self.forward.command,
                forward_speed: F32(self.forward.speed),
                sidestep_command: self.sidestep.command,
                sidestep_speed: F32(self.sidestep.speed),
                turn_command: self.turn.command,
                turn_speed: F32(self.turn.speed),
                actions: self.actions.iter().map(action).collect(),
            },
            standing_longjump: self.standing_longjump,
        }
    }
}

impl ObjectRef<'_> {
    /// The id of the animation that its motion table is playing, and the frame, with its fraction.
    pub fn animation(&self) -> Option<(u32, f64)> {
        let sequence = self.0.part_array.as_ref()?.sequence.as_ref()?;
        let node = sequence.anim_list.get(sequence.curr_anim)?;
        Some((node.anim_id, sequence.frame_number))
    }

    /// Whether some command has yet to reach its cycle, as while it attacks or sits down.
    pub fn has_motions_pending(&self) -> bool {
        self.0.is_animated() && self.0.motions_pending()
    }
}

impl ObjectMut<'_> {
    /// Runs a call on an object that has a motion table, and turns a limit into its error.
    fn drive(
        &mut self,
        call: impl FnOnce(&mut PhysicsObj, f64) -> Result<(), MotionError>,
    ) -> Result<(), MotionError> {
        let (object, scene, _) = self.split();
        if !object.is_animated() {
            return Err(MotionError::NoTable);
        }
        let outcome = call(object, scene.cur_time);
        (object.take_motion_limit()).map_or(outcome, |limit| Err(MotionError::Limit(limit)))
    }

    fn type_key(&mut self, key: Command, is_down: bool) -> Result<(), MotionError> {
        self.drive(|object, time| {
            CommandInterpreter::lend(object, |keyboard, object| {
                if is_down && keyboard.holds(key) {
                    return Ok(());
                }
                keyboard.handle_keyboard_command(object, key, is_down, time)
            })
        })
    }

    /// Gives it another motion table. It forgets its commands and its keys.
    ///
    /// # Errors
    /// The geometry has no such table, or retail would have crashed or hung on it.
    pub fn set_motion_table(&mut self, id: u32) -> Result<(), Error> {
        let tables = self.world.geometry.motion_tables.clone();
        let (object, scene, _) = self.split();
        if !tables.contains_key(&id) {
            return Err(Error::MissingMotionTable(id));
        }
        object.keyboard = None;
        object.set_motion_table_id(&tables, id, scene.cur_time);
        self.within_motion_limits().map_err(Error::from)
    }

    /// Gives it another weenie, as when a skill or a burden has changed. A run under way by the
    /// local player takes the new rate at once.
    ///
    /// # Errors
    /// Retail would have crashed or hung on its motion table.
    pub fn set_weenie(&mut self, weenie: impl Weenie + 'static) -> Result<(), Limit> {
        self.split().0.set_weenie_obj_ptr(Some(Arc::new(weenie)));
        self.within_motion_limits()
    }

    fn within_motion_limits(&mut self) -> Result<(), Limit> {
        self.split().0.take_motion_limit().map_or(Ok(()), Err)
    }

    /// Presses a key, which makes it the local player. The newest of forwards and backwards, of
    /// the turns and of the sidesteps is in force. A stance, a posture or an action needs no release.
    ///
    /// # Errors
    /// Retail's reason for refusing.
    pub fn press(&mut self, key: Command) -> Result<(), MotionError> {
        self.type_key(key, true)
    }

    /// Releases a key. If it was in force, the one pressed before it takes over.
    ///
    /// # Errors
    /// It has no motion table, or retail would have crashed or hung on it.
    pub fn release(&mut self, key: Command) -> Result<(), MotionError> {
        match self.type_key(key, false) {
            // The key is up all the same.
            Err(MotionError::NotInTable) => Ok(()),
            outcome => outcome,
        }
    }

    /// Presses or releases the run key.
    ///
    /// # Errors
    /// As for [`Self::release`].
    pub fn hold_run(&mut self, is_down: bool) -> Result<(), MotionError> {
        self.drive(|object, time| {
            CommandInterpreter::lend(object, |keyboard, object| {
                if is_down {
                    keyboard.take_control_from_server(object, time);
                }
                keyboard.set_hold_run(object, is_down, time);
            });
            Ok(())
        })
    }

    /// Starts a command at any speed, with no keys: retail's `DoMotion`.
    ///
    /// # Errors
    /// Retail's reason for refusing.
    pub fn do_motion(&mut self, motion: Motion) -> Result<(), MotionError> {
        let mut params = MovementParameters::standard();
        params.speed = F32(motion.speed);
        self.drive(|object, time| object.do_motion(motion.command, &params, time))
    }

    /// Stops a command: retail's `StopMotion`.
    ///
    /// # Errors
    /// Retail's reason for refusing, such as that it was not playing.
    pub fn stop_motion(&mut self, command: Command) -> Result<(), MotionError> {
        let params = MovementParameters::standard();
        self.drive(|object, time| object.stop_motion(command, &params, time))
    }

    /// Stops every command, and forgets the keys that are held, but for the run key.
    ///
    /// # Errors
    /// As for [`Self::release`].
    pub fn stop_completely(&mut self) -> Result<(), MotionError> {
        self.drive(|object, time| {
            if let Some(keyboard) = &mut object.keyboard {
                keyboard.clear_all_commands();
            }
            object.stop_completely(time);
            Ok(())
        })
    }

    /// Takes the server's word on what it is doing. Keys that are held take over again once that
    /// has played.
    ///
    /// # Errors
    /// As for [`Self::release`]. A command that the table lacks is passed over.
    pub fn play_server_motion(&mut self, motion: &ServerMotion) -> Result<(), MotionError> {
        self.drive(|object, time| {
            object.last_move_was_autonomous = motion.autonomous;
            object.unpack_movement(&motion.message(), time);
            if let Some(keyboard) = &mut object.keyboard {
                keyboard.controlled_by_server |= !motion.autonomous;
            }
            Ok(())
        })
    }
}
