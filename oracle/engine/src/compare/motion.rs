//! The verdict on each tick of a `motion/1` case. `physics` runs free: it never takes their state.

use asheron_formats::{Error, MotionReader, Provenance, Result, Source};
use asheron_physics::rig::Readings;
use asheron_results::{Check, Counts, Divergence, FrameResults, Subject};
use asheron_scenario::{MotionLine, MotionStage};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::options::Options;
use super::traces::Checked;
use super::vectors::Walk;
use crate::MotionCalls;

const OTHER_READING: &str = "it rounds an animation's frame number where the listing is uncertain, which is not held against it";

/// A case against `physics`. The protocol cannot put one to a build, so a build is not asked.
pub(super) fn check_motion(mut reader: MotionReader, file: &Source, options: &Options) -> Checked {
    let subject = Subject::Motion {
        motion: reader.header.name.clone(),
    };
    let mut check = Check::against_physics(subject, reader.source);
    let result = match options.build {
        Some(_) => pass_over(&mut reader, &mut check),
        None => (options.allowed).run(|| judge(&mut reader, file, &mut check, options)),
    };
    (check, result)
}

fn pass_over(reader: &mut MotionReader, check: &mut Check) -> Result<()> {
    while reader.next_tick::<IgnoredAny>()?.is_some() {
        check.not_asked += 1;
    }
    Ok(())
}

fn judge(
    reader: &mut MotionReader,
    file: &Source,
    check: &mut Check,
    options: &Options,
) -> Result<()> {
    let tables = reader.tables(file)?;
    let is_a_builds = check.actual == Provenance::Build;
    let is_open = |it: &Readings| *it == Readings::LISTED || is_a_builds && !options.exact;
    let stage = |it| (it, MotionStage::new(&tables, &reader.header).reading(it));
    // One for each reading of the listing that fits the case so far.
    let mut stages: Vec<_> = Readings::ALL
        .into_iter()
        .filter(is_open)
        .map(stage)
        .collect();
    let mut calls = MotionCalls::default();
    check.frame_results = options.for_report.then(FrameResults::default);
    while let Some((number, line)) = reader.next_tick::<Value>()? {
        check.length += 1;
        let compare = |(_, stage): &mut _| compare(stage, &line, &mut calls, is_a_builds, options);
        let walks = stages.iter_mut().map(compare).collect::<Result<Vec<_>>>();
        let mut walks = walks.map_err(|error| error.at_line(number))?;
        let agrees = |it: &Walk| it.differences.is_empty() || !options.exact && it.is_close();
        let fitting = walks.iter().position(agrees);
        let mut fits = walks.iter().map(agrees);
        match fitting {
            Some(_) => stages.retain(|_| fits.next() == Some(true)),
            None => stages.truncate(1),
        }
        let walk = walks.swap_remove(fitting.unwrap_or(0));
        let mut verdict = Counts::default();
        match fitting {
            _ if walk.compared == 0 => check.skip(1, "the tick's \"out\" has no known field"),
            None => verdict.diverged = 1,
            Some(_) if stages[0].0 != Readings::LISTED => verdict.rounding = 1,
            Some(_) if walk.differences.is_empty() => verdict.exact = 1,
            Some(_) => verdict.close = 1,
        }
        count(check, verdict, walk, number, options.exact);
    }
    if check.summary.rounding > 0 {
        check.notes.push(OTHER_READING.to_owned());
    }
    Ok(())
}

fn compare(
    stage: &mut MotionStage,
    line: &MotionLine<Value>,
    calls: &mut MotionCalls,
    is_a_builds: bool,
    options: &Options,
) -> Result<Walk> {
    if !line.output.is_object() {
        return Err(Error::new("\"out\" is not an object"));
    }
    let played = stage.play(&line.input, calls).map_err(Error::new)?;
    if !played.is_finite() {
        return Err(Error::new(
            "retail's result is not finite here, so nothing can be held to it",
        ));
    }
    // By way of text, so that each float is the number that its shortest decimal reads as.
    let ours = serde_json::to_string(&played).and_then(|text| serde_json::from_str(&text));
    let ours: Value = ours.map_err(Error::new)?;
    let (expected, actual) = match is_a_builds {
        true => (&ours, &line.output),
        false => (&line.output, &ours),
    };
    let mut walk = Walk::between(expected, actual, options, is_a_builds);
    walk.misspelling.take().map_or(Ok(walk), Err)
}

fn count(check: &mut Check, verdict: Counts, walk: Walk, line: usize, exact: bool) {
    let frame = check.length - 1;
    if let Some(results) = check.frame_results.as_mut().filter(|_| walk.compared > 0) {
        results.checked.push(frame);
        (walk.absent.iter()).for_each(|field| results.add_lack(frame, field));
        if verdict.diverged > 0 {
            results.add_miss(frame, &walk.differences, false, exact);
        }
    }
    if verdict.diverged > 0 {
        check.divergence.get_or_insert(Divergence {
            frame,
            line: Some(line),
            earlier: check.summary,
            state_before: None,
            input: None,
            differences: walk.differences,
            call: None,
        });
    }
    check.summary += verdict;
    check.gaps.reported.extend(walk.present);
    *check.gaps.lacking.entry(walk.absent).or_default() += verdict;
}
