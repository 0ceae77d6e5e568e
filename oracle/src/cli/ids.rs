use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use asheron_scenario::Hex;
use serde::Serialize;

use super::{Format, Status, print, print_json};
use crate::hunt::ids::{Holder, Key, Pieces, Scheme, read_groups};
use crate::{Error, Result};

/// Find the objects whose part keys collide, and so lose their collision
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle ids town.world.json
  oracle ids ids.txt --scheme 'id+part*0x10000000'
  oracle ids ids.txt --scheme 'id*256+part' --bits 64")]
pub struct Args {
    /// Scenarios, worlds, folders of them, or lists with lines such as `0x40F68221 3`
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How your port makes a key, with any two multipliers
    #[arg(long, default_value = "id*256+part")]
    scheme: Scheme,
    /// The width at which a key wraps
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=64))]
    bits: u32,
    /// What gets a key [default: parts if the scheme multiplies the id, otherwise shapes]
    #[arg(long, value_enum)]
    pieces: Option<Pieces>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    scheme: String,
    bits: u32,
    objects: usize,
    keys: usize,
    collisions: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    key: Key,
    /// In order of entry, so the last one keeps the key.
    ids: Vec<Hex>,
    holders: Vec<Holder>,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut scheme = self.scheme;
        scheme.bits = self.bits;
        scheme.pieces = self.pieces.unwrap_or(scheme.pieces);
        let groups = read_groups(&self.paths)?;
        let objects = groups.iter().map(Vec::len).sum();
        if objects == 0 {
            return Err(Error::new("there are no objects, so nothing was checked"));
        }

        // Scenarios that share a world report the same collisions.
        let mut rows = BTreeMap::new();
        for collision in groups.iter().flat_map(|group| scheme.collisions(group)) {
            let (key, holders) = (collision.key, collision.holders);
            let ids: Vec<_> = holders.iter().map(|holder| holder.id).collect();
            rows.insert((key, ids.clone()), Row { key, ids, holders });
        }
        let keys = groups.iter().flat_map(|group| scheme.holders(group));
        let report = Report {
            scheme: scheme.to_string(),
            bits: scheme.bits,
            objects,
            keys: keys.count(),
            collisions: rows.into_values().collect(),
        };
        match self.format {
            Format::Text => print(|out| report.write(out))?,
            Format::Json => print_json(&report)?,
        }
        Ok(if report.collisions.is_empty() {
            Status::Clean
        } else {
            Status::Found
        })
    }
}

impl Report {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for row in &self.collisions {
            for (loser, winner) in row.holders.iter().zip(&row.holders[1..]) {
                writeln!(
                    out,
                    "{}  {} part {} evicts {} part {}",
                    row.key, winner.id, winner.part, loser.id, loser.part
                )?;
            }
        }
        let verdict = match self.collisions.len() {
            0 => "✓ no key collides".to_owned(),
            1 => "✗ 1 key collides".to_owned(),
            several => format!("✗ {several} keys collide"),
        };
        writeln!(
            out,
            "{verdict} under {} in {} bits (objects: {}, keys: {})",
            self.scheme, self.bits, self.objects, self.keys
        )
    }
}
