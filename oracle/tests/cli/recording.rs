//! `oracle record` and `oracle import`, and a log in the hands of the other verbs.

use std::fs::{self, File};

use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::Hex;
use serde_json::{Value, json};

use crate::support::cdb::*;
use crate::support::*;

const IMPORT: [&str; 4] = ["import", "run.log", "--world", "world.json"];

/// The text of the script that `oracle record` writes for all of a session.
fn script(sandbox: &Sandbox, session: &Session, build: Build, arguments: &[&str]) -> String {
    let updates = session.frames.len().to_string();
    let common = [
        "record",
        "-o",
        "run.cdb",
        "--client",
        build.version,
        "--updates",
        &updates,
    ];
    let command = "cdb -pd -pn acclient.exe -logo run.log -cf run.cdb";
    sandbox
        .oracle(&[&common, arguments].concat())
        .expect(0, &[command]);
    fs::read_to_string(sandbox.path("run.cdb")).unwrap()
}

/// A folder with `run.log`, a recording of the session, and `world.json`. Also gives the log.
fn record(session: &Session, build: Build, arguments: &[&str]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let script = script(&sandbox, session, build, arguments);
    let log = Debugger::run(&script, &mut Client::new(build, session));
    let world = serde_json::to_string(&session.case.world.file).unwrap();
    sandbox.write("run.log", &log).write("world.json", world);
    (sandbox, log)
}

/// What `oracle import` says of `run.log`, which it writes to `run`.
#[track_caller]
fn import(sandbox: &Sandbox) -> Value {
    let arguments = [
        "import",
        "run.log",
        "--world",
        "world.json",
        "--force",
        "--format",
        "json",
    ];
    serde_json::from_str(&sandbox.oracle(&arguments).expect(0, &[]).stdout).unwrap()
}

#[test]
fn a_script_sets_no_breakpoint_in_the_other_build_and_its_log_says_so() {
    let (sandbox, session) = (Sandbox::new(), faithful("jump-01"));
    for [written_for, running] in [BUILDS, [BUILDS[1], BUILDS[0]]] {
        let script = script(&sandbox, &session, written_for, &["ticks"]);
        sandbox.write(
            "run.log",
            Debugger::run(&script, &mut Client::new(running, &session)),
        );
        let remedy = format!("--client {}", running.version);
        for verb in ["import", "diff"] {
            sandbox
                .oracle(&[verb, "run.log"])
                .expect(2, &["run.log:", "nothing was recorded", &remedy]);
        }
    }
    let script = script(&sandbox, &session, BUILDS[0], &["counters"]);
    let mut unknown = Client::new(BUILDS[0], &session);
    unknown.image.set(0x0040_0188, 0x1234);
    sandbox.write("run.log", Debugger::run(&script, &mut unknown));
    sandbox
        .oracle(&["import", "run.log"])
        .expect(2, &["neither known build", "0x00001234"]);
}

#[test]
fn a_script_stops_at_its_limit_or_when_the_user_breaks_in() {
    let session = faithful("jump-01");
    let (sandbox, _) = record(&session, BUILDS[0], &["ticks"]);
    let stopped = format!(
        "stopped early, after {} of 900 updates",
        session.frames.len()
    );
    for (updates, ending) in [("5", "ended cleanly, after 5 updates"), ("900", &stopped)] {
        let arguments = [
            "record",
            "ticks",
            "--client",
            "11.4186",
            "--updates",
            updates,
        ];
        sandbox
            .oracle(&arguments)
            .expect(0, &["-logo ticks.log -cf ticks.cdb"]);
        let script = fs::read_to_string(sandbox.path("ticks.cdb")).unwrap();
        sandbox.write(
            "run.log",
            Debugger::run(&script, &mut Client::new(BUILDS[0], &session)),
        );
        sandbox
            .oracle(&[&IMPORT[..], &["--force"]].concat())
            .expect(0, &[ending]);
    }
}

