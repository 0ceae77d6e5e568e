//! What the rest of the oracle asks of blame.

use std::collections::BTreeSet;

use asheron_engine::compare::{Compared, Options};
use asheron_physics::probe::function_at;
use asheron_results::{Cause, Counts, FunctionCounts, Subject, Suspect};

use super::ask::Asker;
use super::cause::{self, Blamed};
use super::conclusion::conclude;
use super::search::Search;
use super::study::{Study, choose_traces};
use super::{checked, lateness};

/// How many nats likelier a function is if the build's own calls or vectors point at it, and how
/// many less if it gets its vectors right.
const POINTED_AT: f32 = -4.0;
const ANSWERS_WELL: f32 = 2.0;

/// What a run's divergences are put down to.
#[derive(Default)]
pub struct Blame {
    pub causes: Vec<Blamed>,
    pub suspects: Vec<Suspect>,
    /// Diverged frames and vector calls that no cause accounts for. A guess accounts for none.
    pub unexplained: usize,
    /// If a report is wanted: how well each function was checked.
    pub functions: FunctionCounts,
    /// Whether there were more diverged frames than it could study.
    pub is_partial: bool,
}

/// Finds the causes over all inputs, and gives each input its suspects. `progress` is told how many
/// of how many diverged frames are accounted for.
pub fn blame(
    inputs: &mut [Compared],
    options: &Options,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Blame {
    let diverged: usize = inputs.iter().map(|it| differing(it.input.summary)).sum();
    let mut traces = choose_traces(inputs, None, options.for_report);
    if !options.for_report && !traces.iter().any(|it| it.diverges()) {
        traces.clear();
    }
    let studied: usize = traces.iter().map(|it| it.asked().count()).sum();
    let late = lateness::put_right(&mut traces, &options.patch());
    // A late build's answers would have to be put back too.
    let asker = Asker::new(options).filter(|_| late.is_none());
    let mut search = Search::new(Study::new(traces, options.patch()), options.blind, asker);
    search.pool.hints = hints(inputs).collect();
    search.agenda.is_hasty = options.hasty;
    search.run(|open| progress(diverged.saturating_sub(open), diverged));

    let functions = match options.for_report {
        true => checked::count(&search.study, &search.findings),
        false => FunctionCounts::default(),
    };
    let mut conclusions = conclude(
        &search.study,
        std::mem::take(&mut search.findings),
        search.asker.is_some(),
    );
    for conclusion in conclusions.iter_mut().filter(|_| late.is_some()) {
        conclusion.advice +=
            " Fix the late states first: until then, `explain` compares the wrong frames.";
    }
    conclusions.extend(late);
    let mut causes = Blamed::all(&search.study, conclusions);
    drop(search);
    cause::add_answers(inputs, &mut causes);

    for (index, compared) in inputs.iter_mut().enumerate() {
        cause::drop_explained_symptoms(&causes, index, compared);
    }
    let checks = inputs.iter().flat_map(|it| &it.input.checks);
    let of_frames = checks.filter(|it| !matches!(it.subject, Subject::Vectors { .. }));
    let mut blame = Blame {
        causes,
        functions,
        is_partial: studied < of_frames.map(|it| differing(it.summary)).sum(),
        ..Blame::default()
    };
    blame.sum_up(inputs);
    blame
}

/// A frame that is excused is as good evidence of a bug as any.
fn differing(counts: Counts) -> usize {
    counts.diverged + counts.excused
}

impl Blame {
    /// Sets what follows from the causes, here and in each input.
    pub(crate) fn sum_up(&mut self, inputs: &mut [Compared]) {
        let firm = self.causes.iter().filter(|it| it.is_firm());
        let places: BTreeSet<_> = firm.clone().flat_map(|it| &it.places).collect();
        let explained = places.len() + firm.map(|it| it.answers).sum::<usize>();
        let diverged: usize = inputs.iter().map(|it| it.input.summary.diverged).sum();
        self.unexplained = diverged.saturating_sub(explained);
        self.suspects = cause::merge_suspects(self.causes.iter());
        for (index, compared) in inputs.iter_mut().enumerate() {
            compared.input.suspects = cause::suspects_of_input(&self.causes, index);
        }
    }

    /// Takes out some causes. None of their suspects is thereby shown to conform.
    pub(crate) fn set_aside(&mut self, is_aside: impl FnMut(&mut Blamed) -> bool) -> Vec<Blamed> {
        let aside: Vec<_> = self.causes.extract_if(.., is_aside).collect();
        let suspects = aside.iter().flat_map(|it| &it.cause.suspects);
        for function in suspects.filter_map(|it| function_at(it.address.0)) {
            self.functions.entry(function.index).in_doubt = true;
        }
        aside
    }
}

/// The causes of one diverged frame, with the rest of its input as evidence.
pub fn blame_frame(
    input: &Compared,
    scenario: &str,
    frame: usize,
    options: &Options,
) -> Vec<Cause> {
    let inputs = std::slice::from_ref(input);
    let study = Study::new(
        choose_traces(inputs, Some((scenario, frame)), false),
        options.patch(),
    );
    let mut search = Search::new(study, options.blind, None);
    search.pool.hints = hints(inputs).collect();
    search.run(|_| ());
    causes_of(search)
}

/// The features that a young port lacks, in the order in which to build them.
pub fn missing_features(inputs: &[Compared], options: &Options) -> Vec<Cause> {
    let traces = choose_traces(inputs, None, false);
    if !traces.iter().any(|it| it.diverges()) {
        return Vec::new();
    }
    let mut search = Search::new(Study::new(traces, options.patch()), true, None);
    search.find_lacking_features();
    causes_of(search)
}

fn causes_of(search: Search<'_>) -> Vec<Cause> {
    let causes = Blamed::all(
        &search.study,
        conclude(&search.study, search.findings, false),
    );
    causes.into_iter().map(|it| it.cause).collect()
}

/// By place in the registry. Of two for one function, the later holds.
fn hints(inputs: &[Compared]) -> impl Iterator<Item = (usize, f32)> {
    let checks = inputs.iter().flat_map(|it| &it.input.checks);
    let answered = checks.filter_map(|check| match &check.subject {
        Subject::Vectors { address, .. } if check.summary.checked() > 0 => {
            Some((function_at(address.0)?.index, check.summary.diverged > 0))
        }
        _ => None,
    });
    let frames = inputs
        .iter()
        .flat_map(|it| it.evidence.segments())
        .flat_map(|it| &it.frames);
    let culprits = frames.filter_map(|it| Some(it.culprit?.index));
    let (wrong, right): (Vec<_>, Vec<_>) = answered.partition(|it| it.1);
    let pointed_at = wrong.into_iter().map(|it| it.0).chain(culprits);
    (right.into_iter().map(|it| (it.0, ANSWERS_WELL))).chain(pointed_at.map(|it| (it, POINTED_AT)))
}
