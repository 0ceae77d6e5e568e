use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use asheron_physics::quirks::Quirk;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::geometry::GeometryArgs;
use super::report::{ReportFormat, Reporting};
use super::{Status, end_builds_on_interrupt, print, print_error};
use crate::compare::{Options, Tolerance};
use crate::diff::diff;
use crate::explain::exhibit;
use crate::read::{Library, find_inputs};
use crate::report::{Baselines, DiffResult, Report, Results, SavedDiff};
use crate::report::{write_changes, write_json, write_text};
use crate::run::{Launcher, find_functions};
use crate::{Error, Result};

/// Work that is over sooner than this shows no progress bar.
const QUIET_START: Duration = Duration::from_millis(400);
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
  oracle diff out/ --report report        also write a page with a row for every function
  oracle diff out/ --baseline known.json  fail only on what is worse than in that result")]
pub struct Args {
    /// Traces, vectors, captures, logs or folders of them, or - for standard input [default: the bundled corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Judge this command, which gets a scenario's path for {} and prints a trace
    #[arg(long, value_name = "'CMD {}'")]
    build: Option<String>,
    /// Judge this command, which speaks the protocol on standard input and output
    #[arg(long, value_name = "CMD", conflicts_with = "build")]
    live: Option<String>,
    /// Seek a trace's scenario here, before beside the trace and in the bundled corpus
    #[arg(long, value_name = "DIR")]
    scenarios: Vec<PathBuf>,
    /// Only the frames that call this function, and its vectors
    #[arg(long, value_name = "NAME|ADDRESS")]
    function: Vec<String>,
    /// Fail on any difference, down to the last bit
    #[arg(long)]
    exact: bool,
    /// Never restart from the other side's state, to show how far the error grows
    #[arg(long)]
    free_run: bool,
    /// Give only the verdicts, without the experiments that find their causes
    #[arg(long)]
    no_blame: bool,
    /// Compare with `physics` as changed by this known bug, which your port keeps on purpose
    #[arg(long, value_name = "QUIRK", value_parser = super::quirks::parse, value_delimiter = ',')]
    allow: Vec<Quirk>,
    /// What counts as close [default: position=5e-4,velocity=2e-4,direction=5e-4,time=1e-5,value=1e-4]
    #[arg(long, value_name = "KIND=AMOUNT,...", conflicts_with = "exact")]
    tolerance: Option<Tolerance>,
    /// The longest that a build may take over one frame, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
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
    geometry: GeometryArgs,
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "expected a number of seconds above 0".to_owned())
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let baselines = Baselines::read(&self.reporting.baseline)?;
        let mut result = self.compare(&self.options()?)?;
        self.print_errors(&result.outcome.errors);
        let report = self.needs_a_report();
        let report = report.then(|| self.make_report(&result, &baselines));
        let report = report.transpose()?;
        result.baseline = (report.as_ref()).and_then(|it| it.builds[0].baseline.clone());
        self.print(&result, report.as_ref())?;
        let outcome = result.outcome;
        let fails = report.map_or(outcome.summary.diverged > 0, |it| it.builds[0].fails());
        Ok(match fails {
            _ if !outcome.errors.is_empty() => Status::Unanswered,
            true => Status::Found,
            false => Status::Clean,
        })
    }

    fn needs_a_report(&self) -> bool {
        matches!(self.format, ReportFormat::Markdown | ReportFormat::Junit)
            || self.report.is_some()
            || !self.reporting.baseline.is_empty()
    }

    fn make_report(&self, result: &DiffResult, baselines: &Baselines) -> Result<Report> {
        let builds = [Results::of_diff(SavedDiff::of(result)?)];
        let mut report = Report::new(&builds, baselines, &self.reporting.source_url)?;
        if let Some(folder) = &self.report {
            self.reporting.save(&mut report, folder)?;
        }
        Ok(report)
    }

    fn print(&self, result: &DiffResult, report: Option<&Report>) -> Result<()> {
        match (self.format, report) {
            (ReportFormat::Json, _) => print(|out| write_json(out, result, JSON_DEPTH)),
            (ReportFormat::Markdown | ReportFormat::Junit, Some(it)) => self.format.print(it),
            _ => print(|mut out| {
                write_text(&mut out, &result.outcome, self.all)?;
                let mut changes = result.baseline.iter();
                changes.try_for_each(|changes| write_changes(out, changes, self.all))
            }),
        }
    }

    /// The options that were given and that `explain` and `shrink` take too.
    fn shared_options(&self) -> Vec<String> {
        let allowed: Vec<_> = self.allow.iter().map(|quirk| quirk.name()).collect();
        let single = [
            ("--build", self.build.clone()),
            ("--live", self.live.clone()),
            ("--allow", (!allowed.is_empty()).then(|| allowed.join(","))),
            ("--tolerance", self.tolerance.map(|it| it.to_string())),
        ];
        let single = (single.into_iter()).filter_map(|(name, value)| Some((name, value?)));
        let folders = self.scenarios.iter().map(|path| ("--scenarios", path));
        let paths = folders.chain(self.geometry.given());
        let paths = paths.map(|(name, path)| (name, path.display().to_string()));
        let words = (single.chain(paths)).flat_map(|(name, value)| [name.to_owned(), value]);
        words.chain(self.exact.then(|| "--exact".into())).collect()
    }

    fn print_errors(&self, errors: &[Error]) {
        let shown = if self.all {
            errors.len()
        } else {
            errors.len().min(ERRORS_SHOWN)
        };
        errors[..shown].iter().for_each(print_error);
        if shown < errors.len() {
            let more = errors.len() - shown;
            print_error(&Error::new(format_args!(
                "and {more} more; --all shows them"
            )));
        }
    }

    fn options(&self) -> Result<Options> {
        let mut functions = Vec::new();
        for name in &self.function {
            functions.extend(find_functions(name)?);
        }
        let build = match (&self.build, &self.live) {
            (Some(line), _) => Some(Launcher::command(line, self.timeout)?),
            (_, Some(line)) => Some(Launcher::live(line, self.timeout)?),
            _ => None,
        };
        let tolerance = self.tolerance.unwrap_or_default();
        Ok(Options {
            exact: self.exact,
            free_run: self.free_run,
            no_blame: self.no_blame,
            allowed: self.allow.iter().copied().collect(),
            tolerance,
            functions,
            build,
            for_report: self.format == ReportFormat::Json || self.needs_a_report(),
            ..Options::default()
        })
    }

    fn compare(&self, options: &Options) -> Result<DiffResult> {
        // A misspelt folder would otherwise fall back on the bundled scenarios of the same names.
        if let Some(folder) = self.scenarios.iter().find(|folder| !folder.is_dir()) {
            return Err(
                Error::new("--scenarios needs a folder that exists").in_file(folder.display())
            );
        }
        if options.build.is_some() {
            end_builds_on_interrupt()?;
        }
        let library = Library::new(self.scenarios.clone()).with_atlas(self.geometry.atlas()?);
        let sources = find_inputs(&self.paths, options.build.is_some());

        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} files, {eta} left")
            .map_err(Error::new)?;
        let bar =
            ProgressBar::with_draw_target(Some(sources.len() as u64), ProgressDrawTarget::hidden())
                .with_style(style);
        let started = Instant::now();
        let on_done = || {
            if bar.is_hidden() && started.elapsed() > QUIET_START {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        };
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get));
        let threads = threads.build().map_err(Error::new)?;
        let outcome = threads.install(|| diff(sources, &library, options, on_done));
        bar.finish_and_clear();
        let is_only_a_gate = matches!(self.format, ReportFormat::Text | ReportFormat::Junit);
        let exhibits = match self.report.is_some() || !is_only_a_gate {
            true => threads.install(|| exhibit::of_causes(&outcome, options)),
            false => Vec::new(),
        };
        Ok(DiffResult {
            outcome,
            build: self.build.clone().or(self.live.clone()),
            options: self.shared_options(),
            baseline: None,
            exhibits,
        })
    }
}
