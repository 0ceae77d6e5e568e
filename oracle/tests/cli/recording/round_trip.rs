use std::collections::BTreeSet;
use std::fs::{self, DirEntry};
use std::io;

use asheron_formats::{Library, Source};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_recorder::read_counters;
use asheron_scenario::Hex;
use serde_json::{Value, json};

use super::client::{BUILDS, Build};
use super::image::LAYOUTS_TSV;
use super::session::{LAND_ON_SPHERE, RECORDABLE, Session, TICK, VALIDATE_TRANSITION};
use super::{import, record, start_of_tick};
use crate::support::{Sandbox, parse_lines, reference_trace, shared};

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

fn faithful(name: &str) -> Session {
    Session::of(name, Quirks::NONE)
}

/// Everything is checked, and nothing differs in any bit.
#[track_caller]
fn assert_exact(sandbox: &Sandbox, input: &str, count: &Value) {
    let result = sandbox.diff(&[input, "--world", "world.json", "--exact"], 0);
    let summary = &result["summary"];
    assert_eq!(
        (&summary["exact"], &summary["skipped"]),
        (count, &json!(0)),
        "{result:#}"
    );
    assert_eq!(result["inputs"][0]["checks"][0]["expected"], "retail");
}

fn check_counters(session: &Session, build: Build) -> usize {
    let (sandbox, _) = record(session, build, &["counters"]);
    let (counters, notes) = read_counters(&Source::Disk(sandbox.path("run.log"))).unwrap();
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
    let (sandbox, _) = record(session, build, &["ticks"]);
    let imported = import(&sandbox);
    assert_eq!(
        imported["ticks"],
        session.calls_of(TICK).count(),
        "{imported:#}"
    );
    assert_eq!(imported["client"], build.version);
    assert_eq!(imported["ended_cleanly"], true);
    assert_exact(&sandbox, "run", &imported["ticks"]);
    assert_exact(&sandbox, "run.log", &imported["ticks"]);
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
    let chosen = functions
        .iter()
        .map(|&address| format!("--function={}", Hex(address)));
    let chosen: Vec<String> = chosen.collect();
    let arguments: Vec<&str> = chosen.iter().map(String::as_str).chain(["calls"]).collect();

    let (sandbox, _) = record(session, build, &arguments);
    let imported = import(&sandbox);
    assert_eq!(
        imported["notes"].as_array().unwrap().len(),
        1,
        "{imported:#}"
    );
    assert_exact(&sandbox, "run", &imported["calls"]);
    assert_exact(&sandbox, "run.log", &imported["calls"]);
    let address = |file: io::Result<DirEntry>| {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let header: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
        header["address"]
            .as_str()
            .unwrap()
            .parse::<Hex>()
            .unwrap()
            .0
    };
    fs::read_dir(sandbox.path("run"))
        .unwrap()
        .map(address)
        .collect()
}

#[test]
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
fn every_recordable_function_fits_in_one_script_and_is_known_to_the_stand_in() {
    let refusal = Sandbox::new().oracle(&["record", "calls", "--client", "11.6096"]);
    assert_eq!(refusal.stderr.matches("  0x").count(), RECORDABLE.len());
    let all = RECORDABLE.map(|(address, _)| format!("--function={}", Hex(address)));
    let arguments: Vec<&str> = all.iter().map(String::as_str).chain(["calls"]).collect();
    let (sandbox, _) = record(&faithful("kerb-01"), BUILDS[1], &arguments);
    assert_exact(&sandbox, "run.log", &import(&sandbox)["calls"]);
}

#[test]
fn only_the_players_calls_become_vectors() {
    let session = faithful("jump-01");
    let (sandbox, _) = record(
        &session,
        BUILDS[0],
        &["calls", "--function", "UpdatePhysicsInternal"],
    );
    assert_eq!(
        import(&sandbox)["calls"],
        session.calls_of(0x0051_0700).count()
    );
}

#[test]
fn an_imported_trace_has_the_references_states() {
    let (sandbox, _) = record(&faithful("jump-01"), BUILDS[0], &["ticks"]);
    assert_eq!(import(&sandbox)["scenarios"], 1);
    let imported = parse_lines(&fs::read_to_string(sandbox.path("run/run.trace.jsonl")).unwrap());
    let mut reference = reference_trace("jump-01");
    assert_eq!(imported.len(), reference.len());
    for (ours, theirs) in imported.iter().zip(&mut reference).skip(1) {
        theirs["state"]
            .as_object_mut()
            .unwrap()
            .remove("update_time");
        assert_eq!(ours["state"], theirs["state"]);
    }
}

