//! What `physics` did in the stand-in client is what its log replays.

use std::collections::BTreeSet;

use asheron_physics::Transient;
use asheron_physics::probe::Inspected;
use asheron_recorder::{Depth, read_counters};
use asheron_scenario::Hex;
use asheron_testkit::case;

use crate::support::*;

const SCENARIOS: [&str; 20] = [
    "border-05",
    "building-06",
    "cliff-03",
    "constrain-04",
    "corner-01",
    "crowd-jump-06",
    "cylinder-06",
    "cylinder-08",
    "dat-objects",
    "floors-05",
    "free-heading-04",
    "headroom-06",
    "hitch-03",
    "missile-02",
    "players-01",
    "root-turn-01",
    "sphere-06",
    "stairs-continuous-01",
    "take-off-01",
    "water-01",
];

/// Gives how often the mover both collided and landed on a sphere.
fn check_counters(session: &Session, build: Build) -> usize {
    let log = Log::record(session, build, Depth::Counters, &[]);
    let (counters, notes) = read_counters(&log.source()).unwrap();
    let steps = |result: &str| {
        let steps = session.calls_of(VALIDATE_TRANSITION);
        steps.filter(|step| step.before["ts"] == result).count()
    };
    assert_eq!(
        [
            counters.invalid,
            counters.ok,
            counters.collided,
            counters.adjusted,
            counters.slid
        ],
        ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"].map(steps),
    );
    assert_eq!(
        counters.land_on_sphere,
        session.calls_of(LAND_ON_SPHERE).count()
    );
    assert!(
        matches!(&notes[..], [only] if only.contains("ended cleanly")),
        "{notes:?}"
    );
    counters.collided.min(counters.land_on_sphere)
}

fn check_ticks(session: &Session, build: Build) {
    let log = Log::of_ticks(session, build);
    let (recording, scenarios) = log.scenarios();
    assert_eq!(ticks_in(&scenarios), session.calls_of(TICK).count());
    assert_eq!(recording.client().to_string(), build.version);
    assert!(recording.ended_cleanly());
    log.assert_exact(ticks_in(&scenarios));
}

/// Records each function of the session that has given no vectors yet, and then the rarest. One
/// that ran only inside another needs a second recording.
fn check_calls(session: &Session, build: Build, recorded: &mut BTreeSet<u32>) {
    let mut present = RECORDABLE.map(|(address, _)| (session.calls_of(address).count(), address));
    present.sort_unstable();
    let present = present.iter().filter(|(calls, _)| *calls > 0);
    let present: Vec<u32> = present.map(|&(_, address)| address).collect();
    loop {
        let new = present.iter().filter(|address| !recorded.contains(address));
        let new: Vec<u32> = new.copied().collect();
        if new.is_empty() {
            break;
        }
        recorded.extend(record_calls(session, build, &new));
    }
    record_calls(session, build, &present[..3]);
}

/// Gives the functions that gave vectors, of which there must be one.
fn record_calls(session: &Session, build: Build, functions: &[u32]) -> Vec<u32> {
    let log = Log::record(session, build, Depth::Calls, functions);
    let mut recording = log.read();
    assert_eq!(recording.notes().len(), 1, "{:?}", recording.notes());
    let vectors = recording.take_vectors();
    log.assert_exact(vectors.iter().map(|it| it.calls.len()).sum());
    vectors.iter().map(|it| it.header.address.0).collect()
}

#[test]
fn one_scenario_round_trips_at_each_depth() {
    let session = faithful("sphere-06");
    check_counters(&session, BUILDS[1]);
    check_ticks(&session, BUILDS[1]);
    check_calls(&session, BUILDS[1], &mut BTreeSet::new());
}

#[test]
#[ignore = "slow: some 200 recordings"]
fn twenty_scenarios_round_trip_at_each_depth_in_both_builds() {
    let mut recorded = BUILDS.map(|_| BTreeSet::new());
    let mut eventful = 0;
    for name in SCENARIOS {
        let session = faithful(name);
        for (build, recorded) in BUILDS.into_iter().zip(&mut recorded) {
            eprintln!("{name} in client {}", build.version);
            eventful += check_counters(&session, build);
            check_ticks(&session, build);
            check_calls(&session, build, recorded);
        }
    }
    assert!(
        eventful > 0,
        "no scenario both collides and lands on a sphere"
    );
    for (address, _) in RECORDABLE {
        let is_recorded = recorded.iter().all(|all| all.contains(&address));
        assert!(is_recorded, "{} was never recorded", Hex(address));
    }
}

