//! Runs one function on the `in` of a vector.

use super::hook::View;
use super::{FieldError, Fields, Probe, conventions, function_at};
use serde_json::{Map, Value};
use std::fmt;

/// Far more than any function without geometry needs.
const FUEL: u64 = 1_000_000;

pub(crate) type Adapted = Result<(), FieldError>;

/// Sets up the arguments, calls the function and reports what it wrote.
pub(crate) type Adapter = fn(&mut VectorCall) -> Adapted;

/// Why a vector could not be run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorError {
    /// No function has this address.
    UnknownAddress(u32),
    /// The function of this name cannot be run on its own.
    NoAdapter(&'static str),
    /// `in` does not fit the function.
    Input(FieldError),
    /// `in` is a state that retail cannot be in, such as more spheres than a path holds.
    Impossible,
}

impl fmt::Display for VectorError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownAddress(address) => {
                write!(f, "no retail function is known at 0x{address:08X}")
            }
            Self::NoAdapter(name) => {
                write!(
                    f,
                    "{name} has no vectors, since it cannot run without geometry or other objects"
                )
            }
            Self::Input(error) => write!(f, "in `in`, {error}"),
            Self::Impossible => f.write_str("`in` is a state that the function cannot finish on"),
        }
    }
}

impl std::error::Error for VectorError {}

/// Calls the function at `address` on a vector's `in`, and gives its `out`.
///
/// That holds every field of each argument that the function can write, which may be more than a
/// vector lists. A listed field that it lacks has not been checked. A number is the `f64` that its
/// shortest decimal reads as, so equal bits give equal numbers; mind that `-0.0 == 0.0`.
///
/// # Errors
/// If there is no such function or adapter, or `input` does not fit it.
pub fn call_vector(address: u32, input: &Value) -> Result<Value, VectorError> {
    call_vector_under(Probe::new(), address, input).map(|(out, _)| out)
}

/// [`call_vector`] under a probe, which is given back with what it saw.
///
/// # Errors
/// As for [`call_vector`].
pub fn call_vector_under(
    probe: Probe,
    address: u32,
    input: &Value,
) -> Result<(Value, Probe), VectorError> {
    let Value::Object(input) = input else {
        return Err(VectorError::Input(FieldError::expected("an object", input)));
    };
    let (call, probe) = run(
        probe,
        address,
        conventions::from_vector(input.clone()),
        None,
    )?;
    Ok((conventions::to_vector(call.out).into(), probe))
}

/// An `in` for the function at `address`, with every field at its default.
///
/// # Errors
/// If there is no such function or adapter.
pub fn blank_vector(address: u32) -> Result<Value, VectorError> {
    let (call, _) = run(Probe::new(), address, Map::new(), Some(Map::new()))?;
    Ok(conventions::to_vector(call.blank.unwrap_or_default()).into())
}

fn run(
    probe: Probe,
    address: u32,
    arguments: Map<String, Value>,
    blank: Option<Map<String, Value>>,
) -> Result<(VectorCall, Probe), VectorError> {
    let function = function_at(address).ok_or(VectorError::UnknownAddress(address))?;
    let adapter = function.adapter;
    let adapter = adapter.ok_or(VectorError::NoAdapter(function.name))?;
    let mut call = VectorCall {
        unread: arguments,
        spellings: Vec::new(),
        out: Map::new(),
        blank,
    };
    let probe = conventions::stand_ins(probe, function, call.take("answers"));
    let mut probe = probe.map_err(VectorError::Input)?;
    match probe.try_run(FUEL, || adapter(&mut call)) {
        Some(adapted) => adapted.map_err(VectorError::Input)?,
        None if call.blank.is_some() => {}
        None => return Err(VectorError::Impossible),
    }
    if let Some(key) = call.unread.keys().next() {
        let unknown = FieldError::new("no such argument").within(key);
        return Err(VectorError::Input(unknown));
    }
    let calls = conventions::replaced_calls(&probe);
    call.out.insert("calls".to_owned(), calls);
    Ok((call, probe))
}

/// An adapter's view of one vector.
pub(crate) struct VectorCall {
    unread: Map<String, Value>,
    /// The keys that have been read, as the vector spells them.
    spellings: Vec<String>,
    out: Map<String, Value>,
    /// If it is wanted: each argument that was asked for, at its default.
    blank: Option<Map<String, Value>>,
}

/// Rust's names are in lower case, and take an underscore where they are keywords or unused.
fn same_name(one: &str, other: &str) -> bool {
    let (one, other) = (one.trim_matches('_'), other.trim_matches('_'));
    one.eq_ignore_ascii_case(other)
}

impl VectorCall {
    /// The argument as it is written, if the vector gives it.
    pub fn take(&mut self, key: &str) -> Option<Value> {
        let spelling = self.unread.keys().find(|k| same_name(k, key))?.clone();
        let value = self.unread.remove(&spelling);
        self.spellings.push(spelling);
        value
    }

    /// Takes a field out of an argument that has yet to be read.
    pub fn take_field(&mut self, argument: &str, field: &str) -> Option<Value> {
        self.unread
            .get_mut(argument)?
            .as_object_mut()?
            .remove(field)
    }

    pub fn argument<T: Fields + Default>(&mut self, key: &str) -> Result<T, FieldError> {
        let mut argument = T::default();
        if let Some(blank) = &mut self.blank {
            blank.insert(key.to_owned(), argument.to_value());
        }
        if let Some(value) = self.take(key) {
            argument.assign(&value).map_err(|error| error.within(key))?;
        }
        Ok(argument)
    }

    pub fn output(&mut self, key: &str, value: Value) {
        let given = self.spellings.iter().find(|given| same_name(given, key));
        let key = given.map_or(key, String::as_str);
        self.out.insert(key.to_owned(), value);
    }

    pub fn outputs(&mut self, views: &[View]) {
        for &(key, view) in views {
            if let Some(view) = view {
                self.output(key, view.to_value());
            }
        }
    }
}
