//! Every input of a run, each to its own kind of check, on all cores.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use asheron_builds::Build;
use asheron_formats::{
    Case, Contents, Error, Header, Library, MotionCase, MotionReader, Offer, Provenance, Result,
    Source, TraceReader, open_input,
};
use asheron_recorder::name_of;
use asheron_results::{Check, Input, Subject};
use rayon::prelude::*;

use super::capture::check_capture;
use super::cell_searches::check_cell_searches;
use super::evidence::{Compared, Evidence};
use super::meter::count_samples;
use super::options::Options;
use super::recording::check_recording;
use super::settle::settle;
use super::traces::{Checked, Trace, check_build, check_trace};
use super::vectors::check_vectors;

/// Shows `on_done` each input as it is checked, before the verdicts that take a whole run. One that fails does not stop the others.
pub fn check_inputs(
    sources: Vec<Result<Source>>,
    library: &Library,
    options: &Options,
    on_done: impl Fn(&Input) + Sync,
) -> (Vec<Compared>, Vec<Error>) {
    let idle_builds = Mutex::new(Vec::new());
    let check = |source: Result<Source>| {
        let idle = || idle_builds.lock().unwrap().pop();
        let mut build = options
            .build
            .as_ref()
            .map(|launcher| idle().unwrap_or_else(|| launcher.build()));
        let input = source.map(|source| {
            let lent = build.as_deref_mut().map(|build| build as _);
            check_input(&source, library, options, lent)
        });
        idle_builds.lock().unwrap().extend(build);
        input.iter().for_each(|it| on_done(&it.input));
        input
    };
    let first: HashSet<_> = options.first.iter().collect();
    let mut queue: Vec<_> = sources.into_iter().enumerate().collect();
    queue.sort_by_cached_key(|(_, source)| {
        !source
            .as_ref()
            .is_ok_and(|it| first.contains(&it.to_string()))
    });
    let queue = queue.into_iter().par_bridge();
    let mut results: Vec<_> = queue
        .map(|(place, source)| (place, check(source)))
        .collect();
    results.sort_by_key(|it| it.0);

    let mut inputs = Vec::new();
    let mut errors: Vec<Error> = Vec::new();
    for (_, result) in results {
        match result {
            // With nothing at all to its name, it does not exercise the function that was asked about.
            Ok(Compared { input, .. }) if input.checks.is_empty() && input.errors.is_empty() => {}
            Ok(compared) => {
                errors.extend(compared.input.errors.iter().cloned());
                inputs.push(compared);
            }
            Err(error) => errors.push(error),
        }
    }
    // No player notices a tie, or a lean that is within tolerance.
    if !options.feel {
        settle(&mut inputs, &options.patch());
    }
    // A broken world or scenario is met once by each trace that uses it.
    errors.dedup();
    (inputs, errors)
}

/// One input's results, as they come in.
struct Tally<'a> {
    source: &'a Source,
    library: &'a Library,
    options: &'a Options,
    build: Option<&'a mut dyn Build>,
    checks: Vec<Check>,
    errors: Vec<Error>,
    evidence: Evidence,
}

fn check_input<'a>(
    source: &'a Source,
    library: &'a Library,
    options: &'a Options,
    build: Option<&'a mut dyn Build>,
) -> Compared {
    let mut tally = Tally {
        source,
        library,
        options,
        build,
        checks: Vec::new(),
        errors: Vec::new(),
        evidence: Evidence::default(),
    };
    if let Err(error) = tally.contents() {
        tally.errors.push(error);
    }
    // Where `physics` was on trial and passed, there is nothing for blame to learn.
    if tally.checks.iter().all(|check| {
        check.expected < Provenance::Physics
            && check.actual == Provenance::Physics
            && check.divergence.is_none()
    }) {
        tally.evidence = Evidence::default();
    }
    Compared {
        input: Input::new(source.to_string(), tally.checks, tally.errors),
        evidence: tally.evidence,
    }
}

