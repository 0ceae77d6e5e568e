use std::io;
use std::io::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use asheron_analysis::audit::{Audit, Finding, Row, audit};
use asheron_builds::Launcher;
use asheron_formats::{Error, Result};

use super::judging::seconds;
use super::output::{Format, Status, end_builds_on_interrupt, print, print_json, print_note};

/// Measure a build's gravity, friction, slope limit, step heights and time steps from outside
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
#[command(after_help = "Examples:
  oracle audit --live 'myport serve'
  oracle audit --build 'myport trace {}'")]
pub struct Args {
    /// Measure this command, which speaks the protocol and need only report positions
    #[arg(long, value_name = "CMD", group = "subject")]
    live: Option<String>,
    /// Measure this command, which gets a scenario's path for {} and prints a trace
    #[arg(long, value_name = "'CMD {}'", group = "subject")]
    build: Option<String>,
    /// The longest that the build may take over one frame, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let launcher = match &self.build {
            Some(line) => Launcher::command(line, self.timeout)?,
            None => Launcher::live(self.live.as_deref().unwrap_or_default(), self.timeout)?,
        };
        end_builds_on_interrupt()?;
        let audit = audit(&mut *launcher.build())?;
        launcher.note().iter().for_each(print_note);
        match self.format {
            Format::Text => print(|out| write_table(out, &audit))?,
            Format::Json => print_json(&audit)?,
        }
        if audit.rows.iter().all(|row| row.build.is_none()) {
            return Err(Error::new("nothing was measured: everything was skipped"));
        }
        Ok(if audit.rows.iter().any(|row| row.differs) {
            Status::Found
        } else {
            Status::Clean
        })
    }
}

fn cells(row: &Row) -> [String; 3] {
    let show = |finding: Finding| match finding {
        Finding::Number(number) => format!("{number}{}", row.unit),
        Finding::Words(words) => words.to_owned(),
    };
    let theirs = row.build.map_or("skipped".to_owned(), show);
    [row.label.to_owned(), show(row.retail), theirs]
}

fn write_table(out: &mut dyn Write, audit: &Audit) -> io::Result<()> {
    let headings = ["", "retail (physics)", "your build"].map(str::to_owned);
    let rows: Vec<_> = audit.rows.iter().map(cells).collect();
    let [first, second, third] = [0, 1, 2].map(|column| {
        let cells = rows.iter().chain([&headings]).map(|row| &row[column]);
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    });
    let line = |[label, retail, theirs]: &[String; 3]| {
        format!("{label:first$}  {retail:second$}  {theirs:third$}")
    };
    let bold = Style::new().bold();
    writeln!(out, "  {bold}{}  function{bold:#}", line(&headings))?;
    for (row, cells) in audit.rows.iter().zip(&rows) {
        let (mark, style) = match row.build {
            None => ('-', Style::new().dimmed()),
            Some(_) if row.differs => ('✗', AnsiColor::Red.on_default()),
            Some(_) => ('✓', Style::new()),
        };
        let (function, address) = (row.function, row.address);
        writeln!(
            out,
            "{style}{mark} {}{style:#}  {function}  {address}",
            line(cells)
        )?;
    }

    let measured = audit.rows.iter().filter(|row| row.build.is_some()).count();
    let differing = audit.rows.iter().filter(|row| row.differs).count();
    writeln!(out, "\n{differing} of {measured} differ from retail")?;
    if let Some(reason) = audit.rows.iter().find_map(|row| row.skip_reason.as_ref()) {
        writeln!(out, "{} skipped: {reason}", audit.rows.len() - measured)?;
    }
    Ok(())
}
