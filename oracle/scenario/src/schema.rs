//! The JSON Schemas of the values that are read and written by hand.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::scenario::ScenarioFormat;
use crate::state::Real;
use crate::value::{Hex, flag};

macro_rules! schema {
    ($type:ty, $name:literal, $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

schema!(flag::Schema, "Flag", { "enum": [0, 1, false, true] });
schema!(ScenarioFormat, "ScenarioFormat", { "const": "scenario/1" });
schema!(Hex, "Hex", {
    "description": "An id, a cell id or a set of bits.",
    "type": "string",
    "pattern": "^0[xX][0-9A-Fa-f]{1,8}$"
});
schema!(Real<f64>, "Real", {
    "description": "A float that may not be finite. Null is read as NaN.",
    "anyOf": [{ "type": "number" }, { "enum": ["NaN", "Infinity", "-Infinity", null] }]
});

impl JsonSchema for Real<f32> {
    fn schema_name() -> Cow<'static, str> {
        Real::<f64>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Real::<f64>::json_schema(generator)
    }
}
