//! Which files are inputs, and what each one holds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::cdb::{begins_recording, is_recording};
use crate::error::{Error, Result};
use crate::lines::{Line, Lines};
use crate::motion::MotionReader;
use crate::openac::{Capture, LogKind, is_capture};
use crate::source::Source;
use crate::trace::TraceReader;
use crate::vectors::VectorReader;

/// The ending of a trace that is kept to show what a build got wrong. No build is held to one.
pub const ACTUAL_TRACE: &str = ".actual.trace.jsonl";

/// How the names of the files end that a folder walk looks into.
const ENDINGS: [&str; 7] = [
    ".jsonl", ".json", ".ndjson", ".txt", ".log", ".out", ".trace",
];
/// How much of a port's own log may come before a header.
const MAX_LOG_BYTES: usize = 1 << 20;

pub enum Contents {
    Traces(TraceReader),
    Vectors(VectorReader),
    Motion(Box<MotionReader>),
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
        let results = Source::bundled().filter(is_json_lines);
        return results
            .chain(Source::bundled_motion_cases())
            .map(Ok)
            .collect();
    }
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            inputs.extend(walk(path, scenarios));
        } else {
            let name = path.display().to_string().to_ascii_lowercase();
            let bundled = Source::bundled_as(&format!("{name}.trace.jsonl"));
            let bundled = (bundled.or_else(|| Source::bundled_motion_case(&name)))
                .filter(|_| scenarios && !path.exists());
            inputs.push(Ok(bundled.unwrap_or_else(|| Source::from_argument(path))));
        }
    }
    inputs
}

fn walk(folder: &Path, scenarios: bool) -> Vec<Result<Source>> {
    let (files, mut inputs): (Vec<_>, Vec<_>) = Source::walk(folder).partition(Result::is_ok);
    let files: Vec<_> = files.into_iter().flatten().collect();
    let traced: HashSet<_> = files.iter().filter_map(trace_stem).collect();
    let is_input = |file: &Source| match file.stem(".scenario.json") {
        Some(stem) => scenarios && !traced.contains(&stem),
        None if scenarios && file.stem(ACTUAL_TRACE).is_some() => false,
        None => trace_stem(file).is_some() || holds_results(file),
    };
    inputs.extend(files.into_iter().filter(is_input).map(Ok));
    if inputs.is_empty() {
        let cause = "holds no traces or vectors, so nothing was checked";
        inputs.push(Err(Error::new(cause).in_file(folder.display())));
    }
    inputs
}

pub fn is_json_lines(file: &Source) -> bool {
    file.stem(".jsonl").is_some()
}

fn trace_stem(file: &Source) -> Option<String> {
    (ENDINGS.iter()).find_map(|ending| file.stem(&format!(".trace{ending}")))
}

fn holds_results(file: &Source) -> bool {
    let ends_with = |ending: &str| file.stem(ending).is_some();
    if !ENDINGS.into_iter().any(ends_with) || ends_with(".world.json") {
        return false;
    }
    let mut lines = file.open().map(Lines::new).unwrap_or_default();
    // One that is empty or damaged may be ours, and so must be reported.
    let is_sound = |line: &Line| !line.text.starts_with('{') || line.format().is_ok();
    (is_json_lines(file) && !matches!(lines.peek(), Ok(Some(first)) if is_sound(first)))
        || lines.comes_within(MAX_LOG_BYTES, is_ours)
        || (!ends_with(".json") && (is_recording(file) || LogKind::of_file(file).is_some()))
}

/// Whether it is a line of a trace, of vectors, of a motion case or of a capture, and not of a port's own log.
fn is_ours(line: &Line) -> bool {
    let marks = [
        "\"trace/",
        "\"vectors/",
        "\"motion/",
        "\"m_position\"",
        "{\"in\":",
        "\"currentPos\"",
    ];
    let is_other = |format: String| {
        !["trace/", "vectors/", "motion/"]
            .iter()
            .any(|it| format.starts_with(it))
    };
    (line.text.starts_with('{') || line.hides_a_header())
        && marks.iter().any(|mark| line.text.contains(mark))
        && !line
            .format()
            .is_ok_and(|format| format.is_some_and(is_other))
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
    if lines.comes_within(MAX_LOG_BYTES, is_ours) {
        while lines.peek()?.is_some_and(|line| !is_ours(line)) {
            lines.next();
        }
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
        Some(format) if format.starts_with("motion/") => {
            Contents::Motion(Box::new(MotionReader::new(lines)?))
        }
        Some(format) if format.starts_with("scenario/") => Contents::Scenario,
        _ => Contents::Traces(TraceReader::new(lines)),
    })
}
