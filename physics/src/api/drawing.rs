//! Where to draw an object between two updates.

use glam::Vec3;

use super::{ObjectRef, Position};
use crate::motion::CommandInterpreter;
use crate::object::PhysicsObj;
use crate::scene::Scene;
use crate::transition::Transition;
use crate::{Animation, CellId};

/// The last update in which an object's time moved on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    from: Position,
    seconds: f64,
    /// Where it ended. An object that is elsewhere now was put there.
    to: (CellId, Vec3),
}

/// Updates an object, and notes where it came from.
#[inline]
pub(super) fn update(
    object: &mut PhysicsObj,
    scene: &mut Scene,
    pool: &mut Transition,
    animation: &mut dyn Animation,
) {
    if object.keyboard.is_some() {
        CommandInterpreter::lend(object, |keys, it| keys.use_time(it, scene.cur_time));
    }
    let (from, since) = (object.position.into(), object.body.update_time);
    object.update_object(scene, pool, animation);
    let seconds = object.body.update_time - since;
    if seconds != 0.0 {
        let end = &object.position;
        let to = (end.objcell_id, end.frame.origin.into());
        object.stride = Stride { from, seconds, to };
    }
    if let Some(limit) = object.take_motion_limit() {
        scene.notes().exceeded = Some(limit);
    }
}

impl ObjectRef<'_> {
    /// Where to draw it at a time on the world's clock, so that it moves smoothly at any frame rate.
    ///
    /// This replays its last update, and so lags by the length of that one. It never runs ahead
    /// into a wall, and a teleport is not smoothed. The origin may lie just outside the cell.
    pub fn position_at(&self, time: f64) -> Position {
        let (now, Stride { from, seconds, to }) = (self.position(), self.0.stride);
        let done = (time - self.0.body.update_time) / seconds;
        if to != (now.cell, now.origin) || !(seconds > 0.0 && done < 1.0) {
            return now;
        }
        let to_go = 1.0 - done.max(0.0) as f32;
        Position {
            cell: now.cell,
            origin: now.origin + now.offset_to(&from) * to_go,
            rotation: now.rotation.lerp(from.rotation, to_go),
        }
    }
}
