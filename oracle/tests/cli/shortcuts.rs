//! The shortcuts that a shipped `physics` takes, against the literal code that the oracle runs.

use std::fs;
use std::path::Path;

use asheron_formats::{Case, Library, Source};
use asheron_hunt::generate::Generator;
use asheron_physics::probe::{Probe, functions};
use asheron_physics::quirks::Quirks;
use asheron_physics::with_shortcuts;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::hunting::plans;
use crate::support::*;

/// The first frame whose states the shortcuts change. As text, since `==` would take −0 for 0.
fn first_changed_frame(case: &Case) -> Option<usize> {
    let literal = whole_trace(case, Quirks::NONE);
    let short = with_shortcuts(|| whole_trace(case, Quirks::NONE));
    let mut pairs = literal.lines().zip(short.lines()).skip(1);
    pairs.position(|(literal, short)| literal != short)
}

pub fn assert_unchanged_in(folder: &Path, at_least: usize) {
    let library = Library::default();
    let mut scenarios = 0;
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.to_string_lossy().ends_with(".scenario.json") {
            let case = library.load(&Source::Disk(path.clone())).unwrap();
            assert_eq!(first_changed_frame(&case), None, "{}", path.display());
            scenarios += 1;
        }
    }
    assert!(scenarios >= at_least, "{scenarios}");
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn they_change_no_bit_of_a_generated_case(plan in plans()) {
        prop_assert_eq!(first_changed_frame(&Generator::default().case(&plan).unwrap()), None);
    }
}

/// Otherwise the tests above would compare the literal code with itself.
#[test]
fn they_are_taken_only_when_asked_for() {
    let (stairs, room) = (core_case("stairs-continuous-04"), core_case("room-01"));
    for (case, name) in [
        (stairs, "CPhysicsPart::find_obj_collisions"),
        (stairs, "CLandCell::add_all_outside_cells"),
        (stairs, "CPolygon::point_in_poly2D"),
        (stairs, "Frame::IsValid"),
        (stairs, "Frame::set_rotate"),
        (room, "BSPNODE::sphere_intersects_poly"),
        (room, "CCellStruct::point_in_cell"),
    ] {
        let calls = || {
            let named = functions().iter().filter(|it| it.name == name);
            let mut probe = Probe::new().recording(named);
            probe.run(|| play(case, Quirks::NONE));
            probe.calls().len()
        };
        assert!(with_shortcuts(calls) < calls(), "{name}");
    }
}
