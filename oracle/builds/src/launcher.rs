//! A user's command, and what is learnt about it over all the times that it is started.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use asheron_formats::{Error, Layer, Result};

use crate::build::{Build, Failure};
use crate::command::CommandBuild;
use crate::live::LiveBuild;
use crate::port::{MakePort, Port, PortBuild};

/// A build that hangs on everything would otherwise cost an hour of time-outs.
const MAX_HANGS: usize = 6;
/// One that fails on everything would cost minutes of restarts, for the same error each time.
const MAX_FAILURES: usize = 20;

enum Kind {
    Command,
    Live,
    InProcess(MakePort),
}

/// Makes builds from a command line or a [`Port`]: one for each thread that wants one.
pub struct Launcher {
    words: Vec<String>,
    kind: Kind,
    layers: OnceLock<Vec<Layer>>,
    /// The longest wait for one record.
    pub timeout: Duration,
    first_log_line: OnceLock<String>,
    hangs: AtomicUsize,
    failures: AtomicUsize,
    has_finished: AtomicBool,
    given_up: OnceLock<String>,
}

impl Launcher {
    /// A command that is given a scenario's path in place of `{}`, and prints its trace.
    pub fn command(line: &str, timeout: Duration) -> Result<Arc<Self>> {
        if !line.contains("{}") {
            return Err(Error::new(format_args!(
                "--build needs {{}} where the scenario's path goes, as in '{line} {{}}'"
            )));
        }
        Ok(Launcher::new(words_of(line)?, Kind::Command, timeout))
    }

    /// A command that speaks the protocol on its standard input and output.
    pub fn live(line: &str, timeout: Duration) -> Result<Arc<Self>> {
        Ok(Launcher::new(words_of(line)?, Kind::Live, timeout))
    }

    /// A port in this process. Nothing can end one that hangs.
    pub fn in_process<P: Port + Send + 'static>(
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Arc<Self> {
        let kind = Kind::InProcess(Arc::new(move || Box::new(make())));
        Launcher::new(Vec::new(), kind, Duration::MAX)
    }

    fn new(words: Vec<String>, kind: Kind, timeout: Duration) -> Arc<Self> {
        Arc::new(Launcher {
            words,
            kind,
            layers: OnceLock::new(),
            timeout,
            first_log_line: OnceLock::new(),
            hangs: AtomicUsize::new(0),
            failures: AtomicUsize::new(0),
            has_finished: AtomicBool::new(false),
            given_up: OnceLock::new(),
        })
    }

    /// A build whose process starts when it is first needed, and again after a crash.
    pub fn build(self: &Arc<Self>) -> Box<dyn Build> {
        match &self.kind {
            Kind::Command => Box::new(CommandBuild::new(self.clone())),
            Kind::Live => Box::new(LiveBuild::new(self.clone())),
            Kind::InProcess(make) => Box::new(PortBuild::new(self.clone(), make.clone())),
        }
    }

    /// The layers that the build has declared as its own, the lowest first, if it has.
    pub fn layers(&self) -> Option<Vec<Layer>> {
        self.layers.get().cloned()
    }

    /// The one note about log lines among the build's records, if it wrote any.
    pub fn note(&self) -> Option<String> {
        let line = self.first_log_line.get()?;
        Some(format!(
            "the build's own log lines were passed over; the first was {line:?}"
        ))
    }

    /// The program and its arguments. A path stays inside its word, whatever it holds.
    pub fn words(&self, scenario: Option<&Path>) -> Result<Vec<OsString>, Failure> {
        if let Some(reason) = self.given_up.get() {
            return Err(Failure::Unsupported(format!(
                "not run, since the build {reason}"
            )));
        }
        let fill = |word: &String| match scenario {
            Some(path) => {
                let pieces: Vec<OsString> = word.split("{}").map(Into::into).collect();
                pieces.join(path.as_os_str())
            }
            None => word.into(),
        };
        Ok(self.words.iter().map(fill).collect())
    }

    pub fn saw_log_line(&self, line: &str) {
        self.first_log_line
            .get_or_init(|| line.chars().take(120).collect());
    }

    pub fn saw_layers(&self, own: &[Layer]) {
        let in_order = Layer::ALL.iter().copied().filter(|it| own.contains(it));
        self.layers.get_or_init(|| in_order.collect());
    }

    pub fn saw_hang(&self) {
        let hangs = self.hangs.fetch_add(1, Ordering::Relaxed) + 1;
        if hangs >= MAX_HANGS && !self.has_finished.load(Ordering::Relaxed) {
            self.give_up(format!("hung {MAX_HANGS} times without once finishing"));
        }
    }

    /// A scenario ended in an error of the build's.
    pub fn saw_failure(&self) {
        let failures = self.failures.fetch_add(1, Ordering::Relaxed) + 1;
        if failures >= MAX_FAILURES && !self.has_finished.load(Ordering::Relaxed) {
            self.give_up(format!(
                "failed {MAX_FAILURES} times without once finishing"
            ));
        }
    }

    pub fn saw_success(&self) {
        self.has_finished.store(true, Ordering::Relaxed);
    }

    pub fn give_up(&self, reason: String) {
        self.given_up.get_or_init(|| reason);
    }
}

fn words_of(line: &str) -> Result<Vec<String>> {
    let words = split(line)?;
    if words.is_empty() {
        return Err(Error::new("the build's command is empty"));
    }
    Ok(words)
}

#[cfg(not(windows))]
fn split(line: &str) -> Result<Vec<String>> {
    shell_words::split(line).map_err(|error| Error::new(format_args!("{error} in {line:?}")))
}

/// By Windows' own rules, under which a backslash in a path is no escape.
#[cfg(windows)]
fn split(line: &str) -> Result<Vec<String>> {
    Ok(winsplit::split(line))
}
