//! One side's frames of one scenario, held in memory so that any of them can be judged again.

use std::sync::Arc;

use asheron_builds::{Build, Failure};
use asheron_formats::{
    Case, Contents, Error, Library, Provenance, Record, Result, Source, open_input,
};
use asheron_results::{Counts, Divergence, Input, Patch};
use asheron_scenario::{Snapshot, State};

use super::evidence::{Compared, Evidence, Segment};
use super::judge::Judge;
use super::options::Options;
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
    /// What `physics` started the frame from.
    pub before: Snapshot,
    /// Counts this frame alone.
    pub verdict: Counts,
    pub divergence: Option<Divergence>,
    pub skip_reason: Option<String>,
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
        let mut playback = Playback::of_scenario(case.clone());
        playback.source = Provenance::Build;
        let mut play = || {
            let loaded = build.load(&case);
            playback.functions = loaded.map_err(|it| (it, "while it was set up".to_owned()))?;
            let frames = &case.scenario.frames;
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

    /// The first frame that diverges. Fails if no frame can be checked.
    pub fn first_divergence(&self, options: &Options) -> Result<Option<Judged>> {
        let mut checked = 0;
        let found = self.judge_until(options, |judged| {
            checked += judged.verdict.checked();
            judged.divergence.is_some()
        })?;
        if checked == 0 {
            let cause = "no frame has a known field, so nothing was checked";
            return Err(Error::new(cause));
        }
        Ok(found)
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
        if self.records.is_empty() {
            return self.unopposed(index, &options.patch());
        }
        let judged = self.judge_until(options, |judged| judged.frame == index)?;
        Ok(judged.expect("there is a record for each frame"))
    }

    /// The frames near `index`, judged as `diff` would, for blame.
    pub fn as_input(&self, index: usize, options: &Options) -> Result<Compared> {
        const NEAR: usize = 500;
        let mut judge = Judge::new(&self.case, self.source, &self.functions, options)?;
        let mut evidence = Evidence::default();
        for (frame, record) in self.records.iter().enumerate().take(index + NEAR) {
            if frame + NEAR <= index {
                evidence = Evidence::default();
            }
            judge.frame((frame, None), record, &mut evidence)?;
        }
        for sample in &self.passing {
            evidence.agreeing.offer(|| sample.clone());
        }
        let name = self.case.file_name();
        let input = Input::new(name, vec![judge.check], Vec::new());
        Ok(Compared { input, evidence })
    }

    /// A frame that has no other side.
    fn unopposed(&self, index: usize, patch: &Patch) -> Result<Judged> {
        let mut replay = Replay::new(&self.case, patch)?;
        for (earlier, frame) in self.case.scenario.frames[..index].iter().enumerate() {
            let played = replay.play(frame);
            played.map_err(|refusal| self.case.refusal(earlier, refusal))?;
        }
        Ok(Judged {
            frame: index,
            before: replay.snapshot(),
            verdict: Counts::default(),
            divergence: None,
            skip_reason: None,
        })
    }

    fn judge_until(
        &self,
        options: &Options,
        mut is_wanted: impl FnMut(&Judged) -> bool,
    ) -> Result<Option<Judged>> {
        let mut judge = Judge::new(&self.case, self.source, &self.functions, options)?;
        for (frame, record) in self.records.iter().enumerate() {
            let before = judge.snapshot();
            let line = self.lines.get(frame).copied();
            judge.frame((frame, line), record, &mut Evidence::default())?;
            let judged = Judged {
                frame,
                before,
                verdict: std::mem::take(&mut judge.check.summary),
                divergence: judge.check.divergence.take(),
                skip_reason: judge.check.skip_reason.take(),
            };
            if is_wanted(&judged) {
                return Ok(Some(judged));
            }
        }
        Ok(None)
    }
}
