//! Pairing each recorded call with its return, as a line of `vectors/1`.

use std::collections::BTreeMap;

use asheron_formats::Line;
use asheron_physics::probe::functions;
use asheron_scenario::Hex;
use serde_json::{Map, Value, json};

use crate::client::Client;
use crate::log::{DAMAGED, Record};
use crate::shape::{Flaw, Shape};
use crate::signatures::{Parameter, Signature};

/// One function's vectors. Each line has the number of the log's line that it came from.
pub struct Vectors {
    pub file_name: String,
    /// The header, then the calls.
    pub lines: Vec<Line>,
}

struct OpenCall {
    line: usize,
    function: &'static Signature,
    arguments: Vec<u32>,
    input: Map<String, Value>,
}

#[derive(Default)]
pub struct Calls {
    open: Option<OpenCall>,
    pub by_address: BTreeMap<u32, Vectors>,
}

impl Calls {
    pub fn enter(&mut self, record: &Record) -> Result<(), Flaw> {
        let (&address, arguments) = record.words.split_first().ok_or(DAMAGED)?;
        let function = Signature::at(address).ok_or(DAMAGED)?;
        if function.recorded().count() != arguments.len() {
            return Err(DAMAGED);
        }
        self.open = Some(OpenCall {
            line: record.line,
            function,
            arguments: arguments.to_vec(),
            input: read(function, arguments, record, |parameter| parameter.before)?,
        });
        Ok(())
    }

    /// A return whose call was dropped is passed over.
    pub fn leave(&mut self, record: &Record, client: Client) -> Result<(), Flaw> {
        let Some(call) = &self.open else {
            return Ok(());
        };
        let [eax] = record.words()?;
        let function = call.function;
        let mut output = read(function, &call.arguments, record, |parameter| {
            parameter.after
        })?;
        if let Some(shape) = function.returns {
            output.insert("return".to_owned(), shape.read_word(&record.memory, eax)?);
        }
        let vectors = self.by_address.entry(function.address);
        let vectors = vectors.or_insert_with(|| Vectors::new(function, client, call.line));
        vectors.lines.push(Line {
            number: call.line,
            text: json!({"in": call.input, "out": output}).to_string(),
        });
        self.open = None;
        Ok(())
    }

    /// Gives up the call that awaits its return, if one does, and says on which line it began.
    pub fn abandon(&mut self) -> Option<usize> {
        self.open.take().map(|call| call.line)
    }
}

fn read(
    function: &Signature,
    arguments: &[u32],
    record: &Record,
    shape_of: impl Fn(&Parameter) -> Option<Shape>,
) -> Result<Map<String, Value>, Flaw> {
    let mut values = Map::new();
    for (parameter, &word) in function.recorded().zip(arguments) {
        if let Some(shape) = shape_of(parameter) {
            let value = shape.read_word(&record.memory, word)?;
            values.insert(parameter.name.to_owned(), value);
        }
    }
    Ok(values)
}

impl Vectors {
    fn new(signature: &Signature, client: Client, number: usize) -> Self {
        let (name, address) = (signature.function().name, Hex(signature.address));
        let mut stem = name.replace("::", ".");
        if functions()
            .iter()
            .filter(|other| other.name == name)
            .count()
            > 1
        {
            stem += &format!(".{address}");
        }
        let header = json!({
            "format": "vectors/1",
            "function": name,
            "address": address,
            "source": "retail",
            "client": client.to_string(),
        });
        let text = header.to_string();
        Vectors {
            file_name: format!("{stem}.jsonl"),
            lines: vec![Line { number, text }],
        }
    }
}
