//! The functions that a divergence is put down to.
//!
//! Only the other side's own word is used here: a call that differs, or a vector's function. Each
//! input also carries its [`Evidence`](super::Evidence), for blame that has only states to go on.

use std::cmp::Reverse;

use asheron_physics::probe::function_at;
use asheron_scenario::Hex;
use serde::Serialize;

use super::{Check, Input, Subject};
use crate::run::location;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    pub function: String,
    pub address: Hex,
    /// The file and line of our transcription.
    pub source: Option<String>,
    pub quirk: Option<String>,
    pub missing_objects: Vec<Hex>,
    pub evidence: String,
}

impl Suspect {
    pub(super) fn new(function: &str, address: Hex, evidence: String) -> Self {
        let source = function_at(address.0).map(location);
        let function = function.to_owned();
        Suspect {
            function,
            address,
            source,
            quirk: None,
            missing_objects: Vec::new(),
            evidence,
        }
    }

    /// The function that a check's first divergence itself points at.
    pub(crate) fn of_check(check: &Check) -> Option<Self> {
        let divergence = check.divergence.as_ref()?;
        match &check.subject {
            Subject::Vectors { function, address } => {
                let (wrong, all) = (check.summary.diverged, check.summary.checked());
                let evidence = format!(
                    "It, or something that it calls, gets {wrong} of its {all} vectors wrong."
                );
                Some(Suspect::new(function, *address, evidence))
            }
            Subject::Capture { .. } => check.suspects.first().cloned(),
            Subject::Trace { scenario } => {
                let call = divergence.call.as_ref()?;
                let function = call.culprit()?.function;
                let how = if call.is_in_the_result() {
                    "returns something else"
                } else {
                    "calls something else"
                };
                let evidence = format!(
                    "In frame {} of {scenario}, it is the first that {how}.",
                    divergence.frame
                );
                Some(Suspect::new(function.name, Hex(function.address), evidence))
            }
        }
    }
}

/// Gives each input its suspects, and returns those of all inputs together.
pub(super) fn name_suspects(inputs: &mut [Input]) -> Vec<Suspect> {
    for input in inputs.iter_mut() {
        input.suspects = rank(&input.checks);
    }
    rank(inputs.iter().flat_map(|input| &input.checks))
}

/// Each function once, the one that most checks point at first.
fn rank<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Vec<Suspect> {
    let mut tally: Vec<(Suspect, usize)> = Vec::new();
    for suspect in checks.into_iter().filter_map(Suspect::of_check) {
        match tally
            .iter_mut()
            .find(|(known, _)| known.address == suspect.address)
        {
            Some((_, others)) => *others += 1,
            None => tally.push((suspect, 0)),
        }
    }
    tally.sort_by_key(|&(_, others)| Reverse(others));
    let annotate = |(mut suspect, others): (Suspect, usize)| {
        if others > 0 {
            suspect.evidence += &format!(" {others} more point at it too.");
        }
        suspect
    };
    tally.into_iter().map(annotate).collect()
}
