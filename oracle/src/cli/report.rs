use std::path::{Path, PathBuf};

use asheron_formats::Result;
use asheron_hunt::draw_findings;
use asheron_report::terminal::write_report;
use asheron_report::text::Text;
use asheron_report::{
    NamedResult, Report, SOURCE_URL, into_builds, junit, keep_piped_traces, markdown,
};
use asheron_results::{AnyResult, Outcome};
use clap::ValueEnum;

use super::output::{Status, print, print_error, print_note};

/// Turn results of `diff` and `hunt` into a page with a row for every retail function
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle diff out/ --format json > today.json          save a result
  oracle report today.json -o report                   then open report/index.html
  oracle report today.json found/ -o report            with the findings of `hunt -o found`
  oracle report ours=a.json theirs=b.json -o report    two builds, side by side
  oracle report today.json -o report --baseline yesterday.json
                                                       fail only on what has become worse")]
pub struct Args {
    /// What `diff` or `hunt` printed with --format json, or a hunt's folder. Those of one NAME are merged
    #[arg(value_name = "[NAME=]RESULT", required = true)]
    results: Vec<PathBuf>,
    /// Where index.html, report.md and report.json go
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// What is printed
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Pass even if some of what was asked could not be checked
    #[arg(long)]
    allow_skips: bool,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum ReportFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Junit,
}

/// What `diff` and `report` share.
#[derive(clap::Args)]
pub(super) struct Reporting {
    /// Show what changed since this result, and fail only on what is worse
    #[arg(long, value_name = "RESULT")]
    pub baseline: Vec<PathBuf>,
    /// Where a report's functions link to, with {file} under physics/src and {line} [default: inside the page]
    #[arg(long, value_name = "URL", default_value = SOURCE_URL, hide_default_value = true)]
    pub source_url: String,
    /// Write a report even if some inputs could not be checked
    #[arg(long)]
    partial: bool,
}

impl Reporting {
    pub fn baselines(&self) -> Result<Vec<NamedResult>> {
        let paths = self.baseline.iter();
        paths.map(|path| NamedResult::read_baseline(path)).collect()
    }

    /// A run that went wrong must not take the place of the last good one.
    pub fn save(&self, report: &Report, folder: &Path) -> Result<()> {
        if self.partial || report.builds.iter().all(|build| build.errors.is_empty()) {
            report.save(folder)?;
            let page = folder.join("index.html");
            print_note(format_args!("wrote {}", page.display()));
        } else {
            print_note("no report is written of a run with errors, unless --partial is given");
        }
        Ok(())
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        Report::require_room(&self.output)?;
        let mut results = Vec::new();
        for path in &self.results {
            let mut given = NamedResult::read(path)?;
            match &mut given.result {
                AnyResult::Diff(diff) => {
                    diff.allow_skips |= self.allow_skips;
                    keep_piped_traces(diff, &self.output)?;
                }
                AnyResult::Hunt(hunt) => {
                    hunt.allow_skips |= self.allow_skips;
                    draw_findings(hunt, &given.source);
                }
            }
            results.push(given);
        }
        let (builds, baselines) = (into_builds(&results)?, self.reporting.baselines()?);
        let baselines = into_builds(&baselines)?;
        let report = Report::new(&builds, &baselines, &self.reporting.source_url)?;
        self.reporting.save(&report, &self.output)?;
        self.format.print(&report)?;

        let builds = || report.builds.iter();
        if let Some(build) = builds().find(|build| !build.errors.is_empty()) {
            let (name, first) = (&build.name, &build.errors[0]);
            let cause = format!("not everything could be checked in {name:?}: {first}");
            print_error(cause);
            return Ok(Status::Unanswered);
        }
        let has = |outcome| builds().any(|build| build.outcome == outcome);
        Ok(Outcome::of(has(Outcome::Failed), has(Outcome::Incomplete)).into())
    }
}

impl ReportFormat {
    pub fn print(self, report: &Report) -> Result<()> {
        print(match self {
            ReportFormat::Text => Text::of(|out| write_report(out, report)).to_string(),
            ReportFormat::Json => report.json(),
            ReportFormat::Markdown => markdown(report),
            ReportFormat::Junit => junit(report),
        })
    }
}
