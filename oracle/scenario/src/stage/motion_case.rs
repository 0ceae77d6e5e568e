//! Playing a line of a `motion/1` case, on an object that never moves.

use asheron_physics::ObjectMut;

use super::{Refusal, commands, motion_state};
use crate::{CommandOutput, Frame, MotionCall, MotionCommand, MotionOutput, Real, SetFields};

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

/// Runs a line's commands, then its tick.
pub fn play(
    rig: &mut ObjectMut<'_>,
    line: &Frame,
    watcher: &mut impl CallWatcher,
) -> Result<MotionOutput, Refusal> {
    let mut outputs = Vec::with_capacity(line.commands.len());
    for command in &line.commands {
        if let MotionCommand::Set(SetFields {
            cell: Some(flag), ..
        }) = command.op
        {
            rig.controls().set_has_cell(flag != 0);
        }
        let (outcome, calls) = watcher.watch(|| commands::run(rig, &command.op));
        outputs.push(CommandOutput { calls, ..outcome? });
    }
    let ticked = line.tick.map(|tick| {
        let ground = tick.ground.map(|it| (it.contact, it.on_walkable));
        watcher.watch(|| rig.controls().tick(tick.quantum, ground))
    });
    rig.controls().within_limits()?;
    let (tick, calls) = ticked.unzip();
    Ok(MotionOutput {
        commands: Some(outputs),
        root_offset: tick.map(|it| it.root.origin.to_array().map(Real)),
        root_quat: tick.map(|it| {
            let [x, y, z, w] = it.root.rotation.to_array();
            [w, x, y, z].map(Real)
        }),
        scaled_offset: tick.map(|it| it.scaled_offset.to_array().map(Real)),
        calls: calls.flatten(),
        state: Some(motion_state::of(rig.get())),
    })
}
