use std::path::PathBuf;

use clap::ValueEnum;

use super::{Status, print, print_error, print_note};
use crate::report::{Baselines, Given, Report, SOURCE_URL};
use crate::report::{into_builds, markdown, write_brief, write_junit};
use crate::{Error, Result};

/// Turn results of `diff` and `hunt` into a page with a row for every retail function
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle diff out/ --format json > today.json
  oracle report today.json -o report --baseline yesterday.json
  oracle report ours=a.json ours=found/hunt.json theirs=b.json -o report")]
pub struct Args {
    /// What `diff` or `hunt` printed with --format json. Those of one NAME are merged
    #[arg(value_name = "[NAME=]RESULT", required = true)]
    results: Vec<PathBuf>,
    /// Where index.html, report.md and report.json go
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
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
    /// Where a report's functions link to, with {file} under physics/src and {line} [default: docs.rs]
    #[arg(long, value_name = "URL", default_value = SOURCE_URL, hide_default_value = true)]
    pub source_url: String,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let given = self.results.iter().map(|path| Given::read(path));
        let builds = into_builds(given.collect::<Result<_>>()?)?;
        let baselines = Baselines::read(&self.reporting.baseline)?;
        let mut report = Report::new(&builds, &baselines, &self.reporting.source_url)?;
        report.add_evidence()?;
        report.save(&self.output)?;
        self.format.print(&report)?;
        print_note(format_args!(
            "wrote {}",
            self.output.join("index.html").display()
        ));

        let builds = || report.builds.iter();
        if let Some(build) = builds().find(|build| !build.errors.is_empty()) {
            let (name, first) = (&build.name, &build.errors[0]);
            let cause = format!("not everything could be checked in {name:?}: {first}");
            print_error(&Error::new(cause));
            return Ok(Status::Unanswered);
        }
        Ok(match builds().any(|build| build.fails()) {
            true => Status::Found,
            false => Status::Clean,
        })
    }
}

impl ReportFormat {
    pub fn print(self, report: &Report) -> Result<()> {
        print(|out| match self {
            ReportFormat::Text => write_brief(out, report),
            ReportFormat::Json => report.write_json(out),
            ReportFormat::Markdown => out.write_all(markdown(report).as_bytes()),
            ReportFormat::Junit => write_junit(out, report),
        })
    }
}
