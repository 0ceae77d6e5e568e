//! One side's frames of one scenario, held in memory so that any of them can be judged again.

use std::sync::Arc;

use asheron_builds::{Build, Failure};
use asheron_formats::{
    Case, Contents, Error, Library, MotionCase, Provenance, Record, Result, Source, States,
    open_input,
};
use asheron_results::{Check, Counts, Divergence, Input, Lean, Patch, skip_gaps};
use asheron_scenario::{Snapshot, State};

use super::evidence::{Compared, Evidence, Segment};
use super::judge::{FRAMES_AHEAD, Judge};
use super::options::Options;
use super::settle::settle;
use crate::case_for;
use crate::physics_build::PhysicsBuild;
use crate::replay::Replay;

/// A scenario, and what one side made of it.
#[derive(Clone)]
pub struct Playback {
    pub case: Arc<Case>,
    pub source: Provenance,
    /// What the records' calls index into.
    pub functions: Vec<String>,
    /// One for each frame, or none where only the scenario was given.
    pub records: Vec<Record>,
    /// The records' lines, if they were read from a file.
    pub lines: Vec<usize>,
    /// For a record of a capture, some others that agree: blame must not break them.
    pub passing: Vec<Segment>,
}

/// The verdict on one frame.
pub struct Judged {
    pub frame: usize,
    /// Counts this frame alone.
    pub verdict: Counts,
    pub divergence: Option<Divergence>,
    pub skip_reason: Option<String>,
    pub leans: Vec<Lean>,
    /// The last frame that the verdict rests on.
    pub shown_by: usize,
}

impl Judged {
    /// The first frame of a check that diverged.
    pub fn first_of(check: Check) -> Option<Self> {
        check.divergence.map(|divergence| Judged {
            frame: divergence.frame,
            verdict: Counts {
                diverged: 1,
                ..Counts::default()
            },
            divergence: Some(divergence),
            skip_reason: None,
            shown_by: check.summary.total() - 1,
            leans: check.leans,
        })
    }
}

impl Playback {
    /// A scenario without results.
    pub fn of_scenario(case: Arc<Case>) -> Self {
        Playback {
            case,
            source: Provenance::Physics,
            functions: Vec::new(),
            records: Vec::new(),
            lines: Vec::new(),
            passing: Vec::new(),
        }
    }

    /// Plays as much of the scenario as the build will, and says why and when it stopped short.
    pub fn record(build: &mut dyn Build, case: Arc<Case>) -> (Self, Option<(Failure, String)>) {
        let case = case_for(build, &case);
        let mut playback = Playback::of_scenario(case.clone());
        playback.source = Provenance::Build;
        let mut play = || {
            let loaded = build.load(&case);
            playback.functions = loaded.map_err(|it| (it, "while it was set up".to_owned()))?;
            let frames = &case.scenario.frames;
            playback.records.reserve_exact(frames.len());
            for (index, frame) in frames.iter().enumerate() {
                let record = build.step(frame, &frames[index + 1..]);
                (playback.records).push(record.map_err(|it| (it, format!("at frame {index}")))?);
            }
            (build.finish()).map_err(|it| (it, "after its last frame".to_owned()))
        };
        let failure = play().err();
        (playback, failure)
    }

    /// Plays the whole scenario in a build.
    pub fn of_build(build: &mut dyn Build, case: Arc<Case>) -> Result<Self> {
        match Playback::record(build, case) {
            (playback, None) => Ok(playback),
            (Playback { case, .. }, Some((failure, when))) => Err(Error::new(format_args!(
                "{}, {when}: {failure}",
                case.scenario.name
            ))),
        }
    }

    /// The same in a patched `physics`, as if that were a port.
    pub fn of_patch(case: &Arc<Case>, patch: &Patch, calls: bool) -> Result<Self> {
        Playback::of_build(&mut PhysicsBuild::new(patch.clone(), calls), case.clone())
    }

    /// With no more than so many frames.
    #[must_use]
    pub fn truncated(mut self, frames: usize) -> Self {
        self.case = self.case.truncated(frames);
        self.records.truncate(frames);
        self
    }

    pub fn all_states(&self) -> Vec<States> {
        self.records.iter().map(Record::states).collect()
    }

    /// The mover's.
    pub fn states(&self) -> Vec<State> {
        self.records.iter().map(|record| record.state).collect()
    }

    /// Offers a scenario, or each trace of a file in turn, until `choose` takes one.
    pub fn find<T>(
        source: &Source,
        library: &Library,
        mut choose: impl FnMut(Playback) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let placed = |error: Error| error.in_file(source);
        let mut reader = match open_input(source).map_err(placed)? {
            Contents::Traces(reader) => reader,
            Contents::Recording(_) => {
                let cause = "this is a debugger's log: give one of the traces that `oracle import` makes of it";
                return Err(placed(Error::new(cause)));
            }
            Contents::Scenario => {
                let case = Arc::new(library.load(source)?);
                return choose(Playback::of_scenario(case)).map_err(placed);
            }
            Contents::Capture(_) => {
                let cause = "give a capture by its path, and not on standard input";
                return Err(placed(Error::new(cause)));
            }
            Contents::CellSearches(..) => {
                let cause = "an [fcl] log has no moves, so only `oracle diff` takes it";
                return Err(placed(Error::new(cause)));
            }
            Contents::Motion(reader) => {
                let written_by = reader.source;
                let MotionCase { case, records } = reader.read(source, library).map_err(placed)?;
                let mut playback = Playback::of_scenario(Arc::new(case));
                playback.source = written_by;
                (playback.lines, playback.records) = records.into_iter().unzip();
                return choose(playback).map_err(placed);
            }
            Contents::Vectors(_) => {
                let cause =
                    "holds function vectors, which have no frames; give a trace or a scenario";
                return Err(placed(Error::new(cause)));
            }
        };
        let mut search = || {
            while let Some(header) = reader.next_trace()? {
                let scenario = library.find(&header.scenario, source);
                let scenario = scenario.map_err(|error| error.at_line(reader.line()))?;
                let mut playback = Playback {
                    source: header.source,
                    functions: header.functions,
                    ..Playback::of_scenario(Arc::new(library.load(&scenario)?))
                };
                let length = playback.case.scenario.frames.len();
                while playback.records.len() <= length
                    && let Some(record) = reader.next_record()?
                {
                    playback.records.push(record);
                    playback.lines.push(reader.line());
                }
                let complete = playback.require_every_frame();
                complete.map_err(|error| error.at_line(reader.line()))?;
                if let Some(chosen) = choose(playback)? {
                    return Ok(Some(chosen));
                }
            }
            Ok(None)
        };
        search().map_err(placed)
    }

