use std::io::{self, Write};

use asheron_physics::probe::{Function, functions};
use asheron_scenario::Hex;
use serde::Serialize;

use super::{Format, Status, print, print_json};
use crate::Result;
use crate::run::{find_functions, location};

/// List the retail functions, with their addresses and where each is transcribed
#[derive(clap::Args)]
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
}

impl Row {
    fn new(function: &'static Function) -> Self {
        Row {
            name: function.name,
            address: Hex(function.address),
            address_2015: function.address_2015.map(Hex),
            layer: &function.layer,
            source: location(function),
            summary: function.summary,
            lost_comparison: function.lost_comparison,
            omitted: function.omitted,
        }
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let chosen = match &self.function {
            Some(query) => find_functions(query)?,
            None => functions().iter().collect(),
        };
        let rows: Vec<_> = chosen.into_iter().map(Row::new).collect();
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
        "{:10}  {:10}  {:width$}  source",
        "11.4186", "11.6096", "function"
    )?;
    for row in rows {
        let later = row
            .address_2015
            .map_or("-".to_owned(), |address| address.to_string());
        write!(
            out,
            "{}  {later:10}  {:width$}  {}",
            row.address, row.name, row.source
        )?;
        if row.lost_comparison {
            write!(out, "  (the listing lost a comparison)")?;
        }
        if let Some(reason) = row.omitted {
            write!(out, "  (no body: {reason})")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
