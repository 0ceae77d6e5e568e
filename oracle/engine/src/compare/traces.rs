//! Feeding a scenario's frames to the judge: from a trace, from a build, or from both.

use std::sync::Arc;

use asheron_builds::{Build, Failure};
use asheron_formats::{Case, Error, Header, Provenance, Record, Result, TraceReader};
use asheron_results::{Check, Patch, Subject};
use asheron_scenario::State;

use super::evidence::Evidence;
use super::feel::excuse_the_unfelt;
use super::judge::{FRAMES_AHEAD, Judge, subject_of};
use super::options::Options;
use crate::case_for;
use crate::detect::examine;
use crate::replay::NO_KNOWN_FIELD;

const CUT_SHORT: &str = "an error cut the check short";

/// What was checked, and the error that cut it short, if one did.
pub(super) type Checked = (Check, Result<()>);

/// One trace of a file, which must have exactly its scenario's frames.
pub(super) struct Trace<'a> {
    pub header: &'a Header,
    pub reader: &'a mut TraceReader,
}

impl Trace<'_> {
    /// With its line.
    fn frame(&mut self, index: usize, length: usize) -> Result<(Record, usize)> {
        let cause = match self.reader.next_record()? {
            Some(record) => return Ok((record, self.reader.line())),
            None if index == 0 => "the trace has no frames".to_owned(),
            None => format!(
                "the trace is cut off: it ends after {index} of its scenario's {length} frames"
            ),
        };
        Err(Error::new(cause).at_line(self.reader.line()))
    }

    fn end(&mut self, case: &Case) -> Result<()> {
        if self.reader.next_record()?.is_none() {
            return Ok(());
        }
        let cause = format!(
            "the trace has more frames than the scenario's {}, so it belongs to another scenario of the same name",
            case.scenario.frames.len()
        );
        Err(place(Error::new(cause), case, self.reader.line()))
    }
}

/// Adds the line, and for a mix-up of scenarios, which one was used.
fn place(mut error: Error, case: &Case, line: usize) -> Error {
    if let (None, Some(source)) = (&error.file, &case.source) {
        error.cause += &format!(" (compared with {source}; see --scenarios)");
    }
    error.at_line(line)
}

/// The same frames, once the judge has looked at the first of them.
fn shown_ahead<T, E, I: Iterator<Item = Result<T, E>>>(
    mut frames: I,
    judge: &mut Judge<'_>,
    state: fn(&T) -> &State,
) -> impl Iterator<Item = Result<T, E>> + use<T, E, I> {
    let mut ahead = Vec::new();
    while ahead.len() < FRAMES_AHEAD && ahead.last().is_none_or(Result::is_ok) {
        let Some(frame) = frames.next() else { break };
        frame.iter().for_each(|it| judge.look_at(state(it)));
        ahead.push(frame);
    }
    ahead.into_iter().chain(frames)
}

/// A trace against `physics`.
pub(super) fn check_trace(
    mut trace: Trace<'_>,
    case: &Arc<Case>,
    options: &Options,
    evidence: &mut Evidence,
) -> Result<Checked> {
    let mut judge = Judge::new(case, trace.header.source, &trace.header.functions, options)?;
    let (length, header_line) = (case.scenario.frames.len(), trace.reader.line());
    let mut states = Vec::new();
    let frames = (0..length).map(|index| trace.frame(index, length));
    let played = shown_ahead(frames, &mut judge, |it| &it.0.state).try_for_each(|frame| {
        let (record, line) = frame?;
        let judged = judge.frame((states.len(), Some(line)), &record, evidence);
        judged.map_err(|error| place(error, case, line))?;
        states.push(record.state);
        Ok(())
    });
    judge.skip_from(states.len(), CUT_SHORT);
    let check = finish(judge.check, case, &states, options, evidence);
    let result = played.and_then(|()| trace.end(case));
    let result =
        result.and_then(|()| require_something(&check).map_err(|e| e.at_line(header_line)));
    Ok((check, result))
}

