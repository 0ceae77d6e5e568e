//! `--build`: a command that is given a scenario's path and prints its trace.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use asheron_formats::{Case, Error, Header, Offer, Record, Result, Source, command_line, words_of};
use asheron_scenario::{Frame, Hex};
use serde_json::Value;
use tempfile::TempDir;

use crate::build::{Build, Failure};
use crate::launcher::Launcher;
use crate::process::{FOLDERS, Process, temporary_folder};

const RECORD_KEYS: &[&str] = &["state", "calls"];

impl Launcher {
    /// A command that is given a scenario's path in place of `{}`, and prints its trace. It has no
    /// `hello`, so its user says what it `offers`.
    pub fn command(line: &str, offers: &[Offer], timeout: Duration) -> Result<Arc<Self>> {
        if !line.contains("{}") {
            let example = command_line(["--build", &format!("{line} {{}}")]);
            let cause =
                format!("--build needs {{}} where the scenario's path goes, as in {example}");
            return Err(Error::new(cause));
        }
        let offers = offers.to_vec();
        let make = move |launcher| CommandBuild {
            launcher,
            offers: offers.clone(),
            run: None,
        };
        Ok(Launcher::new(words_of(line)?, timeout, make))
    }
}

struct CommandBuild {
    launcher: Arc<Launcher>,
    offers: Vec<Offer>,
    run: Option<Run>,
}

struct Run {
    process: Process,
    functions: usize,
    frames_read: usize,
    /// Holds a scenario that was not on disk, until the process is gone.
    _folder: Option<TempDir>,
}

impl Build for CommandBuild {
    fn offers(&mut self, offer: Offer) -> bool {
        self.offers.contains(&offer)
    }

    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure> {
        self.run = None;
        <dyn Build>::require_offers(self, case)?;
        let unwritable =
            |error| format!("the scenario could not be written for the build: {error}");
        let (path, folder) = on_disk(case).map_err(unwritable).map_err(Failure::Broken)?;
        let mut process = Process::start(&self.launcher, Some(&path))?;
        process.close_input();
        let line = process.expect_record(&["format", "state"])?;
        let header = Header::from_line(&line).map_err(|error| malformed(&process, &error))?;
        self.run = Some(Run {
            process,
            functions: header.functions.len(),
            frames_read: 0,
            _folder: folder,
        });
        Ok(header.functions)
    }

    /// The command plays the frames of its scenario's file, whatever is passed here.
    fn step(&mut self, _: &Frame, _: &[Frame]) -> Result<Record, Failure> {
        let run = self.run.as_mut().ok_or_else(Failure::not_loaded)?;
        let line = run.process.expect_record(RECORD_KEYS)?;
        let record = line.check_spelling().and_then(|()| line.parse::<Record>());
        let record = record.and_then(|it| it.validated(run.frames_read, run.functions));
        run.frames_read += 1;
        record.map_err(|error| malformed(&run.process, &error.at_line(line.number)))
    }

    fn finish(&mut self) -> Result<(), Failure> {
        let mut run = self.run.take().ok_or_else(Failure::not_loaded)?;
        if run.process.next_record(RECORD_KEYS)?.is_some() {
            return Err(run
                .process
                .fail("printed more frames than the scenario has"));
        }
        match run.process.exit_status(self.launcher.timeout) {
            Some(status) if status.success() => self.launcher.saw_success(),
            Some(_) => return Err(run.process.ended_early()),
            None => {
                return Err(run
                    .process
                    .fail("hung: it printed its trace and did not exit"));
            }
        }
        Ok(())
    }

    fn answer(&mut self, _: Hex, _: &Value) -> Result<Value, Failure> {
        let reason = "a --build command cannot answer vectors";
        Err(Failure::Unsupported(reason.to_owned()))
    }
}

/// A build that dies in the middle of a line has crashed, and the broken line is only the symptom.
fn malformed(process: &Process, error: &Error) -> Failure {
    match process.exit_status(Duration::from_millis(100)) {
        Some(status) if !status.success() => process.ended_early(),
        _ => process.fail(&format!("printed a bad trace: {error}")),
    }
}

fn on_disk(case: &Case) -> io::Result<(PathBuf, Option<TempDir>)> {
    // A build is given frames in place of `keys`, and the tables and the order that a file may leave out.
    if let Some(Source::Disk(path)) = case.source.as_ref().filter(|_| case.needs().is_empty()) {
        // Absolute, so that it is never taken for an option.
        return Ok((std::path::absolute(path)?, None));
    }
    let folder = temporary_folder()?;
    let name = case.file_name().replace(['/', '\\', ':'], "-");
    let path = folder.path().join(name);
    let bytes = serde_json::to_vec(&case.self_contained())?;
    // An interrupt must not clear the folder away under it.
    let _not_ending = FOLDERS.lock().unwrap();
    fs::write(&path, bytes)?;
    Ok((path, Some(folder)))
}
