//! Which files are inputs, and what each one holds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::cdb::{begins_recording, is_recording};
use crate::error::{Error, Result};
use crate::lines::Lines;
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
    /// An `[fcl]` log.
    CellSearches(Lines),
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
            let trace = format!("{}.trace.jsonl", path.display()).to_ascii_lowercase();
            let bundled = Source::bundled_as(&trace).filter(|_| scenarios && !path.exists());
            inputs.push(Ok(bundled.unwrap_or_else(|| Source::from_argument(path))));
        }
    }
    inputs
}

fn walk(folder: &Path, scenarios: bool) -> Vec<Result<Source>> {
    let (files, mut inputs): (Vec<_>, Vec<_>) = Source::walk(folder).partition(Result::is_ok);
    let files: Vec<_> = files.into_iter().flatten().collect();
    let traces = files.iter().filter_map(|file| file.stem(".trace.jsonl"));
    let traced: HashSet<_> = traces.collect();
    let is_input = |file: &Source| match file.stem(".scenario.json") {
        Some(stem) => scenarios && !traced.contains(&stem),
        None if scenarios && file.stem(ACTUAL_TRACE).is_some() => false,
        None if file.stem(".log").is_some() => {
            is_recording(file) || LogKind::of_file(file).is_some()
        }
        None => file.stem(".trace.jsonl").is_some() || (is_json_lines(file) && !is_foreign(file)),
    };
    inputs.extend(files.into_iter().filter(is_input).map(Ok));
    if inputs.is_empty() {
        let cause = "holds no traces or vectors (*.jsonl or *.jsonl.gz), so nothing was checked";
        inputs.push(Err(Error::new(cause).in_file(folder.display())));
    }
    inputs
}

pub fn is_json_lines(file: &Source) -> bool {
    file.stem(".jsonl").is_some()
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
    if source.stem(".scenario.json").is_some() {
        return Ok(Contents::Scenario);
    }
    let mut lines = Lines::new(source.open()?);
    if begins_recording(&mut lines) {
        return Ok(Contents::Recording(lines));
    }
    let first = lines.peek()?;
    let first = first.ok_or_else(|| Error::new("the file is empty").at_line(1))?;
    if is_capture(first) {
        return Ok(Contents::Capture(Box::new(Capture::new(lines))));
    }
    match LogKind::of_line(&first.text).or_else(|| LogKind::of_file(source)) {
        Some(LogKind::CellSearches) => return Ok(Contents::CellSearches(lines)),
        Some(LogKind::Console) => {
            let cause = "a console log holds no moves: give it as a file, beside a capture";
            return Err(Error::new(cause));
        }
        None => {}
    }
    Ok(match first.format()? {
        Some(format) if format.starts_with("vectors/") => {
            Contents::Vectors(VectorReader::new(lines)?)
        }
        Some(format) if format.starts_with("scenario/") => Contents::Scenario,
        _ => Contents::Traces(TraceReader::new(lines)),
    })
}
