//! The reader, and retail's loader at work on what it reads.

mod damage;
mod loading;
mod motion;
#[expect(dead_code, reason = "its `main` reads the command line")]
#[path = "../../examples/walk.rs"]
mod walk;

use asheron_dat::Dat;
use asheron_testkit::dat::{CELL, PORTAL, with_scenery};

fn scenery() -> Dat {
    Dat::from_bytes(with_scenery(PORTAL), with_scenery(CELL)).unwrap()
}

#[test]
fn the_example_walks_into_the_next_landblock() {
    assert_eq!(walk::walk(scenery()).unwrap().cell.0 >> 16, 0xAAB4);
}