impl Tally<'_> {
    fn contents(&mut self) -> Result<()> {
        match open_input(self.source)? {
            Contents::Traces(reader) => self.traces(reader)?,
            Contents::Vectors(_) | Contents::Motion(_) if self.options.feel => {}
            Contents::Capture(_) | Contents::CellSearches(..) if self.options.feel => {
                return Err(Error::new(
                    "--feel judges runs of frames, and this holds single moves",
                ));
            }
            Contents::Vectors(reader) => {
                let wanted = &self.options.functions;
                if wanted.is_empty()
                    || wanted
                        .iter()
                        .any(|function| function.address == reader.header.address.0)
                {
                    let checked = check_vectors(
                        reader,
                        self.build.as_deref_mut().map(|b| b as _),
                        self.options,
                    );
                    self.add(Ok(checked));
                }
            }
            Contents::Motion(reader) => self.motion_case(*reader)?,
            Contents::Capture(_) | Contents::CellSearches(..) if self.build.is_some() => {
                return Err(Error::new(
                    "a capture or an [fcl] log is compared with `physics` only, without --build or --live",
                ));
            }
            Contents::Capture(capture) => {
                let (name, loader) = (
                    self.source.file_name().unwrap_or("-"),
                    self.library.loader(),
                );
                let mut checked =
                    check_capture(*capture, name, loader, self.options, &mut self.evidence);
                if self.options.for_report {
                    count_samples(
                        &self.evidence,
                        &self.options.patch(),
                        &mut checked.0.function_counts,
                    );
                }
                self.add(Ok(checked));
            }
            Contents::CellSearches(lines) => {
                let (name, loader) = (
                    self.source.file_name().unwrap_or("-"),
                    self.library.loader(),
                );
                self.add(Ok(check_cell_searches(lines, name, loader, self.options)));
            }
            Contents::Recording(lines) => {
                let (log, loader) = ((name_of(self.source), lines), self.library.loader());
                let build = self.build.as_deref_mut().map(|b| b as _);
                let checks = check_recording(log, loader, self.options, build, &mut self.evidence)?;
                checks.into_iter().for_each(|checked| self.add(Ok(checked)));
            }
            Contents::Scenario => {
                let build = self.build.as_deref_mut().ok_or_else(|| {
                    Error::new("a scenario holds no results: give its trace, or play it in your build with --build or --live")
                })?;
                let case = Arc::new(self.library.load(self.source)?);
                let checked = check_build(build, None, &case, self.options, &mut self.evidence);
                self.add(checked);
            }
        }
        Ok(())
    }

    fn traces(&mut self, mut reader: TraceReader) -> Result<()> {
        while let Some(header) = reader.next_trace()? {
            let scenario = self.library.find(&header.scenario, self.source);
            let scenario = scenario.map_err(|error| error.at_line(reader.line()));
            let checked = scenario.and_then(|scenario| {
                let case = Arc::new(self.library.load(&scenario)?);
                self.check(&header, &mut reader, &case)
            });
            self.add(checked);
        }
        Ok(())
    }

    fn motion_case(&mut self, reader: MotionReader) -> Result<()> {
        let (motion, source) = (reader.header.name.clone(), reader.source);
        if (self.build.as_mut()).is_some_and(|it| !it.offers(Offer::MotionCases)) {
            let mut check = Check::against_physics(Subject::Motion { motion }, source);
            (check.not_asked, check.not_offered) = (reader.length(), Some(Offer::MotionCases));
            self.checks.push(check);
            return Ok(());
        }
        let MotionCase { case, records } = reader.read(self.source, self.library)?;
        let mut header = Header::ours(motion, Vec::new());
        header.source = source;
        let checked = self.check(
            &header,
            &mut TraceReader::of_frames(records),
            &Arc::new(case),
        );
        self.add(checked);
        Ok(())
    }

    fn check(
        &mut self,
        header: &Header,
        reader: &mut TraceReader,
        case: &Arc<Case>,
    ) -> Result<Checked> {
        let (trace, evidence) = (Trace { header, reader }, &mut self.evidence);
        match self.build.as_deref_mut() {
            Some(build) => check_build(build, Some(trace), case, self.options, evidence),
            None => check_trace(trace, case, self.options, evidence),
        }
    }

    fn add(&mut self, checked: Result<Checked>) {
        match checked {
            Ok((mut check, result)) => {
                if self.options.for_report {
                    check.identify_by(self.source);
                }
                let is_empty = check.summary.total() + check.not_asked == 0;
                self.checks.extend((!is_empty).then_some(check));
                self.errors.extend(result.err());
            }
            Err(error) => self.errors.push(error),
        }
    }
}
