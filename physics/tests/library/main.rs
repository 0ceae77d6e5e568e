//! The library as a port uses it.
//!
//! Where no reference trace or vector reaches a function, its expected values here are worked out
//! from the listing, and the test's comment says how.

mod bad_tables;
mod camera;
mod cells;
mod corrections;
mod geometry;
mod jumping;
mod limits;
mod loading;
mod motion_tables;
mod placement;
mod properties;
mod reports;
mod restrictions;
#[cfg(feature = "probe")]
mod shortcuts;
mod snapshots;
mod support;
#[cfg(feature = "probe")]
mod vectors;
mod worlds;

#[path = "../../examples/correction.rs"]
mod correction;
#[path = "../../examples/crowd.rs"]
mod crowd;
#[path = "../../examples/keys.rs"]
mod keys;
#[path = "../../examples/resolve_move.rs"]
mod resolve_move;
#[path = "../../examples/staircase.rs"]
mod staircase;

#[test]
fn the_correction_example_runs() {
    correction::main().unwrap();
}

#[test]
fn the_crowd_example_runs() {
    crowd::main().unwrap();
}

#[test]
fn the_keys_example_runs() {
    keys::main().unwrap();
}

#[test]
fn the_resolve_move_example_runs() {
    resolve_move::main().unwrap();
}

#[test]
fn the_staircase_example_runs() {
    staircase::main().unwrap();
}
