//! The arguments that a function gets in the bundled scenarios.
//!
//! Reading arguments is slow, so a first pass sorts the steps by outcome and a second reads only
//! those of the steps chosen.

use std::collections::BTreeSet;

use asheron_formats::{Case, Library, Result, Source};
use asheron_physics::probe::{Function, Inspected, Probe};
use asheron_scenario::Stage;
use fastrand::Rng;
use serde_json::Value;

use super::outcome::{Outcome, spread};
use crate::parallel::par_map;

const CALLS_PER_STEP: usize = 4;

pub(super) fn inputs(function: &Function, count: usize, rng: &mut Rng) -> Result<Vec<Value>> {
    let library = Library::default();
    let is_scenario = |source: &Source| source.to_string().ends_with(".scenario.json");
    let sources: Vec<_> = Source::bundled().filter(is_scenario).collect();
    let cases = par_map(&sources, |source| library.load(source)).into_iter();
    let cases: Vec<_> = cases.collect::<Result<_>>()?;

    let surveys = par_map(0..cases.len(), |it| survey(function, it, &cases[it])).into_iter();
    let mut steps = surveys.collect::<Result<Vec<_>>>()?.concat();
    rng.shuffle(&mut steps);
    let chosen: BTreeSet<_> = spread(steps, count).into_iter().collect();

    let mut inputs = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let Some(&(_, last)) = chosen.range((index, 0)..(index + 1, 0)).next_back() else {
            continue;
        };
        let mut probe = Probe::new().inspecting([function]);
        let mut stage = None;
        for step in 0..=last {
            if chosen.contains(&(index, step)) {
                probe.run(|| play(case, &mut stage, step))?;
                let calls = rng.choose_multiple(probe.inspected(), CALLS_PER_STEP);
                inputs.extend(calls.into_iter().map(Inspected::vector_input));
            } else {
                play(case, &mut stage, step)?;
            }
        }
    }
    rng.shuffle(&mut inputs);
    Ok(inputs)
}

/// A scenario's index, and a step of it.
type Place = (usize, usize);

/// The steps of one scenario in which the function runs.
fn survey(function: &Function, index: usize, case: &Case) -> Result<Vec<(Outcome, Place)>> {
    let mut probe = Probe::new().covering([function]);
    let mut stage = None;
    let mut steps = Vec::new();
    for step in 0..=case.scenario.frames.len() {
        probe.run(|| play(case, &mut stage, step))?;
        if !probe.coverage().is_empty() {
            steps.push((Outcome::of(&probe), (index, step)));
        }
    }
    Ok(steps)
}

/// Step 0 is the set-up, and the frames follow.
fn play(case: &Case, stage: &mut Option<Stage>, step: usize) -> Result<()> {
    let Some(stage) = stage else {
        return case.stage().map(|new| *stage = Some(new));
    };
    let played = stage.play(&case.scenario.frames[step - 1]);
    played.map_err(|refusal| case.refusal(step - 1, refusal))
}
