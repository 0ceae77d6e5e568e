//! The scenarios, traces and function vectors that ship inside the `oracle` binary.
//!
//! Paths are relative to the corpus, such as `scenarios/ledge-01.trace.jsonl.gz`.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};

static DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data");

const MOTION: &str = "motion";

/// Every file with its bytes, sorted by path, but for the [`motion_files`].
pub fn files() -> Vec<(&'static Path, &'static [u8])> {
    let mut files = all_files();
    files.retain(|(path, _)| !path.starts_with(MOTION));
    files
}

/// The `motion/1` files of `cases`, the `motion-table/1` files of `tables`, or with `""` both.
pub fn motion_files(folder: &str) -> impl Iterator<Item = (&'static Path, &'static [u8])> + use<> {
    let folder = Path::new(MOTION).join(folder);
    (all_files().into_iter()).filter(move |(path, _)| path.starts_with(&folder))
}

fn all_files() -> Vec<(&'static Path, &'static [u8])> {
    let mut files = Vec::new();
    let mut folders = vec![&DATA];
    while let Some(folder) = folders.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => folders.push(inner),
                DirEntry::File(file) => files.push((file.path(), file.contents())),
            }
        }
    }
    files.sort_by_key(|&(path, _)| path);
    files
}

/// The bytes of one file.
pub fn file(path: &Path) -> Option<&'static [u8]> {
    static INDEX: LazyLock<HashMap<&Path, &[u8]>> =
        LazyLock::new(|| all_files().into_iter().collect());
    INDEX.get(path).copied()
}

/// The names of the core scenarios: those of ordinary movement, on which the faulty builds ran.
pub fn core_scenarios() -> impl Iterator<Item = &'static str> {
    include_str!("../core-scenarios.txt").lines()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scenario_has_a_trace() {
        let names = files().into_iter().filter_map(|(path, _)| path.to_str());
        let stems: Vec<_> = names
            .filter_map(|name| name.strip_suffix(".scenario.json"))
            .collect();
        assert!(stems.len() >= 324);
        for stem in stems {
            let has = |ending| file(Path::new(&format!("{stem}.trace.{ending}"))).is_some();
            assert!(has("jsonl.gz") || has("jsonl"), "{stem} has no trace");
        }
    }

    #[test]
    fn every_core_scenario_is_bundled() {
        assert_eq!(core_scenarios().count(), 226);
        for name in core_scenarios() {
            let path = format!("scenarios/{name}.scenario.json");
            assert!(file(Path::new(&path)).is_some(), "{path}");
        }
    }
}
