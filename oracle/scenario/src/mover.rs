//! The mover of a scenario.

use asheron_physics::Transient;
use serde::{Deserialize, Serialize};

use crate::value::{flag, is_default};
use crate::{Hex, Object, Position, Weenie};

/// The object that a scenario is about. It is the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mover {
    pub id: Hex,
    pub setup: Hex,
    pub position: Position,
    /// `PhysicsState` bits.
    pub state: Hex,
    pub scale: f32,
    pub weenie: Option<Weenie>,
    /// The id of one of the world's `motion_tables`. With one, it always has a movement manager.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion_table: Option<Hex>,
    pub transient_state: Hex,
    #[serde(rename = "m_velocityVector")]
    pub velocity: [f32; 3],
    #[serde(rename = "m_omegaVector")]
    pub omega: [f32; 3],
    /// By default, what `calc_acceleration` gives.
    #[serde(rename = "m_accelerationVector")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acceleration: Option<[f32; 3]>,
    pub elasticity: f32,
    pub friction: f32,
    pub contact_plane: [f32; 4],
    pub contact_plane_cell_id: Hex,
    pub sliding_normal: [f32; 3],
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub has_movement_manager: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_speed: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjusted_max_speed: f32,
    /// A local velocity, taken on leaving the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leave_ground_velocity: Option<[f32; 3]>,
}

impl Mover {
    /// A mover at rest, with retail's elasticity and friction. Unless the object has a
    /// `transient_state`, it is active and in the air.
    pub fn new(object: Object) -> Self {
        let transient_state = (object.transient_state).unwrap_or(Hex(Transient::ACTIVE.bits()));
        let stands = transient_state.0 & Transient::CONTACT.bits() != 0;
        let (contact_plane, contact_plane_cell_id) = match object.position {
            place if stands => ([0.0, 0.0, 1.0, -place.origin[2]], place.objcell_id),
            _ => ([0.0; 4], Hex(0)),
        };
        Mover {
            id: object.id,
            setup: object.setup,
            position: object.position,
            state: object.state,
            scale: object.scale,
            weenie: object.weenie,
            motion_table: object.motion_table,
            transient_state,
            velocity: [0.0; 3],
            omega: [0.0; 3],
            acceleration: None,
            elasticity: 0.05,
            friction: 0.95,
            contact_plane,
            contact_plane_cell_id,
            sliding_normal: [0.0; 3],
            has_movement_manager: true,
            max_speed: 0.0,
            adjusted_max_speed: 0.0,
            leave_ground_velocity: None,
        }
    }

    /// The fields that it shares with every other object.
    pub fn object(&self) -> Object {
        Object {
            id: self.id,
            setup: self.setup,
            position: self.position,
            state: self.state,
            scale: self.scale,
            scenery: false,
            weenie: self.weenie,
            motion_table: self.motion_table,
            transient_state: None,
        }
    }
}
