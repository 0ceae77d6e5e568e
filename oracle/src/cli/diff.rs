use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;

use asheron_analysis::{Progress, diff};
use asheron_engine::compare::Options;
use asheron_formats::{Error, Result, find_inputs};
use asheron_report::terminal::{write_diff, write_early_verdict};
use asheron_report::text::Text;
use asheron_report::{BuildResults, Report, into_builds, keep_piped_traces, shallow_json};
use asheron_results::{DiffResult, find_functions};

use super::judging::{Judging, threads};
use super::output::{Status, print, print_data, print_error};
use super::progress::LateBar;
use super::report::{ReportFormat, Reporting};

const ERRORS_SHOWN: usize = 20;
/// Down to the fields of a check.
const JSON_DEPTH: usize = 5;

/// Compare traces, vectors or a build with retail's behaviour
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle diff                             check `physics` against the bundled corpus
  oracle diff out/                        check the traces that your build wrote
  oracle diff --build 'myport trace {}'   run your build on each bundled scenario
  oracle diff --live 'myport serve'       the same, over the protocol
  oracle diff ledge-02 --live '...'       only one of them
  oracle diff out/ --report report        also write a page with a row for every function
  oracle diff out/ --baseline known.json  fail only on what is worse than in that result")]
pub struct Args {
    /// Traces, vectors, captures, logs or folders of them, - for standard input, or for a build a bundled scenario's name [default: the bundled corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the frames that call this function, and its vectors
    #[arg(long, value_name = "NAME|ADDRESS")]
    function: Vec<String>,
    /// Never restart from the other side's state, to show how far the error grows
    #[arg(long)]
    free_run: bool,
    /// Give only the verdicts, without the experiments that find their causes
    #[arg(long)]
    no_blame: bool,
    /// How many inputs, and so builds, run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Show every divergence in full, and every error and skipped name
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Also write a report here, as `oracle report` does
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        (self.report.as_deref()).map_or(Ok(()), Report::require_room)?;
        let baselines = self.reporting.baselines()?;
        let baselines = into_builds(&baselines)?;
        let mut result = self.compare(&self.options()?)?;
        self.print_errors(&result.errors);
        if let Some(folder) = &self.report {
            keep_piped_traces(&mut result, folder)?;
        }
        let mut report = None;
        if self.needs_a_report() {
            let builds = [BuildResults::of_diff(&result)];
            let made = Report::new(&builds, &baselines, &self.reporting.source_url)?;
            let report = report.insert(made);
            if let Some(folder) = &self.report {
                self.reporting.save(report, folder)?;
            }
            result.baseline = report.builds[0].baseline.clone();
            result.conclude();
        }
        match (self.format, report) {
            (ReportFormat::Json, _) => print_data(&shallow_json(&result, JSON_DEPTH))?,
            (ReportFormat::Markdown | ReportFormat::Junit, Some(it)) => self.format.print(&it)?,
            _ => print(Text::of(|out| write_diff(out, &result, self.all)))?,
        }
        Ok(result.outcome.into())
    }

    fn needs_a_report(&self) -> bool {
        matches!(self.format, ReportFormat::Markdown | ReportFormat::Junit)
            || self.report.is_some()
            || !self.reporting.baseline.is_empty()
    }

    fn print_errors(&self, errors: &[Error]) {
        let shown = if self.all { usize::MAX } else { ERRORS_SHOWN };
        errors.iter().take(shown).for_each(print_error);
        if let more @ 1.. = errors.len().saturating_sub(shown) {
            print_error(format!("and {more} more; --all shows them"));
        }
    }

    fn options(&self) -> Result<Options> {
        let mut functions = Vec::new();
        for name in &self.function {
            functions.extend(find_functions(name)?);
        }
        Ok(Options {
            free_run: self.free_run,
            no_blame: self.no_blame,
            functions,
            for_report: self.format == ReportFormat::Json || self.needs_a_report(),
            pictures: self.report.is_some()
                || !matches!(self.format, ReportFormat::Text | ReportFormat::Junit),
            ..self.judging.options()?
        })
    }

    fn compare(&self, options: &Options) -> Result<DiffResult> {
        let library = self.judging.library()?;
        let sources = find_inputs(&self.paths, options.build.is_some());

        let threads = threads(self.jobs)?;
        let bar = LateBar::start(sources.len(), "{pos}/{len} files, {eta} left");
        let bar = Mutex::new(Some(bar));
        let tell = |progress| self.show(progress, &mut bar.lock().unwrap());
        let mut result = threads.install(|| diff(sources.clone(), &library, options, tell));
        result.note_left_out(library.left_out(&self.paths, &sources));
        result.build = self.judging.command().cloned();
        result.options = self.judging.words();
        result.note_folder();
        Ok(result)
    }

    fn show(&self, progress: Progress, shown: &mut Option<LateBar>) {
        match (progress, &*shown) {
            (Progress::Input, Some(LateBar { bar, .. })) => bar.inc(1),
            (
                Progress::Verdict {
                    diverged,
                    checks,
                    frames,
                },
                _,
            ) => {
                *shown = None;
                if self.format == ReportFormat::Text {
                    // If this cannot be printed, neither can the result, which says so.
                    let _ = print(Text::of(|out| write_early_verdict(out, diverged, checks)));
                }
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
}
