//! Writing a small case out: all of its files or none, and never over another case.

use std::fs;
use std::path::{Path, PathBuf};

use asheron_engine::compare::Playback;
use asheron_formats::{ACTUAL_TRACE, Error, Header, Provenance, Record, Result, write_files};
use asheron_results::Patch;
use serde::Serialize;

/// The longest part of a scenario's name that goes into a file's.
const MAX_STEM: usize = 80;

/// Where a case was written.
#[derive(Serialize)]
pub struct Files {
    pub scenario: PathBuf,
    pub expected: PathBuf,
    /// Absent where the side that diverged is `physics`.
    pub actual: Option<PathBuf>,
}

/// Writes the scenario of `other`, the trace that is expected of it and the other side's own, as
/// `NAME` or, if that is taken by another case, as `NAME-2` and so on.
pub fn save(
    folder: &Path,
    name: &str,
    about: &str,
    other: &Playback,
    allowed: &Patch,
) -> Result<Files> {
    let ours = Playback::of_patch(&other.case, allowed, true);
    let mut ours = ours.map_err(|_| Error::new("`physics` refuses the small case"))?;
    if *allowed == Patch::RETAIL {
        ours.source = Provenance::Physics;
    }
    let (expected, actual) = if other.source < Provenance::Physics {
        (other, None)
    } else {
        (&ours, Some(other))
    };

    let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let letters = name.chars().take(MAX_STEM);
    let stem: String = letters.map(|c| if is_plain(c) { c } else { '-' }).collect();
    for number in 1.. {
        let mut scenario = other.case.self_contained();
        scenario.about = about.to_owned();
        scenario.name = match number {
            1 => stem.clone(),
            _ => format!("{stem}-{number}"),
        };
        let file_name = format!("{}.scenario.json", scenario.name);
        let path = |ending: &str| folder.join(format!("{}{ending}", scenario.name));
        let files = Files {
            scenario: folder.join(&file_name),
            expected: path(".trace.jsonl"),
            actual: actual.map(|_| path(ACTUAL_TRACE)),
        };
        let mut contents = vec![
            (files.scenario.clone(), json_line(&scenario)),
            (files.expected.clone(), trace(&file_name, expected)),
        ];
        contents.extend((files.actual.clone()).zip(actual.map(|side| trace(&file_name, side))));

        let is_free = |(path, text): &(PathBuf, String)| {
            !path.exists() || fs::read_to_string(path).is_ok_and(|there| there == *text)
        };
        if contents.iter().all(is_free) {
            write_files(&contents)?;
            return Ok(files);
        }
    }
    unreachable!("some name is free")
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data") + "\n"
}

fn trace(scenario: &str, playback: &Playback) -> String {
    let mut header = Header::ours(scenario.to_owned(), playback.functions.clone());
    header.source = playback.source;
    let mut text = json_line(&header);
    for (index, record) in playback.records.iter().enumerate() {
        let record = Record::new(Some(index), record.state, record.calls.clone());
        text += &record.to_line();
    }
    text
}
