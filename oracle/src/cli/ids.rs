use std::collections::BTreeMap;
use std::io;
use std::io::Write;
use std::path::PathBuf;

use asheron_engine::ids::{Entry, Holder, Key, Pieces, Scheme, read_groups};
use asheron_formats::openac::Console;
use asheron_formats::{Error, Result, Source};
use asheron_scenario::Hex;
use serde::Serialize;

use super::output::{Format, Status, print, print_json, print_note};

/// Find the objects whose part keys collide, and so lose their collision
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle ids town.world.json
  oracle ids ids.txt --scheme 'id+part*0x10000000'
  oracle ids ids.txt --scheme 'id*256+part' --bits 64")]
pub struct Args {
    /// Scenarios, worlds, folders of them, OpenAC's console logs, or lists with lines such as `0x40F68221 3`
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How your port makes a key, with any two multipliers [default: id*256+part, or a log's own keys]
    #[arg(long)]
    scheme: Option<Scheme>,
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
        let mut scheme = self.scheme.unwrap_or(Scheme::PART_ID_256);
        scheme.bits = self.bits;
        scheme.pieces = self.pieces.unwrap_or(scheme.pieces);
        let mut sources: Vec<_> = (self.paths.iter())
            .map(|path| Ok(Source::Disk(path.clone())))
            .collect();
        let mut console = Console::take_from(&mut sources);
        console.notes.iter().for_each(print_note);
        let mut paths = Vec::new();
        for source in sources {
            if let Source::Disk(path) = source? {
                paths.push(path);
            }
        }
        let mut groups = read_groups(&paths)?;
        if self.scheme.is_some() {
            let entities = std::mem::take(&mut console).entities.into_iter();
            groups[0].extend(entities.map(|(id, last_part)| Entry::counted(id, last_part + 1)));
        }
        let objects = console.entities.len() + groups.iter().map(Vec::len).sum::<usize>();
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
        for (key, holders) in console.collisions() {
            let (key, ids) = (
                Key(key.0.into()),
                Vec::from_iter(holders.iter().map(|holder| holder.0)),
            );
            let holders = holders
                .iter()
                .map(|&(id, part)| Holder { id, part })
                .collect();
            rows.insert((key, ids.clone()), Row { key, ids, holders });
        }
        let is_only_a_log = paths.is_empty() && self.scheme.is_none();
        let keys = groups.iter().flat_map(|group| scheme.holders(group));
        let report = Report {
            scheme: if is_only_a_log {
                "the log's own keys".to_owned()
            } else {
                scheme.to_string()
            },
            bits: scheme.bits,
            objects,
            keys: keys.count() + console.keys.len(),
            collisions: rows.into_values().collect(),
        };
        if report.keys == 0 {
            let cause = "no object has a key, so nothing was checked: one needs solid parts, and an id other than 0";
            return Err(Error::new(cause));
        }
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
