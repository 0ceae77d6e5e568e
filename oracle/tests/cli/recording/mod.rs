//! `oracle record` and `oracle import`. Nobody here can run cdb or the client, so the scripts' text
//! runs in an interpreter, against a memory image that `physics` fills.

mod bad_logs;
mod client;
mod debugger;
mod image;
mod round_trip;
mod session;
mod syntax;
mod uses;

use std::fs;

use serde_json::Value;

use self::client::{Build, Client};
use self::debugger::Debugger;
use self::session::Session;
use crate::support::Sandbox;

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

/// Where the record of a tick begins.
fn start_of_tick(log: &str, tick: usize) -> usize {
    log.match_indices("\n#oracle tick").nth(tick).unwrap().0 + 1
}
