//! `Patch` and `Replay`, on bundled scenarios.

use std::sync::Arc;

use asheron_engine::compare::Playback;
use asheron_engine::replay::{Halt, NO_KNOWN_FIELD, Observed, Replay, Restart, Rules, Verdict};
use asheron_formats::{Case, Provenance};
use asheron_physics::probe::{Alteration, functions};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Field, ObjectKey, Patch};
use asheron_scenario::{Hex, State};

use super::support::case;

fn states(case: &Arc<Case>, patch: &Patch) -> Vec<State> {
    Playback::of_patch(case, patch, false).unwrap().states()
}

/// Up to the first dead end.
fn verdicts(case: &Case, patch: &Patch, rules: Rules, theirs: &[State]) -> Vec<Verdict> {
    let mut replay = Replay::new(case, patch).unwrap().judging_by(rules);
    let mut verdicts = Vec::new();
    for (frame, theirs) in case.scenario.frames.iter().zip(theirs) {
        let judged = replay.step(frame, Observed::of(&(*theirs).into())).unwrap();
        verdicts.push(judged.verdict);
        if judged.dead_end.is_some() {
            break;
        }
    }
    verdicts
}

fn diverged(verdicts: &[Verdict]) -> Vec<usize> {
    let all = 0..verdicts.len();
    all.filter(|&it| verdicts[it] == Verdict::Diverged)
        .collect()
}

fn raised(mut state: State, metres: f32) -> State {
    state.position.origin.as_mut().unwrap()[2] += metres;
    state
}

#[test]
fn a_build_agrees_with_its_own_patch_and_with_no_other() {
    let stairs = Arc::new(case("stairs-continuous-01"));
    let mut sites = functions()
        .iter()
        .filter(|it| it.name == "CTransition::step_up");
    let step_up = &sites.next().unwrap().sites()[0];
    let patches = [
        Patch::from(Quirks::from(Quirk::HoltburgerEuler)),
        Patch::from(step_up.always(Alteration::Set(0.0))),
        Patch::without(ObjectKey::of(&stairs, 3)),
        Patch::RETAIL,
    ];
    for patch in &patches {
        let theirs = states(&stairs, patch);
        for other in &patches {
            let verdicts = verdicts(&stairs, other, Rules::default(), &theirs);
            let is_exact = verdicts.iter().all(|&it| it == Verdict::Exact);
            assert_eq!(is_exact, other == patch, "{patch:?} against {other:?}");
        }
    }
}

#[test]
fn one_mistake_is_one_diverged_frame_in_lockstep_and_many_when_running_free() {
    let walk = Arc::new(case("walk-01"));
    let mut theirs = states(&walk, &Patch::RETAIL);
    let mut build = Replay::new(&walk, &Patch::RETAIL).unwrap();
    for (index, frame) in walk.scenario.frames.iter().enumerate() {
        build.play(frame).unwrap();
        if index == 20 {
            let mut state = build.state();
            state.position.origin.as_mut().unwrap()[0] += 0.05;
            build.set_state(&state);
        }
        theirs[index] = build.state();
    }
    let judged = |restart| {
        let rules = Rules {
            restart,
            ..Rules::default()
        };
        diverged(&verdicts(&walk, &Patch::RETAIL, rules, &theirs))
    };
    assert_eq!(judged(Restart::IfPossible), [20]);
    assert_eq!(
        judged(Restart::Never),
        (20..theirs.len()).collect::<Vec<_>>()
    );
}

#[test]
fn positions_alone_and_a_nan_are_dead_ends() {
    let walk = Arc::new(case("walk-01"));
    let retail = states(&walk, &Patch::RETAIL);
    let mut bare: Vec<_> = retail.iter().map(|it| State::at(it.position)).collect();
    bare[5] = raised(bare[5], 0.1);
    let mut with_nan = retail;
    with_nan[5] = raised(with_nan[5], f32::NAN);
    for theirs in [bare, with_nan] {
        let verdicts = verdicts(&walk, &Patch::RETAIL, Rules::default(), &theirs);
        assert_eq!((diverged(&verdicts), verdicts.len()), (vec![5], 6));
    }
}

#[test]
fn tolerance_exactness_and_an_empty_state_decide_the_verdict() {
    let walk = Arc::new(case("walk-01"));
    let first = states(&walk, &Patch::RETAIL)[0];
    let verdict = |theirs, exact| {
        let rules = Rules {
            exact,
            ..Rules::default()
        };
        verdicts(&walk, &Patch::RETAIL, rules, &[theirs])[0]
    };
    assert_eq!(verdict(first, true), Verdict::Exact);
    assert_eq!(verdict(raised(first, 1e-4), false), Verdict::Close);
    assert_eq!(verdict(raised(first, 1e-4), true), Verdict::Diverged);
    assert_eq!(verdict(raised(first, 1e-2), false), Verdict::Diverged);
    assert_eq!(
        verdict(State::default(), false),
        Verdict::Unknown(NO_KNOWN_FIELD)
    );
}

