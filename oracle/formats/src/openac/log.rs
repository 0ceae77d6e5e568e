//! Lines of `[tag] key=value ...`, among whatever else a console or a debugger printed.

use std::collections::{BTreeMap, BTreeSet};

use asheron_scenario::Hex;

use crate::error::{Error, Result};
use crate::lines::{Line, Lines};
use crate::source::Source;

const CELL_SEARCH: &str = "[fcl]";
const ENTITY_SOURCE: &str = "[entity-source]";
const BSP_TEST: &str = "[bsp-test]";
/// As many as there are ids that differ only in their top byte.
const MOST_HOLDERS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LogKind {
    /// Retail's choices of cell, from a debugger.
    CellSearches,
    /// OpenAC's console, with `ACDREAM_PROBE_BUILDING` set.
    Console,
}

impl LogKind {
    pub fn of_line(text: &str) -> Option<Self> {
        if fields(text, CELL_SEARCH).is_some() {
            return Some(LogKind::CellSearches);
        }
        let probe = fields(text, ENTITY_SOURCE).or_else(|| fields(text, BSP_TEST));
        probe.map(|_| LogKind::Console)
    }

    /// Reads as far as the first tagged line. Standard input cannot be read twice, and has none.
    pub fn of_file(source: &Source) -> Option<Self> {
        let Source::Disk(path) = source else {
            return None;
        };
        let text = path.is_file().then(|| source.open().ok())??;
        let mut lines = Lines::new(text).map_while(Result::ok).peekable();
        let is_json = lines.peek()?.text.trim_start().starts_with('{');
        (!is_json).then(|| lines.find_map(|line| LogKind::of_line(&line.text)))?
    }
}

/// What follows a tag.
struct Fields<'a>(&'a str);

/// A debugger also echoes the command that prints such a line, with `%` where the values go.
fn fields<'a>(text: &'a str, tag: &str) -> Option<Fields<'a>> {
    let (_, rest) = text.split_once(tag)?;
    (!rest.contains('%')).then_some(Fields(rest))
}

impl Fields<'_> {
    fn get<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let words = self.0.split_whitespace();
        let mut pairs = words.filter_map(|word| word.split_once('='));
        let (_, value) = pairs
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
            .ok_or_else(|| Error::new(format_args!("the line has no {key}=")))?;
        parse(value).ok_or_else(|| Error::new(format_args!("{key}={value} is malformed")))
    }

    /// All eight digits must be there, or a line that was cut off would give another id.
    fn id(&self, key: &str) -> Result<Hex> {
        self.get(key, |text| text.parse().ok().filter(|_| text.len() == 10))
    }

    fn point(&self, key: &str) -> Result<[f32; 3]> {
        self.get(key, |text| {
            let parts = text.strip_prefix('(')?.strip_suffix(')')?.split(',');
            let numbers: Vec<_> = parts.map(number).collect::<Option<_>>()?;
            numbers.try_into().ok()
        })
    }
}

fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.is_finite())
}

/// Gives `take` what `parse` finds in each line. The last may be cut off, which the result then says.
fn read_lines<T>(
    mut lines: Lines,
    mut parse: impl FnMut(&Line) -> Result<Option<T>>,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<Option<String>> {
    while let Some(line) = lines.next().transpose()? {
        match (parse(&line), line.number) {
            (Ok(found), _) => found.map_or(Ok(()), &mut take)?,
            (Err(Error { cause, .. }), last) if lines.peek()?.is_none() => {
                return Ok(Some(format!(
                    "line {last} is cut off, and was dropped: {cause}"
                )));
            }
            (Err(error), number) => return Err(error.at_line(number)),
        }
    }
    Ok(None)
}

/// One choice of cell by the retail client.
pub struct CellSearch {
    pub line: usize,
    /// The cell that the player was in.
    pub seed: Hex,
    /// In the seed's landblock.
    pub feet: [f32; 3],
    pub picked: Hex,
}

/// Gives each `[fcl]` line to `take`, and returns a note if the last was cut off.
pub fn read_cell_searches(
    lines: Lines,
    take: impl FnMut(CellSearch) -> Result<()>,
) -> Result<Option<String>> {
    let parse = |line: &Line| {
        let Some(fields) = fields(&line.text, CELL_SEARCH) else {
            return Ok(None);
        };
        let [x, y, z] = ["px", "py", "pz"].map(|key| fields.get(key, number));
        Ok(Some(CellSearch {
            line: line.number,
            seed: fields.id("seed")?,
            feet: [x?, y?, z?],
            picked: fields.id("picked")?,
        }))
    };
    read_lines(lines, parse, take)
}

/// An object that a move was tested against.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tested {
    pub gfxobj: Hex,
    pub centimetres: [i32; 3],
    /// The registry's key.
    pub key: Hex,
}

