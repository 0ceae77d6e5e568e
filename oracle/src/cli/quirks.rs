use asheron_formats::Result;
use asheron_physics::probe::function_at;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_report::text::{Text, bold};
use asheron_scenario::Hex;
use serde::Serialize;

use super::output::{Format, Status};

/// List the known bugs of ports, which --quirk switches on and --allow sets aside
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle quirks                  all of them
  oracle quirks acdream-no-fsf   one
  oracle quirks \"ace-*\"          those of one port")]
pub struct Args {
    /// Only these
    #[arg(value_name = "QUIRK", value_parser = parse_quirks)]
    quirks: Vec<Quirks>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The `--quirk` flag of the verbs that stand in for a port.
#[derive(clap::Args)]
pub(super) struct QuirkFlag {
    /// Behave as a port with this known bug would; see `oracle quirks`
    #[arg(long, value_name = "QUIRK,...", value_parser = parse_quirks)]
    quirk: Vec<Quirks>,
}

impl QuirkFlag {
    pub fn set(&self) -> Quirks {
        union(&self.quirk)
    }
}

pub(super) fn parse_quirks(list: &str) -> Result<Quirks, String> {
    list.parse()
        .map_err(|unknown| format!("{unknown}; `oracle quirks` lists them"))
}

pub(super) fn union(sets: &[Quirks]) -> Quirks {
    sets.iter().flat_map(|set| set.iter()).collect()
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    function: &'static str,
    address: Hex,
    change: &'static str,
    retail: &'static str,
    symptom: &'static str,
    origin: &'static str,
}

impl Row {
    fn new(quirk: Quirk) -> Self {
        let described = quirk.description();
        let function = function_at(described.address).expect("a quirk is in a retail function");
        Row {
            name: described.name,
            function: function.name,
            address: Hex(described.address),
            change: described.change,
            retail: described.retail,
            symptom: described.symptom,
            origin: described.origin(),
        }
    }

    fn write(&self, out: &mut Text) {
        let name = bold(self.name);
        out.line(format!("{name}  {}  {}", self.function, self.address));
        out.row(&[&"  port", &self.change]);
        out.row(&[&"  retail", &self.retail]);
        out.row(&[&"  symptom", &self.symptom]);
        out.row(&[&"  from", &self.origin]);
        out.blank();
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let chosen = union(&self.quirks);
        let is_wanted = |quirk: &Quirk| self.quirks.is_empty() || chosen.contains(*quirk);
        let rows = Vec::from_iter(Quirk::ALL.iter().copied().filter(is_wanted).map(Row::new));
        (self.format).print(&rows, |out| rows.iter().for_each(|row| row.write(out)))?;
        Ok(Status::Clean)
    }
}
