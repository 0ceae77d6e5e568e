//! A debugger's log, checked as the traces and vectors that `oracle import` would make of it.

use std::sync::Arc;

use asheron_builds::Build;
use asheron_formats::{Atlas, Case, Line, Lines, Provenance, Result, TraceReader, VectorReader};
use asheron_recorder::{Recording, Replay};
use asheron_results::{Check, Subject};

use super::evidence::Evidence;
use super::options::Options;
use super::traces::{Checked, Trace, check_build, check_trace};
use super::vectors::check_vectors;

pub(super) fn check_recording(
    (name, lines): (String, Lines),
    atlas: &Atlas,
    options: &Options,
    mut build: Option<&mut dyn Build>,
    evidence: &mut Evidence,
) -> Result<Vec<Checked>> {
    let mut recording = Recording::read(lines)?;
    let mut checks = Vec::new();
    let mut is_empty = true;
    for vectors in recording.take_vectors() {
        is_empty = false;
        let (header, lines) = split(vectors.lines);
        let reader = VectorReader::new(&header, lines)?;
        let mut wanted = options.functions.iter();
        if options.functions.is_empty() || wanted.any(|one| one.address == reader.header.address.0)
        {
            let build = build.as_deref_mut().map(|build| build as _);
            checks.push(check_vectors(reader, build, options));
        }
    }
    if recording.has_takes() {
        let replay = Replay::new(&mut recording, &name, atlas)?;
        for (scenario, lines) in replay.takes {
            is_empty = false;
            let case = Arc::new(Case::new(scenario, replay.world.clone()));
            let (header, lines) = split(lines);
            let mut reader = TraceReader::new(header, lines);
            let header = reader.next_trace()?.expect("a take has a header");
            let trace = Trace {
                header: &header,
                reader: &mut reader,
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

fn split(mut lines: Vec<Line>) -> (Line, Lines) {
    (lines.remove(0), Lines::of_list(lines))
}
