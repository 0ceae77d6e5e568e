//! Geometry from DAT files that another library wrote.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;

use asheron_dat::Dat;
use asheron_formats::WorldLoader;
use asheron_scenario::{Hex, WorldFile};
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::support::{Sandbox, bundled, workspace};

const PORTAL: &str = "client_portal.dat";
const CELL: &str = "client_cell_1.dat";
const SCENARIOS: [&str; 5] = ["building", "corridor", "hills", "objects", "ramp"];
const BLOCK_SIZE_AT: usize = 0x144;
const ROOT_AT: usize = 0x160;

fn unpacked(name: &str) -> Vec<u8> {
    let file = File::open(workspace().join(format!("corpus/dat/{name}.gz"))).unwrap();
    let mut bytes = Vec::new();
    GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

/// The files in `game/`, and in `out/` the traces beside scenarios that have no world.
pub fn with_dat() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [PORTAL, CELL] {
        sandbox.write(&format!("game/{name}"), unpacked(name));
    }
    for name in SCENARIOS {
        let scenario = bundled(&format!("dat/dat-{name}.scenario.json"));
        let mut scenario: Value = serde_json::from_str(&scenario).unwrap();
        scenario.as_object_mut().unwrap().remove("world");
        let trace = bundled(&format!("dat/dat-{name}.trace.jsonl.gz"));
        sandbox
            .write(
                &format!("out/dat-{name}.scenario.json"),
                scenario.to_string(),
            )
            .write(&format!("out/dat-{name}.trace.jsonl"), trace);
    }
    sandbox
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

fn set_word(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

/// Every place, at a multiple of four, where these words stand in a row.
fn places(bytes: &[u8], words: &[u32]) -> Vec<usize> {
    let needle: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let starts = (0..bytes.len()).step_by(4);
    starts
        .filter(|&at| bytes[at..].starts_with(&needle))
        .collect()
}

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
fn only_outdoor_verdicts_warn_of_scenery() {
    let sandbox = with_dat();
    let text = |name| sandbox.oracle(&["diff", name, "--dat", "game"]).stdout;
    assert!(text("out/dat-hills.trace.jsonl").contains("trees and rocks"));
    assert!(!text("out/dat-corridor.trace.jsonl").contains("trees and rocks"));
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
fn damage_is_named() {
    type Damage = fn(&mut Vec<u8>);
    let damages: [(Damage, &str); 9] = [
        (|dat| dat.truncate(dat.len() / 2), "truncated"),
        (|dat| dat.clear(), "truncated"),
        (|dat| dat.fill(b'x'), "not a DAT file"),
        (|dat| drop(dat.drain(..0x14)), "older DAT format"),
        (|dat| *dat = unpacked(PORTAL), "wrong name"),
        (|dat| set_word(dat, BLOCK_SIZE_AT, 0), "block size"),
        (
            |dat| {
                let root = word(dat, ROOT_AT);
                set_word(dat, root as usize, root);
            },
            "block chain",
        ),
        (
            |dat| {
                let root = word(dat, ROOT_AT);
                (1..=62).for_each(|branch| set_word(dat, root as usize + 4 * branch, root));
            },
            "tree has a cycle",
        ),
        (
            |dat| {
                // The count of static objects follows the id and the count of cells.
                let record = places(dat, &[0xE0D6_FFFE, 3])[0];
                set_word(dat, record + 8, u32::MAX);
            },
            "a count of 4294967295",
        ),
    ];
    let sandbox = with_dat();
    for (damage, phrase) in damages {
        let mut cell = unpacked(CELL);
        damage(&mut cell);
        sandbox.write(&format!("game/{CELL}"), cell);
        let run = sandbox.oracle(&["diff", "out/dat-objects.trace.jsonl", "--dat", "game"]);
        run.expect(2, &[CELL, phrase]);
    }
}

#[test]
fn the_wrong_folder_is_named() {
    let sandbox = with_dat();
    sandbox.write("old/portal.dat", "");
    for (folder, phrase) in [
        ("out", "there is no client_portal.dat"),
        ("old", "older DAT format"),
        ("game/client_portal.dat", "needs the folder"),
    ] {
        let run = sandbox.oracle(&["diff", "out", "--dat", folder]);
        run.expect(2, &[folder, phrase]);
    }
}

#[test]
fn random_damage_gives_a_world_or_an_error() {
    let files = [unpacked(PORTAL), unpacked(CELL)];
    // Where the records of geometry and the nodes of the trees begin.
    let is_id = |word: u32| matches!(word >> 16, 0x0100 | 0x0200 | 0x0D00 | 0xE0D6 | 0x1BE0);
    let targets = files.each_ref().map(|file| {
        let starts = (0..file.len() - 1024).step_by(4);
        starts
            .filter(|&at| is_id(word(file, at)))
            .collect::<Vec<_>>()
    });
    let cells = BTreeSet::from([Hex(0xE0D6_0022), Hex(0x1BE0_0100)]);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    let rounds = 400;
    for _ in 0..rounds {
        let mut damaged = files.clone();
        let which = rng.usize(..2);
        for _ in 0..rng.usize(1..4) {
            let at = rng.choice(&targets[which]).unwrap() + rng.usize(..1000);
            let extreme = rng
                .choice([0, 1, u32::MAX, 0x7FC0_0000, 0x7F7F_FFFF])
                .unwrap();
            set_word(
                &mut damaged[which],
                at,
                if rng.bool() { extreme } else { rng.u32(..) },
            );
        }
        let [portal, cell] = damaged;
        let loader = Dat::from_bytes(portal, cell)
            .map_err(Into::into)
            .and_then(|dat| WorldLoader::new(&[], Some(dat)));
        let world = loader.and_then(|loader| loader.around(&cells, WorldFile::default(), &[]));
        refused += usize::from(world.is_err());
    }
    assert!((rounds / 10..rounds).contains(&refused), "{refused}");
}
