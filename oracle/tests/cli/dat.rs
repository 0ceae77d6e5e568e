//! Geometry from DAT files that another library wrote.

use asheron_scenario::WorldFile;

use crate::support::dat::*;
use crate::support::*;

#[test]
fn scenarios_without_a_world_are_bit_exact() {
    let sandbox = with_dat();
    let result = sandbox.diff(&["out", "--dat", "game", "--exact"], 0);
    assert_eq!(result["inputs"].as_array().unwrap().len(), SCENARIOS.len());
    assert_eq!(result["summary"]["exact"], result["summary"]["checked"]);
    assert_eq!(result["summary"]["skipped"], 0);
    sandbox.oracle(&["diff", "out"]).expect(2, &["--dat"]);
}

#[test]
fn an_export_equals_the_world_that_was_written() {
    let sandbox = with_dat();
    for name in ["outdoors", "indoors"] {
        let expected: WorldFile =
            serde_json::from_str(&bundled(&format!("dat/{name}.world.json"))).unwrap();
        let mut arguments = ["world", "export", "--dat", "game"]
            .map(String::from)
            .to_vec();
        arguments.extend(expected.landblocks.iter().map(|land| land.id.to_string()));
        arguments.extend(expected.cells.iter().map(|cell| cell.id.to_string()));
        arguments.extend(
            expected
                .setups
                .iter()
                .map(|setup| format!("--setup={}", setup.id)),
        );
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let text = sandbox.oracle(&arguments).expect(0, &[]).stdout;
        let exported: WorldFile = serde_json::from_str(&text).unwrap();
        assert_eq!(exported.objects, expected.objects);
        assert_eq!(exported.setups, expected.setups);
        assert_eq!(exported.gfxobjs, expected.gfxobjs);
        assert_eq!(exported.cells, expected.cells);
        let is_expected = |land: &&_| expected.landblocks.contains(land);
        let landblocks = exported.landblocks.iter().filter(is_expected);
        assert_eq!(landblocks.count(), expected.landblocks.len());
    }
}

#[test]
fn names_match_in_any_case_and_far_records_are_never_read() {
    let sandbox = with_dat();
    let mut cell = unpacked(CELL);
    let [record] = places(&cell, &[0xE0D6_FFFF, 1])[..] else {
        panic!("the landblock's record is not unique");
    };
    set_word(&mut cell, record, 0);
    sandbox
        .write("other/CLIENT_PORTAL.DAT", unpacked(PORTAL))
        .write("other/Client_Cell_1.dat", cell);
    let diff = |name| sandbox.oracle(&["diff", name, "--dat", "other"]);
    diff("out/dat-corridor.trace.jsonl").expect(0, &[]);
    diff("out/dat-objects.trace.jsonl").expect(2, &["Client_Cell_1.dat", "record 0xE0D6FFFF"]);
}

#[test]
fn files_that_cannot_be_used_are_an_error() {
    let sandbox = with_dat();
    let diff = |folder| sandbox.oracle(&["diff", "out", "--dat", folder]);
    diff("out").expect(2, &["out: there is no client_portal.dat"]);
    sandbox.write(&format!("game/{CELL}"), "");
    diff("game").expect(2, &[CELL, "truncated"]);
}
