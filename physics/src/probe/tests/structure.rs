//! Alterations of a function's shape: its loops, branches and statements.

use super::samples::*;
use super::{FUEL, function, site};
use crate::math::{F32, Vec3};
use crate::object::{Body, State};
use crate::probe::Alteration::{self, *};
use crate::probe::{Addition, Probe, SiteKind, Switch};

fn digits_with(kind: SiteKind, alteration: Alteration, flags: State) -> i32 {
    let mut sites = function(DIGITS).sites().iter();
    let switch = sites.find(|it| it.kind == kind).unwrap().always(alteration);
    let work = || digits(&[1, 2, 3], flags);
    Probe::new().switching(switch).try_run(FUEL, work).unwrap()
}

/// What `halt` returns, how often it tried, and the body that it leaves.
fn halt_with(switch: Switch) -> (bool, u32, Body) {
    let (mut body, mut tries) = (Body::default(), 0);
    body.velocity = Vec3::UP;
    let result = Probe::new()
        .switching(switch)
        .run(|| halt(&mut body, &mut tries));
    (result, tries, body)
}

#[test]
fn a_loop_can_run_backwards_or_miss_an_end() {
    let orders = [Backwards, WithoutFirst, WithoutLast, Skip];
    let numbers = orders.map(|it| digits_with(SiteKind::Repeat, it, State::empty()));
    assert_eq!(numbers, [321, 23, 12, 1]);
}

#[test]
fn nested_loops_can_stop_singly_or_together() {
    let sites = function(AREA).sites().iter();
    let loops = sites.filter(|it| it.kind == SiteKind::Repeat);
    let areas = loops.map(|it| Probe::new().switching(it.always(Skip)).run(|| area(2, 3)));
    assert_eq!(areas.collect::<Vec<_>>(), [3, 1, 2]);
}

#[test]
fn a_test_for_all_flags_can_be_one_for_any() {
    assert_eq!(digits(&[1, 2, 3], State::STATIC), 123);
    assert_eq!(digits_with(SiteKind::Logic, Flip, State::STATIC), 1238);
}

#[test]
fn an_else_can_be_missing() {
    assert_eq!(digits(&[1, 2, 3], State::all()), 1238);
    assert_eq!(digits_with(SiteKind::Else, Both, State::all()), 12389);
}

#[test]
fn a_statement_can_give_way_to_a_return() {
    assert_eq!(
        digits_with(SiteKind::Statement, Return(7.0), State::all()),
        7
    );
}

#[test]
fn a_call_in_a_condition_can_be_left_out_or_made_again() {
    let with = |alteration| halt_with(site(HALT, "counts_to_two(tries)").always(alteration));
    let outcomes = [Set(0.0), Skip, Again].map(with).map(|it| (it.0, it.1));
    assert_eq!(outcomes, [(false, 1), (false, 0), (true, 2)]);
}

#[test]
fn a_statement_can_be_added() {
    let stop = Addition::ALL.iter().find(|it| it.name == "stop").unwrap();
    let (_, _, body) = halt_with(site(HALT, "body.jumped_this_frame = true").always(Add(stop)));
    assert!(body.jumped_this_frame);
    assert_eq!(body.velocity.z, F32::ZERO);
}

#[test]
fn a_switch_can_act_under_one_caller_only() {
    let within = |caller| Switch {
        within: Some(function(caller)),
        ..function(IS_PAST).sites()[1].always(Flip)
    };
    assert!(halt_with(within(HALT)).0);
    assert!(!halt_with(within(WALK)).0);
}

#[test]
fn limits_keep_the_sign_of_a_number_and_the_direction_of_a_vector() {
    assert_eq!(AtLeast(-1.0).of_value([-3.0; 3]), Some([-1.0; 3]));
    assert_eq!(AtMost(2.5).of_value([3.0, 0.0, 4.0]), Some([1.5, 0.0, 2.0]));
    assert_eq!(Unit.of_value([0.0, -2.0, 0.0]), Some([0.0, -1.0, 0.0]));
}
