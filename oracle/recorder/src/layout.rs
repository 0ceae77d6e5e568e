//! Values in the client's memory: the cdb commands that dump one, and reading the dump back.

use std::collections::HashMap;

use asheron_formats::TRANSITION_STATES;
use asheron_scenario::{Hex, Real};
use serde_json::{Value, json};

use crate::offsets::{offset_of, size_of};

/// Members that lie closer than this, in bytes, are dumped by one command.
const MAX_GAP: u32 = 64;
/// Far more spheres, parts or vertices than the client has in one list.
const MAX_ITEMS: u32 = 1024;
const INDEX: &str = "$t4";

/// How a value lies in memory, and how our formats write it.
#[derive(Clone, Copy)]
pub enum Layout {
    Float,
    Double,
    Floats(u32),
    Integer,
    /// An `int` or a pointer, of which only "zero or not" matters.
    Flag,
    /// One bit of a word, counted from the lowest.
    Bit(u32),
    Hex,
    TransitionState,
    Pointer(&'static Layout),
    /// One member of a structure, standing for all of it.
    Member(&'static str, &'static Field),
    Structure(&'static str, &'static [Field]),
}

#[derive(Clone, Copy)]
pub struct Field {
    key: &'static str,
    member: &'static str,
    /// With one, `member` points to as many values as this other member says.
    count: Option<&'static str>,
    layout: Layout,
}

pub const fn field(member: &'static str, layout: Layout) -> Field {
    Field {
        key: member,
        member,
        count: None,
        layout,
    }
}

impl Field {
    pub const fn named(mut self, key: &'static str) -> Self {
        self.key = key;
        self
    }

    pub const fn counted_by(mut self, count: &'static str) -> Self {
        self.count = Some(count);
        self
    }
}

/// The words that one record dumped, by address.
#[derive(Default)]
pub struct Memory(pub HashMap<u32, u32>);

/// Why a record cannot be used.
pub type Flaw = &'static str;

pub const NO_STATE: Flaw = "a record holds a number that is no TransitionState";

impl Memory {
    fn word(&self, address: u32) -> Result<u32, Flaw> {
        let word = self.0.get(&address).copied();
        word.ok_or("a record lacks some of the memory that it should show")
    }
}

impl Layout {
    fn size(&self) -> u32 {
        match *self {
            Layout::Double => 8,
            Layout::Floats(count) => 4 * count,
            Layout::Member(structure, _) | Layout::Structure(structure, _) => {
                size_of(structure, "(sizeof)")
            }
            _ => 4,
        }
    }

    fn fields(&self) -> Option<(&'static str, &'static [Field])> {
        match *self {
            Layout::Member(structure, field) => Some((structure, std::slice::from_ref(field))),
            Layout::Structure(structure, fields) => Some((structure, fields)),
            _ => None,
        }
    }

    /// The commands that dump the value at `address`, an expression, and all that it points to.
    pub fn dump(&self, address: &str) -> Vec<String> {
        let mut dump = Dump::default();
        dump.add(self, address, 0);
        dump.commands(address)
    }

    /// The commands that dump what an argument points to, if anything.
    pub fn dump_behind(&self, word: &str) -> Option<String> {
        let Layout::Pointer(target) = self else {
            return None;
        };
        Some(when(word, &target.dump(word).join("; ")))
    }

    pub fn read(&self, memory: &Memory, address: u32) -> Result<Value, Flaw> {
        let word = |index: u32| memory.word(address.wrapping_add(4 * index));
        match *self {
            Layout::Double => {
                let bits = u64::from(word(1)?) << 32 | u64::from(word(0)?);
                Ok(json!(Real(f64::from_bits(bits))))
            }
            Layout::Floats(count) => (0..count).map(|index| word(index).map(float)).collect(),
            Layout::Member(structure, field) => field.read(structure, memory, address),
            Layout::Structure(structure, fields) => {
                let entry = |it: &Field| Ok((it.key, it.read(structure, memory, address)?));
                fields.iter().map(entry).collect()
            }
            _ => self.read_word(memory, word(0)?),
        }
    }

