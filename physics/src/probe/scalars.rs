//! Numbers and flags as JSON.

use super::{FieldError, Fields, ToValue};
use serde_json::Value;

/// An id or a set of bits.
#[derive(Default)]
pub(crate) struct Hex(pub u32);

impl Hex {
    pub fn assign_to(target: &mut u32, value: &Value) -> Result<(), FieldError> {
        let digits = value.as_str().and_then(|text| text.strip_prefix("0x"));
        let parsed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        *target = parsed.ok_or_else(|| FieldError::expected("a hex string", value))?;
        Ok(())
    }
}

impl ToValue for Hex {
    fn to_value(&self) -> Value {
        format!("0x{:08X}", self.0).into()
    }
}

impl Fields for Hex {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        Self::assign_to(&mut self.0, value)
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl ToValue for $integer {
            fn to_value(&self) -> Value {
                (*self).into()
            }
        }

        impl Fields for $integer {
            fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
                let integer = value.as_i64().and_then(|wide| Self::try_from(wide).ok());
                let expected = concat!("an integer that fits ", stringify!($integer));
                *self = integer.ok_or_else(|| FieldError::expected(expected, value))?;
                Ok(())
            }
        }
    )*};
}

integers!(i8, u8, i16, u16, i32, u32, i64, u64, usize);

impl ToValue for bool {
    fn to_value(&self) -> Value {
        u8::from(*self).into()
    }
}

/// Any integer but 0 is true, as in C.
impl Fields for bool {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        let integer = value.as_i64();
        *self = integer.ok_or_else(|| FieldError::expected("0 or 1", value))? != 0;
        Ok(())
    }
}

impl ToValue for f64 {
    fn to_value(&self) -> Value {
        match *self {
            Self::INFINITY => "Infinity".into(),
            Self::NEG_INFINITY => "-Infinity".into(),
            real if real.is_nan() => "NaN".into(),
            real => real.into(),
        }
    }
}

impl Fields for f64 {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        let real = match value.as_str() {
            Some("NaN") => Some(Self::NAN),
            Some("Infinity") => Some(Self::INFINITY),
            Some("-Infinity") => Some(Self::NEG_INFINITY),
            _ => value.as_f64(),
        };
        *self = real.ok_or_else(|| FieldError::expected("a number", value))?;
        Ok(())
    }
}

/// A `Value` holds an `f64`, so this is the one that prints as the float's shortest decimal.
impl ToValue for f32 {
    fn to_value(&self) -> Value {
        let wide = f64::from(*self);
        if !self.is_finite() || *self == 0.0 {
            return wide.to_value();
        }
        let decimal = serde_json::to_string(self).unwrap_or_default();
        decimal.parse().unwrap_or(wide).to_value()
    }
}

impl Fields for f32 {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        let mut wide = 0.0_f64;
        wide.assign(value)?;
        *self = wide as Self;
        // Reading the decimal as an f64 may have put it exactly between two floats, and a second
        // rounding could then go the wrong way.
        if wide.next_down() as Self != wide.next_up() as Self {
            *self = wide.to_string().parse().unwrap_or(*self);
        }
        Ok(())
    }
}
