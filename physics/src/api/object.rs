//! Describing an object, and reading one.

use std::sync::Arc;

use glam::Vec3;

use super::{Movement, Plane, Position};
use crate::object::PhysicsObj;
use crate::{CellId, Handle, State, Transient, Weenie};

/// An object to add to a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// The game's id, or 0 for scenery. It need not be unique, and is never a key for collision.
    pub id: u32,
    /// The id of its shape.
    pub setup: u32,
    /// Where it starts.
    pub position: Position,
    /// Taken as given. With none it is [`State::DEFAULT`], is static if it is scenery, and has a
    /// physics BSP if its parts do.
    pub state: Option<State>,
    /// Multiplies its shapes, its step heights and its root motion.
    pub scale: f32,
    /// The game's side of it.
    pub weenie: Option<Arc<dyn Weenie>>,
    /// Creatures have a movement manager. An object without one falls asleep when it comes to rest.
    pub movement: Option<Movement>,
    /// The id of its motion table. With one, the library plays its animations, and `movement` is
    /// [`Movement::Interpreted`] whatever is given.
    pub motion_table: Option<u32>,
    /// The server's count of its teleports so far, against which each
    /// [`ServerUpdate`](crate::ServerUpdate) is judged.
    pub teleport_timestamp: u16,
}

impl Object {
    /// An object as retail's constructor leaves it.
    pub fn new(id: u32, setup: u32, position: Position) -> Self {
        Self {
            id,
            setup,
            position,
            state: None,
            scale: 1.0,
            weenie: None,
            movement: None,
            motion_table: None,
            teleport_timestamp: 0,
        }
    }

    /// A piece of a landblock or a room: it has no id, and never moves.
    pub fn scenery(setup: u32, position: Position) -> Self {
        Self::new(0, setup, position)
    }

    /// A player or a monster, whose speeds and jumps come from its weenie.
    pub fn creature(
        id: u32,
        setup: u32,
        position: Position,
        weenie: impl Weenie + 'static,
    ) -> Self {
        Self {
            weenie: Some(Arc::new(weenie)),
            movement: Some(Movement::Interpreted),
            ..Self::new(id, setup, position)
        }
    }

    /// The same object with a motion table.
    #[must_use]
    pub fn with_motion_table(self, id: u32) -> Self {
        Self {
            motion_table: Some(id),
            ..self
        }
    }
}

/// What changes as an object moves, and what a trace records.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoverState {
    /// `m_position`.
    pub position: Position,
    /// The integrator's velocity, `m_velocityVector`. Walking is not part of it.
    pub velocity: Vec3,
    /// `m_accelerationVector`.
    pub acceleration: Vec3,
    /// `m_omegaVector`, in radians a second about a global axis.
    pub omega: Vec3,
    /// The velocity that the last tick achieved, walking included. Nothing integrates it.
    pub cached_velocity: Vec3,
    /// What kind of thing it is.
    pub state: State,
    /// What it is doing.
    pub transient_state: Transient,
    /// What it rests against. Without [`Transient::CONTACT`] this is a leftover.
    pub contact_plane: Plane,
    /// The cell whose landblock the contact plane is in.
    pub contact_plane_cell: CellId,
    /// The direction that it may not go against. Without [`Transient::SLIDING`] this is a leftover.
    pub sliding_normal: Vec3,
    /// The time up to which it has been simulated.
    pub update_time: f64,
    /// The share of its closing speed that it bounces back with.
    pub elasticity: f32,
    /// The share of its velocity that it loses in a second on walkable ground.
    pub friction: f32,
}

/// An object in a world.
#[derive(Clone, Copy, Debug)]
pub struct ObjectRef<'a>(pub(super) &'a PhysicsObj);

impl ObjectRef<'_> {
    /// Its name in its world.
    pub fn handle(&self) -> Handle {
        self.0.handle
    }

    /// The game's id.
    pub fn id(&self) -> u32 {
        self.0.id
    }

    /// Where it is.
    pub fn position(&self) -> Position {
        self.0.position.into()
    }

    /// The way it faces, in degrees.
    pub fn heading(&self) -> f64 {
        self.0.get_heading()
    }

    /// The height of its setup, scaled.
    pub fn height(&self) -> f64 {
        self.0.get_height()
    }

    /// Whether it stands on walkable ground.
    pub fn is_on_ground(&self) -> bool {
        self.0.on_ground()
    }

    /// Whether it is in no loaded cell. It then stays as it is until it is placed again.
    pub fn is_lost(&self) -> bool {
        self.0.cell.is_none()
    }

    /// The id of the object that it is following.
    pub fn stuck_to(&self) -> Option<u32> {
        Some(self.0.get_sticky_object_id()).filter(|&id| id != 0)
    }

    /// All that changes as it moves.
    #[inline]
    pub fn state(&self) -> MoverState {
        let object = self.0;
        MoverState {
            position: object.position.into(),
            velocity: object.body.velocity.into(),
            acceleration: object.acceleration.into(),
            omega: object.omega.into(),
            cached_velocity: object.get_velocity().into(),
            state: object.body.state,
            transient_state: object.body.transient_state,
            contact_plane: object.contact_plane.into(),
            contact_plane_cell: object.contact_plane_cell_id,
            sliding_normal: object.sliding_normal.into(),
            update_time: object.body.update_time,
            elasticity: object.elasticity.0,
            friction: object.friction.0,
        }
    }
}
