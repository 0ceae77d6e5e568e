//! How far apart two sides' outputs of a tick are, value by value.

use asheron_results::{Difference, Field, Reading};
use asheron_scenario::{MotionOutput, Pairs, Path, Zip};
use serde::Serialize;

use super::agreement::{FieldMismatch, Rules};

/// `tolerance` is a share of each value, or of 1 if that is more.
pub(super) fn tick_differences(
    ours: &MotionOutput,
    theirs: &MotionOutput,
    rules: &Rules,
    tolerance: f64,
) -> Vec<FieldMismatch> {
    let mut found = Found {
        rules,
        tolerance,
        all: Vec::new(),
    };
    ours.zip(Some(theirs), &Path::Top, &mut found);
    found.all
}

struct Found<'a> {
    rules: &'a Rules,
    tolerance: f64,
    all: Vec<FieldMismatch>,
}

impl Found<'_> {
    fn add(&mut self, path: &Path<'_>, ours: Reading, theirs: Reading) {
        // Retail makes a NaN now and then, and a build that has one there too is not at fault.
        if ours.is_finite() || theirs.is_finite() {
            let [expected, actual] = self.rules.rank(ours, theirs);
            self.all.push(FieldMismatch {
                object: None,
                field: Field::of_a_tick(path),
                difference: Difference::between(path.to_string(), expected, actual, self.tolerance),
                is_invalid: false,
            });
        }
    }
}

impl Pairs for Found<'_> {
    fn singles(&mut self, path: &Path<'_>, ours: &[f32], theirs: &[f32]) {
        let reading = |floats: &[f32]| match *floats {
            [x, y, z] => Reading::Three([x, y, z]),
            [w, x, y, z] => Reading::Four([w, x, y, z]),
            _ => Reading::Single(floats[0]),
        };
        if (ours.iter().zip(theirs)).any(|(a, b)| a.to_bits() != b.to_bits()) {
            self.add(path, reading(ours), reading(theirs));
        }
    }

    fn double(&mut self, path: &Path<'_>, ours: f64, theirs: f64) {
        if ours.to_bits() != theirs.to_bits() {
            self.add(path, Reading::Double(ours), Reading::Double(theirs));
        }
    }

    fn discrete<T: Serialize + PartialEq>(&mut self, path: &Path<'_>, ours: &T, theirs: &T) {
        // By way of text, so that a float in a list keeps its shortest decimal.
        let reading = |value: &T| {
            let text = serde_json::to_string(value).expect("it is plain data");
            Reading::Other(serde_json::from_str(&text).expect("it was just written"))
        };
        if ours != theirs {
            self.add(path, reading(ours), reading(theirs));
        }
    }
}
