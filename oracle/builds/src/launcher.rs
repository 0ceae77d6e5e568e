//! A user's command, and what is learnt about it over all the times that it is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use asheron_formats::{Case, Layer};

use crate::build::{Build, Failure};

/// A build that hangs on everything would otherwise cost an hour of time-outs.
const MAX_HANGS: usize = 6;
/// One that fails on everything would cost minutes of restarts, for the same error each time.
const MAX_FAILURES: usize = 20;

type MakeBuild = dyn Fn(Arc<Launcher>) -> Box<dyn Build> + Send + Sync;

/// Makes builds from a command line or a port: one for each thread that wants one.
pub struct Launcher {
    words: Vec<String>,
    make: Box<MakeBuild>,
    /// The longest wait for one record.
    pub(crate) timeout: Duration,
    /// Where it runs, if not in the current folder.
    pub(crate) folder: OnceLock<PathBuf>,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    layers: OnceLock<Vec<Layer>>,
    first_log_line: OnceLock<String>,
    hangs: AtomicUsize,
    failures: AtomicUsize,
    has_finished: AtomicBool,
    given_up: OnceLock<String>,
}

impl Launcher {
    pub(crate) fn new<B: Build + 'static>(
        words: Vec<String>,
        timeout: Duration,
        make: impl Fn(Arc<Launcher>) -> B + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Launcher {
            words,
            make: Box::new(move |launcher| Box::new(make(launcher))),
            timeout,
            folder: OnceLock::new(),
            seen: Seen::default(),
        })
    }

    /// Has the command run in this folder, which is given by its whole path.
    pub fn run_in(&self, folder: &Path) {
        self.folder.get_or_init(|| folder.to_owned());
    }

    /// A build whose process starts when it is first needed, and again after a crash.
    pub fn build(self: &Arc<Self>) -> Box<dyn Build> {
        (self.make)(self.clone())
    }

    /// The layers that the build has declared as its own, the lowest first, if it has.
    pub fn layers(&self) -> Option<Vec<Layer>> {
        self.seen.layers.get().cloned()
    }

    /// Whether the build declares its layers, and this is not among them.
    pub fn lacks(&self, layer: Layer) -> bool {
        let own = self.seen.layers.get().filter(|own| !own.is_empty());
        self.is_running() && own.is_some_and(|own| !own.contains(&layer))
    }

    /// Whether the scenario needs a layer that the build lacks, so that to decline it after
    /// `played` frames is no skip. A build that has played a frame has accepted the world.
    pub fn may_decline(&self, case: &Case, played: usize) -> bool {
        let world = &case.world.file;
        let has_shapes = case.objects().count() + world.buildings().count() + world.cells.len() > 0;
        let seen = if played == 0 { usize::MAX } else { played + 1 };
        let is_steered = case.scenario.frames.iter().take(seen).any(|it| {
            it.interpolate_to.is_some() || it.constrain_to.is_some() || it.stick_to_object.is_some()
        });
        self.lacks(Layer::Transition)
            || (played == 0 && has_shapes && self.lacks(Layer::Shapes))
            || (is_steered && self.lacks(Layer::Motion))
    }

    /// Whether each scenario costs the start of a process.
    pub fn starts_for_each_case(&self) -> bool {
        self.words.iter().any(|word| word.contains("{}"))
    }

    /// Whether it has not been given up.
    pub fn is_running(&self) -> bool {
        self.seen.given_up.get().is_none()
    }

    /// The one note about log lines among the build's records, if it wrote any.
    pub fn note(&self) -> Option<String> {
        let line = self.seen.first_log_line.get()?;
        Some(format!(
            "the build's own log lines were passed over; the first was {line:?}"
        ))
    }

    /// The program and its arguments. A path stays inside its word, whatever it holds.
    pub fn words(&self, scenario: Option<&Path>) -> Result<Vec<OsString>, Failure> {
        if let Some(reason) = self.seen.given_up.get() {
            let reason = format!("not run, since the build {reason}");
            return Err(Failure::Unsupported(reason));
        }
        let fill = |word: &String| match scenario {
            Some(path) => {
                let pieces: Vec<OsString> = word.split("{}").map(Into::into).collect();
                pieces.join(path.as_os_str())
            }
            None => word.into(),
        };
        let mut words: Vec<_> = self.words.iter().map(fill).collect();
        // Systems differ in which folder they seek a relative program from.
        if let Some((folder, program)) = self.folder.get().zip(words.first_mut()) {
            let path = folder.join(&*program);
            if path.is_file() || Path::new(program).components().count() > 1 {
                *program = path.into();
            }
        }
        Ok(words)
    }

    pub(crate) fn saw_log_line(&self, line: &str) {
        let start = || line.chars().take(120).collect();
        self.seen.first_log_line.get_or_init(start);
    }

    pub fn saw_layers(&self, own: &[Layer]) {
        let in_order = Layer::ALL.iter().copied().filter(|it| own.contains(it));
        self.seen.layers.get_or_init(|| in_order.collect());
    }

    pub(crate) fn saw_hang(&self) {
        self.count(&self.seen.hangs, MAX_HANGS, "hung");
    }

    /// A scenario ended in an error of the build's.
    pub fn saw_failure(&self) {
        self.count(&self.seen.failures, MAX_FAILURES, "failed");
    }

    fn count(&self, times: &AtomicUsize, most: usize, what: &str) {
        let times = times.fetch_add(1, Ordering::Relaxed) + 1;
        if times >= most && !self.seen.has_finished.load(Ordering::Relaxed) {
            self.give_up(format!("{what} {most} times without once finishing"));
        }
    }

    pub fn saw_success(&self) {
        self.seen.has_finished.store(true, Ordering::Relaxed);
    }

    pub fn give_up(&self, reason: String) {
        self.seen.given_up.get_or_init(|| reason);
    }
}
