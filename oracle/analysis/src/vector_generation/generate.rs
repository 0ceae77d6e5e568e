//! A pool of inputs, grown until it has enough outcomes.

use std::collections::HashSet;

use asheron_formats::{Error, Result};
use asheron_physics::probe::{self, Function, Probe};
use fastrand::Rng;
use serde_json::{Value, json};

use super::model::Model;
use super::outcome::{Outcome, spread};
use super::{capture, vary};

/// Variations tried in search of outcomes that no scenario has.
const EXPLORATION: usize = 500;
/// So many variations in a row with nothing new mean that there is little left.
const PATIENCE: usize = 500;
const MOST_PARENTS: usize = 2000;

/// Up to `count` distinct lines of `vectors/1`, none of them bundled, spread over the outcomes.
pub fn fresh_vectors(function: &'static Function, count: usize, seed: u64) -> Result<Vec<String>> {
    let mut rng = Rng::with_seed(seed);
    let model = Model::of(function)?;
    let mut pool = Pool {
        function,
        model: &model,
        parents: model.inputs.clone(),
        inputs_seen: model.inputs.iter().map(Value::to_string).collect(),
        outcomes_seen: HashSet::new(),
        lines: Vec::new(),
    };
    for input in capture::inputs(function, count, &mut rng)? {
        pool.offer(model.shape_input(input, &mut rng), true);
    }
    if pool.parents.is_empty() {
        let blank = probe::blank_vector(function.address).map_err(Error::new)?;
        pool.offer(blank.clone(), true);
        pool.parents.push(blank);
    }

    let (mut tries, mut fruitless) = (0, 0);
    while tries < EXPLORATION || pool.lines.len() < count && fruitless < PATIENCE {
        let input = vary::variation(&pool.parents, &mut rng);
        let is_short = pool.lines.len() < count;
        let is_kept = pool.offer(input, is_short);
        fruitless = if is_kept { 0 } else { fruitless + 1 };
        tries += 1;
    }
    Ok(spread(pool.lines, count))
}

struct Pool<'a> {
    function: &'static Function,
    model: &'a Model,
    /// What variations start from.
    parents: Vec<Value>,
    inputs_seen: HashSet<String>,
    outcomes_seen: HashSet<Outcome>,
    lines: Vec<(Outcome, String)>,
}

impl Pool<'_> {
    /// Keeps a new input that runs, if its outcome is new too or `any_outcome` will do.
    fn offer(&mut self, input: Value, any_outcome: bool) -> bool {
        if !self.inputs_seen.insert(input.to_string()) {
            return false;
        }
        let probe = Probe::new().covering([self.function]);
        let Ok((out, probe)) = probe::call_vector_under(probe, self.function.address, &input)
        else {
            return false;
        };
        let (out, outcome) = (self.model.shape_output(out), Outcome::of(&probe));
        // The listing does not always say which way a comparison of NaN goes.
        if !is_finite(&input) || !is_finite(&out) {
            return false;
        }
        if !self.outcomes_seen.insert(outcome) && !any_outcome {
            return false;
        }
        let line = json!({"in": input, "out": out});
        self.lines.push((outcome, line.to_string()));
        if self.parents.len() < MOST_PARENTS {
            self.parents.push(input);
        }
        true
    }
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::String(text) => !matches!(text.as_str(), "NaN" | "Infinity" | "-Infinity"),
        Value::Array(items) => items.iter().all(is_finite),
        Value::Object(fields) => fields.values().all(is_finite),
        _ => true,
    }
}