#[test]
fn an_invalid_normal_counts_only_when_every_bit_does() {
    let walk = Arc::new(case("walk-01"));
    let ours = states(&walk, &Patch::RETAIL)[0];
    assert!(Field::SlidingNormal.is_marked_invalid(&ours));
    let mut theirs = ours;
    theirs.sliding_normal = Some([0.6, 0.8, 0.0]);
    let agrees = |exact, source| {
        let rules = Rules {
            exact,
            source,
            ..Rules::default()
        };
        rules.compare_states(&ours.into(), &theirs.into()).agrees()
    };
    assert!(agrees(false, Provenance::Build));
    assert!(!agrees(true, Provenance::Build));
    assert!(agrees(true, Provenance::Retail));
}

#[test]
fn a_second_mover_is_judged_and_restarted_too() {
    let crowd = case("crowd");
    let [mut build, mut replay] = [(); 2].map(|()| Replay::new(&crowd, &Patch::RETAIL).unwrap());
    let (id, mut wrong) = (crowd.scenario.objects[1].id, Vec::new());
    for (index, frame) in crowd.scenario.frames.iter().enumerate() {
        build.play(frame).unwrap();
        if index == 3 {
            let higher = raised(build.states().others[&id], 0.2);
            build.with_stage(|stage| stage.set_state_of(id, &higher));
        }
        let judged = replay.step(frame, Observed::of(&build.states())).unwrap();
        wrong.extend(
            judged
                .mismatch
                .decisive()
                .map(|it| (index, it.object, it.field)),
        );
    }
    assert_eq!(wrong, [(3, Some(id), Field::Origin)]);
}

#[test]
fn a_mutation_that_spins_runs_out_of_fuel() {
    let walk = case("walk-01");
    let update = functions()
        .iter()
        .find(|it| it.name == "CPhysicsObj::update_object");
    let decisions = (update.unwrap().sites().iter()).filter(|it| it.is_a_test());
    let spins = |site: &&'static asheron_physics::probe::Site| {
        let mut replay = Replay::new(&walk, &site.always(Alteration::Set(1.0)).into()).unwrap();
        replay.set_fuel(5000);
        let mut long = walk.scenario.frames[0].clone();
        long.dt = 0.5;
        matches!(replay.play(&long), Err(Halt::OutOfFuel))
    };
    assert_eq!(decisions.filter(spins).count(), 1);
}

#[test]
fn a_key_names_one_object_where_ids_are_zero_or_repeat() {
    let named = Arc::new(case("stairs-continuous-01"));
    let count = named.objects().count();
    let lacking = |case: &Arc<Case>| states(case, &Patch::without(ObjectKey::of(case, 3)));
    for id in [Hex(0), Hex(0x7000_0001)] {
        let mut scenario = named.scenario.clone();
        assert_eq!(scenario.objects.len(), count);
        scenario.objects.iter_mut().for_each(|it| it.id = id);
        let alike = Arc::new(Case::new(scenario.clone(), named.world.clone()));
        assert_eq!(lacking(&alike), lacking(&named));
        assert_eq!(ObjectKey::from(id).index_in(&alike), None);

        // A twin at the very same place, and a smaller case.
        scenario.objects.push(scenario.objects[3]);
        let twinned = Case::new(scenario.clone(), named.world.clone());
        scenario.objects.remove(0);
        let smaller = Case::new(scenario, named.world.clone());
        for index in 1..=count {
            let key = ObjectKey::of(&twinned, index).unwrap();
            assert_eq!(ObjectKey::try_from(key.to_string()), Ok(key));
            assert_eq!(key.index_in(&twinned), Some(index));
            assert_eq!(key.index_in(&smaller), Some(index - 1));
        }
    }
}

#[test]
fn a_snapshot_is_restored_whole_where_a_mover_has_lost_track_of_its_cells() {
    let case = case("entering-a-dungeon");
    let name = "CPhysicsObj::remove_shadows_from_cells";
    let function = functions().iter().find(|it| it.name == name).unwrap();
    let removing = function
        .sites()
        .iter()
        .find(|it| it.text.contains("remove_shadow_object"));
    let patch = removing.unwrap().always(Alteration::Skip).into();
    let mut replay = Replay::new(&case, &patch).unwrap();
    let listed = |replay: &Replay| format!("{:?}", replay.snapshot());
    let (first, expected) = (replay.snapshot(), listed(&replay));
    for frame in &case.scenario.frames {
        replay.play(frame).unwrap();
    }
    replay.restore(&first);
    assert!(listed(&replay) == expected);
}
