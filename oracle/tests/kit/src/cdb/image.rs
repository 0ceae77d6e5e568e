//! A 32-bit memory image, into which values of `physics` are laid out by the C types of
//! `layouts.tsv`.

use std::collections::HashMap;
use std::sync::LazyLock;

use asheron_scenario::{Hex, narrow};
use serde_json::{Value, json};

/// What memory holds until it is written.
pub const RUBBISH: u32 = 0xCDCD_CDCD;
const STATES: [&str; 5] = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];

struct Row {
    offset: u32,
    size: u32,
    kind: &'static str,
}

static LAYOUTS: LazyLock<HashMap<(&str, &str), Row>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let columns: Vec<_> = line.split('\t').collect();
        let row = Row {
            offset: columns[2].parse::<Hex>().unwrap().0,
            size: columns[3].parse().unwrap(),
            kind: columns[4],
        };
        ((columns[0], columns[1]), row)
    };
    LAYOUTS_TSV.lines().skip(1).map(row).collect()
});

pub const LAYOUTS_TSV: &str = include_str!("../../../../recorder/src/layouts.tsv");

fn size_of(kind: &str) -> u32 {
    LAYOUTS.get(&(kind, "(sizeof)")).map_or(4, |row| row.size)
}

pub struct Image {
    words: HashMap<u32, u32>,
    /// Each block's address and size, by what it is for, so that it stays put when it is rewritten.
    blocks: HashMap<String, (u32, u32)>,
    next_block: u32,
    /// What `OBJECTINFO::object` points to.
    pub swept_object: u32,
}

impl Image {
    pub fn new(heap: u32) -> Self {
        Image {
            words: HashMap::new(),
            blocks: HashMap::new(),
            next_block: heap,
            swept_object: 0,
        }
    }

    pub fn word(&self, address: u32) -> Option<u32> {
        self.words.get(&address).copied()
    }

    pub fn set(&mut self, address: u32, word: u32) {
        self.words.insert(address, word);
    }

    pub fn forget(&mut self, address: u32) {
        self.words.remove(&address);
    }

    pub fn set_all(&mut self, start: u32, words: impl IntoIterator<Item = u32>) {
        self.words.extend((start..).step_by(4).zip(words));
    }

    /// Blocks lie apart, so that a read past the end of one fails.
    pub fn block(&mut self, name: &str, size: u32) -> u32 {
        if let Some(&(address, _)) = self.blocks.get(name).filter(|block| block.1 >= size) {
            return address;
        }
        let address = self.next_block;
        self.next_block += size.next_multiple_of(8) + 64;
        self.set_all(address, (0..size / 4).map(|_| RUBBISH));
        self.blocks.insert(name.to_owned(), (address, size));
        address
    }

    /// Writes a value into the block of this name, and gives its address.
    pub fn place(&mut self, name: &str, kind: &str, value: &Value) -> u32 {
        let address = self.block(name, size_of(kind));
        self.write(address, kind, value);
        address
    }

    pub fn member(&self, address: u32, structure: &str, member: &str) -> u32 {
        address + LAYOUTS[&(structure, member)].offset
    }

    pub fn set_member(&mut self, address: u32, structure: &str, member: &str, word: u32) {
        self.set(self.member(address, structure, member), word);
    }

    pub fn write(&mut self, address: u32, kind: &str, value: &Value) {
        match (kind, value) {
            ("double", _) => {
                let bits = value.as_f64().unwrap().to_bits();
                self.set_all(address, [bits as u32, (bits >> 32) as u32]);
            }
            ("Vector3" | "Plane" | "quaternion", Value::Array(parts)) => {
                self.set_all(address, parts.iter().map(float));
            }
            (_, Value::Object(members)) if !kind.ends_with('*') => {
                for (key, value) in members {
                    self.write_member(address, kind, key, value);
                }
            }
            _ => {
                let word = self.encode(&format!("behind {address:x}"), kind, value);
                self.set(address, word);
            }
        }
    }

    /// A value of one word. What a pointer points to goes into the block of this name.
    pub fn encode(&mut self, name: &str, kind: &str, value: &Value) -> u32 {
        let Some(target) = kind.strip_suffix('*').map(str::trim_end) else {
            return if kind == "float" {
                float(value)
            } else {
                integer(value)
            };
        };
        let is_list =
            |items: &[Value]| !matches!(target, "Vector3" | "Plane") || items[0].is_array();
        match (target, value) {
            (_, Value::Null) => 0,
            ("CObjCell", id) => self.cell(id),
            ("CPhysicsObj", _) => {
                self.write(self.swept_object, target, value);
                self.swept_object
            }
            ("CVertex", point) => {
                let address = self.block(name, 32);
                self.write(address, "Vector3", point);
                address
            }
            (_, Value::Array(items)) if items.is_empty() => 0,
            (_, Value::Array(items)) if is_list(items) => {
                let stride = size_of(target);
                let first = self.block(name, stride * items.len() as u32);
                for (address, item) in (first..).step_by(stride as usize).zip(items) {
                    self.write(address, target, item);
                }
                first
            }
            _ => self.place(name, target, value),
        }
    }

    pub fn cell(&mut self, id: &Value) -> u32 {
        self.place(&format!("cell {id}"), "CObjCell", &json!({"m_DID": id}))
    }

    /// Keys that the client has no member for are our own bookkeeping.
    fn write_member(&mut self, base: u32, structure: &str, key: &str, value: &Value) {
        let offset = |member| LAYOUTS[&(structure, member)].offset;
        match (structure, key) {
            ("Position", "origin" | "quat") => {
                self.write_member(base + offset("frame"), "Frame", key, value)
            }
            ("Frame", "origin") => self.write_member(base, structure, "m_fOrigin", value),
            ("Frame", "quat") => self.write(base + offset("qw"), "quaternion", value),
            ("CPhysicsObj", "has_movement_manager") => {
                self.set_member(
                    base,
                    structure,
                    "movement_manager",
                    integer(value) * 0x0123_4560,
                );
            }
            ("CPhysicsObj", "part_array" | "weenie_obj" | "position_manager") => {}
            ("CPolygon", "vertices") => {
                let mut bytes = RUBBISH.to_le_bytes();
                bytes[offset("num_pts") as usize % 4] = value.as_array().unwrap().len() as u8;
                self.set(base + (offset("num_pts") & !3), u32::from_le_bytes(bytes));
                self.write(base + offset("vertices"), "CVertex **", value);
            }
            _ => {
                if let Some(row) = LAYOUTS.get(&(structure, key)) {
                    self.write(base + row.offset, row.kind, value);
                }
            }
        }
    }
}

fn float(value: &Value) -> u32 {
    let spelt = || value.as_str()?.parse().ok();
    narrow(value.as_f64().or_else(spelt).unwrap()).to_bits()
}

fn integer(value: &Value) -> u32 {
    match value {
        Value::String(text) => match STATES.iter().position(|state| state == text) {
            Some(state) => state as u32,
            None => text.parse::<Hex>().unwrap().0,
        },
        Value::Bool(flag) => (*flag).into(),
        _ => value.as_i64().unwrap() as u32,
    }
}
