//! Values as JSON, in the vocabulary of traces and vectors.

use serde_json::{Map, Value};
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

/// A value that probes can read.
pub trait ToValue {
    /// The value as traces and vectors write it.
    fn to_value(&self) -> Value;
}

/// A value that probes can read and set.
pub trait Fields: ToValue {
    /// Sets what `value` holds, and leaves absent fields alone.
    ///
    /// # Errors
    /// If `value` has another shape, or a field that this has not.
    fn assign(&mut self, value: &Value) -> Result<(), FieldError>;

    /// Sets one field, or gives `None` if there is no such field.
    fn assign_field(&mut self, _key: &str, _value: &Value) -> Option<Result<(), FieldError>> {
        None
    }
}

/// What `#[field(irregular)]` adds to a struct's derived fields.
pub(crate) trait Irregular {
    fn amend(&self, object: &mut Value);

    fn assign_extra(&mut self, _key: &str, _value: &Value) -> Option<Result<(), FieldError>> {
        None
    }
}

/// Why a JSON value does not fit, and where in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldError {
    path: String,
    cause: String,
}

impl FieldError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self {
            path: String::new(),
            cause: cause.into(),
        }
    }

    pub(crate) fn expected(what: &str, found: &Value) -> Self {
        let found = match found {
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
            scalar => format!("{:.40}", scalar.to_string()),
        };
        Self::new(format!("expected {what}, found {found}"))
    }

    /// The same error, seen from one level further out.
    pub(crate) fn within(mut self, key: impl fmt::Display) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.path = format!("{key}{dot}{}", self.path);
        self
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "`{}`: ", self.path)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for FieldError {}

/// The default of a type, with what `value` holds.
pub(crate) fn read<T: Fields + Default>(value: &Value) -> Result<T, FieldError> {
    let mut read = T::default();
    read.assign(value)?;
    Ok(read)
}

/// An object of these fields. One without a key gives its own fields.
pub(crate) fn object(fields: Vec<(Option<&str>, Value)>) -> Value {
    let mut object = Map::new();
    for field in fields {
        match field {
            (Some(key), value) => object.extend([(key.to_owned(), value)]),
            (None, Value::Object(inner)) => object.extend(inner),
            (None, _) => {}
        }
    }
    Value::Object(object)
}

pub(crate) fn assign_object(target: &mut dyn Fields, value: &Value) -> Result<(), FieldError> {
    let Value::Object(fields) = value else {
        return Err(FieldError::expected("an object", value));
    };
    fields.iter().try_for_each(|(key, value)| {
        let assigned = target.assign_field(key, value);
        let assigned = assigned.unwrap_or_else(|| Err(FieldError::new("no such field")));
        assigned.map_err(|error| error.within(key))
    })
}

pub(crate) fn assign_list(
    targets: &mut [&mut dyn Fields],
    value: &Value,
) -> Result<(), FieldError> {
    match value {
        Value::Array(items) if items.len() == targets.len() => {
            let mut pairs = targets.iter_mut().zip(items).enumerate();
            pairs.try_for_each(|(at, (target, item))| target.assign(item).map_err(|e| e.within(at)))
        }
        _ => {
            let list = format!("a list of {}", targets.len());
            Err(FieldError::expected(&list, value))
        }
    }
}

/// The variant of an enum that is written as `value`.
pub(crate) fn choose<T: ToValue, const N: usize>(
    variants: [T; N],
    value: &Value,
) -> Result<T, FieldError> {
    let written = variants.each_ref().map(ToValue::to_value);
    let mut pairs = variants.into_iter().zip(&written);
    let found = pairs.find_map(|(variant, written)| (written == value).then_some(variant));
    found.ok_or_else(|| {
        let choices = format!("one of {}", Value::from(written.to_vec()));
        FieldError::expected(&choices, value)
    })
}

impl<T: ToValue + ?Sized> ToValue for &T {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: ToValue + ?Sized> ToValue for &mut T {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: ToValue + ?Sized> ToValue for Box<T> {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: Fields + ?Sized> Fields for Box<T> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        T::assign(self, value)
    }
}

impl<T: ToValue + ?Sized> ToValue for Arc<T> {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: Fields + Clone> Fields for Arc<T> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        Self::make_mut(self).assign(value)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }
}

impl<T: Fields + Default> Fields for Option<T> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        if value.is_null() {
            *self = None;
            return Ok(());
        }
        self.get_or_insert_default().assign(value)
    }
}

impl<T: ToValue> ToValue for [T] {
    fn to_value(&self) -> Value {
        self.iter().map(T::to_value).collect()
    }
}

/// A shorter list sets the first elements, as a vector's `num_sphere` spheres do.
impl<T: Fields> Fields for [T] {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        let Some(items) = value.as_array().filter(|items| items.len() <= self.len()) else {
            let list = format!("a list of at most {}", self.len());
            return Err(FieldError::expected(&list, value));
        };
        let mut pairs = self.iter_mut().zip(items).enumerate();
        pairs.try_for_each(|(at, (target, item))| target.assign(item).map_err(|e| e.within(at)))
    }
}

impl<T: ToValue, const N: usize> ToValue for [T; N] {
    fn to_value(&self) -> Value {
        self.as_slice().to_value()
    }
}

impl<T: Fields, const N: usize> Fields for [T; N] {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        self.as_mut_slice().assign(value)
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self) -> Value {
        self.as_slice().to_value()
    }
}

impl<T: Fields + Default> Fields for Vec<T> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        let Value::Array(items) = value else {
            return Err(FieldError::expected("a list", value));
        };
        self.resize_with(items.len(), T::default);
        self.as_mut_slice().assign(value)
    }
}

impl<T: Fields + Default> Fields for Arc<[T]> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        *self = read::<Vec<T>>(value)?.into();
        Ok(())
    }
}

impl<T: ToValue> ToValue for VecDeque<T> {
    fn to_value(&self) -> Value {
        self.iter().map(T::to_value).collect()
    }
}

impl<T: Fields + Default> Fields for VecDeque<T> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        *self = read::<Vec<T>>(value)?.into();
        Ok(())
    }
}

impl<A: ToValue, B: ToValue> ToValue for (A, B) {
    fn to_value(&self) -> Value {
        vec![self.0.to_value(), self.1.to_value()].into()
    }
}

impl<A: Fields, B: Fields> Fields for (A, B) {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        assign_list(&mut [&mut self.0, &mut self.1], value)
    }
}
