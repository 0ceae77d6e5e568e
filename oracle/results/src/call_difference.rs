//! Where two sequences of calls first part.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calls::Call;

/// The first call that is not the same on both sides.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CallDifference {
    /// Its place among the frame's calls, from 0.
    pub index: usize,
    /// `None` where that side makes no more calls.
    pub expected: Option<Call>,
    pub actual: Option<Call>,
    /// The calls that are under way at that point, outermost first.
    pub within: Vec<Call>,
}

impl CallDifference {
    /// Calls are listed as they are entered, but with what they returned in the end. So they are
    /// walked in order of time, where a function's return comes after all that it calls.
    pub fn first(expected: &[Call], actual: &[Call]) -> Option<Self> {
        if expected == actual {
            return None;
        }
        let mut open: Vec<usize> = Vec::new();
        let mut index = 0;
        loop {
            let (ours, theirs) = (expected.get(index), actual.get(index));
            let next_depth = ours
                .iter()
                .chain(&theirs)
                .map(|call| call.depth)
                .max()
                .unwrap_or(0);
            while let Some(returned) = open.pop_if(|call| expected[*call].depth >= next_depth) {
                if expected[returned].result != actual[returned].result {
                    return Some(Self::at(returned, &open, expected, actual));
                }
            }
            let place = |call: &Call| (call.depth, call.function.address);
            if ours.is_none() || ours.map(place) != theirs.map(place) {
                return Some(Self::at(index, &open, expected, actual));
            }
            open.push(index);
            index += 1;
        }
    }

    fn at(index: usize, open: &[usize], expected: &[Call], actual: &[Call]) -> Self {
        CallDifference {
            index,
            expected: expected.get(index).copied(),
            actual: actual.get(index).copied(),
            within: open.iter().map(|&call| expected[call]).collect(),
        }
    }

    /// Whether both sides made this call, and only its result differs.
    pub fn is_in_the_result(&self) -> bool {
        self.expected
            .zip(self.actual)
            .is_some_and(|(ours, theirs)| {
                ours.depth == theirs.depth && ours.function.address == theirs.function.address
            })
    }

    /// The function that returned something else, or that chose to call something else.
    pub fn culprit(&self) -> Option<Call> {
        let caller = self
            .within
            .last()
            .copied()
            .filter(|_| !self.is_in_the_result());
        caller.or(self.expected).or(self.actual)
    }
}