/// A build on a scenario. It is held to a trace only if that outranks `physics`. As long as
/// `physics` reproduces the trace it stands in for it, since only `physics` can be restarted.
pub(super) fn check_build(
    build: &mut dyn Build,
    trace: Option<Trace<'_>>,
    case: &Arc<Case>,
    options: &Options,
    evidence: &mut Evidence,
) -> Result<Checked> {
    let (given, case) = (case, &case_for(build, case));
    let (frames, is_as_given) = (&case.scenario.frames, Arc::ptr_eq(given, case));
    let lacking = build.lacks_for(case);
    if lacking.is_some() || frames.is_empty() && !is_as_given {
        let mut check = Check::against_physics(subject_of(case), Provenance::Build);
        (check.not_asked, check.not_offered) = (given.scenario.frames.len(), lacking);
        return Ok((check, Ok(())));
    }
    let strictly = Options {
        exact: true,
        ..Options::default()
    };
    // A trace of retail has none of the differences that are allowed.
    let trace = trace.filter(|it| {
        is_as_given && it.header.source < Provenance::Physics && options.patch() == Patch::RETAIL
    });
    let with_judge =
        |it: &Trace<'_>| Judge::new(case, it.header.source, &it.header.functions, &strictly);
    let of_trace = trace.as_ref().map(with_judge).transpose()?;
    let mut expected = trace.zip(of_trace);
    let loaded = build.load(case);
    let functions = loaded.as_deref().unwrap_or_default();
    let mut judge = Judge::new(case, Provenance::Build, functions, options)?;
    if let Some((trace, _)) = &expected {
        judge.check.expected = trace.header.source;
    }
    let give_up = |mut judge: Judge<'_>, index, failure: Failure, when: &str| {
        if let Failure::Unsupported(reason) = &failure {
            match options
                .build
                .as_ref()
                .is_some_and(|it| it.may_decline(case, index))
            {
                true => judge.check.not_asked = frames.len() - index,
                false => judge.skip_from(index, reason),
            }
            return (judge.check, Ok(()));
        }
        options.build.iter().for_each(|it| it.saw_failure());
        judge.skip_from(index, CUT_SHORT);
        let cause = format!("{}, {when}: {failure}", case.scenario.name);
        (judge.check, Err(Error::new(cause)))
    };
    if let Err(failure) = loaded {
        return Ok(give_up(judge, 0, failure, "while it was set up"));
    }

    let mut states = Vec::new();
    let records = (0..frames.len()).map(|index| build.step(&frames[index], &frames[index + 1..]));
    for (index, record) in shown_ahead(records, &mut judge, |it| &it.state).enumerate() {
        let record = match record {
            Ok(record) => record,
            Err(failure) => {
                return Ok(give_up(judge, index, failure, &format!("at frame {index}")));
            }
        };
        states.push(record.state);
        let mut verdict = || {
            if let Some((trace, of_trace)) = &mut expected {
                let (expected, line) = trace.frame(index, frames.len())?;
                let at = (index, Some(line));
                let verdict = of_trace.frame(at, &expected, &mut Evidence::default());
                verdict.map_err(|error| place(error, case, line))?;
                if of_trace.check.divergence.is_some() {
                    return judge.frame_against(at, &record, of_trace, &expected);
                }
            }
            judge.frame((index, None), &record, evidence)
        };
        if let Err(error) = verdict() {
            judge.skip_from(index, CUT_SHORT);
            return Ok((judge.check, Err(error)));
        }
    }
    if let Err(failure) = build.finish() {
        return Ok(give_up(
            judge,
            frames.len(),
            failure,
            "after its last frame",
        ));
    }

    let mut check = finish(judge.check, case, &states, options, evidence);
    let mut result = require_something(&check);
    if let Some((mut trace, of_trace)) = expected {
        result = (trace.end(case).and(require_something(&of_trace.check))).and(result);
        if let Some(divergence) = of_trace.check.divergence {
            check.notes.push(format!(
                "`physics` does not reproduce this trace from frame {} on, so from there the build ran free against the trace itself",
                divergence.frame
            ));
        }
    }
    Ok((check, result))
}

/// Adds what takes all the states to see.
fn finish(
    mut check: Check,
    case: &Case,
    states: &[State],
    options: &Options,
    evidence: &Evidence,
) -> Check {
    let patch = options.patch();
    if options.feel {
        excuse_the_unfelt(&mut check, case, states, &patch, evidence);
    }
    check.symptoms = examine(case, &patch, states, check.divergence.is_some());
    check
}

fn require_something(check: &Check) -> Result<()> {
    if check.length == 0 {
        Err(Error::new(
            "the scenario has no frames, so nothing was checked",
        ))
    } else if check.summary.skipped == check.length
        && check.skip_reason.as_deref() == Some(NO_KNOWN_FIELD)
    {
        let example = match check.subject {
            Subject::Motion { .. } => "\"root_offset\": [x, y, z]",
            _ => "\"state\": {\"m_position\": {\"origin\": [x, y, z]}}",
        };
        Err(Error::new(format_args!(
            "no {} has a field that the oracle compares, such as {example}, so nothing was checked",
            check.subject.unit()
        )))
    } else {
        Ok(())
    }
}
