//! A progress bar on standard error, for work that turns out to be long.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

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

impl Drop for LateBar {
    fn drop(&mut self) {
        if let Some((open, timer)) = self.timer.take() {
            drop(open);
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}
