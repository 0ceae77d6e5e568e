mod samples;
mod structure;

use super::Alteration::{Flip, KeepLeft, Offset, Operator, Scale, Set, Skip, Swap};
use super::*;
use samples::*;
use serde_json::json;

const FUEL: u64 = 1_000_000;

fn function(address: u32) -> &'static Function {
    function_at(address).unwrap()
}

fn site(address: u32, text: &str) -> &'static Site {
    let sites = function(address).sites();
    let found = sites.iter().find(|site| site.text == text);
    found.unwrap_or_else(|| panic!("no `{text}` in {sites:#?}"))
}

fn walker() -> Walker {
    Walker {
        cell: 1,
        ..Walker::default()
    }
}

/// Where a walk ends and after how many steps. Unaltered, that is 12 after 3.
fn walk_with(switch: Switch) -> Option<(f64, u32)> {
    let mut walker = walker();
    let mut probe = Probe::new().switching(switch);
    probe.try_run(FUEL, || walker.walk(8.0, None))?;
    Some((walker.place, walker.tally.steps))
}

#[test]
fn the_registry_holds_what_annotations_say() {
    let advance = function(ADVANCE);
    assert_eq!(advance.name, "Walker::advance");
    assert_eq!(advance.address_2015, Some(0x11));
    assert_eq!(advance.summary, "Takes half a stride.");
    assert_eq!(advance.file, "physics/src/probe/tests/samples.rs");
    assert_eq!(advance.layer, "probe");
    assert!(advance.lost_comparison);
    let line = |number: u32| include_str!("samples.rs").lines().nth(number as usize - 1);
    assert!(line(advance.line).unwrap().contains("fn advance"));
    for site in advance.sites() {
        assert!(line(site.line).unwrap().contains(site.text), "{site:?}");
    }
    assert_eq!(function(IS_PAST).name, "Sample::operator>");
    assert_eq!(function(OMITTED).omitted, Some("Dropping does it."));
}

#[test]
fn depth_counts_only_the_recorded_functions() {
    let mut probe = Probe::new().recording([function(WALK), function(IS_PAST)]);
    probe.run(|| walker().walk(12.0, None));
    let summary = |call: &Call| (call.depth, call.function.address, call.returned);
    let calls: Vec<_> = probe.calls().iter().map(summary).collect();
    let expected = [
        (0, WALK, Return::Nothing),
        (1, IS_PAST, Return::Integer(0)),
        (1, IS_PAST, Return::Integer(1)),
    ];
    assert_eq!(calls, expected);
}

#[test]
fn a_probe_is_hidden_by_an_inner_one_and_survives_its_panic() {
    let mut outer = Probe::new().recording([function(ADVANCE)]);
    outer.run(|| {
        let failed = Probe::new().try_run(FUEL, || {
            walker().walk(1.0, None);
            pick(&[], 0);
        });
        assert_eq!(failed, None);
        walker().advance(30.0, &Ground);
    });
    walker().walk(1.0, None);
    let returns: Vec<_> = outer.calls().iter().map(|call| call.returned).collect();
    assert_eq!(returns, [Return::Name("COLLIDED")]);
}

#[test]
fn inspection_shows_arguments_before_and_after() {
    let mut probe = Probe::new().inspecting(functions());
    probe.run(|| walker().walk(30.0, Some(&mut 9)));
    let [walk, advance, is_past] = probe.inspected() else {
        panic!("{:#?}", probe.inspected());
    };
    assert_eq!(walk.before["strides"], 9);
    assert_eq!(walk.after["strides"], 1);
    let moved = json!({"m_place": 15.0, "cell": "0x00000001", "steps": 1, "span": null});
    assert_eq!(advance.after["this"], moved);
    assert_eq!(advance.before.len(), 2);
    assert_eq!(advance.result, Some(json!("COLLIDED")));
    assert_eq!(is_past.depth, 2);
}

#[test]
fn a_stand_in_changes_nothing() {
    let mut walker = walker();
    let mut probe = Probe::new().standing_in(function(ADVANCE), 2.0);
    probe.run(|| walker.walk(8.0, None));
    assert_eq!(walker.place, 0.0);
    assert_eq!(probe.inspected()[0].before["_stride"], 8.0);
}

#[test]
fn coverage_has_outcomes_and_the_nearest_tie() {
    let mut probe = Probe::new().covering(functions()).with_trail();
    for _ in 0..2 {
        probe.run(|| walker().walk(9.0, None));
    }
    let comparison = site(IS_PAST, "place - limit > 0.0");
    let hit = probe.coverage().iter().find(|hit| hit.site == comparison);
    let hit = hit.unwrap();
    assert_eq!((hit.visits, hit.outcomes), (3, 0b11));
    let (visit, sides) = hit.nearest_tie.unwrap();
    assert_eq!((visit, sides.gap()), (1, 1.0));
    let visits = probe.trail().iter().filter(|v| v.site == comparison);
    assert_eq!(visits.map(|v| v.outcome).collect::<Vec<_>>(), [0, 0, 1]);
}

