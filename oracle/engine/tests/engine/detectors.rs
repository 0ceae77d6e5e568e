//! The detectors, on the core scenarios with and without the known bugs.

use asheron_engine::detect::{Move, examine, stalls};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Kind, Patch};
use asheron_testkit::{core_cases, play};

#[test]
fn the_reference_stalls_at_walls_and_has_no_symptom() {
    let mut counts = Vec::new();
    for case in core_cases() {
        let (start, states) = (case.stage().unwrap().state(), play(case, Quirks::NONE));
        let symptoms = examine(case, &Patch::RETAIL, &states, true);
        assert_eq!(symptoms, [], "{}", case.scenario.name);
        let moves = Move::of_frames(&start, &states, &case.scenario.frames);
        counts.push(stalls(&moves).len());
    }
    counts.retain(|&count| count > 0);
    assert_eq!((counts.iter().sum::<usize>(), counts.len()), (41, 35));
}

#[test]
#[ignore = "slow: 36 quirks over 226 scenarios"]
fn each_quirk_wedges_in_as_many_scenarios_as_it_does_in_the_reference() {
    let cases = core_cases();
    let mut wedging = Vec::new();
    let mut losing = Vec::new();
    // The reference has no switch for the later ones.
    for &quirk in &Quirk::ALL[..36] {
        let examined = |case| examine(case, &Patch::RETAIL, &play(case, quirk.into()), true);
        let symptoms: Vec<_> = cases.iter().map(examined).collect();
        let scenarios = |kind| {
            let all = symptoms.iter();
            all.filter(|found| found.iter().any(|symptom| symptom.kind == kind))
                .count()
        };
        let counts = (scenarios(Kind::Fsf), scenarios(Kind::SlidingNormal));
        if counts != (0, 0) {
            wedging.push((quirk.name(), counts.0, counts.1));
        }
        if scenarios(Kind::PartId) > 0 {
            losing.push(quirk);
        }
    }
    wedging.sort();
    let expected = [
        ("acdream-bsp-sliding-normal", 0, 20),
        ("acdream-friction-threshold", 0, 1),
        ("acdream-no-fsf", 11, 0),
        ("acdream-part-id-256", 0, 3),
        ("holtburger-accel-cap", 0, 1),
        ("holtburger-no-step-down", 0, 4),
        ("holtburger-no-step-up", 0, 26),
        ("sliding-normal-keeps-z", 10, 4),
    ];
    assert_eq!(wedging, expected);
    assert_eq!(
        losing,
        [Quirk::AcdreamPartId256, Quirk::AcdreamShapeIdOffset]
    );
}