#[test]
fn ticks_are_replayed_and_imported_on_the_games_files() {
    let game = crate::dat::with_dat();
    let game = game.path("game").display().to_string();
    for name in [
        "dat-building",
        "dat-corridor",
        "dat-hills",
        "dat-objects",
        "dat-ramp",
    ] {
        let session = faithful(name);
        let (sandbox, _) = record(&session, BUILDS[1], &["ticks"]);
        let import = ["import", "run.log", "--dat", &game];
        sandbox.oracle(&import).expect(0, &[]);
        for input in [&["run.log", "--dat", &game][..], &["run"]] {
            let result = sandbox.diff(&[input, &["--exact"]].concat(), 0);
            let ticks = session.calls_of(TICK).count();
            assert_eq!(result["summary"]["exact"], ticks, "{name}");
        }
    }
}

#[test]
fn a_scaled_player_that_is_turned_between_ticks_replays_in_two_scenarios() {
    let library = Library::default();
    let mut case = library.load(&library.bundled("walk-01").unwrap()).unwrap();
    case.scenario.mover.scale = 1.2;
    let turns = case.scenario.frames.iter().skip(1);
    assert_eq!(turns.filter(|frame| frame.set_heading.is_some()).count(), 1);
    let (sandbox, _) = record(&Session::play(case), BUILDS[0], &["ticks"]);
    let imported = import(&sandbox);
    assert_eq!(imported["scenarios"], 2);
    assert_exact(&sandbox, "run", &imported["ticks"]);
}

#[test]
fn an_object_that_moves_starts_another_scenario() {
    let session = faithful("crowd-jump-04");
    let (sandbox, log) = record(&session, BUILDS[0], &["ticks"]);
    assert_eq!(import(&sandbox)["scenarios"], 1);

    let x = session.objects[0].position.origin[0];
    let [old, new] = [x, x + 0.25].map(|x| format!(" {:08x}", x.to_bits()));
    let (early, late) = log.split_at(start_of_tick(&log, 10));
    let step_aside = |record: &str| match record.contains("#oracle object") {
        true => record.replace(&old, &new),
        false => record.to_owned(),
    };
    let late: String = late.split_inclusive("#end").map(step_aside).collect();
    sandbox.write("run.log", [early, &late].concat());
    assert_eq!(import(&sandbox)["scenarios"], 2);
    for (name, x) in [
        ("run/run-1.scenario.json", x),
        ("run/run-2.scenario.json", x + 0.25),
    ] {
        let case = Library::default()
            .load(&Source::Disk(sandbox.path(name)))
            .unwrap();
        assert_eq!(case.scenario.objects[0].position.origin[0], x);
    }
}

#[test]
fn a_quirk_in_the_client_is_named() {
    for (scenario, quirk) in [
        ("crowd-jump-04", "acdream-no-fsf"),
        ("ledge-02", "ace-edge-slide-order"),
    ] {
        let session = Session::of(scenario, quirk.parse::<Quirk>().unwrap().into());
        for build in BUILDS {
            let (sandbox, _) = record(&session, build, &["ticks"]);
            import(&sandbox);
            for input in ["run", "run.log"] {
                let result = sandbox.diff(&[input, "--world", "world.json"], 1);
                assert_eq!(result["suspects"][0]["quirk"], quirk);
            }
        }
    }
}

#[test]
fn a_quirk_in_a_recorded_function_fails_its_vectors() {
    let session = Session::of(
        "friction-01",
        "acdream-friction-threshold"
            .parse::<Quirk>()
            .unwrap()
            .into(),
    );
    let (sandbox, _) = record(
        &session,
        BUILDS[1],
        &["calls", "--function", "calc_friction"],
    );
    let result = sandbox.diff(&["run.log"], 1);
    assert_eq!(
        result["suspects"][0]["function"],
        "CPhysicsObj::calc_friction"
    );
}

#[test]
fn the_layouts_are_the_researched_ones() {
    let Some(path) = shared("retail/layouts.tsv") else {
        return;
    };
    let researched = fs::read_to_string(path).unwrap();
    let is_researched = |row: &&str| {
        let structure = row.split('\t').next().unwrap();
        researched.contains(&format!("\n{structure}\t"))
    };
    let rows: Vec<_> = LAYOUTS_TSV.lines().filter(is_researched).collect();
    assert!(rows.len() > 150);
    for row in rows {
        assert!(researched.lines().any(|known| known == row), "{row}");
    }
}
