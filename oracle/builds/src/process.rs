//! A child process that cannot hang, flood or outlive the oracle.

use std::collections::{HashMap, VecDeque};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::vec;

use asheron_formats::{Line, Lines, Result, pause_writing};
use process_wrap::std::{ChildWrapper, CommandWrap};
use serde::de::IgnoredAny;

use crate::build::Failure;
use crate::launcher::Launcher;

/// The most log text that may come between two records.
const MAX_LOG_BYTES: usize = 16 << 20;
/// How many batches of lines the child may write ahead of their being read.
const BATCHES_AHEAD: usize = 64;
const STDERR_TAIL_BYTES: usize = 4000;
const STDERR_TAIL_LINES: usize = 30;
/// How long a child has to exit by itself, and its pipes to empty.
const GRACE: Duration = Duration::from_millis(500);

type Child = Mutex<Box<dyn ChildWrapper>>;

/// Children lead their own process groups, so the terminal's Ctrl-C does not reach them.
static CHILDREN: Mutex<Vec<Weak<Child>>> = Mutex::new(Vec::new());

/// The temporary folders that may still be there.
pub static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// One that is removed when it is dropped, and by an interrupt.
pub fn temporary_folder() -> std::io::Result<tempfile::TempDir> {
    let mut folders = FOLDERS.lock().unwrap();
    let folder = tempfile::Builder::new().prefix("oracle-").tempdir()?;
    folders.retain(|folder| folder.exists());
    folders.push(folder.path().to_owned());
    Ok(folder)
}

/// Ends every build that is running, with all that it started, and then the oracle itself. It leaves
/// no temporary file.
pub fn end_all_processes(status: i32) -> ! {
    // The locks are held to the end, so that no other thread makes one more of anything, or takes
    // the end of a build for a crash.
    let _paused = pause_writing();
    let (folders, children) = (FOLDERS.lock().unwrap(), CHILDREN.lock().unwrap());
    let children: Vec<_> = children.iter().filter_map(Weak::upgrade).collect();
    let mut children: Vec<_> = children.iter().map(|it| it.lock().unwrap()).collect();
    children.iter_mut().for_each(|child| kill(child.as_mut()));
    for folder in folders.iter() {
        let _ = std::fs::remove_dir_all(folder);
    }
    std::process::exit(status)
}

pub struct Process {
    launcher: Arc<Launcher>,
    child: Arc<Child>,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<Result<Line>>>,
    /// The rest of the last batch.
    unread: vec::IntoIter<Result<Line>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub fn start(launcher: &Arc<Launcher>, scenario: Option<&Path>) -> Result<Self, Failure> {
        let words = launcher.words(scenario)?;
        let mut command = CommandWrap::with_new(&words[0], |command| {
            command.args(&words[1..]).stdin(Stdio::piped());
            command.stdout(Stdio::piped()).stderr(Stdio::piped());
            if let Some(folder) = launcher.folder.get() {
                command.current_dir(folder);
            }
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            command.wrap(process_wrap::std::CreationFlags(CREATE_NEW_PROCESS_GROUP));
            command.wrap(process_wrap::std::JobObject);
        }

        let mut children = CHILDREN.lock().unwrap();
        let mut child = command.spawn().map_err(|error| {
            let why = format!("{:?} could not be started: {error}", words[0]);
            launcher.give_up(why.clone());
            Failure::Broken(format!("the build {why}"))
        })?;

        let mut stdin = child.stdin().take().expect("piped");
        let (input, requests) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || requests.iter().try_for_each(|it| stdin.write_all(&it)));

        let stdout = child.stdout().take().expect("piped");
        let (batches, output) = mpsc::sync_channel(BATCHES_AHEAD);
        let pass_on = move |batch| batches.send(batch).is_ok();
        thread::spawn(move || Lines::of_stream(stdout).batches().all(pass_on));

        let (pipe, stderr) = (child.stderr().take().expect("piped"), Arc::default());
        let tail = Arc::clone(&stderr);
        let stderr_reader = thread::spawn(move || keep_tail(pipe, &tail));

        let child = Arc::new(Mutex::new(child));
        children.retain(|child| child.strong_count() > 0);
        children.push(Arc::downgrade(&child));
        Ok(Process {
            launcher: launcher.clone(),
            child,
            input: Some(input),
            output,
            unread: Vec::new().into_iter(),
            stderr,
            stderr_reader,
        })
    }

