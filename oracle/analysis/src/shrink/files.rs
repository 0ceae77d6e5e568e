//! Writing a small case out: all of its files or none, and never over another case.

use std::fs;
use std::path::{Path, PathBuf};

use asheron_engine::compare::Playback;
use asheron_formats::{
    ACTUAL_TRACE, Error, Header, Provenance, Record, Result, motion_case_text, write_files,
};
use asheron_results::Patch;
use asheron_scenario::{MotionHeader, Scenario};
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

    let stem = stem(name);
    for number in 1.. {
        let name = match number {
            1 => stem.clone(),
            _ => format!("{stem}-{number}"),
        };
        let (files, contents) = match &other.case.scenario.motion_case {
            Some(header) => {
                let mut header = MotionHeader::clone(header);
                (header.name, header.about) = (name, about.to_owned());
                of_a_motion_case(folder, &header, expected, actual)
            }
            None => {
                let mut scenario = other.case.self_contained();
                (scenario.name, scenario.about) = (name, about.to_owned());
                of_a_scenario(folder, &scenario, expected, actual)
            }
        };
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

fn stem(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let letters = name.chars().take(MAX_STEM);
    letters.map(|c| if is_plain(c) { c } else { '-' }).collect()
}

/// Each with its text.
type Contents = Vec<(PathBuf, String)>;

fn of_a_scenario(
    folder: &Path,
    scenario: &Scenario,
    expected: &Playback,
    actual: Option<&Playback>,
) -> (Files, Contents) {
    let file_name = format!("{}.scenario.json", scenario.name);
    let path = |ending: &str| folder.join(format!("{}{ending}", scenario.name));
    let files = Files {
        scenario: folder.join(&file_name),
        expected: path(".trace.jsonl"),
        actual: actual.map(|_| path(ACTUAL_TRACE)),
    };
    let mut contents = vec![
        (files.scenario.clone(), json_line(scenario)),
        (files.expected.clone(), trace(&file_name, expected)),
    ];
    contents.extend((files.actual.clone()).zip(actual.map(|side| trace(&file_name, side))));
    (files, contents)
}

/// In a folder of its own, since it loads every table beside it.
fn of_a_motion_case(
    folder: &Path,
    header: &MotionHeader,
    expected: &Playback,
    actual: Option<&Playback>,
) -> (Files, Contents) {
    let (folder, case) = (folder.join(&header.name), &expected.case);
    let mut contents = Contents::new();
    let mut header = header.clone();
    for table in &case.world.file.motion_tables {
        let name = format!("{}-{}", stem(&table.name), table.id);
        if table.name == header.table {
            header.table.clone_from(&name);
        }
        contents.push((folder.join(name + ".json"), json_line(table)));
    }
    let mut add = |ending: &str, side: &Playback| {
        let path = folder.join(format!("{}{ending}", header.name));
        let text = motion_case_text(&header, side.source, &case.scenario.frames, &side.records);
        contents.push((path.clone(), text));
        path
    };
    let scenario = add(".jsonl", expected);
    let files = Files {
        expected: scenario.clone(),
        scenario,
        actual: actual.map(|side| add(ACTUAL_TRACE, side)),
    };
    (files, contents)
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data") + "\n"
}

fn trace(scenario: &str, playback: &Playback) -> String {
    let mut header = Header::ours(scenario.to_owned(), playback.functions.clone());
    header.source = playback.source;
    let mut text = json_line(&header);
    for (index, record) in playback.records.iter().enumerate() {
        let record = Record::new(Some(index), record.states(), record.calls.clone());
        text += &record.to_line();
    }
    text
}
