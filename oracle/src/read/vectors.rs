//! `vectors/1`: a header that names a function, then one call of it a line.

use asheron_scenario::Hex;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Line, Lines, Provenance};
use crate::Result;

#[derive(Debug, Deserialize)]
pub(crate) struct VectorHeader {
    pub function: String,
    pub address: Hex,
    #[serde(default)]
    pub source: Provenance,
}

/// All that can affect a call's result, and all that it can write.
#[derive(Debug)]
pub(crate) struct Vector {
    pub line: usize,
    pub input: Value,
    pub output: Value,
}

pub(crate) struct VectorReader {
    pub header: VectorHeader,
    lines: Lines,
}

impl VectorReader {
    pub fn new(header: &Line, lines: Lines) -> Result<Self> {
        header.expect_format("vectors/1")?;
        Ok(VectorReader {
            header: header.parse()?,
            lines,
        })
    }

    pub fn next_vector(&mut self) -> Result<Option<Vector>> {
        #[derive(Deserialize)]
        #[serde(expecting = "a call: {\"in\": {...}, \"out\": {...}}")]
        struct Call {
            r#in: Map<String, Value>,
            out: Map<String, Value>,
        }

        let Some(line) = self.lines.next().transpose()? else {
            return Ok(None);
        };
        let call: Call = line.parse()?;
        Ok(Some(Vector {
            line: line.number,
            input: call.r#in.into(),
            output: call.out.into(),
        }))
    }
}
