//! Pairing each recorded call with its return, as a line of `vectors/1`.

use std::collections::BTreeMap;

use asheron_formats::{Provenance, Vector, VectorHeader};
use asheron_physics::probe::functions;
use asheron_scenario::Hex;
use serde_json::{Map, Value};

use crate::client::Client;
use crate::layout::{Flaw, Layout};
use crate::log::{DAMAGED, Record};
use crate::signatures::{Parameter, Signature};

/// One function's vectors, each with the line of the log that it came from.
pub struct Vectors {
    pub header: VectorHeader,
    pub calls: Vec<Vector>,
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
        if function.parameters.len() != arguments.len() {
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
        let signature = call.function;
        let mut output = read(signature, &call.arguments, record, |it| it.after)?;
        if let Some(layout) = signature.returns {
            output.insert("return".to_owned(), layout.read_word(&record.memory, eax)?);
        }
        let (name, address) = (signature.function().name, signature.address);
        let vectors = self.by_address.entry(address).or_insert_with(|| Vectors {
            header: VectorHeader::new(name, Hex(address), Provenance::Retail, client.into()),
            calls: Vec::new(),
        });
        vectors.calls.extend(self.open.take().map(|call| Vector {
            line: call.line,
            input: call.input.into(),
            output: output.into(),
        }));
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
    layout_of: impl Fn(&Parameter) -> Option<Layout>,
) -> Result<Map<String, Value>, Flaw> {
    let mut values = Map::new();
    for (parameter, &word) in function.parameters.iter().zip(arguments) {
        if let Some(layout) = layout_of(parameter) {
            let value = layout.read_word(&record.memory, word)?;
            values.insert(parameter.name.to_owned(), value);
        }
    }
    Ok(values)
}

impl Vectors {
    /// Overloads are told apart by their addresses.
    pub fn file_name(&self) -> String {
        let (name, address) = (&self.header.function, self.header.address);
        let stem = name.replace("::", ".");
        match functions().iter().filter(|it| it.name == name).count() {
            1 => format!("{stem}.jsonl"),
            _ => format!("{stem}.{address}.jsonl"),
        }
    }
}
