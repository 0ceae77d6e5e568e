//! The mover of the scenarios that the oracle makes itself.

use asheron_physics::State;
use asheron_scenario::{Hex, Mover, Object, Position, Weenie};

pub const PLAYER_ID: Hex = Hex(0x5000_0001);

/// A player at rest, with retail's defaults.
pub fn player(setup: Hex, position: Position) -> Mover {
    let state = State::EDGE_SLIDE | State::GRAVITY | State::REPORT_COLLISIONS;
    Mover::new(Object {
        weenie: Some(Weenie {
            is_player: true,
            is_creature: true,
            ..Weenie::default()
        }),
        ..Object::new(PLAYER_ID, setup, position, Hex(state.bits()))
    })
}
