//! Values in the client's memory: the cdb commands that dump one, and reading the dump back.

use std::collections::HashMap;

use asheron_scenario::{Hex, Real};
use serde_json::{Map, Value, json};

use crate::layouts::{is_byte, offset_of, size_of};

/// Members that lie closer than this, in bytes, are dumped by one command.
const MAX_GAP: u32 = 64;
/// Far more spheres, parts or vertices than the client has in one list.
const MAX_ITEMS: u32 = 1024;
const INDEX: &str = "$t4";
pub const TRANSITION_STATES: [&str; 5] = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];

/// How a value lies in memory, and how our formats write it.
#[derive(Clone, Copy)]
pub enum Shape {
    Float,
    Double,
    Floats(u32),
    Integer,
    /// An `int` or a pointer, of which only "zero or not" matters.
    Flag,
    Hex,
    TransitionState,
    Pointer(&'static Shape),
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
    shape: Shape,
}

pub const fn field(member: &'static str, shape: Shape) -> Field {
    Field {
        key: member,
        member,
        count: None,
        shape,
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

impl Memory {
    fn word(&self, address: u32) -> Result<u32, Flaw> {
        let word = self.0.get(&address).copied();
        word.ok_or("a record lacks some of the memory that it should show")
    }

    fn byte(&self, address: u32) -> Result<u8, Flaw> {
        Ok(self.word(address & !3)?.to_le_bytes()[address as usize % 4])
    }
}

impl Shape {
    fn size(&self) -> u32 {
        match *self {
            Shape::Double => 8,
            Shape::Floats(count) => 4 * count,
            Shape::Member(structure, _) | Shape::Structure(structure, _) => size_of(structure),
            _ => 4,
        }
    }

    fn fields(&self) -> Option<(&'static str, &'static [Field])> {
        match *self {
            Shape::Member(structure, field) => Some((structure, std::slice::from_ref(field))),
            Shape::Structure(structure, fields) => Some((structure, fields)),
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
        let Shape::Pointer(target) = self else {
            return None;
        };
        Some(format!(
            ".if ({word}) {{ {} }}",
            target.dump(word).join("; ")
        ))
    }

    pub fn read(&self, memory: &Memory, address: u32) -> Result<Value, Flaw> {
        let word = |index: u32| memory.word(address.wrapping_add(4 * index));
        match *self {
            Shape::Double => {
                let bits = u64::from(word(1)?) << 32 | u64::from(word(0)?);
                Ok(json!(Real(f64::from_bits(bits))))
            }
            Shape::Floats(count) => (0..count).map(|index| word(index).map(float)).collect(),
            Shape::Member(structure, field) => field.read(structure, memory, address),
            Shape::Structure(structure, fields) => {
                let mut object = Map::new();
                for field in fields {
                    let value = field.read(structure, memory, address)?;
                    object.insert(field.key.to_owned(), value);
                }
                Ok(object.into())
            }
            _ => self.read_word(memory, word(0)?),
        }
    }

    /// Reads a value that is one word long, as an argument or a result is.
    pub fn read_word(&self, memory: &Memory, word: u32) -> Result<Value, Flaw> {
        Ok(match *self {
            Shape::Float => float(word),
            Shape::Integer => word.cast_signed().into(),
            Shape::Flag => u8::from(word != 0).into(),
            Shape::Hex => json!(Hex(word)),
            Shape::TransitionState => {
                let name = TRANSITION_STATES.get(word as usize);
                (*name.ok_or("a record holds a number that is no TransitionState")?).into()
            }
            Shape::Pointer(_) if word == 0 => Value::Null,
            Shape::Pointer(target) => target.read(memory, word)?,
            _ => unreachable!("no word holds a structure"),
        })
    }
}

/// The shortest decimal that reads back to the same 32-bit float.
fn float(bits: u32) -> Value {
    let single = f32::from_bits(bits);
    json!(Real(
        single.to_string().parse().unwrap_or(f64::from(single))
    ))
}

impl Field {
    fn read(&self, structure: &'static str, memory: &Memory, base: u32) -> Result<Value, Flaw> {
        let address_of = |member| base.wrapping_add(offset_of(structure, member));
        let Some(count) = self.count else {
            return self.shape.read(memory, address_of(self.member));
        };
        let count = if is_byte(structure, count) {
            memory.byte(address_of(count))?.into()
        } else {
            memory.word(address_of(count))?
        };
        if count > MAX_ITEMS {
            return Err("a record holds a list that is far too long");
        }
        let first = memory.word(address_of(self.member))?;
        let item = |index: u32| first.wrapping_add(index * self.shape.size());
        (0..count)
            .map(|index| self.shape.read(memory, item(index)))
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
    fn add(&mut self, shape: &Shape, base: &str, offset: u32) {
        let Some((structure, fields)) = shape.fields() else {
            self.spans.push((offset, offset + shape.size()));
            self.pointed_to
                .extend(shape.dump_behind(&word_at(base, offset)));
            return;
        };
        for field in fields {
            let member = offset + offset_of(structure, field.member);
            match field.count {
                None => self.add(&field.shape, base, member),
                Some(count) => {
                    let read = if is_byte(structure, count) {
                        "by"
                    } else {
                        "dwo"
                    };
                    let count = offset + offset_of(structure, count);
                    self.spans.push((count & !3, (count & !3) + 4));
                    let length = format!("{read}({})", plus(base, count));
                    self.add_list(&field.shape, base, member, &length);
                }
            }
        }
    }

    fn add_list(&mut self, item: &Shape, base: &str, member: u32, length: &str) {
        self.spans.push((member, member + 4));
        let (first, words) = (word_at(base, member), item.size() / 4);
        self.pointed_to.push(format!(
            ".if ({length}) {{ dd /c8 {first} L({length}*{words:#x}) }}"
        ));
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
