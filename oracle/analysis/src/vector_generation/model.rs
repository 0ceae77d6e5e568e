//! A function's bundled vectors. Fresh ones take their shape, so that one harness reads both.

use asheron_formats::{Contents, Result, Source, open_input};
use asheron_physics::probe::Function;
use fastrand::Rng;
use serde_json::{Map, Value};

/// Empty for a function that has no bundled vectors. Its fresh ones hold every field.
#[derive(Default)]
pub(super) struct Model {
    pub inputs: Vec<Value>,
    /// Every field that some `in` has.
    input_shape: Value,
    output_shape: Value,
}

impl Model {
    pub fn of(function: &Function) -> Result<Self> {
        let mut model = Model::default();
        let is_vectors = |source: &Source| matches!(source, Source::Bundled(path) if path.starts_with("vectors"));
        for source in Source::bundled().filter(is_vectors) {
            let Contents::Vectors(mut reader) = open_input(&source)? else {
                continue;
            };
            if reader.header.address.0 != function.address {
                continue;
            }
            while let Some(vector) = reader.next_vector()? {
                fill(&mut model.input_shape, &vector.input, true);
                fill(&mut model.output_shape, &vector.output, true);
                model.inputs.push(vector.input);
            }
        }
        Ok(model)
    }

    /// What a call's arguments do not show, such as a callee's answer, comes from a bundled `in`.
    pub fn shape_input(&self, captured: Value, rng: &mut Rng) -> Value {
        let mut input = project(captured, &self.input_shape);
        if let Some(donor) = rng.choice(&self.inputs) {
            fill(&mut input, donor, false);
        }
        input
    }

    pub fn shape_output(&self, out: Value) -> Value {
        let mut out = project(out, &self.output_shape);
        if let (Value::Null, Value::Object(fields)) = (&self.output_shape, &mut out)
            && let Some(Value::Object(mut calls)) = fields.remove("calls")
        {
            calls.retain(|_, report| !report.is_null() && report != 0);
            if !calls.is_empty() {
                fields.insert("calls".to_owned(), calls.into());
            }
        }
        out
    }
}

/// Gives `value` the fields of `donor` that it lacks, and with `over_null` its pointers too.
fn fill(value: &mut Value, donor: &Value, over_null: bool) {
    match (value, donor) {
        (Value::Object(fields), Value::Object(given)) => {
            for (key, given) in given {
                let field = fields.entry(key).or_insert_with(|| given.clone());
                fill(field, given, over_null);
            }
        }
        (value @ Value::Null, _) if over_null => *value = donor.clone(),
        _ => {}
    }
}

/// Keeps only the fields that `shape` has, spelt as it spells them.
fn project(value: Value, shape: &Value) -> Value {
    match (value, shape) {
        (Value::Object(fields), Value::Object(wanted)) => {
            let keep = |(key, field): (String, Value)| {
                let is_same = |other: &&String| other.trim_matches('_').eq_ignore_ascii_case(&key);
                let spelling = wanted.keys().find(|it| **it == key || is_same(it))?;
                Some((spelling.clone(), project(field, &wanted[spelling])))
            };
            Map::from_iter(fields.into_iter().filter_map(keep)).into()
        }
        (value, _) => value,
    }
}
