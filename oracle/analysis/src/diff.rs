//! A whole run: every input compared, then the divergences blamed.

use std::collections::BTreeMap;
use std::mem::take;

use asheron_engine::compare::{Compared, Options, check_inputs, read_consoles};
use asheron_formats::{Error, Library, Offer, Provenance, Result, Source};
use asheron_results::values::{count, join};
use asheron_results::{Check, Counts, DiffResult, Field, Input, Scope, Subject, skip_gaps};

use crate::blame::{Blame, blame};
use crate::examples::settle_examples;
use crate::picture::of_causes;

/// How far a run has come.
#[derive(Clone, Copy)]
pub enum Progress {
    /// One more input has been compared.
    Input,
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
    mut sources: Vec<Result<Source>>,
    library: &Library,
    options: &Options,
    tell: impl Fn(Progress) + Sync,
) -> DiffResult {
    let options = &Options {
        console: read_consoles(&mut sources),
        ..options.clone()
    };
    let (mut inputs, mut errors) =
        check_inputs(sources, library, options, || tell(Progress::Input));
    let not_asked = settle(&mut inputs);
    let checks = || inputs.iter().flat_map(|it| &it.input.checks);
    let summary: Counts = checks().map(|check| check.summary).sum();
    if errors.is_empty() && summary.diverged == 0 && lacks_origins(checks()) {
        let cause = "no state has m_position.origin, so no position was compared";
        errors.push(Error::new(cause));
    }
    if summary.checked() == 0 && errors.is_empty() {
        let reason = checks().find_map(Check::skips).or(not_asked.clone());
        let reason = reason.as_deref().unwrap_or(match options.functions[..] {
            [] => "a console log needs a capture beside it; `oracle ids` reads one alone",
            _ => "no input exercises that function",
        });
        errors.push(Error::new(format_args!("nothing was checked: {reason}")));
    }
    let scope = scope(Scope::of(checks()), not_asked, options);
    if summary.diverged > 0 && !options.no_blame {
        tell(Progress::Verdict {
            diverged: checks().filter(|it| it.divergence.is_some()).count(),
            checks: checks().count(),
            frames: summary.diverged,
        });
    }
    // A report's statuses rest on blame's experiments, even where nothing diverges.
    let blame = match !options.no_blame && (summary.diverged > 0 || options.for_report) {
        true => blame(&mut inputs, options, &|done, total| {
            tell(Progress::Blame { done, total })
        }),
        false => Blame::default(),
    };
    let blame = settle_examples(blame, &inputs, options);
    let pictures = match options.pictures {
        true => of_causes(&blame.causes, &inputs, options),
        false => Vec::new(),
    };
    let mut inputs: Vec<_> = inputs.into_iter().map(|it| it.input).collect();
    let mut functions = blame.functions;
    for check in inputs.iter_mut().flat_map(|input| &mut input.checks) {
        functions.add(&check.take_function_counts());
    }
    if blame.is_partial {
        functions.doubt_the_diverged();
    }
    let launcher = options.build.as_ref();
    let notes = launcher.and_then(|it| it.note()).into_iter();
    let mut result = DiffResult {
        scope,
        allow_skips: options.allow_skips,
        summary,
        inputs,
        causes: blame.causes.into_iter().map(|it| it.cause).collect(),
        unexplained: blame.unexplained,
        suspects: blame.suspects,
        errors,
        notes: notes.chain(options.console.notes.iter().cloned()).collect(),
        tolerance: (!options.exact).then_some(options.tolerance),
        lockstep: !options.free_run,
        layers: launcher.and_then(|it| it.layers()),
        functions,
        pictures,
        allowed: options.allowed,
        ..DiffResult::default()
    };
    result.conclude();
    result
}

/// Skips the frames with gaps, and takes out what the build was free to decline, which it describes.
fn settle(inputs: &mut Vec<Compared>) -> Option<String> {
    skip_gaps(inputs.iter_mut().flat_map(|it| &mut it.input.checks));
    let mut declined: BTreeMap<_, usize> = BTreeMap::new();
    inputs.retain_mut(|Compared { input, .. }| {
        for check in input.checks.iter().filter(|it| it.not_asked > 0) {
            let is_vectors = matches!(check.subject, Subject::Vectors { .. });
            *declined.entry((check.not_offered, is_vectors)).or_default() += check.not_asked;
        }
        input.checks.retain(|check| check.summary.total() > 0);
        let (checks, errors) = (take(&mut input.checks), take(&mut input.errors));
        *input = Input::new(take(&mut input.name), checks, errors);
        !input.checks.is_empty() || !input.errors.is_empty()
    });
    let describe = |(kind, number)| match kind {
        (Some(Offer::Keys), _) => count(number, "frame") + " with keys",
        (Some(Offer::MotionCases), _) => count(number, "tick") + " of motion cases",
        (Some(_), _) => count(number, "frame") + " with moving objects",
        (None, true) => count(number, "vector"),
        (None, false) => count(number, "frame"),
    };
    let mut kinds: Vec<_> = declined.into_iter().map(describe).collect();
    let all = match kinds.pop()? {
        last if kinds.is_empty() => last,
        last => format!("{} and {last}", kinds.join(", ")),
    };
    Some(format!("not asked: {all} that the build does not offer"))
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

fn scope(mut scope: Scope, not_asked: Option<String>, options: &Options) -> Scope {
    let layers = options.build.as_ref().and_then(|it| it.layers());
    scope.narrow(options.allowed, options.tolerance, layers);
    let functions = join(options.functions.iter().map(|it| it.name));
    let ways = [
        (!functions.is_empty()).then(|| format!("only what calls {functions}")),
        options.free_run.then(|| "running free".to_owned()),
        not_asked,
    ];
    scope.narrowed.extend(ways.into_iter().flatten());
    scope
}
