//! Which files are inputs, and what each one holds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::cdb::{begins_recording, is_recording};
use crate::error::{Error, Result};
use crate::lines::{Line, Lines};
use crate::openac::{Capture, LogKind, is_capture};
use crate::source::Source;
use crate::trace::TraceReader;
use crate::vectors::VectorReader;

/// The ending of a trace that is kept to show what a build got wrong. No build is held to one.
pub const ACTUAL_TRACE: &str = ".actual.trace.jsonl";

pub enum Contents {
    Traces(TraceReader),
    Vectors(VectorReader),
    Capture(Box<Capture>),
    /// An `[fcl]` log: its first line and the rest.
    CellSearches(Line, Lines),
    /// Inputs without results: only a build can be checked on it.
    Scenario,
    /// The log of a script from `oracle record`.
    Recording(Lines),
}

/// The inputs that `paths` name, in a stable order; with no path, those of the bundled corpus.
///
/// With `scenarios`, a folder's scenarios that have no trace beside them are inputs too, and a
/// bundled scenario may be given by its name.
pub fn find_inputs(paths: &[PathBuf], scenarios: bool) -> Vec<Result<Source>> {
    if paths.is_empty() {
        return Source::bundled().filter(is_json_lines).map(Ok).collect();
    }
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            inputs.extend(walk(path, scenarios));
        } else {
            let bundled = (scenarios && !path.exists()).then(|| bundled_trace(path));
            let named = bundled.flatten();
            inputs.push(Ok(named.unwrap_or_else(|| Source::from_argument(path))));
        }
    }
    inputs
}

fn bundled_trace(name: &Path) -> Option<Source> {
    let wanted = format!("{}.trace.jsonl", name.to_str()?);
    Source::bundled().find(|source| {
        let file = source.file_name().unwrap_or_default();
        file.trim_end_matches(".gz").eq_ignore_ascii_case(&wanted)
    })
}

fn walk(folder: &Path, scenarios: bool) -> Vec<Result<Source>> {
    let mut files = Vec::new();
    let mut inputs = Vec::new();
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    // Hidden entries are other programs' own, such as the `._NAME` that macOS leaves in archives.
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(Source::Disk(entry.into_path())),
            Err(error) if error.loop_ancestor().is_none() => inputs.push(Err(Error::new(error))),
            _ => {}
        }
    }

    let traced: HashSet<_> = files
        .iter()
        .filter_map(|file| stem(file, ".trace.jsonl"))
        .collect();
    let is_input = |file: &Source| match stem(file, ".scenario.json") {
        Some(stem) => scenarios && !traced.contains(&stem),
        None if scenarios && stem(file, ACTUAL_TRACE).is_some() => false,
        None if stem(file, ".log").is_some() => {
            is_recording(file) || LogKind::of_file(file).is_some()
        }
        None => stem(file, ".trace.jsonl").is_some() || (is_json_lines(file) && !is_foreign(file)),
    };
    inputs.extend(files.into_iter().filter(is_input).map(Ok));
    if inputs.is_empty() {
        let cause = "holds no traces or vectors (*.jsonl or *.jsonl.gz), so nothing was checked";
        inputs.push(Err(Error::new(cause).in_file(folder.display())));
    }
    inputs
}

/// The path before `ending`, whatever its letter case and whether or not `.gz` follows.
fn stem(file: &Source, ending: &str) -> Option<String> {
    let path = file.to_string().to_ascii_lowercase();
    let unpacked = path.strip_suffix(".gz").unwrap_or(&path);
    unpacked.strip_suffix(ending).map(str::to_owned)
}

pub fn is_json_lines(file: &Source) -> bool {
    stem(file, ".jsonl").is_some()
}

/// Whether a file is plainly another program's. One that is empty or damaged may be ours, and so
/// must be reported.
fn is_foreign(file: &Source) -> bool {
    let Some(Ok(line)) = file.open().ok().and_then(|text| Lines::new(text).next()) else {
        return false;
    };
    let marks = [
        "\"trace/",
        "\"vectors/",
        "\"m_position\"",
        "{\"in\":",
        "\"currentPos\"",
    ];
    let cut_off = line.text.starts_with('{') && line.format().is_err();
    !cut_off && !marks.iter().any(|mark| line.text.contains(mark))
}

/// Reads as far as the first header.
pub fn open_input(source: &Source) -> Result<Contents> {
    if stem(source, ".scenario.json").is_some() {
        return Ok(Contents::Scenario);
    }
    let mut lines = Lines::new(source.open()?);
    if begins_recording(&mut lines) {
        return Ok(Contents::Recording(lines));
    }
    let first = lines
        .next()
        .ok_or_else(|| Error::new("the file is empty").at_line(1))??;
    if is_capture(&first) {
        return Ok(Contents::Capture(Box::new(Capture::new(first, lines))));
    }
    match LogKind::of_line(&first.text).or_else(|| LogKind::of_file(source)) {
        Some(LogKind::CellSearches) => return Ok(Contents::CellSearches(first, lines)),
        Some(LogKind::Console) => {
            return Err(Error::new(
                "a console log holds no moves: give it as a file, beside a capture",
            ));
        }
        None => {}
    }
    Ok(match first.format()? {
        Some(format) if format.starts_with("vectors/") => {
            Contents::Vectors(VectorReader::new(&first, lines)?)
        }
        Some(format) if format.starts_with("scenario/") => Contents::Scenario,
        _ => Contents::Traces(TraceReader::new(first, lines)),
    })
}
