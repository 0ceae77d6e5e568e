//! A name for one object of a case, even where ids are 0 or repeat.

use std::borrow::Cow;
use std::fmt;

use asheron_formats::Case;
use asheron_scenario::{Hex, Object};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// Written as the id, `0x70000004`, if that is enough. Otherwise the object's cell and origin
/// follow, and its number among those that stand there: `0x00000000@0xA9B40001[12 13.5 20]#2`.
///
/// It names the same object in any case that has it, so it survives shrinking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ObjectKey {
    pub id: Hex,
    place: Option<Place>,
    /// How many earlier objects have the same id and place.
    twins: usize,
}

/// A cell, and the bits of an origin.
type Place = (Hex, [u32; 3]);

fn place(object: &Object) -> Place {
    let position = object.position;
    (position.objcell_id, position.origin.map(f32::to_bits))
}

impl ObjectKey {
    /// The key of the object at `index` of [`Case::objects`].
    pub fn of(case: &Case, index: usize) -> Option<Self> {
        let object = case.objects().nth(index)?;
        let mut key = ObjectKey::from(object.id);
        if object.id == Hex(0) || key.candidates(case).count() > 1 {
            key.place = Some(place(object));
            key.twins = key.candidates(case).position(|it| it == index)?;
        }
        Some(key)
    }

    /// The reverse of [`of`](Self::of).
    pub fn index_in(self, case: &Case) -> Option<usize> {
        let mut candidates = self.candidates(case);
        let index = candidates.nth(self.twins)?;
        // A bare id that several objects have names none of them.
        (self.place.is_some() || candidates.next().is_none()).then_some(index)
    }

    fn candidates(self, case: &Case) -> impl Iterator<Item = usize> {
        let fits = move |it: &Object| it.id == self.id && self.place.is_none_or(|p| p == place(it));
        let objects = case.objects().enumerate();
        objects.filter_map(move |(index, object)| fits(object).then_some(index))
    }

    /// For a sentence.
    pub fn describe(self) -> String {
        let Some((cell, origin)) = self.place else {
            return self.id.to_string();
        };
        let [x, y, z] = origin.map(f32::from_bits);
        format!("the object at [{x:.2}, {y:.2}, {z:.2}] in cell {cell}")
    }

    /// `0x00000000@0xA9B40001/12/13.5/20/2`: a spelling that needs no quotes in a shell.
    pub(crate) fn as_word(self) -> String {
        self.to_string()
            .replace(['[', ' ', '#'], "/")
            .replace(']', "")
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        ObjectKey::parse(&match word.split('/').collect::<Vec<_>>()[..] {
            [id] => id.to_owned(),
            [start, x, y, z] => format!("{start}[{x} {y} {z}]"),
            [start, x, y, z, number] => format!("{start}[{x} {y} {z}]#{number}"),
            _ => return None,
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let Some((id, rest)) = text.split_once('@') else {
            return text.parse::<Hex>().ok().map(ObjectKey::from);
        };
        let (cell, rest) = rest.split_once('[')?;
        let (origin, number) = rest.split_once(']')?;
        let bits = |it: &str| it.parse().ok().map(f32::to_bits);
        let origin: Vec<_> = origin.split(' ').map(bits).collect::<Option<_>>()?;
        let number: usize = match number {
            "" => 1,
            _ => number.strip_prefix('#')?.parse().ok()?,
        };
        Some(ObjectKey {
            id: id.parse().ok()?,
            place: Some((cell.parse().ok()?, origin.try_into().ok()?)),
            twins: number.checked_sub(1)?,
        })
    }
}

impl From<Hex> for ObjectKey {
    fn from(id: Hex) -> Self {
        let (place, twins) = (None, 0);
        ObjectKey { id, place, twins }
    }
}

impl fmt::Display for ObjectKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.id)?;
        if let Some((cell, origin)) = self.place {
            let [x, y, z] = origin.map(f32::from_bits);
            write!(f, "@{cell}[{x} {y} {z}]")?;
        }
        if self.twins > 0 {
            write!(f, "#{}", self.twins + 1)?;
        }
        Ok(())
    }
}

impl From<ObjectKey> for String {
    fn from(key: ObjectKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for ObjectKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        ObjectKey::parse(&text)
            .ok_or_else(|| format!("{text:?} is not an object's id, or ID@CELL[X Y Z]"))
    }
}

impl JsonSchema for ObjectKey {
    fn schema_name() -> Cow<'static, str> {
        "ObjectKey".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let pattern = r"^0x[0-9A-F]{8}(@0x[0-9A-F]{8}\[[^\]]+\](#[0-9]+)?)?$";
        json_schema!({ "type": "string", "pattern": pattern })
    }
}
