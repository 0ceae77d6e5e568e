//! What the detectors saw in a run's traces.

use std::io;
use std::io::Write;

use asheron_results::{DiffResult, Subject};

use crate::text::{BOLD, DIM};

/// A line for each, with those that retail does not share first.
pub fn write_symptoms(out: &mut impl Write, outcome: &DiffResult, limit: usize) -> io::Result<()> {
    let mut symptoms = Vec::new();
    for check in outcome.inputs.iter().flat_map(|input| &input.checks) {
        if let Subject::Trace { scenario } | Subject::Capture { capture: scenario } = &check.subject
        {
            symptoms.extend(check.symptoms.iter().map(|symptom| (scenario, symptom)));
        }
    }
    if symptoms.is_empty() {
        return Ok(());
    }
    symptoms.sort_by_key(|(_, symptom)| !symptom.is_a_fault());
    writeln!(out, "{BOLD}Symptoms{BOLD:#}")?;
    for (scenario, symptom) in symptoms.iter().take(limit) {
        writeln!(out, "  {:14}  {scenario}: {symptom}", symptom.kind)?;
    }
    if let Some(more @ 1..) = symptoms.len().checked_sub(limit) {
        writeln!(out, "  {DIM}and {more} more; --all lists them{DIM:#}")?;
    }
    writeln!(out)
}
