use std::io;
use std::io::Write;

use asheron_engine::coverage;
use asheron_engine::coverage::Coverage;
use asheron_formats::Result;
use asheron_physics::probe::{Function, functions};
use asheron_results::{find_functions, location};
use asheron_scenario::Hex;
use serde::Serialize;

use super::output::{Format, Status, print, print_json};

/// List the retail functions, where each is transcribed, and what evidence reaches it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle functions              all of them
  oracle functions edge_slide   one, by name or address")]
pub struct Args {
    /// Only this function
    #[arg(value_name = "NAME|ADDRESS")]
    function: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    address: Hex,
    address_2015: Option<Hex>,
    layer: &'static str,
    source: String,
    summary: &'static str,
    lost_comparison: bool,
    omitted: Option<&'static str>,
    evidence: Vec<&'static str>,
    coverage: Coverage,
}

impl Row {
    fn new(function: &'static Function, coverage: Coverage) -> Self {
        Row {
            name: function.name,
            address: Hex(function.address),
            address_2015: function.address_2015.map(Hex),
            layer: &function.layer,
            source: location(function),
            summary: function.summary,
            lost_comparison: function.lost_comparison,
            omitted: function.omitted,
            evidence: coverage.evidence(),
            coverage,
        }
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let chosen = match &self.function {
            Some(query) => find_functions(query)?,
            None => functions().iter().collect(),
        };
        let coverage = coverage::measure()?;
        let row = |function: &'static Function| Row::new(function, coverage[function.index]);
        let rows: Vec<_> = chosen.into_iter().map(row).collect();
        match self.format {
            Format::Text => print(|out| write_table(out, &rows))?,
            Format::Json => print_json(&rows)?,
        }
        Ok(Status::Clean)
    }
}

fn write_table(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    writeln!(
        out,
        "{:10}  {:10}  {:width$}  retail  reference  vectors  source",
        "11.4186", "11.6096", "function"
    )?;
    for row in rows {
        let later = row
            .address_2015
            .map_or("-".to_owned(), |address| address.to_string());
        let [retail, reference, vectors] = evidence_cells(row.coverage);
        write!(
            out,
            "{}  {later:10}  {:width$}  {retail:>6}  {reference:>9}  {vectors:>7}  {}",
            row.address, row.name, row.source
        )?;
        if let Some(reason) = row.omitted {
            write!(out, "  (no body: {reason})")?;
        } else if row.evidence == ["listing"] {
            write!(out, "  (only a reading of the listing)")?;
        }
        if row.lost_comparison {
            write!(out, "  (the listing lost a comparison)")?;
        }
        writeln!(out)?;
    }
    writeln!(
        out,
        "\nretail: recorded ticks that call it; reference: traces; vectors: its own, or (its callers')"
    )?;
    if rows.len() > 1 {
        let with_bodies = || rows.iter().filter(|row| row.omitted.is_none());
        let tally = |kind: &str| {
            let count = with_bodies().filter(|row| row.evidence[0] == kind).count();
            format!("{kind} {count}")
        };
        let tallies = ["retail", "reference", "vectors", "listing"].map(tally);
        let bodiless = rows.len() - with_bodies().count();
        writeln!(
            out,
            "strongest evidence: {}; no body {bodiless}",
            tallies.join(", ")
        )?;
    }
    Ok(())
}

fn evidence_cells(coverage: Coverage) -> [String; 3] {
    let cell = |count: usize, otherwise: Option<String>| match count {
        0 => otherwise.unwrap_or("-".to_owned()),
        _ => count.to_string(),
    };
    let set_up = (coverage.retail_traces > 0).then(|| "set-up".to_owned());
    let callers =
        (coverage.vectors_of_callers > 0).then(|| format!("({})", coverage.vectors_of_callers));
    [
        cell(coverage.retail_ticks, set_up),
        cell(coverage.reference_traces, None),
        cell(coverage.vectors, callers),
    ]
}
