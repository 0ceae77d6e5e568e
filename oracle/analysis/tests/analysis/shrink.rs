//! The shrinker, with a test of the caller's own.

use std::sync::Arc;

use asheron_analysis::shrink::{Shrinker, Sighting, Size, shrink_divergence};
use asheron_engine::PhysicsBuild;
use asheron_engine::compare::Playback;
use asheron_formats::Case;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Patch;

use crate::support::*;

/// The first frame in which a mover that cannot step up is somewhere else.
fn fails_to_step_up(case: &Arc<Case>) -> Option<Sighting> {
    let sound = play(case, Quirks::NONE);
    let faulty = play(case, Quirk::HoltburgerNoStepUp.into());
    let mut pairs = sound.iter().zip(&faulty);
    pairs
        .position(|(a, b)| a.position != b.position)
        .map(Sighting::at)
}

#[test]
fn only_what_the_test_needs_is_left() {
    let smallest = Shrinker::new(Quirks::NONE).shrink(&Arc::new(case("kerb-01")), fails_to_step_up);
    let smallest = smallest.unwrap();
    assert!(smallest.is_finished && fails_to_step_up(&smallest.case).is_some());
    let size = Size::of(&smallest.case);
    assert_eq!((size.frames, size.objects), (1, 1));
    // The kerb's face and its top.
    assert!(size.polygons <= 2, "{}", size.polygons);
}

#[test]
fn a_case_that_does_not_show_it_gives_nothing() {
    let flight = Arc::new(case("fall-01"));
    assert!(
        Shrinker::new(Quirks::NONE)
            .shrink(&flight, fails_to_step_up)
            .is_none()
    );
}

#[test]
fn the_world_and_the_trials_can_be_limited() {
    let kerb = Arc::new(case("kerb-01"));
    let mut shrinker = Shrinker::new(Quirks::NONE);
    shrinker.world = false;
    let in_its_world = shrinker.shrink(&kerb, fails_to_step_up).unwrap().case;
    assert_eq!(Size::of(&in_its_world).polygons, Size::of(&kerb).polygons);

    shrinker.max_trials = 2;
    let early = shrinker.shrink(&kerb, fails_to_step_up).unwrap();
    assert!(!early.is_finished && fails_to_step_up(&early.case).is_some());
    assert_eq!(early.trials, 2);
}

#[test]
fn a_lean_is_shrunk_to_the_frames_that_show_it() {
    let (bug, options) = (
        Patch::from(Quirks::from(Quirk::AceTinyMoves)),
        Options::default(),
    );
    let playback = Playback::of_patch(&case("walk-03").into(), &bug, false).unwrap();
    let first = playback.first_divergence(&options).unwrap().unwrap();
    let divergence = first.divergence.unwrap();
    let mut build = PhysicsBuild::new(bug, false);
    for build in [None, Some(&mut build as _)] {
        let shrunk = shrink_divergence(&playback, &divergence, None, build, &options)
            .unwrap()
            .playback;
        assert!(shrunk.records.len() <= 12, "{}", shrunk.records.len());
        assert!(!shrunk.check(&options).unwrap().leans.is_empty());
    }
}
