use std::collections::BTreeMap;
use std::path::PathBuf;

use asheron_engine::ids::{Entry, Holder, Key, Pieces, Scheme, read_groups};
use asheron_formats::openac::Console;
use asheron_formats::{Error, Result, Source};
use asheron_report::text::Text;
use asheron_scenario::Hex;
use serde::Serialize;

use super::output::{Format, Status, print_note};

/// Find the objects whose part keys collide, and so lose their collision
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle ids town.world.json
  oracle ids ids.txt --scheme \"id+part*0x10000000\"
  oracle ids ids.txt --scheme \"id*256+part\" --bits 64")]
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
struct Collisions {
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
        let mut add = |key, holders: Vec<Holder>| {
            let ids: Vec<_> = holders.iter().map(|holder| holder.id).collect();
            rows.insert((key, ids.clone()), Row { key, ids, holders });
        };
        for collision in groups.iter().flat_map(|group| scheme.collisions(group)) {
            add(collision.key, collision.holders);
        }
        for (key, holders) in console.collisions() {
            let holders = holders.iter().map(|&(id, part)| Holder { id, part });
            add(Key(key.0.into()), holders.collect());
        }
        let is_only_a_log = paths.is_empty() && self.scheme.is_none();
        let keys = groups.iter().flat_map(|group| scheme.holders(group));
        let found = Collisions {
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
        if found.keys == 0 {
            let cause = "no object has a key, so nothing was checked: one needs solid parts, and an id other than 0";
            return Err(Error::new(cause));
        }
        self.format.print(&found, |out| found.write(out))?;
        Ok(Status::found_if(!found.collisions.is_empty()))
    }
}

impl Collisions {
    fn write(&self, out: &mut Text) {
        for Row { key, holders, .. } in &self.collisions {
            for pair in holders.windows(2) {
                let [loser, winner] =
                    [0, 1].map(|it| format!("{} part {}", pair[it].id, pair[it].part));
                out.line(format!("{key}  {winner} evicts {loser}"));
            }
        }
        let verdict = match self.collisions.len() {
            0 => "✓ no key collides".to_owned(),
            1 => "✗ 1 key collides".to_owned(),
            several => format!("✗ {several} keys collide"),
        };
        let scheme = format!("{} in {} bits", self.scheme, self.bits);
        let counts = format!("objects: {}, keys: {}", self.objects, self.keys);
        out.line(format!("{verdict} under {scheme} ({counts})"));
    }
}
