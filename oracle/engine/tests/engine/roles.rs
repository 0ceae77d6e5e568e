//! The roles that blame leans on, against what the functions really do.

use std::collections::BTreeSet;

use asheron_physics::probe::{Probe, functions};
use asheron_scenario::Stage;
use asheron_testkit::core_cases;

/// The places in the registry of the functions that `work` runs.
fn run_by(work: impl FnOnce()) -> BTreeSet<usize> {
    let mut probe = Probe::new().covering(functions());
    probe.run(work);
    let hits = probe.coverage().iter();
    hits.map(|it| it.site.function().index).collect()
}

#[test]
fn loading_is_the_role_of_just_those_functions_that_only_build_geometry() {
    let (mut building, mut playing) = (BTreeSet::new(), BTreeSet::new());
    for case in core_cases().iter().step_by(3) {
        let world = &case.world;
        building.extend(run_by(|| drop(Stage::geometry(&world.file))));
        playing.extend(run_by(|| {
            let mut stage = Stage::new(&world.geometry, &world.file, &case.scenario).unwrap();
            for frame in case.scenario.frames.iter().take(20) {
                stage.play(frame).unwrap();
            }
        }));
    }
    let is_wrong = |&&it: &&usize| functions()[it].roles.loading == playing.contains(&it);
    let wrong = building.union(&playing).filter(is_wrong);
    let wrong: Vec<_> = wrong.map(|&it| functions()[it].name).collect();
    assert_eq!(wrong, [""; 0]);
}
