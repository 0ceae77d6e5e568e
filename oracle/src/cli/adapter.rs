use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use asheron_builds::Launcher;
use asheron_formats::{Error, Result, landblock_of};
use asheron_scenario::Hex;

use super::geometry::GeometryArgs;
use super::judging::seconds;
use super::output::{Format, Status, end_builds_on_interrupt, print, print_json, print_note};
use super::world::cell_or_landblock;
use crate::adapter::{CSHARP, Fate, RUST, Template, Verdict, Walk, compare_cells, walk};

/// Write an adapter between your port and the protocol, and check it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle adapter csharp -o adapter                 an adapter to fill in
  oracle adapter rust --example -o example         one around an example engine, which has a bug
  oracle adapter check 'dotnet out/Adapter.dll'    what to fix next
  oracle adapter cells 'dotnet out/Adapter.dll' A9B4 --dat ac/")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write an adapter in C#, which needs only the .NET SDK, 8 or later
    Csharp(New),
    /// Write an adapter in Rust, which needs only serde and serde_json
    Rust(New),
    /// Walk an adapter through the protocol, the simplest scenario first, and say what to fix next
    Check(Subject),
    /// Compare what your own loader registers in each cell of a landblock with what retail does
    Cells(Cells),
}

#[derive(clap::Args)]
struct New {
    /// The adapter's folder. Files that are already there are never changed
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Fill it in with a small example engine, which has one bug to find
    #[arg(long)]
    example: bool,
}

#[derive(clap::Args)]
struct Subject {
    /// The command that starts the adapter
    #[arg(value_name = "CMD")]
    command: String,
    /// The longest that it may take over one request, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
struct Cells {
    #[command(flatten)]
    subject: Subject,
    /// Such as A9B4
    #[arg(value_name = "LANDBLOCK", required = true, value_parser = cell_or_landblock)]
    landblocks: Vec<Hex>,
    #[command(flatten)]
    geometry: GeometryArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        match self.action {
            Action::Csharp(new) => new.write(&CSHARP),
            Action::Rust(new) => new.write(&RUST),
            Action::Check(subject) => subject.check(),
            Action::Cells(cells) => cells.compare(),
        }
    }
}

impl New {
    fn write(&self, template: &Template) -> Result<Status> {
        let files = template.write(&self.output, self.example)?;
        print(|out| {
            for (path, fate) in &files {
                let (word, remark) = match fate {
                    Fate::Written => ("wrote", ""),
                    Fate::Unchanged => ("found", ""),
                    Fate::Kept => ("kept ", ", which differs; remove it to get a new one"),
                };
                writeln!(out, "{word} {}{remark}", path.display())?;
            }
            let Template {
                port, build, run, ..
            } = template;
            let folder = self.output.display();
            if self.example {
                writeln!(out, "\nTo find the bug in {port}, run in {folder}:")?;
                writeln!(out, "  {build}\n  oracle diff --live \"{run}\"")
            } else {
                writeln!(
                    out,
                    "\nFill in {port}. To see what is next, run in {folder}:"
                )?;
                writeln!(out, "  {build}\n  oracle adapter check \"{run}\"")
            }
        })?;
        Ok(Status::Clean)
    }
}

impl Subject {
    fn launcher(&self) -> Result<Arc<Launcher>> {
        end_builds_on_interrupt()?;
        Launcher::live(&self.command, self.timeout)
    }

    fn check(&self) -> Result<Status> {
        let launcher = self.launcher()?;
        let walk = walk(&launcher)?;
        launcher.note().iter().for_each(print_note);
        match self.format {
            Format::Text => print(|out| self.write_walk(out, &walk))?,
            Format::Json => print_json(&walk)?,
        }
        Ok(match walk.next().map(|step| step.verdict) {
            Some(Verdict::Failed) => Status::Unanswered,
            Some(Verdict::Diverged) => Status::Found,
            _ => Status::Clean,
        })
    }

    fn write_walk(&self, out: &mut dyn Write, walk: &Walk) -> io::Result<()> {
        for step in &walk.steps {
            let (mark, style) = match step.verdict {
                Verdict::Passed => ('✓', AnsiColor::Green.on_default()),
                Verdict::Lacking => ('-', Style::new().dimmed()),
                Verdict::Diverged | Verdict::Failed => ('✗', AnsiColor::Red.on_default().bold()),
            };
            let line = format!("{:18}  {}", step.name, step.detail);
            writeln!(out, "{style}{mark}{style:#} {}", line.trim_end())?;
        }
        let bold = Style::new().bold();
        let diff = match self.command.contains(['"', '$', '`', '%', '!']) {
            // No one way to quote these suits every shell.
            true => "oracle diff --live CMD".to_owned(),
            false => format!("oracle diff --live \"{}\"", self.command),
        };
        let Some(step) = walk.next() else {
            return writeln!(out, "\n{bold}Next{bold:#}  the whole corpus: {diff}");
        };
        let advice = step.advice.as_deref().unwrap_or_default();
        writeln!(out, "\n{bold}Next{bold:#}  {}: {advice}.", step.name)?;
        match step.verdict {
            Verdict::Diverged => writeln!(
                out,
                "      If the adapter does that, the port differs from retail. This names the function:\n      {diff}"
            ),
            Verdict::Lacking => writeln!(out, "      It can be judged as it is: {diff}"),
            _ => Ok(()),
        }
    }
}

impl Cells {
    fn compare(&self) -> Result<Status> {
        let atlas = self.geometry.atlas()?;
        if atlas.is_empty() {
            return Err(Error::new(
                "retail's side needs the same files as your build: give --dat DIR",
            ));
        }
        let landblocks: Vec<_> = self.landblocks.iter().copied().map(landblock_of).collect();
        let launcher = self.subject.launcher()?;
        let cells = compare_cells(&mut *launcher.build(), &atlas, &landblocks)?;
        launcher.note().iter().for_each(print_note);
        match self.subject.format {
            Format::Text => print(|out| cells.write_text(out))?,
            Format::Json => print_json(&cells)?,
        }
        Ok(if cells.agree() {
            Status::Clean
        } else {
            Status::Found
        })
    }
}
