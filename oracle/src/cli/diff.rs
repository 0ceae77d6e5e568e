use std::path::PathBuf;
use std::sync::Mutex;

use asheron_analysis::{Progress, diff};
use asheron_engine::compare::Options;
use asheron_formats::{Error, Result};
use asheron_report::terminal::{write_diff, write_early_verdict};
use asheron_report::text::Text;
use asheron_report::{
    BuildResults, Report, complete_score, into_builds, keep_piped_traces, shallow_json,
};
use asheron_results::DiffResult;

use super::judging::threads;
use super::news::News;
use super::output::{Status, print, print_data, print_error};
use super::progress::RunBar;
use super::project::Project;
use super::question::Question;
use super::report::{ReportFormat, Reporting};
use super::watch::{Watch, end_with_the_watch};

const ERRORS_SHOWN: usize = 20;
/// Down to the fields of a check.
const JSON_DEPTH: usize = 5;

/// Compare traces, vectors or a build with retail's behaviour
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle diff                             do what oracle.toml says, or else check the oracle itself
  oracle diff out/                        check the traces that your build wrote
  oracle diff --build \"myport trace {}\"   run your build on each bundled scenario
  oracle diff --live \"myport serve\"       the same, over the protocol
  oracle diff --watch out/myport          in a project, ask again after each build
  oracle diff ledge-02 --live \"...\"       only one of them
  oracle diff out/ --report report        also write a page with a row for every function
  oracle diff out/ --baseline last.json   fail only on what is worse than in that result")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// Ask again whenever this file or folder changes, first what failed
    #[arg(long, value_name = "PATH")]
    watch: Vec<PathBuf>,
    /// Be one round of a watch, which keeps its memory in this folder
    #[arg(long, hide = true)]
    round: Option<PathBuf>,
    /// Give only the verdicts, without the experiments that find their causes
    #[arg(long)]
    no_blame: bool,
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
}

impl Args {
    pub(super) fn run(mut self, project: &Project) -> Result<Status> {
        self.question.prefer_stored_results(project);
        if self.round.is_some() {
            end_with_the_watch();
        } else if !self.watch.is_empty() {
            self.question.require_files("--watch")?;
            let (paths, output) = (&self.watch, self.report.as_deref());
            return Watch { paths, output }.run(project.memory_folder());
        }
        (self.report.as_deref()).map_or(Ok(()), Report::require_room)?;
        if self.format == ReportFormat::Json && project.gave("baseline") {
            // The shell has emptied it, if it is being written again.
            let is_empty = |it: &PathBuf| it.metadata().is_ok_and(|it| it.len() == 0);
            self.reporting.baseline.retain(|it| !is_empty(it));
        }
        let baselines = self.reporting.baselines()?;
        let baselines = into_builds(&baselines)?;
        let mut result = self.compare(project)?;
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

    fn options(&self, project: &Project) -> Result<Options> {
        let options = self.question.options(project)?;
        Ok(Options {
            no_blame: self.no_blame,
            for_report: options.for_report
                || self.format == ReportFormat::Json
                || self.needs_a_report(),
            pictures: self.report.is_some()
                || !matches!(self.format, ReportFormat::Text | ReportFormat::Junit),
            ..options
        })
    }

    fn compare(&self, project: &Project) -> Result<DiffResult> {
        let Question {
            paths,
            judging,
            jobs,
            ..
        } = &self.question;
        let (mut options, library) = (self.options(project)?, judging.library()?);
        let sources = self.question.sources();
        let folder = self.round.clone().or(project.memory_folder());
        let news = folder.map(|folder| {
            let names = sources.iter().flatten().map(ToString::to_string).collect();
            News::new(self.question.memory(&folder, &options), names)
        });
        options.first = news.iter().flat_map(News::failed_before).collect();

        let (bar, news) = (RunBar::start(sources.len()), Mutex::new(news));
        let is_text = self.format == ReportFormat::Text;
        let tell = |progress: Progress<'_>| {
            match (progress, &mut *news.lock().unwrap()) {
                (Progress::Input(input), Some(news)) => match news.of(input) {
                    text if is_text && self.round.is_some() => bar.print(text),
                    _ => {}
                },
                (
                    Progress::Verdict {
                        diverged, checks, ..
                    },
                    _,
                ) if is_text => {
                    bar.print(Text::of(|out| write_early_verdict(out, diverged, checks)));
                }
                _ => {}
            }
            bar.show(progress);
        };
        let mut result =
            threads(*jobs)?.install(|| diff(sources.clone(), &library, &options, tell));
        result.note_left_out(library.left_out(paths, &sources));
        result.build = judging.command().cloned();
        result.options = judging.words(project);
        result.note_folder(project.is_in_use());
        complete_score(&mut result);
        if let Some(news) = &mut *news.lock().unwrap() {
            news.memory.exchange(&mut result);
        }
        Ok(result)
    }
}
