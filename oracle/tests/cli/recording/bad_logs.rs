use std::fs::{self, File};

use asheron_physics::quirks::Quirks;

use super::client::{BUILDS, Client};
use super::debugger::Debugger;
use super::session::Session;
use super::{import, record, script, start_of_tick};
use crate::support::Sandbox;

const IMPORT: [&str; 4] = ["import", "run.log", "--world", "world.json"];

fn jump() -> Session {
    Session::of("jump-01", Quirks::NONE)
}

#[test]
fn a_script_sets_no_breakpoint_in_the_other_build_and_its_log_says_so() {
    let (sandbox, session) = (Sandbox::new(), jump());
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
    let session = jump();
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
    let (sandbox, session) = (Sandbox::new(), jump());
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
    let (sandbox, log) = record(&jump(), BUILDS[0], &["ticks"]);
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
fn a_log_cut_off_anywhere_keeps_its_whole_ticks() {
    let (sandbox, log) = record(&jump(), BUILDS[0], &["ticks"]);
    let whole = log[..start_of_tick(&log, 8)].rfind("#end").unwrap() + "#end".len();
    for end in (start_of_tick(&log, 7)..whole)
        .step_by(97)
        .chain([whole - 1, whole])
    {
        sandbox.write("run.log", &log[..end]);
        let imported = import(&sandbox);
        assert_eq!(imported["ticks"], if end < whole { 7 } else { 8 });
        assert_eq!(imported["ended_cleanly"], false);
    }
    sandbox.write("run.log", &log[..whole - 60]);
    let phrases = ["the log is cut off", "dropped 1 tick, at line"];
    sandbox
        .oracle(&["diff", "run.log", "--world", "world.json", "--exact"])
        .expect(0, &phrases);
}

#[test]
fn no_lost_line_makes_a_tick_diverge() {
    let (sandbox, log) = record(
        &Session::of("sphere-06", Quirks::NONE),
        BUILDS[0],
        &["ticks"],
    );
    let (start, end) = (start_of_tick(&log, 20), start_of_tick(&log, 21));
    let tick = &log[start..end];
    assert!(tick.contains("#oracle object"));
    let pieces = tick
        .split_inclusive("#end\r\n")
        .chain(tick.split_inclusive('\n').step_by(3));
    for piece in pieces.filter(|piece| piece.contains('#') || piece.starts_with("0a")) {
        let damaged = tick.replacen(piece, "", 1);
        sandbox.write("run.log", [&log[..start], &damaged, &log[end..]].concat());
        let result = sandbox.diff(&["run.log", "--world", "world.json", "--exact"], 0);
        assert!(result["summary"]["exact"].as_u64() > Some(30));
        assert!(
            !piece.contains('#') || result.to_string().contains("dropped"),
            "{piece}"
        );
    }
}

#[test]
fn appended_runs_are_all_read() {
    let session = jump();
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
        &jump(),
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
    let session = jump();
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
    record(&["ticks", "-o", "mine.cdb"]).expect(2, &["no script of the oracle's"]);
    record(&["ticks", "-o", "a.log"]).expect(2, &["overwrite"]);
    record(&["ticks", "-o", "%PATH%.cdb"]).expect(2, &["a shell would change"]);
    record(&["ticks", "-o", "a & b.cdb", "--pid", "42"])
        .expect(0, &["-p 42 -logo \"a & b.log\" -cf \"a & b.cdb\""]);
}