#[test]
fn a_failed_read_detaches_and_is_quoted() {
    let (sandbox, session) = (Sandbox::new(), faithful("jump-01"));
    let script = script(&sandbox, &session, BUILDS[0], &["ticks"]);
    let mut client = Client::new(BUILDS[0], &session);
    client.image.forget(BUILDS[0].player_object);
    sandbox.write("run.log", Debugger::run(&script, &mut client));
    sandbox
        .oracle(&["import", "run.log"])
        .expect(2, &["stopped early", "Memory access error"]);
}

#[test]
fn a_log_as_windows_saves_it_gives_the_same_files() {
    let (sandbox, log) = record(&faithful("jump-01"), BUILDS[0], &["ticks"]);
    let trace = || {
        assert_eq!(import(&sandbox)["ended_cleanly"], true);
        fs::read(sandbox.path("run/run.trace.jsonl")).unwrap()
    };
    let clean = trace();
    let utf16 = format!("\u{FEFF}{log}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let ansi = [
        b"ModLoad: C:\\Users\\Ren\xE9e\\acclient.exe\r\n",
        log.as_bytes(),
    ]
    .concat();
    for variant in [
        utf16,
        ansi,
        log.replace("\r\n", "\n").into_bytes(),
        log.to_uppercase().into_bytes(),
    ] {
        sandbox.write("run.log", variant);
        assert_eq!(trace(), clean);
    }
}

#[test]
fn appended_runs_are_all_read() {
    let session = faithful("jump-01");
    let (sandbox, ticks) = record(&session, BUILDS[0], &["ticks"]);
    let (_, calls) = record(
        &session,
        BUILDS[1],
        &["calls", "--function", "calc_num_steps"],
    );
    sandbox.write("run.log", ticks + &calls);
    sandbox.oracle(&IMPORT).expect(
        0,
        &["in 1 scenario", "of 1 function", "2 runs share this log"],
    );
}

