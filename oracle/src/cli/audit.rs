use std::time::Duration;

use asheron_analysis::audit::{Audit, Finding, Row, Verdict, audit};
use asheron_formats::{Error, Result};
use asheron_report::text::{Text, bold, dim, red, yellow};

use super::judging::{Supports, launcher, seconds};
use super::output::{Format, Status, print_note};
use super::project::Project;

/// Measure a build's gravity, friction, speeds, slope limit, step heights and time steps from outside
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
#[command(after_help = "Examples:
  oracle audit --live \"myport serve\"
  oracle audit --build \"myport trace {}\"")]
pub struct Args {
    /// Measure this command, which speaks the protocol and need only report positions
    #[arg(long, value_name = "CMD", group = "subject")]
    live: Option<String>,
    /// Measure this command, which gets a scenario's path for {} and prints a trace
    #[arg(long, value_name = "\"CMD {}\"", group = "subject")]
    build: Option<String>,
    #[command(flatten)]
    supports: Supports,
    /// The longest that the build may take over one frame, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Exit with 0 even if the build declines some experiments, or prints too few digits for them
    #[arg(long)]
    allow_skips: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub(super) fn run(self, project: &Project) -> Result<Status> {
        let line = self.live.as_ref().or(self.build.as_ref());
        let line = line.expect("one of the two is required");
        let launcher = launcher(
            line,
            self.build.as_ref().map(|_| &self.supports),
            self.timeout,
            project,
        )?;
        let audit = audit(&mut *launcher.build())?;
        launcher.note().iter().for_each(print_note);
        self.format.print(&audit, |out| {
            write_table(out, &audit);
            write_verdict(out, &audit, self.allow_skips);
        })?;
        if audit.rows.iter().all(|row| row.build.is_none()) {
            return Err(Error::new("nothing was measured: everything was skipped"));
        }
        Ok(match audit.verdict {
            Verdict::Incomplete if !self.allow_skips => Status::Unanswered,
            verdict => Status::found_if(verdict == Verdict::Diverged),
        })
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
            None if row.unsupported => [format!("? {}", row.label), "skipped".into()].map(yellow),
            None => [dim(format!("- {}", row.label)), dim("unknown")],
            Some(theirs) if row.differs => [format!("✗ {}", row.label), theirs].map(red),
            Some(theirs) => [format!("✓ {}", row.label), theirs],
        };
        let function = format!("{}  {}", row.function, row.address);
        let remark = row.skip_reason.as_ref().unwrap_or(&function);
        out.row(&[&label, &show(row.retail), &theirs, remark]);
    }
    out.blank();
}

fn write_verdict(out: &mut Text, audit: &Audit, allows_skips: bool) {
    if let Some(cap) = audit.tick_cap {
        let (rate, dt) = (cap.recip(), audit.dt);
        out.line(format!(
            "Your build caps a tick at {cap:.3} s (1/{rate:.0} s). The rest was measured in frames of {dt:.3} s."
        ));
    }
    let count = |is: fn(&Row) -> bool| audit.rows.iter().filter(|row| is(row)).count();
    let (differing, measured) = (count(|row| row.differs), count(|row| row.build.is_some()));
    let mut tally = format!("{differing} of {measured} differ from retail");
    match count(|row| row.unsupported) {
        0 => {}
        skipped if allows_skips => tally += &format!(", {skipped} skipped (--allow-skips)"),
        skipped => tally += &format!(", {skipped} skipped"),
    }
    if audit.not_asked > 0 {
        tally += &format!(
            "; not asked: {} with keys, which the build does not offer",
            audit.not_asked
        );
    }
    match audit.verdict {
        Verdict::Incomplete if measured == 0 => out.line(yellow(format!("? incomplete: {tally}"))),
        Verdict::Incomplete if !allows_skips => out.line(yellow(format!(
            "? incomplete: {tally}; --allow-skips accepts that"
        ))),
        verdict => out.verdict(verdict != Verdict::Diverged, tally),
    }
}