    fn require_every_frame(&self) -> Result<()> {
        let (found, length) = (self.records.len(), self.case.scenario.frames.len());
        if found == length {
            return Ok(());
        }
        Err(Error::new(if found < length {
            format!("the trace is cut off: it ends after {found} of its scenario's {length} frames")
        } else {
            format!(
                "the trace has more frames than the scenario's {length}, so it belongs to another scenario of the same name"
            )
        }))
    }

    /// The frames up to the first that diverges. Fails if none can be checked.
    pub fn check(&self, options: &Options) -> Result<Check> {
        let has_diverged = |_, check: &Check| check.divergence.is_some();
        let mut compared = self.judge(options, None, 0, has_diverged)?;
        let check = compared.input.checks.remove(0);
        if check.summary.checked() == 0 {
            let reason = check.skip_reason.as_deref().unwrap_or("there is no frame");
            return Err(Error::new(format_args!("nothing was checked: {reason}")));
        }
        Ok(check)
    }

    /// The first frame that diverges. Fails if no frame can be checked.
    pub fn first_divergence(&self, options: &Options) -> Result<Option<Judged>> {
        Ok(Judged::first_of(self.check(options)?))
    }

    /// One frame, with `physics` in lockstep up to it.
    pub fn frame(&self, index: usize, options: &Options) -> Result<Judged> {
        let length = self.case.scenario.frames.len();
        if index >= length {
            return Err(Error::new(format_args!(
                "there is no frame {index}: {} has {length}, counted from 0",
                self.case.scenario.name
            )));
        }
        // Later frames may yet show that one which is let pass is wrong.
        let is_settled = |frame, check: &Check| {
            frame >= index && check.summary.close + check.summary.rounding == 0
        };
        let check = self
            .judge(options, Some(index), 0, is_settled)?
            .input
            .checks
            .remove(0);
        Ok(Judged {
            frame: index,
            shown_by: index,
            verdict: check.summary,
            divergence: check.divergence,
            skip_reason: check.skip_reason,
            leans: check.leans,
        })
    }

    /// What `physics` starts a frame from.
    pub fn before(&self, index: usize, options: &Options) -> Result<Snapshot> {
        if self.records.is_empty() {
            let mut replay = Replay::new(&self.case, &options.patch())?;
            for (earlier, frame) in self.case.scenario.frames[..index].iter().enumerate() {
                (replay.play(frame)).map_err(|halt| self.case.refusal(earlier, halt))?;
            }
            return Ok(replay.snapshot());
        }
        let mut judge = self.new_judge(options)?;
        for (frame, record) in self.records[..index].iter().enumerate() {
            judge.frame((frame, None), record, &mut Evidence::default())?;
        }
        Ok(judge.snapshot())
    }

    /// The frames near `index`, judged as `diff` would, for blame.
    pub fn as_input(&self, index: usize, options: &Options) -> Result<Compared> {
        const NEAR: usize = 500;
        let is_past = |frame, _: &Check| frame + 1 >= index + NEAR;
        let mut compared = self.judge(options, None, index.saturating_sub(NEAR), is_past)?;
        for sample in &self.passing {
            compared.evidence.agreeing.offer(|| sample.clone());
        }
        Ok(compared)
    }

    fn new_judge<'a>(&'a self, options: &'a Options) -> Result<Judge<'a>> {
        let mut judge = Judge::new(&self.case, self.source, &self.functions, options)?;
        (self.records.iter().take(FRAMES_AHEAD)).for_each(|it| judge.look_at(&it.state));
        Ok(judge)
    }

    /// Counts `only` that frame, if one is given, and keeps those from `kept_from` as evidence.
    fn judge(
        &self,
        options: &Options,
        only: Option<usize>,
        kept_from: usize,
        is_done: impl Fn(usize, &Check) -> bool,
    ) -> Result<Compared> {
        let (mut judge, mut evidence) = (self.new_judge(options)?, Evidence::default());
        judge.only = only;
        for (frame, record) in self.records.iter().enumerate() {
            if frame <= kept_from {
                evidence = Evidence::default();
            }
            judge.frame(
                (frame, self.lines.get(frame).copied()),
                record,
                &mut evidence,
            )?;
            if is_done(frame, &judge.check) {
                break;
            }
        }
        let input = Input::new(self.case.file_name(), vec![judge.check], Vec::new());
        let mut compared = Compared { input, evidence };
        settle(std::slice::from_mut(&mut compared), &options.patch());
        skip_gaps(&mut compared.input.checks);
        Ok(compared)
    }
}

/// The end of a search for a divergence that found none, and could not look everywhere.
pub fn incomplete(skips: &str) -> Error {
    Error::new(format_args!(
        "incomplete: nothing diverges in what could be checked, but {skips}; --allow-skips accepts that"
    ))
}
