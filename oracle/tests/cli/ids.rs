//! `oracle ids`.

use serde_json::Value;

use crate::support::captures::console;
use crate::support::*;

#[test]
fn ids_finds_the_staircases_collision_in_a_list_and_in_a_scenario() {
    let sandbox = Sandbox::new();
    let list = "\u{feff}# stairs\r\n0x40F68221 3\r\n\r\n0xc0f68221,1\r\n0x40F68221 3\r\n";
    sandbox.write("ids.txt", list);
    sandbox.write("s.json", scenario("stairs-continuous-01").to_string());
    for input in ["ids.txt", "s.json"] {
        let run = sandbox.oracle(&["ids", input, "--format", "json"]);
        let report: Value = serde_json::from_str(&run.expect(1, &[]).stdout).unwrap();
        let mut collisions = report["collisions"].as_array().unwrap().iter();
        let collision = collisions.find(|collision| collision["key"] == "0xF6822100");
        let mut ids = collision.unwrap()["ids"].as_array().unwrap().clone();
        ids.sort_by_key(Value::to_string);
        assert_eq!(ids, ["0x40F68221", "0xC0F68221"]);
    }
    let ids = |flags: &[&str]| sandbox.oracle(&[&["ids", "ids.txt"], flags].concat());
    ids(&[]).expect(1, &["0xC0F68221 part 0 evicts 0x40F68221 part 0"]);
    ids(&["--bits", "64"]).expect(0, &["no key collides"]);
    ids(&["--scheme", "id+part*0x10000000"]).expect(0, &[]);
    ids(&["--scheme", "id + part * 0x40000000"]).expect(1, &["evicts 0x40F68221 part 2"]);
    ids(&["--scheme", "id^part"]).expect(2, &["id*256+part"]);
}

#[test]
fn ids_refuses_a_bad_list_by_its_line() {
    for (list, phrase) in [
        ("0x1 1\n0x2 many\n", "ids.txt:2: \"many\""),
        ("stairs 1\n", "ids.txt:1: \"stairs\""),
        ("0x1 4000000000\n", "ids.txt:1:"),
        ("# none\n", "nothing was checked"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("ids.txt", list);
        sandbox.oracle(&["ids", "ids.txt"]).expect(2, &[phrase]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("capture.jsonl", "{}\n{}\n");
    let run = sandbox.oracle(&["ids", "capture.jsonl"]);
    run.expect(2, &["capture.jsonl", "lists no objects"]);
}

#[test]
fn ids_takes_a_console_logs_own_keys_unless_a_scheme_is_given() {
    let log = console(&case("stairs-continuous-01"));
    let sandbox = Sandbox::new();
    sandbox.write("console.txt", format!("{log}[entity-source] id=0xF682"));
    let evicts = "0xF6822102  0x40F68221 part 2 evicts 0xC0F68221 part 2";
    sandbox
        .oracle(&["ids", "console.txt"])
        .expect(1, &[evicts, "6 keys collide"]);
    let run = sandbox.oracle(&[
        "ids",
        "console.txt",
        "--scheme",
        "id*256+part",
        "--bits",
        "64",
    ]);
    run.expect(0, &["objects: 6"]);
}

#[test]
fn a_list_of_ids_may_end_its_lines_in_a_carriage_return_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("ids.txt", "# steps\r0x40F68221 3\r0xC0F68221 1\r");
    sandbox
        .oracle(&["ids", "ids.txt"])
        .expect(1, &["0xF6822100"]);
}
