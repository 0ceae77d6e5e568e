//! Comparisons that are all but a tie, which a build takes the other way.

use asheron_engine::compare::Playback;
use asheron_physics::probe::{Alteration, Probe, Switch, sites};
use asheron_results::Patch;
use asheron_testkit::core_cases;

use super::support::{build, case, check, played, toss, total};

fn with_operator(function: &str, ending: &str, operator: &'static str) -> Switch {
    let mut all = sites().iter().filter(|it| it.function().name == function);
    let site = all.find(|it| {
        it.alterations().contains(&Alteration::Operator(operator)) && it.text.ends_with(ending)
    });
    site.unwrap().always(Alteration::Operator(operator))
}

#[test]
fn a_tie_that_is_tipped_once_is_rounding() {
    let mutation = with_operator("SPHEREPATH::precipice_slide", "(normal) > 0.0", ">=");
    let options = build(mutation.into(), played);
    let counts = total(&check(["building-05"], &options));
    assert_eq!((counts.rounding, counts.diverged), (1, 0));

    let playback =
        Playback::of_patch(&case("building-05").into(), &mutation.into(), false).unwrap();
    assert!(playback.first_divergence(&options).unwrap().is_none());
}

#[test]
fn one_that_is_tipped_whenever_it_comes_up_is_a_divergence() {
    for (function, ending, operator, scenarios) in [
        (
            "CTransition::adjust_offset",
            "(wall) < 0.0",
            "<=",
            ["bounce-01", "bounce-04", "building-02"],
        ),
        (
            "CPhysicsObj::UpdatePhysicsInternal",
            "mag2 <= 0.0",
            "<",
            ["border-01", "border-04", "bounce-01"],
        ),
    ] {
        let mutation = with_operator(function, ending, operator);
        let checks = check(scenarios, &build(mutation.into(), played));
        let counts = total(&checks);
        assert!(counts.diverged >= 3 && counts.rounding == 0, "{counts:?}");
        let mut notes = checks.iter().flat_map(|it| &it.notes);
        assert!(notes.any(|it| it.contains(function) && it.contains("the same way every time")));
    }
}

#[test]
fn one_that_goes_either_way_is_no_habit_however_often() {
    let mutation = with_operator("CTransition::adjust_offset", "(wall) < 0.0", "<=");
    let options = build(Patch::RETAIL, move |replay, frame| {
        let is_tipped = toss(replay);
        replay.watch(is_tipped.then(|| Probe::new().switching(mutation)));
        played(replay, frame)
    });
    let scenarios = core_cases().iter().step_by(2);
    let checks = check(scenarios.map(|it| &it.scenario.name), &options);
    assert!(total(&checks).rounding > 100, "{:?}", total(&checks));
    assert!(checks.iter().all(|it| it.notes.is_empty()));
}
