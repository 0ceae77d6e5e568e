//! Builds that are sound, or not, and print few digits.

use asheron_engine::compare::Options;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Patch;
use asheron_scenario::State;
use serde_json::Value;

use super::support::{build, check, played, total};

/// Long frames, a tangle of polygons, and ordinary moves.
const SCENARIOS: [&str; 9] = [
    "hitch-01",
    "hitch-02",
    "soup-21",
    "kerb-01",
    "crease-03",
    "walk-01",
    "soup-server-02",
    "stairs-continuous-01",
    "dormant-03",
];

type Print = fn(f64) -> String;

fn printing(patch: Patch, print: Print) -> Options {
    fn reprint(value: &mut Value, print: Print) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| reprint(it, print)),
            Value::Object(fields) => fields.values_mut().for_each(|it| reprint(it, print)),
            Value::Number(it) => {
                *value = print(it.as_f64().unwrap()).parse::<f64>().unwrap().into()
            }
            _ => {}
        }
    }
    build(patch, move |replay, frame| {
        let mut state = serde_json::to_value(played(replay, frame)).unwrap();
        reprint(&mut state, print);
        serde_json::from_value(state).unwrap()
    })
}

const FINE_ENOUGH: [Print; 7] = [
    |it| format!("{it:.6}"),
    |it| format!("{it:.4}"),
    |it| format!("{it:.3}"),
    |it| format!("{it:.7e}"),
    |it| format!("{it:.6e}"),
    |it| format!("{it:.5e}"),
    |it| (it as f32).to_string(),
];

#[test]
fn what_printing_loses_is_no_fault() {
    for print in FINE_ENOUGH {
        let counts = total(&check(SCENARIOS, &printing(Patch::RETAIL, print)));
        assert_eq!(
            counts.exact + counts.close,
            counts.total(),
            "{}",
            print(100.0 / 3.0)
        );
    }
}

#[test]
fn a_bug_shows_through_it_in_the_same_frame() {
    let first = |print| {
        let options = printing(Quirks::from(Quirk::HoltburgerNoStepUp).into(), print);
        check(["kerb-01"], &options)[0]
            .divergence
            .as_ref()
            .unwrap()
            .frame
    };
    let whole = first(|it| it.to_string());
    assert_eq!(FINE_ENOUGH.map(first), [whole; FINE_ENOUGH.len()]);
}

#[test]
fn printing_that_hides_more_than_the_tolerance_is_neither_a_fault_nor_a_pass() {
    let coarse: [Print; 2] = [|it| format!("{it:.2}"), |it| format!("{it:.4e}")];
    for print in coarse {
        let checks = check(SCENARIOS, &printing(Patch::RETAIL, print));
        let counts = total(&checks);
        assert!(counts.diverged == 0 && counts.skipped > 0, "{counts:?}");
        let mut reasons = checks.iter().filter_map(|it| it.skip_reason.as_ref());
        assert!(reasons.all(|it| it.contains("too few digits")));
    }
}

#[test]
fn round_numbers_are_not_taken_for_short_printing() {
    let frozen = build(Patch::RETAIL, |replay, _| replay.state());
    let checks = check(["walk-01"], &frozen);
    assert_eq!(checks[0].divergence.as_ref().unwrap().frame, 0);
}

#[test]
fn each_field_may_be_printed_in_its_own_way() {
    fn rounded<const N: usize>(parts: &mut Option<[f32; N]>, decimals: usize) {
        *parts = parts.map(|it| it.map(|part| format!("{part:.decimals$}").parse().unwrap()));
    }
    let ways: [fn(&mut State); 4] = [
        |it| rounded(&mut it.position.origin, 3),
        |it| rounded(&mut it.position.quat, 4),
        |it| rounded(&mut it.velocity, 3),
        |it| it.update_time = it.update_time.map(|time| (time * 1e3).round() / 1e3),
    ];
    for (way, print) in ways.into_iter().enumerate() {
        let options = build(Patch::RETAIL, move |replay, frame| {
            let mut state = played(replay, frame);
            print(&mut state);
            state
        });
        let counts = total(&check(SCENARIOS, &options));
        assert_eq!(counts.exact + counts.close, counts.total(), "{way}");
    }
}
