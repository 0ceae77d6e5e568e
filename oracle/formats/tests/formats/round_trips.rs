use asheron_formats::{ListedCall, Record, Return};
use asheron_scenario::{Hex, Scenario, State, WorldFile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `Debug` tells the two zeros apart and takes NaN for NaN, where `==` does neither.
#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + std::fmt::Debug>(value: &T) {
    let back: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    assert_eq!(format!("{back:?}"), format!("{value:?}"));
}

#[test]
fn every_bundled_scenario_and_world_round_trips() {
    let mut count = 0;
    for (path, bytes) in asheron_corpus::files() {
        let name = path.to_str().unwrap();
        if name.ends_with(".scenario.json") {
            assert_round_trip(&serde_json::from_slice::<Scenario>(bytes).unwrap());
            count += 1;
        } else if name.ends_with(".world.json") {
            assert_round_trip(&serde_json::from_slice::<WorldFile>(bytes).unwrap());
        }
    }
    assert!(count >= 324);
}

fn floats<const N: usize>() -> impl Strategy<Value = Option<[f32; N]>> {
    prop::option::of(prop::array::uniform(prop::num::f32::ANY))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn records_round_trip(
        origin in floats(), quat in floats(), velocity in floats(), contact_plane in floats(),
        bits: Option<u32>, update_time in prop::option::of(prop::num::f64::ANY), result: i64,
    ) {
        let mut state = State::default();
        (state.velocity, state.contact_plane) = (velocity, contact_plane);
        (state.update_time, state.transient_state) = (update_time, bits.map(Hex));
        (state.position.origin, state.position.quat) = (origin, quat);
        let results = [Return::Nothing, Return::Integer(result), Return::Transition("SLID")];
        let calls = results.map(|result| ListedCall(0, 1, result));
        assert_round_trip(&Record::new(Some(3), state, Some(calls.to_vec())));
    }
}
