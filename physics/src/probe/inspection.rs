//! Calls with their arguments and results.

use super::hook::View;
use super::{Function, conventions};
use serde_json::{Map, Value};
use std::ops::Range;

/// One call. Arguments and results of types that probes cannot read are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspected {
    /// What was called.
    pub function: &'static Function,
    /// How many inspected calls it is inside.
    pub depth: usize,
    /// Its arguments on entry, under retail's names.
    pub before: Map<String, Value>,
    /// Those that it can write, on return.
    pub after: Map<String, Value>,
    /// What it returned.
    pub result: Option<Value>,
    /// Its part of [`Probe::trail`](super::Probe::trail), with its callees'.
    pub trail: Range<usize>,
}

impl Inspected {
    /// Its arguments as the `in` of a vector, as far as probes can read them.
    pub fn vector_input(&self) -> Value {
        conventions::to_vector(self.before.clone()).into()
    }
}

pub(super) fn read(views: &[View]) -> Map<String, Value> {
    let readable = |&(key, view): &View| Some((key.to_owned(), view?.to_value()));
    views.iter().filter_map(readable).collect()
}
