use std::path::PathBuf;
use std::time::Duration;

use asheron_builds::Launcher;
use asheron_formats::{Error, Result, command_line, landblock_of};
use asheron_report::terminal::describe_suspect;
use asheron_report::text::{Text, bold, dim, green, red};
use asheron_results::values::count;
use asheron_scenario::Hex;

use super::geometry::GeometryArgs;
use super::judging::{launcher, seconds};
use super::output::{Format, Status, print, print_note};
use super::place::cell_or_landblock;
use super::project::Project;
use crate::adapter::{
    AdapterCheck, CPP, CSHARP, FileStatus, RUST, Template, Verdict, compare_cells,
};

/// Write an adapter between your port and the protocol, and check it
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  oracle adapter csharp -o adapter                 an adapter to fill in
  oracle adapter rust --example -o example         one around an example engine, which has a bug
  oracle adapter check \"dotnet out/Adapter.dll\"    what to fix next
  oracle adapter cells \"dotnet out/Adapter.dll\" A9B4 --dat ac/")]
pub enum Action {
    /// Write an adapter in C#, which needs only the .NET SDK, 8 or later
    Csharp(New),
    /// Write an adapter in C++17, which needs no library
    Cpp(New),
    /// Write an adapter in Rust, which needs only serde and serde_json
    Rust(New),
    /// Walk an adapter through the protocol, the simplest scenario first, and say what to fix next
    Check(Subject),
    /// Compare what your own loader registers in each cell of a landblock with what retail does
    Cells(Cells),
}

#[derive(clap::Args)]
pub struct New {
    /// The adapter's folder. Files that are already there are never changed
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Fill it in with a small example engine, which has one bug to find
    #[arg(long)]
    example: bool,
}

#[derive(clap::Args)]
pub struct Subject {
    /// The command that starts the adapter [default for `check`: `live` in oracle.toml]
    #[arg(value_name = "CMD")]
    command: String,
    /// The longest that it may take over one request, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Pass even if some of what was asked could not be checked
    #[arg(long)]
    allow_skips: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
pub struct Cells {
    #[command(flatten)]
    subject: Subject,
    /// Such as A9B4, or the line that the game's /loc prints
    #[arg(value_name = "LANDBLOCK", required = true, value_parser = cell_or_landblock)]
    landblocks: Vec<Hex>,
    #[command(flatten)]
    geometry: GeometryArgs,
}

impl Action {
    pub(super) fn run(self, project: &Project) -> Result<Status> {
        match self {
            Action::Csharp(new) => new.write(&CSHARP),
            Action::Cpp(new) => new.write(&CPP),
            Action::Rust(new) => new.write(&RUST),
            Action::Check(subject) => subject.check(project),
            Action::Cells(cells) => cells.compare(),
        }
    }
}

impl New {
    fn write(&self, template: &Template) -> Result<Status> {
        let files = template.write(&self.output, self.example)?;
        let mut out = Text::default();
        for (path, status) in &files {
            let path = path.display();
            out.line(match status {
                FileStatus::Written => format!("wrote {path}"),
                FileStatus::Unchanged => format!("found {path}"),
                FileStatus::Kept => {
                    format!("kept  {path}, which differs; remove it to get a new one")
                }
            });
        }
        let (port, folder) = (template.port, self.output.display());
        let (goal, verb) = match self.example {
            true => (format!("To find the bug in {port}"), "diff"),
            false => (
                format!("Fill in {port}. To see what is next"),
                "adapter check",
            ),
        };
        out.line(format!("\n{goal}, run in {folder}:\n  {}", template.build));
        out.line(format!("  oracle {verb}"));
        print(out)?;
        Ok(Status::Clean)
    }
}

impl Subject {
    fn check(&self, project: &Project) -> Result<Status> {
        let launcher = launcher(&self.command, None, self.timeout, project)?;
        let check = AdapterCheck::run(&launcher, self.allow_skips)?;
        launcher.note().iter().for_each(print_note);
        self.format
            .print(&check, |out| self.write(out, &check, project))?;
        Ok(check.outcome.into())
    }

    fn write(&self, out: &mut Text, check: &AdapterCheck, project: &Project) {
        for step in &check.steps {
            let mark = match step.verdict {
                Verdict::Passed => green('✓'),
                Verdict::Lacking => dim('-'),
                Verdict::Diverged | Verdict::Failed => red('✗'),
            };
            out.line(format!("{mark} {:18}  {}", step.name, step.detail));
        }
        if check.skipped > 0 {
            let skipped = count(check.skipped, "scenario");
            out.outcome(
                check.outcome,
                format!("{skipped} skipped, which only --allow-skips accepts"),
            );
        }
        if !check.missing_features.is_empty() {
            out.line(format!("\n{}", bold("Missing, in the order to build it")));
        }
        for (number, cause) in (1..).zip(&check.missing_features) {
            let headline = format!(
                "{number:2}. {}",
                cause.headline.as_deref().unwrap_or_default()
            );
            let place = cause.suspects.first().map(describe_suspect);
            out.row(&[&headline, &place.unwrap_or_default()]);
        }
        let next = bold("Next");
        let diff = match project.gave("live") {
            true => "oracle diff".to_owned(),
            false => command_line(["oracle", "diff", "--live", &self.command]),
        };
        let Some(step) = check.next() else {
            return out.line(format!("\n{next}  the whole corpus: {diff}"));
        };
        let advice = step.advice.as_deref().unwrap_or_default();
        out.line(format!("\n{next}  {}: {advice}.", step.name));
        if step.verdict == Verdict::Diverged {
            out.line("      If the adapter does that, the port differs from retail. This names the function:");
            out.line(format!("      {diff}"));
        } else if step.verdict == Verdict::Lacking {
            out.line(format!("      It can be judged as it is: {diff}"));
        }
    }
}

impl Cells {
    fn compare(&self) -> Result<Status> {
        let loader = self.geometry.loader()?;
        if loader.is_empty() {
            return Err(Error::new(
                "retail's side needs the same files as your build: give --dat DIR",
            ));
        }
        let landblocks: Vec<_> = self.landblocks.iter().copied().map(landblock_of).collect();
        let launcher = Launcher::live(&self.subject.command, self.subject.timeout)?;
        let cells = compare_cells(
            &mut *launcher.build(),
            &loader,
            &landblocks,
            self.subject.allow_skips,
        )?;
        launcher.note().iter().for_each(print_note);
        cells.caveats.iter().for_each(print_note);
        self.subject.format.print(&cells, |out| cells.write(out))?;
        Ok(cells.outcome.into())
    }
}
