//! A whole run: every input compared, then the divergences blamed.

use schemars::JsonSchema;
use serde::Serialize;

use crate::blame::{Blame, Cause, blame};
use crate::compare::{Counts, Exercise, Input, Options, Suspect, Tolerance};
use crate::compare::{check_inputs, read_consoles};
use crate::read::{Library, Source};
use crate::run::Layer;
use crate::{Error, Result};

/// All that one run found.
#[derive(Serialize, JsonSchema)]
pub struct Outcome {
    pub summary: Counts,
    pub inputs: Vec<Input>,
    /// In the order in which to fix them.
    pub causes: Vec<Cause>,
    /// The diverged frames and vector calls that none of them accounts for.
    pub unexplained: usize,
    /// Over all inputs, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// Every error, of the inputs and of the run as a whole.
    pub errors: Vec<Error>,
    pub notes: Vec<String>,
    /// Null where every bit had to agree.
    pub tolerance: Option<Tolerance>,
    pub lockstep: bool,
    /// Those that the build declared as its own. The others were not exercised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<Layer>>,
    /// How often each retail function ran, by its address.
    pub(crate) functions: Exercise,
}

/// Checks every input, calling `on_done` after each. One that fails does not stop the others.
pub fn diff(
    mut sources: Vec<Result<Source>>,
    library: &Library,
    options: &Options,
    on_done: impl Fn() + Sync,
) -> Outcome {
    let options = &Options {
        console: read_consoles(&mut sources),
        ..options.clone()
    };
    let (mut inputs, mut errors) = check_inputs(sources, library, options, on_done);
    let summary: Counts = inputs.iter().map(|input| input.summary).sum();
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
    let mut functions = Exercise::default();
    for check in inputs.iter_mut().flat_map(|input| &mut input.checks) {
        functions.take_from(check);
    }
    let launcher = options.build.as_ref();
    let notes = launcher.and_then(|it| it.note()).into_iter();
    Outcome {
        summary,
        inputs,
        causes: blame.causes,
        unexplained: blame.unexplained,
        suspects: blame.suspects,
        errors,
        notes: notes.chain(options.console.notes.iter().cloned()).collect(),
        tolerance: (!options.exact).then_some(options.tolerance),
        lockstep: !options.free_run,
        layers: launcher.and_then(|it| it.layers()),
        functions,
    }
}
