//! A debugger's log, checked as the traces and vectors that `oracle import` would make of it.

use std::sync::Arc;

use asheron_builds::Build;
use asheron_formats::{Case, Lines, Provenance, Result, TraceReader, VectorReader, WorldLoader};
use asheron_recorder::{RecordedScenarios, Recording, Vectors};
use asheron_results::{Check, Subject};

use super::evidence::Evidence;
use super::options::Options;
use super::traces::{Checked, Trace, check_build, check_trace};
use super::vectors::check_vectors;

pub(super) fn check_recording(
    (name, lines): (String, Lines),
    loader: &WorldLoader,
    options: &Options,
    mut build: Option<&mut dyn Build>,
    evidence: &mut Evidence,
) -> Result<Vec<Checked>> {
    let mut recording = Recording::read(lines)?;
    let mut checks = Vec::new();
    let mut is_empty = true;
    for Vectors { header, calls } in recording.take_vectors() {
        is_empty = false;
        let vectors = Box::new(calls.into_iter().map(Ok));
        let reader = VectorReader { header, vectors };
        let mut wanted = options.functions.iter();
        if options.functions.is_empty() || wanted.any(|one| one.address == reader.header.address.0)
        {
            let build = build.as_deref_mut().map(|build| build as _);
            checks.push(check_vectors(reader, build, options));
        }
    }
    if recording.has_ticks() {
        let RecordedScenarios { world, scenarios } =
            RecordedScenarios::new(&mut recording, &name, loader)?;
        for recorded in scenarios {
            is_empty = false;
            let case = Arc::new(Case::new(recorded.scenario, world.clone()));
            let trace = Trace {
                header: &recorded.header,
                reader: &mut TraceReader::of_frames(recorded.frames),
            };
            checks.push(match build.as_deref_mut() {
                Some(build) => check_build(build, Some(trace), &case, options, evidence)?,
                None => check_trace(trace, &case, options, evidence)?,
            });
        }
    }
    if is_empty {
        return Err(recording.nothing_usable());
    }

    let dropped = recording.dropped_ticks.total() + recording.dropped_calls.total();
    if dropped > 0 {
        let mut check =
            Check::against_physics(Subject::Trace { scenario: name }, Provenance::Retail);
        check.length = dropped;
        check.skip(dropped, "some of the log had to be dropped");
        checks.push((check, Ok(())));
    }
    if let Some((check, _)) = checks
        .iter_mut()
        .rfind(|(check, _)| check.summary.total() > 0)
    {
        check.notes.extend(recording.notes());
    }
    Ok(checks)
}
