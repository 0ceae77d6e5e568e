//! A whole run: every input compared, then the divergences blamed.

use asheron_engine::compare::{Compared, Options, check_inputs, read_consoles};
use asheron_formats::{Error, Library, Provenance, Result, Source};
use asheron_results::values::{count, join};
use asheron_results::{
    Acceptance, Accepted, Cause, Check, Counts, DiffResult, Field, Input, Scope, Score, Subject,
};
use itertools::Itertools;

use crate::accept::{entry_for, review, set_aside};
use crate::blame::{Blame, blame};
use crate::declined::Declined;
use crate::examples::settle_examples;
use crate::felt_causes::keep_the_felt;
use crate::picture::of_causes;

/// How far a run has come.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// One more input has been compared. A verdict that takes the whole run may yet fail it.
    Input(&'a Input),
    /// So many of the checks diverged, in so many frames, and blame is about to start.
    Verdict {
        diverged: usize,
        checks: usize,
        frames: usize,
    },
    /// Blame has accounted for so many of the diverged frames.
    Blame { done: usize, total: usize },
}

/// Checks every input. One that fails does not stop the others.
pub fn diff(
    sources: Vec<Result<Source>>,
    library: &Library,
    options: &Options,
    tell: impl Fn(Progress<'_>) + Sync,
) -> DiffResult {
    let mut run = Run::compare(sources, library, options, &tell);
    run.blame(&tell);
    run.into_result()
}

/// Does the same as far as the causes, and gives the entry that accepts the one that `choose` picks.
pub fn acceptance(
    sources: Vec<Result<Source>>,
    library: &Library,
    options: &Options,
    tell: impl Fn(Progress<'_>) + Sync,
    reason: &str,
    choose: impl FnOnce(&[&Cause]) -> Result<usize>,
) -> Result<Acceptance> {
    let mut run = Run::compare(sources.clone(), library, options, &tell);
    if let Some(error) = run.errors.first() {
        return Err(error.clone());
    }
    run.blame(&tell);
    let place = choose(&Vec::from_iter(run.blame.causes.iter().map(|it| &it.cause)))?;
    let check_with =
        |options: &Options| Run::compare(sources.clone(), library, options, &|_| ()).inputs;
    entry_for(
        place,
        reason,
        &run.blame,
        &run.inputs,
        &run.options,
        check_with,
    )
}

struct Run {
    options: Options,
    inputs: Vec<Compared>,
    errors: Vec<Error>,
    declined: Declined,
    accepted: Vec<Accepted>,
    blame: Blame,
    /// The functions of the causes that `--feel` lets pass.
    unfelt: Vec<String>,
}

impl Run {
    fn compare(
        mut sources: Vec<Result<Source>>,
        library: &Library,
        options: &Options,
        tell: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Self {
        let mut options = Options {
            console: read_consoles(&mut sources),
            ..options.clone()
        };
        let on_done = |input: &Input| tell(Progress::Input(input));
        let (mut inputs, mut errors) = check_inputs(sources.clone(), library, &options, on_done);
        let (mut accepted, lighter) = review(&inputs, &options);
        if let Some(lighter) = lighter.filter(|_| !sources.contains(&Ok(Source::Stdin))) {
            options = lighter;
            (inputs, errors) = check_inputs(sources, library, &options, on_done);
            for still in review(&inputs, &options).0 {
                let same = accepted.iter_mut().filter(|it| it.entry == still.entry);
                same.for_each(|it| it.frames = still.frames);
            }
        }
        let mut run = Run {
            declined: Declined::take_from(&mut inputs),
            options,
            inputs,
            errors,
            accepted,
            blame: Blame::default(),
            unfelt: Vec::new(),
        };
        if run.errors.is_empty() {
            run.errors.extend(run.emptiness());
        }
        run
    }

    fn checks(&self) -> impl Iterator<Item = &Check> {
        self.inputs.iter().flat_map(|it| &it.input.checks)
    }

    fn summary(&self) -> Counts {
        self.checks().map(|check| check.summary).sum()
    }

    /// Why a run in which nothing diverged shows nothing.
    fn emptiness(&self) -> Option<Error> {
        if self.summary().diverged == 0 && lacks_origins(self.checks()) {
            let cause = "no state has m_position.origin, so no position was compared";
            return Some(Error::new(cause));
        }
        let reason = (self.checks().find_map(Check::skips)).or(self.declined.describe());
        let reason = reason
            .as_deref()
            .unwrap_or(match self.options.functions[..] {
                [] if self.options.feel => {
                    "--feel judges scenarios, and no vectors or motion cases"
                }
                [] => "a console log needs a capture beside it; `oracle ids` reads one alone",
                _ => "no input exercises that function",
            });
        let error = Error::new(format_args!("nothing was checked: {reason}"));
        (self.summary().checked() == 0).then_some(error)
    }

    fn blame(&mut self, tell: &(dyn Fn(Progress<'_>) + Sync)) {
        let (options, summary) = (&self.options, self.summary());
        // A report's statuses rest on blame's experiments, even where nothing diverges.
        let wants_statuses = options.for_report && !options.feel;
        // Only blame can tell which frames are those of an entry that has no exact patch.
        let has_inexact_entries = self.accepted.iter().any(|it| it.entry.stand_in().is_none());
        if options.no_blame && !has_inexact_entries || summary.diverged == 0 && !wants_statuses {
            return;
        }
        if summary.diverged > 0 {
            tell(Progress::Verdict {
                diverged: self.checks().filter(|it| it.divergence.is_some()).count(),
                checks: self.checks().count(),
                frames: summary.diverged,
            });
        }
        let inputs = &mut self.inputs;
        self.blame = blame(inputs, options, &|done, total| {
            tell(Progress::Blame { done, total })
        });
        if options.feel {
            self.unfelt = keep_the_felt(&mut self.blame, inputs, options);
        }
        if has_inexact_entries {
            set_aside(&mut self.accepted, &mut self.blame, inputs, options);
        }
    }

    fn into_result(self) -> DiffResult {
        let (options, summary) = (&self.options, self.summary());
        let scope = scope(
            Scope::of(self.checks()),
            self.declined.describe(),
            &self.accepted,
            options,
        );
        let score = Score::of(self.checks(), self.declined.frames());
        let blame = settle_examples(self.blame, &self.inputs, options);
        let pictures = match options.pictures {
            true => of_causes(&blame.causes, &self.inputs, options),
            false => Vec::new(),
        };
        let mut inputs: Vec<_> = self.inputs.into_iter().map(|it| it.input).collect();
        let mut functions = blame.functions;
        for check in inputs.iter_mut().flat_map(|input| &mut input.checks) {
            functions.add(&check.take_function_counts());
        }
        if blame.is_partial || options.feel {
            functions.doubt_the_diverged();
        }
        let launcher = options.build.as_ref();
        let mut notes = Vec::from_iter(launcher.and_then(|it| it.note()));
        notes.extend(options.console.notes.iter().cloned());
        if !self.unfelt.is_empty() {
            let functions = join(self.unfelt.iter().unique());
            notes.push(format!(
                "no player would notice the differences in {functions}"
            ));
        }
        let mut result = DiffResult {
            scope,
            allow_skips: options.allow_skips,
            summary,
            score,
            inputs,
            causes: blame.causes.into_iter().map(|it| it.cause).collect(),
            unexplained: blame.unexplained,
            suspects: blame.suspects,
            errors: self.errors,
            notes,
            tolerance: (!options.exact).then_some(options.tolerance),
            lockstep: !options.free_run,
            layers: launcher.and_then(|it| it.layers()),
            functions,
            pictures,
            allowed: options.allowed,
            accepted: self.accepted,
            feel: options.feel,
            ..DiffResult::default()
        };
        result.conclude();
        result
    }
}

/// Whether a build reports states, and never says where its mover is.
fn lacks_origins<'a>(checks: impl Iterator<Item = &'a Check>) -> bool {
    let is_trace = |it: &&Check| matches!(it.subject, Subject::Trace { .. });
    let traces = checks
        .filter(is_trace)
        .filter(|it| it.actual == Provenance::Build);
    let reported: Vec<_> = traces.flat_map(|it| &it.gaps.reported).collect();
    !reported.is_empty() && reported.iter().all(|&field| field != Field::Origin.name())
}

fn scope(
    mut scope: Scope,
    not_asked: Option<String>,
    accepted: &[Accepted],
    options: &Options,
) -> Scope {
    let layers = options.build.as_ref().and_then(|it| it.layers());
    scope.narrow(options.allowed, options.tolerance, layers);
    let functions = join(options.functions.iter().map(|it| it.name));
    let in_use = accepted.iter().filter(|it| it.frames > 0).count();
    let ways = [
        (!functions.is_empty()).then(|| format!("only what calls {functions}")),
        options.free_run.then(|| "running free".to_owned()),
        options
            .feel
            .then(|| "only what a player would notice".to_owned()),
        (in_use > 0).then(|| format!("accepting {}", count(in_use, "difference"))),
        not_asked,
    ];
    scope.narrowed.extend(ways.into_iter().flatten());
    scope
}