#[test]
fn each_kind_of_site_can_be_switched() {
    let cases = [
        (ADVANCE, "_stride * 0.5", Scale(2.0), (16.0, 2)),
        (ADVANCE, "0.5", Set(0.25), (12.0, 6)),
        (ADVANCE, "LIMIT", Scale(2.0), (24.0, 6)),
        (ADVANCE, "self.count()", Skip, (12.0, 0)),
        (ADVANCE, "1", Offset(1.0), (12.0, 6)),
        (ADVANCE, "TransitionState::Ok", Set(2.0), (4.0, 1)),
        (ADVANCE, "is_past(self.place, LIMIT)", Set(1.0), (4.0, 1)),
        (IS_PAST, "place - limit", Swap, (4.0, 1)),
        (IS_PAST, "place - limit", KeepLeft, (4.0, 1)),
        (IS_PAST, "place - limit > 0.0", Operator("<"), (4.0, 1)),
    ];
    for (address, text, alteration, expected) in cases {
        let switch = site(address, text).always(alteration);
        assert_eq!(walk_with(switch), Some(expected), "{text} {alteration}");
    }
    let mut sites = function(ADVANCE).sites().iter();
    let logic = sites.find(|site| site.kind == SiteKind::Logic).unwrap();
    assert_eq!(walk_with(logic.always(Flip)), Some((4.0, 1)));
}

#[test]
fn one_visit_can_be_switched() {
    let switch = Switch {
        visit: Some(2),
        ..function(IS_PAST).sites()[1].always(Flip)
    };
    assert_eq!(walk_with(switch), Some((16.0, 4)));
}

#[test]
fn a_loop_can_be_cut_to_its_first_pass() {
    let mut probe = Probe::new().switching(site(PICK, "items").always(Skip));
    assert_eq!(pick(&[0, 0, 7], 0), Some(&7));
    assert_eq!(probe.run(|| pick(&[0, 0, 7], 0)), Some(&0));
}

#[test]
fn a_run_that_spins_or_recurses_has_no_result() {
    let never = site(IS_PAST, "place - limit > 0.0").always(Set(0.0));
    assert_eq!(walk_with(never), None);
    let bottomless = site(DESCEND, "levels == 0").always(Set(0.0));
    let mut probe = Probe::new().switching(bottomless);
    assert_eq!(probe.try_run(u64::MAX, || descend(3)), None);
}

#[test]
fn a_derived_adapter_runs_a_vector() {
    let input = json!({"this": {"m_place": 9.0, "cell": "0xA9B40001"}, "Stride": 4.0});
    let this = json!({"m_place": 11.0, "cell": "0xA9B40001", "steps": 1, "span": null});
    let out = call_vector(ADVANCE, &input).unwrap();
    assert_eq!((&out["return"], &out["this"]), (&json!("COLLIDED"), &this));
}

#[test]
fn a_bad_vector_is_an_error_that_names_the_place() {
    let message = |address, input| call_vector(address, &input).unwrap_err().to_string();
    assert_eq!(
        message(ADVANCE, json!({"this": {"span": [1.0, "far"]}})),
        "in `in`, `this.span.1`: expected a number, found \"far\""
    );
    assert!(message(ADVANCE, json!({"this": {"plaice": 1}})).contains("no such field"));
    assert!(message(ADVANCE, json!({"strife": 1})).contains("no such argument"));
    assert!(message(PICK, json!({"place": 3})).contains("cannot finish"));
    assert!(message(WALK, json!({})).contains("has no vectors"));
    assert!(message(1, json!({})).contains("0x00000001"));
}

#[test]
fn floats_round_trip_through_text() {
    // The first is the one float whose shortest decimal, read as an f64, rounds to another.
    let awkward = [7.038531e-26, -0.0, f32::MAX, f32::INFINITY, 1e-45, 0.1];
    let spread = (0..u32::MAX).step_by(100_003).map(f32::from_bits);
    for float in awkward.into_iter().chain(spread.filter(|f| !f.is_nan())) {
        let text = float.to_value().to_string();
        let mut back = 1.0_f32;
        back.assign(&serde_json::from_str(&text).unwrap()).unwrap();
        assert_eq!(back.to_bits(), float.to_bits(), "{text}");
    }
    assert_eq!(0.1_f32.to_value().to_string(), "0.1");
    assert_eq!(f32::NAN.to_value(), "NaN");
}