    /// Never blocks. If the child is gone, the next read says so.
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes);
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The next line that is a JSON object with one of `keys`, or `None` once the output ends.
    /// Other lines are the build's own log.
    pub fn next_record(&mut self, keys: &[&str]) -> Result<Option<Line>, Failure> {
        let started = Instant::now();
        let mut log_bytes = 0;
        let mut exited = false;
        while started.elapsed() < self.launcher.timeout {
            let line = match self.next_line() {
                Ok(Ok(line)) => line,
                Ok(Err(error)) => {
                    return Err(self.fail(&format!("flooded its output: {}", error.cause)));
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                // Something that the child started may hold the pipe open after its death.
                Err(RecvTimeoutError::Timeout) if exited => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {
                    exited = self.exit_status(Duration::ZERO).is_some();
                    continue;
                }
            };
            if is_record(&line, keys) {
                return Ok(Some(line));
            }
            self.launcher.saw_log_line(&line.text);
            // A line costs more than its bytes, so that a flood of short ones is cut off as soon.
            log_bytes += line.text.len().max(64);
            if log_bytes > MAX_LOG_BYTES {
                let megabytes = MAX_LOG_BYTES >> 20;
                return Err(self.fail(&format!("flooded its output: {megabytes} MB and no record")));
            }
        }
        self.launcher.saw_hang();
        let seconds = self.launcher.timeout.as_secs_f64();
        Err(self.fail(&format!(
            "hung: it timed out after {seconds} s (see --timeout)"
        )))
    }

    fn next_line(&mut self) -> Result<Result<Line>, RecvTimeoutError> {
        loop {
            if let Some(line) = self.unread.next() {
                return Ok(line);
            }
            let batch = self.output.recv_timeout(GRACE.min(self.launcher.timeout));
            self.unread = batch?.into_iter();
        }
    }

    /// The same as [`next_record`](Self::next_record), where the output must not end yet.
    pub fn expect_record(&mut self, keys: &[&str]) -> Result<Line, Failure> {
        self.next_record(keys)?.ok_or_else(|| self.ended_early())
    }

    /// Waits up to `patience` for the child to exit.
    pub fn exit_status(&self, patience: Duration) -> Option<ExitStatus> {
        poll(patience, || {
            let mut child = self.child.lock().unwrap();
            // A job has no status until all that the child started has ended too.
            #[cfg(windows)]
            let child = child.inner_mut();
            child.try_wait().ok().flatten()
        })
    }

    /// The failure of a child whose output ended before it should have.
    pub fn ended_early(&self) -> Failure {
        match self.exit_status(GRACE) {
            Some(status) if status.success() => self.fail("stopped early (exit status: 0)"),
            Some(status) => self.fail(&format!("crashed ({status})")),
            None => self.fail("stopped early: it closed its output"),
        }
    }

    /// Ends the child, and says that it did `what`, with the end of its standard error.
    pub fn fail(&self, what: &str) -> Failure {
        kill(self.child.lock().unwrap().as_mut());
        poll(GRACE, || self.stderr_reader.is_finished().then_some(()));
        let mut tail = self.stderr.lock().unwrap();
        let tail = String::from_utf8_lossy(tail.make_contiguous());
        let lines: Vec<_> = tail.trim().lines().collect();
        let mut message = format!("the build {what}");
        if !lines.is_empty() {
            message.push_str("\n  its standard error ended with:");
        }
        for line in &lines[lines.len().saturating_sub(STDERR_TAIL_LINES)..] {
            message += &format!("\n  | {line}");
        }
        Failure::Broken(message)
    }
}

fn kill(child: &mut dyn ChildWrapper) {
    // Either fails only where nothing is left to end.
    let _ = child.start_kill();
    let _ = child.wait();
}

impl Drop for Process {
    fn drop(&mut self) {
        // The end of its input asks a live build to exit, which lets it flush its own logs.
        self.close_input();
        self.exit_status(GRACE);
        kill(self.child.lock().unwrap().as_mut());
    }
}

/// A damaged record counts as one, so that it is reported and not passed over.
fn is_record(line: &Line, keys: &[&str]) -> bool {
    let is_key = |word: &str| keys.contains(&word);
    if !line.text.trim_start().starts_with('{') {
        return false;
    }
    let mut strings = line.text.split('"').skip(1).step_by(2);
    // Most records show what they are at once, which saves parsing them twice.
    if strings.next().is_some_and(is_key) {
        return true;
    }
    match line.parse::<HashMap<String, IgnoredAny>>() {
        Ok(object) => object.keys().any(|key| is_key(key)),
        Err(_) => strings.any(is_key),
    }
}

fn poll<T>(patience: Duration, mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let found = check();
        if found.is_some() || started.elapsed() >= patience {
            return found;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

fn keep_tail(mut pipe: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; STDERR_TAIL_BYTES];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        let mut tail = tail.lock().unwrap();
        tail.extend(&buffer[..length]);
        let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
        tail.drain(..excess);
    }
}
