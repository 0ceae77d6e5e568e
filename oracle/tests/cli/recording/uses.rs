//! A log in the hands of the other verbs, and ticks that no scenario can say.

use asheron_physics::Transient;
use asheron_physics::probe::Inspected;
use asheron_physics::quirks::Quirks;
use asheron_scenario::Hex;

use super::client::BUILDS;
use super::session::{Session, TICK, VALIDATE_TRANSITION};
use super::{import, record};
use crate::support::ORACLE;

#[test]
fn classify_counts_the_steps_of_a_log() {
    let session = Session::of("crowd-jump-04", Quirks::NONE);
    let (sandbox, _) = record(&session, BUILDS[1], &["counters"]);
    let run = sandbox
        .oracle(&["classify", "run.log", "--format", "json"])
        .expect(0, &[]);
    let result: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let steps = session.calls_of(VALIDATE_TRANSITION);
    let collided = steps.filter(|step| step.before["ts"] == "COLLIDED").count();
    assert!(collided > 0);
    assert_eq!(result["recorded_steps"]["collided"], collided);
}

#[test]
fn a_build_is_held_to_a_log() {
    let (sandbox, _) = record(
        &Session::of("crowd-jump-04", Quirks::NONE),
        BUILDS[0],
        &["ticks"],
    );
    for (flags, status) in [("", 0), ("--quirk acdream-no-fsf", 1)] {
        let build = format!("\"{ORACLE}\" serve {flags}");
        let result = sandbox.diff(
            &["run.log", "--world", "world.json", "--live", &build],
            status,
        );
        assert_eq!(result["inputs"][0]["checks"][0]["expected"], "retail");
    }
}

/// Records a scenario's ticks, and gives how many there were and how many were dropped. None may
/// differ from `physics`, and none may go missing unannounced.
fn replay(name: &str) -> (usize, usize) {
    let session = Session::of(name, Quirks::NONE);
    let is_live = |tick: &&Inspected| {
        let player = &tick.before["this"];
        let flags = player["transient_state"].as_str().unwrap();
        let flags: Hex = flags.parse().unwrap();
        !player["cell"].is_null() && flags.0 & Transient::ACTIVE.bits() != 0
    };
    let ticks = session.calls_of(TICK).filter(is_live).count();
    let (sandbox, _) = record(&session, BUILDS[1], &["ticks"]);
    let run = sandbox.oracle(&[
        "diff",
        "run.log",
        "--world",
        "world.json",
        "--exact",
        "--format",
        "json",
    ]);
    if run.status == 2 && run.stderr.contains("no tick or call can be used") {
        eprintln!("{name}: {}", run.stderr);
        return (ticks, ticks);
    }
    run.expect(0, &[]);
    let imported = import(&sandbox);
    let [kept, dropped] =
        ["ticks", "dropped_ticks"].map(|key| imported[key].as_u64().unwrap() as usize);
    assert_eq!(kept + dropped, ticks, "{name}");
    if dropped > 0 {
        eprintln!("{name}: {}", imported["notes"]);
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
