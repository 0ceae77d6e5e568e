//! The order of blame's experiments, and which explanation wins.

use std::collections::BTreeSet;

use asheron_engine::compare::{Compared, Options};
use asheron_results::{Cause, Confidence, Suspect};

use super::cause::{self, Blamed, Hypothesis};
use super::mutations::Search;
use super::study::{At, Study};
use super::{known, world};

/// The most causes that are sought beyond the known bugs.
const MAX_ROUNDS: usize = 6;
/// So many agreeing frames would have shown up a mutation that only mimics a missing object.
const MANY_PASSING_FRAMES: usize = 2000;

/// What a run's divergences are put down to.
#[derive(Default)]
pub struct Blame {
    pub causes: Vec<Blamed>,
    pub suspects: Vec<Suspect>,
    /// Diverged frames and vector calls that no cause accounts for.
    pub unexplained: usize,
}

/// Finds the causes over all inputs, and gives each input its suspects.
pub fn blame(
    inputs: &mut [Compared],
    options: &Options,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Blame {
    let mut causes = explain(Study::new(inputs, options, None));
    causes.extend(cause::from_answers(inputs, &causes));
    let diverged: usize = inputs.iter().map(|it| it.input.summary.diverged).sum();
    let explained: BTreeSet<_> = causes.iter().flat_map(|cause| &cause.places).collect();
    let unplaced = causes.iter().filter(|cause| cause.places.is_empty());
    let explained = explained.len() + unplaced.map(|it| it.cause.frames).sum::<usize>();
    progress(explained, diverged);
    for (index, compared) in inputs.iter_mut().enumerate() {
        cause::drop_explained_symptoms(&causes, index, compared);
        let input = &mut compared.input;
        input.suspects = cause::suspects_of_input(&causes, index);
    }
    Blame {
        suspects: cause::merge_suspects(causes.iter()),
        causes,
        unexplained: diverged.saturating_sub(explained),
    }
}

/// The causes of one diverged frame, with the rest of its input as evidence. A suspect's
/// [`patch`](Suspect::patch) is the one that reproduces this frame.
pub fn blame_frame(
    input: &Compared,
    scenario: &str,
    frame: usize,
    options: &Options,
) -> Vec<Cause> {
    let inputs = std::slice::from_ref(input);
    let study = Study::new(inputs, options, Some((scenario, frame)));
    explain(study).into_iter().map(|it| it.cause).collect()
}

fn explain(mut study: Study<'_>) -> Vec<Blamed> {
    let diverged = study.unexplained();
    let missing = world::ask_first(&study, &diverged);
    let mut hypotheses = known::find_quirks(&mut study);
    let mut open = study.unexplained();
    let missing = missing.and_then(|it| world::displace_quirks(&study, it, &mut hypotheses));
    hypotheses.iter_mut().for_each(known::doubt_if_scarce);
    if let Some(missing) = missing {
        let fixed: BTreeSet<_> = missing.frames.iter().collect();
        open.retain(|at| !fixed.contains(at));
        hypotheses.push(missing);
    }
    if !open.is_empty() {
        hypotheses.extend(find_unknown(&study, open));
    }
    let describe = |hypothesis| Blamed::new(&study, hypothesis);
    let mut causes: Vec<Blamed> = hypotheses.into_iter().filter_map(describe).collect();
    causes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    causes
}

fn find_unknown(study: &Study<'_>, mut open: Vec<At>) -> Vec<Hypothesis> {
    let mut missing = world::find_missing(study, study.quirks, &open);
    let mut search = Search::new(study);
    let mut hypotheses = Vec::new();
    for _ in 0..MAX_ROUNDS {
        if open.is_empty() {
            break;
        }
        let mutation = search.round(&open);
        let hypothesis = match (missing.take(), mutation) {
            (Some(missing), mutation) => world_or_code(study, missing, mutation),
            (None, Some(mutation)) => mutation,
            (None, None) => break,
        };
        let explained: BTreeSet<_> = hypothesis.frames.iter().collect();
        open.retain(|at| !explained.contains(at));
        hypotheses.push(hypothesis);
    }
    hypotheses
}

/// Missing objects come first, unless one mutation accounts for the same frames and for more.
fn world_or_code(
    study: &Study<'_>,
    mut missing: Hypothesis,
    mutation: Option<Hypothesis>,
) -> Hypothesis {
    let Some(mut mutation) = mutation else {
        return missing;
    };
    let theirs: BTreeSet<_> = mutation.frames.iter().collect();
    let shared = missing.frames.iter().filter(|at| theirs.contains(at));
    if shared.count() * 10 < missing.frames.len() * 9 {
        return missing;
    }
    let is_clean = mutation.confidence == Confidence::Sure;
    let is_well_tried = study.passing().count() >= MANY_PASSING_FRAMES;
    let traces: BTreeSet<_> = missing.frames.iter().map(|at| at.trace).collect();
    let explains_more = match mutation.confidence {
        Confidence::Sure => mutation.frames.len() > missing.frames.len(),
        _ => mutation.frames.len() >= 2 * missing.frames.len(),
    };
    if explains_more || is_clean && is_well_tried && traces.len() > 1 {
        mutation.suspects.extend(missing.suspects);
        return mutation;
    }
    if is_well_tried && mutation.confidence != Confidence::Guess {
        missing.confidence = Confidence::Likely;
        missing.suspects.extend(mutation.suspects);
    } else if mutation.confidence != Confidence::Guess && traces.len() == 1 {
        missing.confidence = Confidence::Likely;
        missing.why += " A slip in the code would look the same in so few frames: more traces would tell the two apart.";
    }
    missing
}
