//! `--feel`: only what a player would notice.

use std::sync::Arc;

use asheron_formats::Case;
use asheron_physics::quirks::Quirks;
use asheron_scenario::{Hex, State};
use serde_json::Value;

use crate::support::*;

fn felt(cases: &[&Case], states: impl Fn(&Case) -> Vec<State>, status: i32) -> Value {
    let traces: String = cases
        .iter()
        .map(|it| states_trace(it, &states(it)))
        .collect();
    Sandbox::new()
        .write("t.jsonl", traces)
        .diff(&["t.jsonl", "--feel", "--no-blame"], status)
}

#[test]
fn a_mover_that_rests_two_centimetres_higher_passes_whatever_its_flags_and_normals() {
    let higher = |case: &Case| {
        let raise = |mut state: State| {
            let is_on_a_slope = state.contact_plane.is_some_and(|it| it[2] < 0.999);
            if is_on_a_slope && state.transient_state.is_some_and(|it| it.0 & 1 != 0) {
                state
                    .position
                    .origin
                    .iter_mut()
                    .for_each(|it| it[2] += 0.02);
            }
            (state.transient_state, state.sliding_normal) =
                (Some(Hex(0x84)), Some([1.0, 0.0, 0.0]));
            state
        };
        Vec::from_iter(play(case, Quirks::NONE).into_iter().map(raise))
    };
    let all = Vec::from_iter(core_cases());
    let result = felt(&all, higher, 0);
    assert!(
        result["summary"]["excused"].as_u64() > Some(10_000),
        "{}",
        result["summary"]
    );

    let bare = |case: &Case| {
        let origin_of = |state: State| {
            let mut bare = State::default();
            bare.position.origin = state.position.origin;
            bare
        };
        higher(case).into_iter().map(origin_of).collect()
    };
    felt(&[core_case("slope-01"), core_case("incline-01")], bare, 0);
}

#[test]
fn a_walk_that_is_a_tenth_slow_does_not_and_one_that_is_a_hundredth_slow_does() {
    let slowed = |pace: f32| {
        move |case: &Case| {
            let mut scenario = case.scenario.clone();
            let speeds = scenario
                .frames
                .iter_mut()
                .flat_map(|it| &mut it.root_velocity);
            speeds.flatten().for_each(|it| *it *= pace);
            play(&Case::new(scenario, Arc::clone(&case.world)), Quirks::NONE)
        }
    };
    let result = felt(&[core_case("walk-01")], slowed(0.9), 1);
    assert_eq!(
        result["inputs"][0]["checks"][0]["felt"][0]["kind"],
        "strays"
    );
    felt(&[core_case("walk-01")], slowed(0.99), 0);
}

#[test]
fn causes_are_ranked_by_what_is_felt_and_the_rest_are_no_causes() {
    let live = "oracle serve --no-calls --quirk holtburger-friction,holtburger-no-step-up,acdream-no-cached-velocity";
    let result = Sandbox::new().diff(
        &[
            "kerb-01",
            "friction-01",
            "friction-02",
            "friction-03",
            "walk-01",
            "--feel",
            "--live",
            live,
        ],
        1,
    );
    let causes = result["causes"].as_array().unwrap().iter();
    let quirks = Vec::from_iter(causes.map(|it| it["suspects"][0]["quirk"].as_str().unwrap()));
    assert_eq!(quirks, ["holtburger-no-step-up", "holtburger-friction"]);
    assert_eq!(result["causes"][0]["felt"]["kind"], "sticks");
    assert_eq!(result["unexplained"], 0);
    assert_eq!(result["inputs"][4]["verdict"], "conforms");
}

#[test]
fn a_fall_through_the_ground_and_a_walk_through_a_post_are_told_apart() {
    let kind = |result: Value| result["inputs"][0]["checks"][0]["felt"][0]["kind"].clone();
    let sinking = |case: &Case| {
        let mut states = play(case, Quirks::NONE);
        for (depth, state) in states.iter_mut().skip(10).enumerate() {
            state
                .position
                .origin
                .iter_mut()
                .for_each(|it| it[2] -= 0.1 * depth as f32);
        }
        states
    };
    assert_eq!(kind(felt(&[core_case("walk-01")], sinking, 1)), "falls");
    let vanishing = |case: &Case| {
        let mut states = play(case, Quirks::NONE);
        let later = states.iter_mut().skip(10);
        later.for_each(|it| it.position.objcell_id = Some(asheron_scenario::Hex(0)));
        states
    };
    assert_eq!(kind(felt(&[core_case("walk-01")], vanishing, 1)), "is-lost");
    let unhindered = |case: &Case| {
        let everything =
            (0..case.objects().count()).filter_map(|it| asheron_results::ObjectKey::of(case, it));
        let patch = asheron_results::Patch::without(everything);
        asheron_engine::compare::Playback::of_patch(
            &Arc::new(crate::support::case("wall-01")),
            &patch,
            false,
        )
        .unwrap()
        .states()
    };
    assert_eq!(
        kind(felt(&[core_case("wall-01")], unhindered, 1)),
        "passes-through"
    );
}