    /// Reads a value that is one word long, as an argument or a result is.
    pub fn read_word(&self, memory: &Memory, word: u32) -> Result<Value, Flaw> {
        Ok(match *self {
            Layout::Float => float(word),
            Layout::Integer => word.cast_signed().into(),
            Layout::Flag => u8::from(word != 0).into(),
            Layout::Hex => json!(Hex(word)),
            Layout::Bit(bit) => (word >> bit & 1).into(),
            Layout::TransitionState => json!(TRANSITION_STATES.get(word as usize).ok_or(NO_STATE)?),
            Layout::Pointer(_) if word == 0 => Value::Null,
            Layout::Pointer(target) => target.read(memory, word)?,
            _ => unreachable!("no word holds a structure"),
        })
    }
}

/// The shortest decimal that reads back to the same 32-bit float.
fn float(bits: u32) -> Value {
    let single = f32::from_bits(bits);
    let shortest = single.to_string().parse();
    json!(Real(shortest.unwrap_or(f64::from(single))))
}

impl Field {
    fn read(&self, structure: &'static str, memory: &Memory, base: u32) -> Result<Value, Flaw> {
        let address_of = |member| base.wrapping_add(offset_of(structure, member));
        let Some(count) = self.count else {
            return self.layout.read(memory, address_of(self.member));
        };
        // A count of one byte lies somewhere in a word.
        let (at, size) = (address_of(count), size_of(structure, count));
        let count = (memory.word(at & !3)? >> (8 * (at % 4))) & (u32::MAX >> (32 - 8 * size));
        if count > MAX_ITEMS {
            return Err("a record holds a list that is far too long");
        }
        let first = memory.word(address_of(self.member))?;
        let item = |index: u32| first.wrapping_add(index * self.layout.size());
        (0..count)
            .map(|index| self.layout.read(memory, item(index)))
            .collect()
    }
}

/// The bytes of one value that are wanted, and the commands for what they point to.
#[derive(Default)]
struct Dump {
    spans: Vec<(u32, u32)>,
    pointed_to: Vec<String>,
}

impl Dump {
    fn add(&mut self, layout: &Layout, base: &str, offset: u32) {
        let Some((structure, fields)) = layout.fields() else {
            self.spans.push((offset, offset + layout.size()));
            self.pointed_to
                .extend(layout.dump_behind(&word_at(base, offset)));
            return;
        };
        for field in fields {
            let member = offset + offset_of(structure, field.member);
            let Some(count) = field.count else {
                self.add(&field.layout, base, member);
                continue;
            };
            let is_byte = size_of(structure, count) == 1;
            let read = if is_byte { "by" } else { "dwo" };
            let count = offset + offset_of(structure, count);
            self.spans
                .extend([count & !3, member].map(|at| (at, at + 4)));
            let length = format!("{read}({})", plus(base, count));
            self.add_list(&field.layout, &word_at(base, member), &length);
        }
    }

    fn add_list(&mut self, item: &Layout, first: &str, length: &str) {
        let items = format!("dd /c8 {first} L({length}*{:#x})", item.size() / 4);
        self.pointed_to.push(when(length, &items));
        if let Some(each) = item.dump_behind(&format!("dwo({first}+@{INDEX}*0x4)")) {
            self.pointed_to.push(for_each(INDEX, length, &each));
        }
    }

    fn commands(mut self, base: &str) -> Vec<String> {
        self.spans.sort_unstable();
        let mut runs: Vec<(u32, u32)> = Vec::new();
        for (start, end) in self.spans {
            match runs.last_mut() {
                Some(run) if start <= run.1 + MAX_GAP => run.1 = run.1.max(end),
                _ => runs.push((start, end)),
            }
        }
        let dump = |(start, end)| format!("dd /c8 {} L{:#x}", plus(base, start), (end - start) / 4);
        runs.into_iter().map(dump).chain(self.pointed_to).collect()
    }
}

pub fn plus(base: &str, offset: u32) -> String {
    match offset {
        0 => base.to_owned(),
        _ => format!("{base}+{offset:#x}"),
    }
}

pub fn word_at(base: &str, offset: u32) -> String {
    format!("dwo({})", plus(base, offset))
}

pub fn for_each(index: &str, length: &str, body: &str) -> String {
    format!(".for (r {index} = 0x0; @{index} < {length}; r {index} = @{index}+0x1) {{ {body} }}")
}

pub fn when(condition: &str, commands: &str) -> String {
    format!(".if ({condition}) {{ {commands} }}")
}
