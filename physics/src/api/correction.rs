//! How the server steers an object: gliding, following and the constraint.

use super::{ObjectMut, Position};
use crate::Limit;
use crate::math::F32;

/// The server's word on where an object other than the local player is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerUpdate {
    /// Where it is.
    pub position: Position,
    /// The server's count of its teleports. A higher one is a teleport; a lower one is stale.
    pub teleport_timestamp: u16,
    /// It is touching a surface. A position in mid-air is ignored, teleports apart.
    pub in_contact: bool,
    /// It is steering itself to a target, so the glide does not turn it.
    pub keep_heading: bool,
}

impl ServerUpdate {
    /// An update of an object that is on the ground.
    pub fn new(position: Position, teleport_timestamp: u16) -> Self {
        Self {
            position,
            teleport_timestamp,
            in_contact: true,
            keep_heading: false,
        }
    }
}

impl ObjectMut<'_> {
    /// Takes a server's update: at once for a teleport or from 96 m off, and otherwise by gliding.
    /// Says whether it was taken.
    ///
    /// # Errors
    /// The search for room passed a limit.
    pub fn move_or_teleport(&mut self, update: ServerUpdate) -> Result<bool, Limit> {
        let ServerUpdate {
            position,
            teleport_timestamp,
            in_contact,
            keep_heading,
        } = update;
        let (object, scene, pool) = self.split();
        let taken = object.move_or_teleport(
            scene,
            pool,
            &position.into(),
            teleport_timestamp,
            in_contact,
            keep_heading,
        );
        self.world.within_limits().map(|()| taken)
    }

    /// Glides to a position over the next ticks, at twice its running speed and colliding as it
    /// goes. If that fails, or the position is far off, it jumps there.
    pub fn interpolate_to(&mut self, position: Position, keep_heading: bool) {
        let (object, scene, _) = self.split();
        object.interpolate_to(scene, &position.into(), keep_heading);
    }

    /// Slows it once it has travelled `start` from a position, and stops it at `max`.
    pub fn constrain_to(&mut self, position: Position, start: f32, max: f32) {
        let (object, scene, _) = self.split();
        object.constrain_to(&position.into(), F32(start), F32(max), scene.cur_time);
    }

    /// Constrains it with retail's distances: 10 and 50 m outdoors, 5 and 20 m indoors.
    pub fn constrain_to_server(&mut self, position: Position) {
        let object = self.split().0;
        let (start, max) = (
            object.get_start_constraint_distance(),
            object.get_max_constraint_distance(),
        );
        self.constrain_to(position, start as f32, max as f32);
    }

    /// Lifts the constraint.
    pub fn unconstrain(&mut self) {
        if let Some(manager) = &mut self.split().0.position_manager {
            manager.un_constrain();
        }
    }

    /// Follows and faces the object of an id for one second, as an attacker does.
    pub fn stick_to(&mut self, id: u32) {
        let (object, scene, _) = self.split();
        object.stick_to_object(scene, id);
    }

    /// Stops following.
    pub fn unstick(&mut self) {
        if let Some(manager) = &mut self.split().0.position_manager {
            manager.un_stick();
        }
    }
}
