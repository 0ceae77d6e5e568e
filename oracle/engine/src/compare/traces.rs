//! Feeding a scenario's frames to the judge: from a trace, from a build, or from both.

use std::sync::Arc;

use asheron_builds::{Build, Failure};
use asheron_formats::{Case, Error, Header, Provenance, Record, Result, TraceReader};
use asheron_results::{Check, Subject};

use super::evidence::Evidence;
use super::judge::Judge;
use super::options::Options;
use crate::detect::examine;

const CUT_SHORT: &str = "an error cut the check short";

/// What was checked, and the error that cut it short, if one did.
pub(super) type Checked = (Check, Result<()>);

/// One trace of a file, which must have exactly its scenario's frames.
pub(super) struct Trace<'a> {
    pub header: &'a Header,
    pub reader: &'a mut TraceReader,
}

impl Trace<'_> {
    fn frame(&mut self, index: usize, length: usize) -> Result<Record> {
        let cause = match self.reader.next_record()? {
            Some(record) => return Ok(record),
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
        Err(self.place(Error::new(cause), case))
    }

    /// Adds the line, and for a mix-up of scenarios, which one was used.
    fn place(&self, mut error: Error, case: &Case) -> Error {
        if let (None, Some(source)) = (&error.file, &case.source) {
            error.cause += &format!(" (compared with {source}; see --scenarios)");
        }
        error.at_line(self.reader.line())
    }
}

/// A trace against `physics`.
pub(super) fn check_trace(
    mut trace: Trace<'_>,
    case: &Arc<Case>,
    options: &Options,
    evidence: &mut Evidence,
) -> Result<Checked> {
    let mut judge = Judge::new(case, trace.header.source, &trace.header.functions, options)?;
    let length = case.scenario.frames.len();
    let header_line = trace.reader.line();
    let mut index = 0;
    let mut states = Vec::new();
    let mut play = || {
        while index < length {
            let record = trace.frame(index, length)?;
            let verdict = judge.frame((index, Some(trace.reader.line())), &record, evidence);
            verdict.map_err(|error| trace.place(error, case))?;
            states.push(record.state);
            index += 1;
        }
        trace.end(case)
    };
    let result = play();
    judge.check.symptoms = examine(
        case,
        &options.patch(),
        &states,
        judge.check.divergence.is_some(),
    );
    judge.skip_from(index, CUT_SHORT);
    let result =
        result.and_then(|()| require_something(&judge.check).map_err(|e| e.at_line(header_line)));
    Ok((judge.check, result))
}

/// A build on a scenario. Where there is a trace and `physics` reproduces it, `physics` stands in
/// for it, since only `physics` can be restarted from the build's states.
pub(super) fn check_build(
    build: &mut dyn Build,
    mut trace: Option<Trace<'_>>,
    case: &Arc<Case>,
    options: &Options,
    evidence: &mut Evidence,
) -> Result<Checked> {
    let frames = &case.scenario.frames;
    let strictly = Options {
        exact: true,
        ..Options::default()
    };
    let of_trace = trace.as_ref().map(|trace| {
        Judge::new(
            case,
            trace.header.source,
            &trace.header.functions,
            &strictly,
        )
    });
    let mut of_trace = of_trace.transpose()?;
    let loaded = build.load(case);
    let mut judge = Judge::new(
        case,
        Provenance::Build,
        loaded.as_deref().unwrap_or_default(),
        options,
    )?;
    if let Some(trace) = &trace {
        judge.check.expected = trace.header.source;
    }
    let give_up = |judge, index, failure: Failure, when: &str| {
        if let (Failure::Broken(_), Some(launcher)) = (&failure, &options.build) {
            launcher.saw_failure();
        }
        give_up(judge, index, failure, when)
    };
    if let Err(failure) = loaded {
        return Ok(give_up(judge, 0, failure, "while it was set up"));
    }

    let mut states = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let record = match build.step(frame, &frames[index + 1..]) {
            Ok(record) => record,
            Err(failure) => {
                return Ok(give_up(judge, index, failure, &format!("at frame {index}")));
            }
        };
        states.push(record.state);
        let mut verdict = || {
            if let Some((trace, of_trace)) = trace.as_mut().zip(of_trace.as_mut()) {
                let expected = trace.frame(index, frames.len())?;
                let line = trace.reader.line();
                let verdict =
                    of_trace.frame((index, Some(line)), &expected, &mut Evidence::default());
                verdict.map_err(|error| trace.place(error, case))?;
                if of_trace.check.divergence.is_some() {
                    return judge.frame_against((index, Some(line)), &record, of_trace, &expected);
                }
            }
            judge.frame((index, None), &record, evidence)
        };
        if let Err(error) = verdict() {
            judge.skip_from(index, CUT_SHORT);
            return Ok((judge.check, Err(error)));
        }
    }
    judge.check.symptoms = examine(
        case,
        &options.patch(),
        &states,
        judge.check.divergence.is_some(),
    );
    if let Err(failure) = build.finish() {
        return Ok(give_up(
            judge,
            frames.len(),
            failure,
            "after its last frame",
        ));
    }

    let mut result = require_something(&judge.check);
    if let Some((mut trace, of_trace)) = trace.zip(of_trace) {
        result = trace
            .end(case)
            .and(require_something(&of_trace.check))
            .and(result);
        if let Some(divergence) = of_trace.check.divergence {
            judge.check.notes.push(format!(
                "`physics` does not reproduce this trace from frame {} on, so from there the build ran free against the trace itself",
                divergence.frame
            ));
        }
    }
    Ok((judge.check, result))
}

fn give_up(mut judge: Judge<'_>, index: usize, failure: Failure, when: &str) -> Checked {
    let result = match (&failure, &judge.check.subject) {
        (Failure::Broken(what), Subject::Trace { scenario }) => {
            Err(Error::new(format_args!("{scenario}, {when}: {what}")))
        }
        _ => Ok(()),
    };
    let reason = failure.to_string();
    judge.skip_from(index, if result.is_ok() { &reason } else { CUT_SHORT });
    (judge.check, result)
}

fn require_something(check: &Check) -> Result<()> {
    if check.length == 0 {
        Err(Error::new(
            "the scenario has no frames, so nothing was checked",
        ))
    } else if check.summary.skipped == check.length {
        Err(Error::new(
            "no frame has a known field, such as \"state\": {\"m_position\": {\"origin\": [x, y, z]}}, so nothing was checked",
        ))
    } else {
        Ok(())
    }
}
