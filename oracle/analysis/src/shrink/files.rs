//! Writing a small case out: all of its files or none, and never over another case.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use asheron_engine::compare::Playback;
use asheron_formats::{ACTUAL_TRACE, Error, Header, Provenance, Record, Result};
use asheron_physics::quirks::Quirks;
use serde::Serialize;

use super::divergence::in_physics;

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
pub fn save(folder: &Path, name: &str, about: &str, other: &Playback) -> Result<Files> {
    let quirks = Quirks::current();
    let ours = in_physics(&other.case, quirks, true);
    let mut ours = ours.ok_or_else(|| Error::new("`physics` refuses the small case"))?;
    if quirks == Quirks::NONE {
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
    let unwritable = |error: io::Error| {
        Error::new(format_args!("cannot be written to: {error}")).in_file(folder.display())
    };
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
            (&files.scenario, json_line(&scenario)),
            (&files.expected, trace(&file_name, expected)),
        ];
        contents.extend((files.actual.as_ref()).zip(actual.map(|side| trace(&file_name, side))));

        let is_free = |(path, text): &(&PathBuf, String)| {
            !path.exists() || fs::read_to_string(path).is_ok_and(|there| there == *text)
        };
        if contents.iter().all(is_free) {
            write_all_or_none(folder, &contents).map_err(unwritable)?;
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
        text += &json_line(&Record::new(
            Some(index),
            record.state,
            record.calls.clone(),
        ));
    }
    text
}

/// Everything is written under hidden names before any file gets its own.
fn write_all_or_none(folder: &Path, contents: &[(&PathBuf, String)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut written = Vec::new();
    for (path, text) in contents {
        // Made as any other file is, since a temporary one would be private to its owner.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        written.push((file, path));
    }
    for (file, path) in written {
        file.persist(path)?;
    }
    Ok(())
}
