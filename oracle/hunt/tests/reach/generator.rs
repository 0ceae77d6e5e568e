use std::collections::HashSet;
use std::fs;

use asheron_physics::State;
use asheron_physics::probe::{Alteration, SiteKind};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_testkit::{case, workspace};

use crate::*;

fn mistake(site: &'static Site, alteration: Alteration) -> Patch {
    let mut patch = Patch::RETAIL;
    patch.mutations.push(site.always(alteration));
    patch
}

#[track_caller]
fn assert_found(bug: &Patch, within: u64) {
    let generator = Generator::default();
    assert!(cases(&generator, within).any(|it| shows(&it, bug)), "{bug}");
}

#[test]
fn a_door_that_is_tested_by_its_cylinder_too_shows() {
    let is_it = |it: &&Site| it.kind == SiteKind::Else && it.text.contains("HAS_PHYSICS_BSP");
    let otherwise = site("CPhysicsObj::FindObjCollisions", is_it);
    let bug = mistake(otherwise, Alteration::Both);
    assert!(shows(&case("door-with-a-cylinder").into(), &bug));
    assert_found(&bug, 300);
}

#[test]
fn a_wall_that_reaches_only_the_cells_round_its_origin_shows() {
    let is_it = |it: &&Site| it.kind == SiteKind::Condition && it.text.contains("HAS_PHYSICS_BSP");
    let by_cylinders = site("CPhysicsObj::calc_cross_cells_static", is_it);
    let bug = mistake(by_cylinders, Alteration::Set(1.0));
    assert!(shows(&case("long-wall").into(), &bug));
    assert_found(&bug, 300);
}

#[test]
fn landings_on_a_plane_and_rooms_without_portals_show_their_bugs() {
    for quirk in [Quirk::AceCenterOnPlane, Quirk::AceRoomWithoutPortals] {
        assert_found(&Quirks::from(quirk).into(), 5000);
    }
}

#[test]
fn each_flag_comes_alone_and_runs_are_long_fast_and_slow() {
    let (mut of_movers, mut of_objects) = (HashSet::new(), HashSet::new());
    let (mut longest, mut rates) = (0, HashSet::new());
    for case in cases(&Generator::default(), 5000) {
        let (scenario, frames) = (&case.scenario, &case.scenario.frames);
        of_movers.insert(scenario.mover.state.0);
        of_objects.extend(scenario.objects.iter().map(|it| it.state.0));
        longest = longest.max(frames.len());
        rates.insert((1.0 / frames[0].dt).round() as u32);
    }
    for flag in State::all() {
        assert!(of_movers.contains(&flag.bits()), "{flag:?}");
        assert!(of_objects.contains(&flag.bits()), "{flag:?}");
    }
    assert!(longest > 2000, "{longest}");
    assert!(rates.contains(&250) && rates.contains(&4), "{rates:?}");
}

/// The figures are those of the release's own generator.
#[test]
fn a_plan_that_a_release_saved_keeps_its_case() {
    let plans = workspace().join("oracle/tests/released/0.1.0/stored/found/plans");
    let (mut frames, mut objects) = (0, 0);
    for entry in fs::read_dir(plans).unwrap() {
        let plan = Plan::from_bytes(&fs::read(entry.unwrap().path()).unwrap());
        let case = Generator::default().case(&plan).unwrap();
        frames += case.scenario.frames.len();
        objects += case.scenario.objects.len();
    }
    assert_eq!([frames, objects], [851, 66]);
}

#[test]
fn later_cases_share_their_worlds_and_move_otherwise_in_them() {
    let (pool, generator) = (Pool::default(), Generator::default());
    let case = |number| generator.case(&Plan::from_bytes(&pool.breed(0, number)));
    let mut shared = 0;
    for number in 5000..5060 {
        let first = Pool::first_in_its_world(number);
        if first != number {
            let [one, other] = [first, number].map(|it| case(it).unwrap());
            assert!(one.world.file == other.world.file);
            assert!(one.scenario.frames != other.scenario.frames);
            shared += 1;
        }
    }
    assert_eq!(shared, 50);
}
