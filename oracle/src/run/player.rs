//! The mover of the scenarios that the oracle makes itself.

use asheron_physics::{State, Transient};
use asheron_scenario::{Hex, Mover, Position, Weenie};

pub(crate) const PLAYER_ID: Hex = Hex(0x5000_0001);

/// A player at rest, with retail's defaults.
pub(crate) fn player(setup: Hex, position: Position) -> Mover {
    Mover {
        id: PLAYER_ID,
        setup,
        position,
        state: Hex((State::EDGE_SLIDE | State::GRAVITY | State::REPORT_COLLISIONS).bits()),
        scale: 1.0,
        weenie: Some(Weenie {
            is_player: true,
            is_creature: true,
            ..Weenie::default()
        }),
        transient_state: Hex(Transient::ACTIVE.bits()),
        velocity: [0.0; 3],
        omega: [0.0; 3],
        acceleration: None,
        elasticity: 0.05,
        friction: 0.95,
        contact_plane: [0.0; 4],
        contact_plane_cell_id: Hex(0),
        sliding_normal: [0.0; 3],
        has_movement_manager: true,
        max_speed: 0.0,
        adjusted_max_speed: 0.0,
        leave_ground_velocity: None,
    }
}
