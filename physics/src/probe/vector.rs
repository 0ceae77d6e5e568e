//! Runs one function on the `in` of a vector.

use super::hook::View;
use super::{FieldError, Fields, Probe, function_at};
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
                    "{name} has no vectors, since it cannot run without a world"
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
    let function = function_at(address).ok_or(VectorError::UnknownAddress(address))?;
    let adapter = function.adapter;
    let adapter = adapter.ok_or(VectorError::NoAdapter(function.name))?;
    let Value::Object(arguments) = input else {
        return Err(VectorError::Input(FieldError::expected("an object", input)));
    };
    let mut call = VectorCall {
        unread: arguments.iter().collect(),
        arguments,
        out: Map::new(),
    };
    let adapted = Probe::new().try_run(FUEL, || adapter(&mut call));
    let adapted = adapted.ok_or(VectorError::Impossible)?;
    adapted.map_err(VectorError::Input)?;
    if let Some((key, _)) = call.unread.first() {
        let unknown = FieldError::new("no such argument").within(key);
        return Err(VectorError::Input(unknown));
    }
    Ok(Value::Object(call.out))
}

/// An adapter's view of one vector.
pub(crate) struct VectorCall<'a> {
    arguments: &'a Map<String, Value>,
    unread: Vec<(&'a String, &'a Value)>,
    out: Map<String, Value>,
}

/// Rust's names are in lower case, and take an underscore where they are keywords or unused.
fn same_name(one: &str, other: &str) -> bool {
    let (one, other) = (one.trim_matches('_'), other.trim_matches('_'));
    one.eq_ignore_ascii_case(other)
}

impl<'a> VectorCall<'a> {
    /// The argument as it is written, if the vector gives it.
    pub fn take(&mut self, key: &str) -> Option<&'a Value> {
        let key = if same_name(key, "cur_time") {
            "Timer::cur_time"
        } else {
            key
        };
        let at = self.unread.iter().position(|(k, _)| same_name(k, key))?;
        Some(self.unread.swap_remove(at).1)
    }

    pub fn argument<T: Fields + Default>(&mut self, key: &str) -> Result<T, FieldError> {
        let mut argument = T::default();
        if let Some(value) = self.take(key) {
            argument.assign(value).map_err(|error| error.within(key))?;
        }
        Ok(argument)
    }

    pub fn outputs(&mut self, views: &[View]) {
        for &(key, view) in views {
            let given = self.arguments.keys().find(|given| same_name(given, key));
            let key = given.map_or(key, String::as_str);
            if let Some(view) = view {
                self.out.insert(key.to_owned(), view.to_value());
            }
        }
    }
}
