//! The bundled vectors, through the code that a port ships. Only probes can set a function's
//! arguments from JSON, so this runs in a build that has them, with the shortcuts switched on.

use std::io::{BufRead, BufReader};

use asheron_physics::probe::call_vector;
use asheron_physics::with_shortcuts;
use flate2::read::GzDecoder;
use serde_json::Value;

/// Whether `actual` has every field of `expected`, to the bit.
fn has_all_of(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(name, field)| actual.get(name).is_some_and(|it| has_all_of(it, field))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(a, b)| has_all_of(a, b))
        }
        (Value::Number(actual), Value::Number(expected)) => {
            actual.as_f64().map(f64::to_bits) == expected.as_f64().map(f64::to_bits)
        }
        _ => actual == expected,
    }
}

#[test]
fn the_shipped_code_reproduces_every_vector_to_the_bit() {
    let mut vectors = 0;
    for (path, bytes) in asheron_corpus::files() {
        let name = path.to_str().unwrap();
        if !name.contains(".jsonl") || name.contains(".trace.") {
            continue;
        }
        let text: Box<dyn BufRead> = if name.ends_with(".gz") {
            Box::new(BufReader::new(GzDecoder::new(bytes)))
        } else {
            Box::new(bytes)
        };
        let parse = |line: String| serde_json::from_str::<Value>(&line).unwrap();
        let mut lines = text.lines().map(Result::unwrap).map(parse);
        let header = lines.next().unwrap();
        let address = header["address"].as_str().unwrap().trim_start_matches("0x");
        let address = u32::from_str_radix(address, 16).unwrap();
        for (line, vector) in (2..).zip(lines) {
            let actual = with_shortcuts(|| call_vector(address, &vector["in"])).unwrap();
            let (file, expected) = (path.display(), &vector["out"]);
            assert!(
                has_all_of(&actual, expected),
                "{file}:{line}: expected {expected}, got {actual}"
            );
            vectors += 1;
        }
    }
    assert!(vectors >= 31_454 + 8, "{vectors}");
}
