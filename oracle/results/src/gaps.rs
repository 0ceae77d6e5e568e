//! Which fields the other side reports, and the frames in which it leaves some out.

use std::collections::{BTreeMap, BTreeSet};

use asheron_scenario::State;

use crate::counts::Counts;
use crate::fields::Field;

#[derive(Debug, Default)]
pub struct Gaps {
    /// In some frame.
    pub reported: BTreeSet<String>,
    /// The verdicts of the frames, by the fields that they lack.
    pub lacking: BTreeMap<Vec<String>, Counts>,
    /// The listed functions that the oracle does not know.
    pub unknown_calls: Vec<String>,
}

impl Gaps {
    pub fn report(&mut self, field: &str) {
        if !self.reported.contains(field) {
            self.reported.insert(field.to_owned());
        }
    }

    /// Returns the fields that `theirs` lacks. A plane or a normal that is invalid need not be there.
    pub fn see(&mut self, ours: &State, theirs: &State) -> Vec<String> {
        let mut lacking = Vec::new();
        for field in Field::ALL {
            if field.bits(theirs).is_some() {
                self.report(field.name());
            } else if !field.is_marked_invalid(ours) && !field.is_marked_invalid(theirs) {
                lacking.push(field.name().to_owned());
            }
        }
        lacking
    }
}