#[test]
fn only_the_players_calls_become_vectors() {
    const UPDATE_PHYSICS_INTERNAL: u32 = 0x0051_0700;
    let session = faithful("jump-01");
    let log = Log::record(
        &session,
        BUILDS[0],
        Depth::Calls,
        &[UPDATE_PHYSICS_INTERNAL],
    );
    let calls = session.calls_of(UPDATE_PHYSICS_INTERNAL).count();
    assert_eq!(log.read().take_vectors()[0].calls.len(), calls);
}

#[test]
fn a_scaled_player_that_is_turned_between_ticks_replays_in_two_scenarios() {
    let mut case = case("walk-01");
    case.scenario.mover.scale = 1.2;
    let turns = case.scenario.frames.iter().skip(1);
    assert_eq!(turns.filter(|frame| frame.set_heading.is_some()).count(), 1);
    let log = Log::of_ticks(&Session::play(case), BUILDS[0]);
    let (_, scenarios) = log.scenarios();
    assert_eq!(scenarios.len(), 2);
    log.assert_exact(ticks_in(&scenarios));
}

#[test]
fn an_object_that_moves_starts_another_scenario() {
    let session = faithful("crowd-jump-04");
    let mut log = Log::of_ticks(&session, BUILDS[0]);
    assert_eq!(log.scenarios().1.len(), 1);

    let x = session.objects[0].position.origin[0];
    let [old, new] = [x, x + 0.25].map(|x| format!(" {:08x}", x.to_bits()));
    let (early, late) = log.text.split_at(start_of_tick(&log.text, 10));
    let step_aside = |record: &str| match record.contains("#oracle object") {
        true => record.replace(&old, &new),
        false => record.to_owned(),
    };
    let late: String = late.split_inclusive("#end").map(step_aside).collect();
    log.text = [early, &late].concat();
    let scenarios = log.scenarios().1.into_iter().map(|it| it.scenario);
    let places: Vec<_> = scenarios
        .map(|it| (it.name, it.objects[0].position.origin[0]))
        .collect();
    assert_eq!(
        places,
        [("run-1".to_owned(), x), ("run-2".to_owned(), x + 0.25)]
    );
}

/// Records a scenario's ticks, and gives how many there were and how many were dropped. None may
/// differ from `physics`, and none may go missing unannounced.
fn replay(name: &str) -> (usize, usize) {
    let session = faithful(name);
    let is_live = |tick: &&Inspected| {
        let player = &tick.before["this"];
        let flags: Hex = player["transient_state"].as_str().unwrap().parse().unwrap();
        !player["cell"].is_null() && flags.0 & Transient::ACTIVE.bits() != 0
    };
    let ticks = session.calls_of(TICK).filter(is_live).count();
    let log = Log::of_ticks(&session, BUILDS[1]);
    let (recording, scenarios) = log.scenarios();
    let (kept, dropped) = (ticks_in(&scenarios), recording.dropped_ticks.total());
    assert_eq!(kept + dropped, ticks, "{name}");
    if kept > 0 {
        assert_eq!(log.diff()["summary"]["exact"], kept, "{name}");
    }
    (ticks, dropped)
}

#[test]
fn ticks_that_the_server_steered_are_replayed_or_dropped_but_never_blamed() {
    let counts = [
        "interpolate-01",
        "interpolate-04",
        "interpolate-08",
        "sticky-01",
        "soup-server-01",
    ]
    .map(replay);
    let (ticks, dropped) = totals(counts);
    assert!(0 < dropped && dropped < ticks / 2, "{dropped} of {ticks}");
}

fn totals(counts: impl IntoIterator<Item = (usize, usize)>) -> (usize, usize) {
    let add =
        |sum: (usize, usize), (ticks, dropped): (usize, usize)| (sum.0 + ticks, sum.1 + dropped);
    counts.into_iter().fold((0, 0), add)
}
