//! `vectors/1`: a header that names a function, then one call of it a line.

use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::error::Result;
use crate::lines::{Line, Lines};
use crate::trace::Provenance;

const FORMAT: &str = "vectors/1";

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct VectorHeader {
    #[schemars(extend("const" = FORMAT))]
    format: String,
    pub function: String,
    pub address: Hex,
    #[serde(default, deserialize_with = "Provenance::in_any_case")]
    pub source: Provenance,
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    client: &'static str,
}

impl VectorHeader {
    pub fn new(function: &str, address: Hex, source: Provenance, client: &'static str) -> Self {
        VectorHeader {
            format: FORMAT.to_owned(),
            function: function.to_owned(),
            address,
            source,
            client,
        }
    }
}

/// All that can affect a call's result, and all that it can write.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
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
    pub vectors: Box<dyn Iterator<Item = Result<Vector>>>,
}

impl VectorReader {
    pub(crate) fn new(mut lines: Lines) -> Result<Self> {
        let header = lines.next().expect("its first line was seen")?;
        header.expect_format(FORMAT)?;
        let parse = |line: Line| {
            Ok(Vector {
                line: line.number,
                ..line.parse()?
            })
        };
        Ok(VectorReader {
            header: header.parse()?,
            vectors: Box::new(lines.map(move |line| parse(line?))),
        })
    }

    pub fn next_vector(&mut self) -> Result<Option<Vector>> {
        self.vectors.next().transpose()
    }
}
