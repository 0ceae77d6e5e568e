//! How a key is made, and who holds it.

use std::fmt;
use std::str::FromStr;

use asheron_scenario::Hex;
use serde::{Serialize, Serializer};

use super::entries::Entry;

/// What a scheme gives keys to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Pieces {
    /// The parts of objects that collide by BSP trees
    Parts,
    /// The cylspheres or spheres of the others
    Shapes,
    /// Both, in one table
    All,
}

/// `id * A + part * B`, wrapping at some width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scheme {
    id_factor: u64,
    part_factor: u64,
    /// From 1 to 64.
    pub bits: u32,
    pub pieces: Pieces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u64);

/// One part or shape of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Holder {
    pub id: Hex,
    pub part: u32,
}

/// A key that several pieces want.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collision {
    pub key: Key,
    /// In order of entry: each evicts the one before it.
    pub holders: Vec<Holder>,
}

impl Collision {
    /// The object that keeps the key.
    pub fn winner(&self) -> Hex {
        self.holders.last().map_or(Hex(0), |holder| holder.id)
    }

    pub fn evicts(&self, id: Hex) -> bool {
        let mut losers = self.holders.iter().rev().skip(1);
        losers.any(|holder| holder.id == id)
    }
}

impl Scheme {
    pub const PART_ID_256: Self = Self::new(256, 1);
    pub const SHAPE_ID_OFFSET: Self = Self::new(1, 0x1000_0000);

    /// As in the port that had both: a multiplied id is for parts, and a plain one for shapes.
    const fn new(id_factor: u64, part_factor: u64) -> Self {
        let pieces = match id_factor {
            1 => Pieces::Shapes,
            _ => Pieces::Parts,
        };
        Scheme {
            id_factor,
            part_factor,
            bits: 32,
            pieces,
        }
    }

    /// Every piece that gets a key, in order of entry. Scenery, whose id is 0, gets none.
    pub fn holders<'a>(&self, entries: &'a [Entry]) -> impl Iterator<Item = Holder> + use<'a> {
        let pieces = self.pieces;
        let of_entry = move |entry: &'a Entry| {
            let (parts, shapes) = match pieces {
                Pieces::Shapes => (&[][..], entry.shapes),
                Pieces::All if entry.parts.is_empty() => (&[][..], entry.shapes),
                Pieces::Parts | Pieces::All => (&entry.parts[..], 0),
            };
            let indices = parts.iter().copied().chain(0..shapes);
            indices.map(|part| Holder { id: entry.id, part })
        };
        let named = entries.iter().filter(|entry| entry.id != Hex(0));
        named.flat_map(of_entry)
    }

    /// In order of key. An object that is listed twice does not collide with itself.
    pub fn collisions(&self, entries: &[Entry]) -> Vec<Collision> {
        let holders = self.holders(entries).enumerate();
        let mut keyed: Vec<_> = holders
            .map(|(order, holder)| (self.key(holder), order, holder))
            .collect();
        keyed.sort_by_key(|&(_, order, holder)| (holder.id, holder.part, order));
        keyed.dedup_by_key(|&mut (_, _, holder)| holder);
        keyed.sort_by_key(|&(key, order, _)| (key, order));
        let shared = keyed.chunk_by(|a, b| a.0 == b.0);
        let collision = |group: &[(Key, usize, Holder)]| Collision {
            key: group[0].0,
            holders: group.iter().map(|&(_, _, holder)| holder).collect(),
        };
        let shared = shared.filter(|group| group.len() > 1);
        shared.map(collision).collect()
    }

    fn key(&self, holder: Holder) -> Key {
        let of_id = self.id_factor.wrapping_mul(holder.id.0.into());
        let of_part = self.part_factor.wrapping_mul(holder.part.into());
        Key(of_id.wrapping_add(of_part) & (u64::MAX >> (64 - self.bits)))
    }
}

impl FromStr for Scheme {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.replace(char::is_whitespace, "").to_ascii_lowercase();
        let factors = |(id, part)| Some((factor(id, "id")?, factor(part, "part")?));
        let factors = plain
            .split_once('+')
            .and_then(|(a, b)| factors((a, b)).or_else(|| factors((b, a))));
        let scheme = factors.map(|(id, part)| Scheme::new(id, part));
        scheme.ok_or_else(|| "expected a sum such as id*256+part or id+part*0x10000000".to_owned())
    }
}

/// The number that a term such as `id*256` multiplies its name by.
fn factor(term: &str, name: &str) -> Option<u64> {
    let number = match term.split_once('*') {
        None if term == name => return Some(1),
        Some((left, number)) | Some((number, left)) if left == name => number,
        _ => return None,
    };
    match number.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => number.parse().ok(),
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times = |factor: u64| match factor {
            1 => String::new(),
            ..0x1_0000 => format!("*{factor}"),
            _ => format!("*0x{factor:X}"),
        };
        let (id, part) = (times(self.id_factor), times(self.part_factor));
        write!(f, "id{id}+part{part}")
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
