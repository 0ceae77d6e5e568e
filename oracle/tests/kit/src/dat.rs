//! The DAT files that another library wrote for the corpus, and the means to damage them.

use std::fs::File;
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::corpus::bundled;
use crate::folder::{Folder, workspace};

pub const PORTAL: &str = "client_portal.dat";
pub const CELL: &str = "client_cell_1.dat";
pub const SCENARIOS: [&str; 5] = ["building", "corridor", "hills", "objects", "ramp"];

pub fn unpacked(name: &str) -> Vec<u8> {
    gunzip(&format!("corpus/dat/{name}.gz"))
}

/// A file of the pair that has scenery and the real files' oddities.
pub fn with_scenery(name: &str) -> Vec<u8> {
    gunzip(&format!("corpus/scenery/{name}.gz"))
}

fn gunzip(path: &str) -> Vec<u8> {
    let file = File::open(workspace().join(path)).unwrap();
    let mut bytes = Vec::new();
    GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

/// The files in `game/`, and in `out/` the traces beside scenarios that have no world.
pub fn game_folder() -> Folder {
    let folder = Folder::new();
    for name in [PORTAL, CELL] {
        folder.write(&format!("game/{name}"), unpacked(name));
    }
    for name in SCENARIOS {
        let scenario = bundled(&format!("dat/dat-{name}.scenario.json"));
        let mut scenario: Value = serde_json::from_str(&scenario).unwrap();
        scenario.as_object_mut().unwrap().remove("world");
        let trace = bundled(&format!("dat/dat-{name}.trace.jsonl.gz"));
        folder
            .write(
                &format!("out/dat-{name}.scenario.json"),
                scenario.to_string(),
            )
            .write(&format!("out/dat-{name}.trace.jsonl"), trace);
    }
    folder
}

pub fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

pub fn set_word(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

/// Every place, at a multiple of four, where these words stand in a row.
pub fn places(bytes: &[u8], words: &[u32]) -> Vec<usize> {
    let needle: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let starts = (0..bytes.len()).step_by(4);
    starts
        .filter(|&at| bytes[at..].starts_with(&needle))
        .collect()
}
