//! `vectors/1`: a header that names a function, then one call of it a line.

use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::error::Result;
use crate::lines::{Line, Lines};
use crate::trace::Provenance;

const FORMAT: &str = "vectors/1";

#[derive(Debug, Deserialize, JsonSchema)]
pub struct VectorHeader {
    #[schemars(extend("const" = FORMAT))]
    #[expect(dead_code, reason = "it is checked before the rest is read")]
    format: String,
    pub function: String,
    pub address: Hex,
    #[serde(default, deserialize_with = "Provenance::in_any_case")]
    pub source: Provenance,
}

/// All that can affect a call's result, and all that it can write.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(expecting = "a call: {\"in\": {...}, \"out\": {...}}")]
pub struct Vector {
    #[serde(skip)]
    pub line: usize,
    #[serde(rename = "in", deserialize_with = "object")]
    #[schemars(with = "Map<String, Value>")]
    pub input: Value,
    #[serde(rename = "out", deserialize_with = "object")]
    #[schemars(with = "Map<String, Value>")]
    pub output: Value,
}

fn object<'de, D: Deserializer<'de>>(input: D) -> Result<Value, D::Error> {
    Map::deserialize(input).map(Value::Object)
}

pub struct VectorReader {
    pub header: VectorHeader,
    lines: Lines,
}

impl VectorReader {
    pub fn new(header: &Line, lines: Lines) -> Result<Self> {
        header.expect_format(FORMAT)?;
        Ok(VectorReader {
            header: header.parse()?,
            lines,
        })
    }

    pub fn next_vector(&mut self) -> Result<Option<Vector>> {
        let Some(line) = self.lines.next().transpose()? else {
            return Ok(None);
        };
        Ok(Some(Vector {
            line: line.number,
            ..line.parse()?
        }))
    }
}