#[test]
fn diff_finds_a_log_in_a_folder_and_on_standard_input() {
    let (sandbox, log) = record(
        &faithful("jump-01"),
        BUILDS[0],
        &["calls", "--function", "calc_num_steps"],
    );
    sandbox
        .write("logs/RUN.LOG", log)
        .write("logs/other.log", "started\n");
    assert_eq!(
        sandbox.diff(&["logs"], 0)["inputs"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    let stdin = File::open(sandbox.path("run.log")).unwrap();
    sandbox
        .oracle_reading(stdin, &["diff", "-"])
        .expect(0, &["ended cleanly"]);
}

#[test]
fn what_cannot_be_imported_says_why_and_writes_nothing() {
    let session = faithful("jump-01");
    let (sandbox, log) = record(&session, BUILDS[0], &["ticks"]);
    sandbox
        .oracle(&["import", "run.log"])
        .expect(2, &["run.log", "--dat"]);
    sandbox
        .oracle(&["import", "run.cdb"])
        .expect(2, &["not the log of a script"]);

    let elsewhere = &Session::of("room-01", Quirks::NONE).case.world.file;
    sandbox.write("room.json", serde_json::to_string(elsewhere).unwrap());
    let cell = session.case.scenario.mover.position.objcell_id.to_string();
    sandbox
        .oracle(&["diff", "run.log", "--world", "room.json"])
        .expect(2, &[&cell[..6]]);

    sandbox.write(
        "run.log",
        log.replace("start 00000000 00000001", "start 00000000 00000002"),
    );
    sandbox.oracle(&IMPORT).expect(2, &["another version"]);
    sandbox.write("run.log", record(&session, BUILDS[0], &["counters"]).1);
    sandbox.oracle(&IMPORT).expect(2, &["oracle classify"]);
    assert!(!sandbox.path("run").exists());

    sandbox
        .write("run.log", log)
        .write("run/run.trace.jsonl", "mine");
    sandbox.oracle(&IMPORT).expect(2, &["--force"]);
    assert_eq!(fs::read_dir(sandbox.path("run")).unwrap().count(), 1);
}

#[test]
fn record_refuses_what_it_cannot_do_safely() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.cdb", "bp 0x400000");
    let record =
        |arguments: &[&str]| sandbox.oracle(&[&["record", "--client", "2015"], arguments].concat());
    record(&["calls", "--function", "step_up"])
        .expect(2, &["cannot be recorded", "CPolygon::check_walkable"]);
    record(&["ticks", "--function", "calc_friction"]).expect(2, &["--function goes with"]);
    record(&["ticks", "-o", "mine.cdb"]).expect(2, &["not what this command writes"]);
    record(&["ticks", "-o", "a.log"]).expect(2, &["overwrite"]);
    record(&["ticks", "-o", "%PATH%.cdb"]).expect(2, &["a shell would change"]);
    record(&["ticks", "-o", "a & b.cdb", "--pid", "42"])
        .expect(0, &["-p 42 -logo \"a & b.log\" -cf \"a & b.cdb\""]);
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

fn faithful(name: &str) -> Session {
    Session::of(name, Quirks::NONE)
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
#[ignore = "slow: five recordings, each read three times"]
fn ticks_are_replayed_and_imported_on_the_games_files() {
    let game = with_dat();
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
#[ignore = "slow: eight blames"]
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
fn classify_says_which_roundings_a_log_bears_out() {
    let session = faithful("keys-backstep").animated(Rounds {
        starting_frame: true,
        ..Rounds::default()
    });
    let (sandbox, _) = record(&session, BUILDS[1], &["roundings"]);
    let said = [
        "get_starting_frame: f32, unlike `physics`, from",
        "framerate * quantum: f64, as `physics` has it, from",
        "19.6: not settled",
        "ended cleanly",
    ];
    sandbox.oracle(&["classify", "run.log"]).expect(0, &said);
    let run = sandbox
        .oracle(&["classify", "run.log", "--format", "json"])
        .expect(0, &[]);
    let result: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(result["roundings"][0]["findings"][0]["verdict"], "f32");
    sandbox.oracle(&IMPORT).expect(2, &["oracle classify"]);
}

#[test]
#[ignore = "slow: a recording, with blame"]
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

/// Everything that is imported is exact, as files and as the log itself.
fn assert_imports(name: &str, build: Build) {
    let session = faithful(name);
    let (sandbox, _) = record(&session, build, &["ticks"]);
    let imported = import(&sandbox);
    assert_eq!(
        imported["ticks"],
        session.calls_of(TICK).count(),
        "{imported:#}"
    );
    assert_eq!(imported["client"], build.version);
    assert_eq!(imported["ended_cleanly"], true);
    assert_exact(&sandbox, "run", &imported["ticks"]);

    let (sandbox, _) = record(
        &session,
        build,
        &[
            "calls",
            "--function=validate_transition",
            "--function=calc_friction",
        ],
    );
    assert_exact(&sandbox, "run", &import(&sandbox)["calls"]);
}

#[test]
fn imported_ticks_and_calls_are_exact() {
    assert_imports("sphere-06", BUILDS[0]);
    assert_imports("floors-05", BUILDS[1]);
}

#[test]
fn what_was_dropped_from_a_log_is_counted_and_the_rest_is_checked() {
    let (sandbox, log) = record(&faithful("jump-01"), BUILDS[0], &["ticks"]);
    let last_end = log[..start_of_tick(&log, 8)].rfind("#end").unwrap();
    sandbox.write("run.log", &log[..last_end - 56]);
    let imported = import(&sandbox);
    assert_eq!([&imported["ticks"], &imported["dropped_ticks"]], [7, 1]);
    assert_eq!(imported["ended_cleanly"], false);
    let phrases = ["the log is cut off", "dropped 1 tick, at line"];
    let diff = ["diff", "run.log", "--world", "world.json", "--exact"];
    sandbox.oracle(&diff).expect(2, &[]);
    (sandbox.oracle(&[&diff[..], &["--allow-skips"]].concat())).expect(0, &phrases);
}