/// What a console log says about OpenAC's registry of things to collide with.
#[derive(Clone, Default)]
pub struct Console {
    /// For each key, the entities and parts that were registered under it, in order.
    pub keys: BTreeMap<Hex, Vec<(Hex, u32)>>,
    /// For each entity, the highest index among its parts.
    pub entities: BTreeMap<Hex, u32>,
    pub tested: BTreeSet<Tested>,
    pub notes: Vec<String>,
}

impl Console {
    /// Reads the console logs among `sources`, and leaves the others. A bad log leaves its error.
    pub fn take_from(sources: &mut Vec<Result<Source>>) -> Self {
        let mut console = Console::default();
        sources.retain_mut(|source| match source {
            Ok(log) if LogKind::of_file(log) == Some(LogKind::Console) => {
                let read = console.read(log).map_err(|error| error.in_file(&log));
                read.map_err(|error| *source = Err(error)).is_err()
            }
            _ => true,
        });
        console
    }

    fn read(&mut self, log: &Source) -> Result<()> {
        let parse = |line: &Line| {
            if let Some(fields) = fields(&line.text, ENTITY_SOURCE) {
                self.register(&fields)?;
            } else if let Some(fields) = fields(&line.text, BSP_TEST) {
                self.tested.insert(Tested {
                    key: fields.id("obj")?,
                    gfxobj: fields.id("gfx")?,
                    centimetres: fields.point("pos")?.map(|it| (it * 100.0).round() as i32),
                });
            }
            Ok(None)
        };
        let note = read_lines(Lines::new(log.open()?), parse, Ok)?;
        self.notes.extend(note);
        Ok(())
    }

    fn register(&mut self, fields: &Fields<'_>) -> Result<()> {
        let (key, entity) = (fields.id("id")?, fields.id("entityId")?);
        // As in `setup-part2`.
        let number = |note: &str| {
            note.rsplit(|c: char| !c.is_ascii_digit())
                .next()?
                .parse()
                .ok()
        };
        let part: u8 = fields.get("note", number).unwrap_or(0);
        let holders = self.keys.entry(key).or_default();
        // A landblock that is loaded again registers its objects again.
        if holders.len() < MOST_HOLDERS && holders.iter().all(|holder| holder.0 != entity) {
            holders.push((entity, part.into()));
        }
        let highest = self.entities.entry(entity).or_default();
        *highest = u32::from(part).max(*highest);
        Ok(())
    }

    pub fn tests_of(&self, gfxobj: Hex) -> impl Iterator<Item = &Tested> {
        let first = Tested {
            gfxobj,
            centimetres: [i32::MIN; 3],
            key: Hex(0),
        };
        let rest = self.tested.range(first..);
        rest.take_while(move |tested| tested.gfxobj == gfxobj)
    }

    /// The keys that several entities were registered under. The last of them keeps the key.
    pub fn collisions(&self) -> impl Iterator<Item = (Hex, &[(Hex, u32)])> {
        let shared = self.keys.iter().filter(|(_, holders)| holders.len() > 1);
        shared.map(|(&key, holders)| (key, holders.as_slice()))
    }
}
