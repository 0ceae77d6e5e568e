use std::time::Duration;

use asheron_analysis::audit::{Audit, Finding, audit};
use asheron_formats::{Error, Result};
use asheron_report::text::{Text, bold, dim, red};

use super::judging::{launcher, seconds};
use super::output::{Format, Status, print_note};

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
        let line = self.live.as_ref().or(self.build.as_ref());
        let line = line.expect("one of the two is required");
        let launcher = launcher(line, self.live.is_some(), self.timeout)?;
        let audit = audit(&mut *launcher.build())?;
        launcher.note().iter().for_each(print_note);
        self.format.print(&audit, |out| write_table(out, &audit))?;
        if audit.rows.iter().all(|row| row.build.is_none()) {
            return Err(Error::new("nothing was measured: everything was skipped"));
        }
        Ok(Status::found_if(audit.rows.iter().any(|row| row.differs)))
    }
}

fn write_table(out: &mut Text, audit: &Audit) {
    let [retail, build, function] = ["retail (physics)", "your build", "function"].map(bold);
    out.row(&[&"", &retail, &build, &function]);
    for row in &audit.rows {
        let show = |finding: Finding| match finding {
            Finding::Number(number) => format!("{number}{}", row.unit),
            Finding::Words(words) => words.to_owned(),
        };
        let [label, theirs] = match row.build.map(show) {
            None => [dim(format!("- {}", row.label)), dim("skipped")],
            Some(theirs) if row.differs => [format!("✗ {}", row.label), theirs].map(red),
            Some(theirs) => [format!("✓ {}", row.label), theirs],
        };
        let function = format!("{}  {}", row.function, row.address);
        out.row(&[&label, &show(row.retail), &theirs, &function]);
    }

    let measured = audit.rows.iter().filter(|row| row.build.is_some()).count();
    let differing = audit.rows.iter().filter(|row| row.differs).count();
    out.line(format!("\n{differing} of {measured} differ from retail"));
    if let Some(reason) = audit.rows.iter().find_map(|row| row.skip_reason.as_ref()) {
        out.line(format!("{} skipped: {reason}", audit.rows.len() - measured));
    }
}
