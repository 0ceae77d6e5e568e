//! `--build`: a command that is given a scenario's path and prints its trace.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use asheron_formats::{Case, Error, Header, Record, Source};
use asheron_scenario::{Frame, Hex};
use serde_json::Value;
use tempfile::TempDir;

use crate::build::{Build, Failure};
use crate::launcher::Launcher;
use crate::process::Process;

const RECORD_KEYS: &[&str] = &["state", "calls"];

pub struct CommandBuild {
    launcher: Arc<Launcher>,
    run: Option<Run>,
}

struct Run {
    process: Process,
    functions: usize,
    frames_read: usize,
    /// Holds a scenario that was not on disk, until the process is gone.
    _folder: Option<TempDir>,
}

impl CommandBuild {
    pub fn new(launcher: Arc<Launcher>) -> Self {
        CommandBuild {
            launcher,
            run: None,
        }
    }

    fn run(&mut self) -> Result<&mut Run, Failure> {
        self.run
            .as_mut()
            .ok_or_else(|| Failure::Broken("no scenario is loaded".to_owned()))
    }
}

impl Build for CommandBuild {
    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure> {
        self.run = None;
        let (path, folder) = on_disk(case).map_err(|error| {
            Failure::Broken(format!(
                "the scenario could not be written for the build: {error}"
            ))
        })?;
        let mut process = Process::start(&self.launcher, Some(&path))?;
        process.close_input();
        let line = process.next_record(&["format", "state"])?;
        let line = line.ok_or_else(|| process.ended_early())?;
        let header = Header::from_line(&line).map_err(|error| malformed(&mut process, &error))?;
        let functions = header.functions.len();
        self.run = Some(Run {
            process,
            functions,
            frames_read: 0,
            _folder: folder,
        });
        Ok(header.functions)
    }

    /// The command plays the frames of its scenario's file, whatever is passed here.
    fn step(&mut self, _: &Frame, _: &[Frame]) -> Result<Record, Failure> {
        let Run {
            process,
            functions,
            frames_read,
            ..
        } = self.run()?;
        let line = process
            .next_record(RECORD_KEYS)?
            .ok_or_else(|| process.ended_early())?;
        let record = line.parse::<Record>().and_then(|record| {
            record.validate(*frames_read, *functions)?;
            Ok(record)
        });
        *frames_read += 1;
        record.map_err(|error| malformed(process, &error.at_line(line.number)))
    }

    fn finish(&mut self) -> Result<(), Failure> {
        let timeout = self.launcher.timeout;
        let process = &mut self.run()?.process;
        if process.next_record(RECORD_KEYS)?.is_some() {
            return Err(process.fail("printed more frames than the scenario has"));
        }
        match process.exit_status(timeout) {
            Some(status) if status.success() => {}
            Some(status) => return Err(process.fail(&format!("crashed ({status})"))),
            None => return Err(process.fail("hung: it printed its trace and did not exit")),
        }
        self.run = None;
        self.launcher.saw_success();
        Ok(())
    }

    fn answer(&mut self, _: Hex, _: &Value) -> Result<Value, Failure> {
        Err(Failure::Unsupported(
            "a --build command cannot answer vectors".to_owned(),
        ))
    }
}

/// A build that dies in the middle of a line has crashed, and the broken line is only the symptom.
fn malformed(process: &mut Process, error: &Error) -> Failure {
    match process.exit_status(std::time::Duration::from_millis(100)) {
        Some(status) if !status.success() => process.ended_early(),
        _ => process.fail(&format!("printed a bad trace: {error}")),
    }
}

fn on_disk(case: &Case) -> io::Result<(PathBuf, Option<TempDir>)> {
    if let Some(Source::Disk(path)) = &case.source {
        // Absolute, so that it is never taken for an option.
        return Ok((std::path::absolute(path)?, None));
    }
    let folder = tempfile::Builder::new().prefix("oracle-").tempdir()?;
    let path = folder
        .path()
        .join(case.file_name().replace(['/', '\\', ':'], "-"));
    fs::write(&path, serde_json::to_vec(&case.self_contained())?)?;
    Ok((path, Some(folder)))
}
