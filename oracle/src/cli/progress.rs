//! A progress bar on standard error, for work that turns out to be long.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use asheron_analysis::Progress;
use asheron_report::text::Text;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output::print;

/// Work that is over sooner than this shows none.
const QUIET_START: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(250);

/// It shows only on a terminal, and is wiped when it is dropped.
pub(super) struct LateBar {
    pub bar: ProgressBar,
    /// A thread that shows the bar, unless the channel is closed first.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl LateBar {
    /// `legend` is a template of `indicatif`.
    pub fn start(length: usize, legend: &str) -> Self {
        let style = ProgressStyle::with_template(&format!("{{bar:40}} {legend}"));
        let bar = ProgressBar::with_draw_target(Some(length as u64), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is ours"));
        let ((open, closed), shown) = (mpsc::channel(), bar.clone());
        let timer = thread::spawn(move || {
            if closed.recv_timeout(QUIET_START) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.enable_steady_tick(TICK);
            }
        });
        let timer = Some((open, timer));
        LateBar { bar, timer }
    }
}

/// The bars of a run of `diff`: first its inputs, then blame.
pub(super) struct RunBar(Mutex<Option<LateBar>>);

impl RunBar {
    pub fn start(inputs: usize) -> Self {
        RunBar(Mutex::new(Some(LateBar::start(
            inputs,
            "{pos}/{len} files, {eta} left",
        ))))
    }

    pub fn show(&self, progress: Progress<'_>) {
        let mut shown = self.0.lock().unwrap();
        match (progress, &*shown) {
            (Progress::Input(_), Some(LateBar { bar, .. })) => bar.inc(1),
            (Progress::Verdict { frames, .. }, _) => {
                *shown = None;
                let legend = "{pos}/{len} diverged frames accounted for, in {elapsed}";
                *shown = Some(LateBar::start(frames, legend));
            }
            (Progress::Blame { done, total }, Some(LateBar { bar, .. })) => {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
            (_, None) => {}
        }
    }

    /// Prints above it. If that fails, so will the printing of the result, which says so.
    pub fn print(&self, text: Text) {
        if let Some(LateBar { bar, .. }) = &*self.0.lock().unwrap() {
            let _ = bar.suspend(|| print(text));
        }
    }
}

impl Drop for LateBar {
    fn drop(&mut self) {
        if let Some((open, timer)) = self.timer.take() {
            drop(open);
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}
