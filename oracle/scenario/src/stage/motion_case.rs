//! Playing a `motion/1` case, a line at a time.

use asheron_physics::State;
use asheron_physics::geometry::Geometry;
use asheron_physics::rig::{Readings, Rig};

use super::convert::rotation;
use super::{Refusal, StageError, motion_commands, motion_state, motion_tables};
use crate::{
    CommandOutput, MotionCall, MotionCommand, MotionHeader, MotionInput, MotionOutput, MotionTable,
    SetFields,
};

/// Sees the calls that a piece of work makes. `()` sees none, and a line then has no `calls`.
pub trait CallWatcher {
    /// Does the work, and gives its result with its calls.
    fn watch<T>(&mut self, work: impl FnOnce() -> T) -> (T, Option<Vec<MotionCall>>);
}

impl CallWatcher for () {
    fn watch<T>(&mut self, work: impl FnOnce() -> T) -> (T, Option<Vec<MotionCall>>) {
        (work(), None)
    }
}

/// The object of a `motion/1` case, ready for the next line. It is in no world, and never moves.
#[derive(Clone, Debug)]
pub struct MotionStage(Rig);

impl MotionStage {
    /// Checks and builds motion tables, which any number of stages can share.
    pub fn geometry(tables: &[MotionTable]) -> Result<Geometry, StageError> {
        let mut builder = Geometry::builder();
        motion_tables::add(&mut builder, tables)?;
        Ok(builder.build())
    }

    /// The object as retail's constructor leaves it. A case may use any table of the geometry.
    pub fn new(geometry: &Geometry, header: &MotionHeader) -> Self {
        let weenie = motion_commands::weenie(header.weenie);
        Self(Rig::new(geometry, header.scale, weenie))
    }

    /// The same, reading the listing's two uncertain roundings another way.
    #[doc(hidden)]
    #[must_use]
    pub fn reading(mut self, readings: Readings) -> Self {
        self.0.set_readings(readings);
        self
    }

    /// Runs a line's commands, then its tick.
    pub fn play(
        &mut self,
        input: &MotionInput,
        watcher: &mut impl CallWatcher,
    ) -> Result<MotionOutput, Refusal> {
        let mut commands = Vec::with_capacity(input.commands.len());
        for command in &input.commands {
            let (outcome, calls) = watcher.watch(|| self.run(command));
            commands.push(CommandOutput { calls, ..outcome? });
        }
        let ground = input.ground.map(|it| (it.contact, it.on_walkable));
        let ticked = (input.quantum).map(|quantum| watcher.watch(|| self.0.tick(quantum, ground)));
        self.0.controls().within_limits()?;
        let (tick, calls) = ticked.unzip();
        Ok(MotionOutput {
            commands,
            root_offset: tick.map(|it| it.root.origin.into()),
            root_quat: tick.map(|it| {
                let [x, y, z, w] = it.root.rotation.to_array();
                [w, x, y, z]
            }),
            scaled_offset: tick.map(|it| it.scaled_offset.into()),
            calls: calls.flatten(),
            state: motion_state::of(&self.0),
        })
    }

    fn run(&mut self, command: &MotionCommand) -> Result<CommandOutput, Refusal> {
        match command {
            MotionCommand::Ground(ground) => self.0.ground(ground.contact, ground.on_walkable),
            MotionCommand::Set(fields) => self.set(fields),
            _ => {}
        }
        motion_commands::run(self.0.controls(), command)
    }

    fn set(&mut self, fields: &SetFields) {
        let rig = &mut self.0;
        if let Some(bits) = fields.state {
            rig.set_state(State::from_bits_retain(bits.0));
        }
        if let Some(flag) = fields.cell {
            rig.set_has_cell(flag != 0);
        }
        if let Some(flag) = fields.active {
            rig.set_active(flag != 0);
        }
        if let Some(quat) = fields.quat {
            rig.set_rotation(rotation(quat));
        }
        if let Some(velocity) = fields.velocity {
            rig.set_velocity(velocity.into());
        }
        if let Some(flag) = fields.last_move_was_autonomous {
            rig.set_last_move_was_autonomous(flag != 0);
        }
        if let Some(flag) = fields.fully_constrained {
            rig.set_fully_constrained(flag != 0);
        }
    }
}
