//! Files as people save them, and where they are found.

use std::fs::{self, File};
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::*;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(unit)
        .collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn however_a_file_was_saved_the_result_is_the_same() {
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.replace('\n', "\r\n\r\n").into(),
        |text| text.trim_end().replace("0xBCC1", "0Xbcc1").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| gzip(&utf16(text, u16::to_le_bytes)),
    ];
    let mut trace = reference_trace("ledge-01");
    trace[0]["scenario"] = r"C:\port\mine.scenario.json".into();
    trace[5]["state"]["stamina"] = json!({ "left": 3 });
    for save in savers {
        let sandbox = Sandbox::new();
        sandbox.write("MINE.TRACE.JSONL", save(&join_lines(&trace)));
        sandbox.write(
            "Mine.Scenario.json",
            save(&format!("{:#}", scenario("ledge-01"))),
        );
        assert_eq!(
            sandbox.diff(&[".", "--exact"], 0)["summary"]["exact"],
            trace.len() - 1
        );
    }
}

#[test]
fn a_source_may_have_capitals_and_a_list_of_frames_is_named_as_such() {
    let mut trace = build_trace("ledge-01");
    trace[0]["source"] = "Build".into();
    let sandbox = with_trace(&trace);
    assert_eq!(
        sandbox.diff(&["."], 0)["inputs"][0]["checks"][0]["actual"],
        "build"
    );
    sandbox.write("t.trace.jsonl", format!("{:#}", json!(trace)));
    sandbox
        .oracle(&["diff", "."])
        .expect(2, &["t.trace.jsonl:1", "one object a line"]);
}

#[test]
fn a_walk_passes_over_other_files() {
    let sandbox = with_trace(&reference_trace("ledge-01"));
    sandbox
        .write("notes.txt", "hello")
        .write("deep/log.jsonl", "{\"level\": \"info\"}\n");
    sandbox.write("._t.trace.jsonl", [0, 5, 22, 7]);
    assert_eq!(
        sandbox.diff(&["."], 0)["inputs"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_dash_is_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("t", sandbox.oracle(&["run", "ledge-01"]).stdout);
    sandbox
        .oracle_reading(File::open(sandbox.path("t")).unwrap(), &["diff", "-"])
        .expect(0, &["are exact"]);
}

#[test]
fn scenarios_are_sought_in_the_named_folder_then_beside_the_trace_then_in_the_corpus() {
    let sandbox = with_trace(&reference_trace("ledge-01"));
    sandbox.diff(&["t.trace.jsonl"], 0);
    let mut other = scenario("ledge-01");
    other["frames"][20]["dt"] = 0.1.into();
    sandbox.write("ledge-01.scenario.json", other.to_string());
    sandbox.diff(&["t.trace.jsonl"], 1);
    sandbox.write(
        "mine/ledge-01.scenario.json",
        scenario("ledge-01").to_string(),
    );
    sandbox.diff(&["t.trace.jsonl", "--scenarios", "mine"], 0);
    sandbox
        .oracle(&["diff", "--scenarios", "typo"])
        .expect(2, &["typo"]);
}

#[test]
fn an_exported_corpus_plays_and_edits_to_it_are_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .oracle(&["corpus", "export", "out"])
        .expect(0, &["scenarios"]);
    for name in ["ledge-01", "dat-hills", "sled"] {
        sandbox
            .oracle(&["run", &format!("out/{name}.scenario.json")])
            .expect(0, &["\"frame\":2"]);
    }
    sandbox.write("out/sled.scenario.json", "mine");
    sandbox
        .oracle(&["corpus", "export", "out"])
        .expect(2, &["sled.scenario.json", "--force"]);
    assert_eq!(
        fs::read(sandbox.path("out/sled.scenario.json")).unwrap(),
        b"mine"
    );
}
