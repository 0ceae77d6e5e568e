use asheron_hunt::steer::{Steering, Study};
use asheron_physics::probe::{Alteration, SiteKind};
use asheron_testkit::case;

use crate::*;

/// The functions with a site that matters, where the build is `physics` with this patch.
fn checked(name: &str, build: &Patch, wanted: &[&str]) -> Vec<String> {
    let playback = Playback::of_patch(&case(name).into(), build, false).unwrap();
    let watched = functions().iter().filter(|it| wanted.contains(&it.name));
    let watched: Vec<_> = watched.collect();
    let mut study = Study::new(&playback, &Options::default(), &watched, |_| true).unwrap();
    let witnesses = study.exhaust(8).into_iter();
    let mut names: Vec<_> = witnesses
        .map(|it| it.mutation.function().name.to_string())
        .collect();
    names.dedup();
    names
}

#[test]
fn a_site_that_runs_is_checked_only_where_a_mistake_would_show() {
    let water = ["CLandBlockStruct::CalcCellWater"];
    assert_eq!(checked("deep-sea", &Patch::RETAIL, &water), water);
    // The mover is out of the terrain's reach.
    assert!(
        checked(
            "narrow-ledge",
            &Patch::RETAIL,
            &["CObjCell::get_water_depth"]
        )
        .is_empty()
    );
}

#[test]
fn a_frame_that_diverges_checks_nothing() {
    let step_up = ["CTransition::step_up"];
    assert_eq!(checked("lip-of-4-cm", &Patch::RETAIL, &step_up), step_up);
    let body = site(step_up[0], |it| matches!(it.kind, SiteKind::Body(_)));
    let mut never = Patch::RETAIL;
    never.mutations.push(body.always(Alteration::Set(0.0)));
    assert!(checked("lip-of-4-cm", &never, &step_up).is_empty());
}

#[test]
fn studies_add_up_and_leave_leads() {
    let mut steering = Steering::default();
    let before = steering.counts();
    assert_eq!(before.checked, 0);
    for (number, case) in cases(&Generator::default(), 60).enumerate() {
        let playback = Playback::of_patch(&case, &Patch::RETAIL, false).unwrap();
        let outcome = steering.study(&playback, &Options::default(), number, false);
        steering.learn(&outcome.unwrap(), Some(number));
    }
    let after = steering.counts();
    assert!(after.checked > 200, "{after:?}");
    assert!(after.unchecked_functions.len() + 100 < before.unchecked_functions.len());
    let is_unchecked = |name| after.unchecked_functions.iter().any(|it| it == name);
    assert!(is_unchecked("BSPTREE::adjust_to_plane") && !is_unchecked("CTransition::step_down"));
    assert!(steering.lead(&mut fastrand::Rng::with_seed(0)).is_some());
}
