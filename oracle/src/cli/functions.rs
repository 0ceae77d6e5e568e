use asheron_engine::coverage::{self, Coverage};
use asheron_formats::Result;
use asheron_physics::probe::{Function, functions};
use asheron_report::text::Text;
use asheron_results::values::join;
use asheron_results::{find_functions, location};
use asheron_scenario::Hex;
use serde::Serialize;

use super::output::{Format, Status};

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
    #[serde(rename = "reach")]
    coverage: Coverage,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let chosen = match &self.function {
            Some(query) => find_functions(query)?,
            None => functions().iter().collect(),
        };
        let coverage = coverage::measure()?;
        let row = |function: &'static Function| Row {
            name: function.name,
            address: Hex(function.address),
            address_2015: function.address_2015.map(Hex),
            layer: &function.layer,
            source: location(function),
            summary: function.summary,
            lost_comparison: function.lost_comparison,
            omitted: function.omitted,
            evidence: coverage[function.index].evidence(),
            coverage: coverage[function.index],
        };
        let rows: Vec<_> = chosen.into_iter().map(row).collect();
        self.format.print(&rows, |out| write_table(out, &rows))?;
        Ok(Status::Clean)
    }
}

fn write_table(out: &mut Text, rows: &[Row]) {
    let evidence = evidence_cell(["retail", "reference", "vectors"]);
    out.row(&[&"11.4186", &"11.6096", &"function", &evidence, &"source"]);
    for row in rows {
        let later = (row.address_2015).map_or("-".to_owned(), |it| it.to_string());
        let mut source = row.source.clone();
        if let Some(reason) = row.omitted {
            source += &format!("  (no body: {reason})");
        } else if row.evidence == ["listing"] {
            source += "  (only a reading of the listing)";
        }
        if row.lost_comparison {
            source += "  (the listing lost a comparison)";
        }
        let evidence = evidence_cell(counts(row.coverage));
        out.row(&[&row.address, &later, &row.name, &evidence, &source]);
    }
    out.line("\nretail: recorded ticks that call it; reference: traces; vectors: its own, or (its callers')");
    if rows.len() > 1 {
        let with_bodies = || rows.iter().filter(|row| row.omitted.is_none());
        let tally = join(["retail", "reference", "vectors", "listing"].map(|kind| {
            let count = with_bodies().filter(|row| row.evidence[0] == kind).count();
            format!("{kind} {count}")
        }));
        let bodiless = rows.len() - with_bodies().count();
        out.line(format!("strongest evidence: {tally}; no body {bodiless}"));
    }
}

/// Three figures, which stand to the right under their headings.
fn evidence_cell([retail, reference, vectors]: [impl std::fmt::Display; 3]) -> String {
    format!("{retail:>6}  {reference:>9}  {vectors:>7}")
}

fn counts(coverage: Coverage) -> [String; 3] {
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
