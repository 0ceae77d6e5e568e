//! What `oracle diff` does, in the test's own process. Each gives the `result/1`.

use std::path::Path;

use asheron_engine::compare::Options;
use asheron_formats::{Library, find_inputs};
use serde_json::Value;

pub fn exact() -> Options {
    Options {
        exact: true,
        ..Options::default()
    }
}

pub fn diff(input: &Path, library: &Library, options: &Options) -> Value {
    let inputs = find_inputs(&[input.to_owned()], false);
    serde_json::to_value(asheron_analysis::diff(inputs, library, options, |_| ())).unwrap()
}

/// Of an input that would give status 0.
#[track_caller]
pub fn conforming(input: &Path, library: &Library, options: &Options) -> Value {
    expecting(false, diff(input, library, options))
}

/// Of an input that would give status 1.
#[track_caller]
pub fn diverging(input: &Path, library: &Library, options: &Options) -> Value {
    expecting(true, diff(input, library, options))
}

#[track_caller]
fn expecting(diverges: bool, result: Value) -> Value {
    assert_eq!(result["errors"], Value::Array(Vec::new()));
    assert_eq!(result["summary"]["diverged"] != 0, diverges, "{result:#}");
    result
}
