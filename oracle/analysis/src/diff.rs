//! A whole run: every input compared, then the divergences blamed.

use asheron_engine::compare::{Options, check_inputs, read_consoles};
use asheron_formats::{Error, Library, Result, Source};
use asheron_results::{Counts, DiffResult, FunctionCounts};

use crate::blame::{Blame, blame};
use crate::picture::of_causes;

/// Checks every input, calling `on_done` after each. One that fails does not stop the others.
pub fn diff(
    mut sources: Vec<Result<Source>>,
    library: &Library,
    options: &Options,
    on_done: impl Fn() + Sync,
) -> DiffResult {
    let options = &Options {
        console: read_consoles(&mut sources),
        ..options.clone()
    };
    let (mut inputs, mut errors) = check_inputs(sources, library, options, on_done);
    let summary: Counts = inputs.iter().map(|it| it.input.summary).sum();
    if summary.checked() == 0 && errors.is_empty() {
        errors.push(Error::new(match summary.skipped {
            0 if options.functions.is_empty() => "nothing was checked: a console log needs a capture beside it; `oracle ids` reads one alone",
            0 => "nothing was checked: no input exercises that function",
            _ => "nothing was checked: everything was skipped",
        }));
    }
    let blame = match options.no_blame || summary.diverged == 0 {
        true => Blame::default(),
        false => blame(&mut inputs, options),
    };
    let pictures = match options.pictures {
        true => of_causes(&blame.causes, &inputs, options),
        false => Vec::new(),
    };
    let mut inputs: Vec<_> = inputs.into_iter().map(|it| it.input).collect();
    let mut functions = FunctionCounts::default();
    for check in inputs.iter_mut().flat_map(|input| &mut input.checks) {
        functions.add(&check.take_function_counts());
    }
    let launcher = options.build.as_ref();
    let notes = launcher.and_then(|it| it.note()).into_iter();
    DiffResult {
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
    }
}
