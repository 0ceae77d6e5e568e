//! `diff --watch`: asking again whenever the build changes.
//!
//! Each round is a process of its own. So it can be dropped at once, in the midst of blame; it reads
//! the project's files anew; and between rounds nothing holds the build open.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use asheron_builds::{end_all_processes, temporary_folder};
use asheron_formats::{Error, Result};
use asheron_report::text::{bold, dim};
use asheron_results::values::join;
use walkdir::{DirEntry, WalkDir};

use super::output::{Status, print};

/// How often it looks. A build has been written whole once two looks agree.
const PAUSE: Duration = Duration::from_millis(100);

/// The files under some paths, as far as it takes to see that one has changed.
#[derive(PartialEq)]
struct Look(BTreeMap<PathBuf, Stamp>);

#[derive(PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    is_a_program: bool,
}

impl Look {
    /// A linker makes its output executable last.
    fn is_being_linked(&self, path: &Path, earlier: &Look) -> bool {
        let is_a_program = |look: &Look| look.0.get(path).is_some_and(|it| it.is_a_program);
        is_a_program(earlier) && !is_a_program(self)
    }
}

pub(super) struct Watch<'a> {
    pub paths: &'a [PathBuf],
    /// A folder that a round writes to.
    pub output: Option<&'a Path>,
}

impl Watch<'_> {
    /// Runs this process's command line again and again, until it is interrupted.
    pub fn run(&self, memory: Option<PathBuf>) -> Result<Status> {
        if let Some(absent) = self.paths.iter().find(|it| !it.exists()) {
            let cause = "--watch needs a file or a folder that exists: build it first";
            return Err(Error::new(cause).in_file(absent.display()));
        }
        let scratch = temporary_folder().map_err(Error::new)?;
        let memory = memory.unwrap_or_else(|| scratch.path().to_owned());
        let names = join(self.paths.iter().map(|it| it.display()));
        let mut asked = self.look();
        loop {
            let mut round = Some(start_round(&memory).map_err(Error::new)?);
            let mut last = self.look();
            while last == asked {
                if round
                    .take_if(|it| !matches!(it.try_wait(), Ok(None)))
                    .is_some()
                {
                    print(
                        dim(format!(
                            "\nWaiting for {names} to change. Ctrl-C ends this."
                        )) + "\n",
                    )?;
                }
                last = self.look();
            }
            // Waiting closes its input, which ends it.
            round
                .map(|mut it| it.wait())
                .transpose()
                .map_err(Error::new)?;
            let earlier = std::mem::replace(&mut asked, self.look());
            while asked != last
                || self
                    .paths
                    .iter()
                    .any(|it| !it.exists() || asked.is_being_linked(it, &earlier))
            {
                last = std::mem::replace(&mut asked, self.look());
            }
            print(format!("\n{}\n", bold(format!("{names} changed"))))?;
        }
    }

    /// It ends with a pause, which grows with the work, so that a large folder costs little.
    fn look(&self) -> Look {
        let started = Instant::now();
        let output = self.output.and_then(|it| it.canonicalize().ok());
        let is_watched = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_output =
                || entry.file_type().is_dir() && entry.path().canonicalize().ok() == output;
            entry.depth() == 0 || !(is_hidden || is_output())
        };
        let walk = |path| {
            WalkDir::new(path)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_watched)
        };
        let file = |entry: DirEntry| {
            let about = entry.path().metadata().ok().filter(|it| it.is_file())?;
            #[cfg(unix)]
            let is_a_program = std::os::unix::fs::MetadataExt::mode(&about) & 0o111 != 0;
            #[cfg(not(unix))]
            let is_a_program = false;
            let stamp = Stamp {
                size: about.len(),
                modified: about.modified().ok(),
                is_a_program,
            };
            Some((entry.into_path(), stamp))
        };
        let look = Look(
            self.paths
                .iter()
                .flat_map(walk)
                .flatten()
                .filter_map(file)
                .collect(),
        );
        thread::sleep(PAUSE.max(4 * started.elapsed()));
        look
    }
}

fn start_round(memory: &Path) -> io::Result<Child> {
    let words = Vec::from_iter(env::args_os().skip(1));
    let end = words.iter().position(|it| it == "--");
    let (flags, rest) = words.split_at(end.unwrap_or(words.len()));
    let mut command = Command::new(env::current_exe()?);
    command.args(flags).arg("--round").arg(memory).args(rest);
    command.stdin(Stdio::piped()).spawn()
}

/// Ends this round, with its builds, when the watch no longer wants it or is gone.
pub(super) fn end_with_the_watch() {
    thread::spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        end_all_processes(Status::Unanswered as i32)
    });
}
