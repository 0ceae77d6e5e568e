//! The verdict on one record.

use std::collections::BTreeSet;
use std::sync::Arc;

use asheron_formats::openac::Call;
use asheron_formats::{Atlas, Provenance, Record, Result, has_cell};
use asheron_physics::probe::Probe;
use asheron_results::{Difference, Field};
use asheron_scenario::{Frame, Hex, State};

use super::console::Untested;
use super::skips::Skip;
use super::unseen;
use super::verdict::{MOST_REMARKS, Verdict, divergence};
use crate::captured::{Replay, Shape, Staged, Stages};
use crate::compare::evidence::{Evidence, Sample};
use crate::compare::options::Options;
use crate::compare::playback::Playback;
use crate::replay::{Nudge, TRIALS, differences};

const UNSEEN: &str =
    "the mover meets an unseen object, such as a door, a creature or a ramp (add it with --world)";
/// Once this many records have diverged, the capture has failed, and fewer nudges are tried.
const THOROUGH_RECORDS: usize = 500;
const QUICK_TRIALS: u64 = 4;

pub(super) struct Replayer<'a> {
    name: &'a str,
    options: &'a Options,
    stages: Stages<'a>,
    probe: Probe,
    untested: Untested<'a>,
    remarks: BTreeSet<String>,
    last_shape: Option<Shape>,
    diverged: usize,
    /// How many more records only retail's spheres explain than only the logged ones.
    retail_spheres_lead: i64,
}

/// What `physics` made of a record.
pub(super) struct Trial {
    pub replay: Replay,
    differences: Vec<(Field, Difference)>,
    is_wanted: bool,
}

fn record_name(capture: &str, call: &Call) -> String {
    format!("{capture} record {}", call.index)
}

fn compare(ours: &State, theirs: &State, options: &Options) -> Vec<(Field, Difference)> {
    let mut differences = differences(ours, theirs, 0.0, &options.tolerance);
    differences.retain(|(field, _)| !field.is_marked_invalid(ours));
    differences
}

fn is_close(differences: &[(Field, Difference)]) -> bool {
    differences
        .iter()
        .all(|(_, difference)| difference.within_tolerance)
}

impl Trial {
    fn agrees(&self, options: &Options) -> bool {
        self.differences.is_empty() || (!options.exact && is_close(&self.differences))
    }

    /// Whether `physics` goes the build's way from another start, or in a world that was changed.
    pub fn recurs(
        &self,
        staged: &mut Staged,
        before: &State,
        input: &Frame,
        options: &Options,
    ) -> bool {
        let ours = staged.play(before, input);
        ours.is_some_and(|ours| is_close(&compare(&ours, &self.replay.theirs, options)))
    }
}

impl<'a> Replayer<'a> {
    pub fn new(name: &'a str, atlas: &'a Atlas, options: &'a Options) -> Self {
        Replayer {
            name,
            options,
            stages: Stages::new(atlas),
            probe: Probe::new().recording(options.functions.iter().copied()),
            untested: Untested::new(&options.console),
            remarks: BTreeSet::new(),
            last_shape: None,
            diverged: 0,
            retail_spheres_lead: 0,
        }
    }

    pub fn notes(self) -> impl Iterator<Item = String> {
        self.remarks.into_iter().chain(self.untested.note())
    }

    pub fn judge(&mut self, call: &Call, evidence: &mut Evidence) -> Result<Verdict> {
        let (shape, trial) = match self.best_trial(call)? {
            Ok(best) => best,
            Err(reason) => return Ok(Verdict::Skipped(reason)),
        };
        let options = self.options;
        let staged = self.stages.at(Hex(call.input.cell_id), shape)?;
        let Some(staged) = staged.filter(|_| trial.is_wanted) else {
            return Ok(Verdict::Unwanted);
        };
        self.untested.visit(staged, call, &trial.replay);
        for caveat in &staged.world.caveats {
            if !self.remarks.contains(caveat) {
                self.remarks.insert(caveat.clone());
            }
        }
        let sample = |staged: &mut Staged| {
            let name = record_name(self.name, call);
            staged.stage.set_state(&trial.replay.before);
            Sample {
                case: Arc::new(staged.case(name, &trial.replay)),
                before: staged.stage.snapshot(),
                theirs: trial.replay.whole_result(),
            }
        };
        if trial.agrees(options) {
            evidence.add_agreeing(|| sample(staged));
            return Ok(if trial.differences.is_empty() {
                Verdict::Exact
            } else {
                Verdict::Close
            });
        }
        if !is_close(&trial.differences) && unseen::is_to_blame(staged, call, &trial, options) {
            return Ok(Verdict::Skipped(Skip::Because(UNSEEN)));
        }
        let trials = if self.diverged < THOROUGH_RECORDS {
            TRIALS
        } else {
            QUICK_TRIALS
        };
        let Replay { before, input, .. } = trial.replay;
        let is_rounding = |mut nudge: Nudge| {
            trial.recurs(staged, &nudge.state(before), &nudge.frame(input), options)
        };
        if !options.exact && (0..trials).map(Nudge::new).any(is_rounding) {
            return Ok(Verdict::Rounding);
        }

        evidence.add_diverged(sample(staged));
        self.diverged += 1;
        let mut divergence = divergence(call.index, call.line, trial.differences);
        (divergence.state_before, divergence.input) = (Some(before), Some(input));
        Ok(Verdict::Diverged(Box::new(divergence)))
    }

    /// The record as a scenario of one frame, with the build's result.
    pub fn playback(&mut self, call: &Call) -> Result<Option<Playback>> {
        let Ok((shape, Trial { replay, .. })) = self.best_trial(call)? else {
            return Ok(None);
        };
        let staged = self.stages.at(Hex(call.input.cell_id), shape)?;
        let case = staged.map(|staged| staged.case(record_name(self.name, call), &replay));
        Ok(case.map(|case| Playback {
            source: Provenance::Build,
            records: vec![Record::new(Some(0), replay.whole_result(), None)],
            lines: vec![call.line],
            ..Playback::of_scenario(Arc::new(case))
        }))
    }

    /// The record in whichever of its possible shapes fits, or why it cannot be replayed.
    fn best_trial(&mut self, call: &Call) -> Result<Result<(Shape, Trial), Skip>> {
        let logged = match Shape::of(call) {
            Ok(shape) => shape,
            Err(reason) => return Ok(Err(Skip::Because(reason))),
        };
        if self.last_shape.replace(logged) != Some(logged) && self.remarks.len() < MOST_REMARKS {
            self.remarks.extend(logged.warning());
        }
        let (likelier, other, step) = match logged.with_retail_spheres() {
            Some(retail) if self.retail_spheres_lead >= 0 => (retail, Some(logged), -1),
            retail => (logged, retail, 1),
        };
        let trial = self.trial(call, likelier)?;
        let is_exact = |trial: &Trial| trial.differences.is_empty();
        if let (Ok(first), Some(other)) = (&trial, other)
            && !is_exact(first)
            && let Ok(second) = self.trial(call, other)?
        {
            match (first.agrees(self.options), second.agrees(self.options)) {
                (false, true) => self.retail_spheres_lead += step,
                (true, false) => self.retail_spheres_lead -= step,
                _ => {}
            }
            if is_exact(&second) || (second.agrees(self.options) && !first.agrees(self.options)) {
                return Ok(Ok((other, second)));
            }
        }
        Ok(trial.map(|trial| (likelier, trial)))
    }

    fn trial(&mut self, call: &Call, shape: Shape) -> Result<Result<Trial, Skip>> {
        let (start, end) = (Hex(call.input.cell_id), Hex(call.result.cell_id));
        let staged = self.stages.at(start, shape)?;
        let replay =
            staged.and_then(|staged| Some((Replay::new(call, &staged.world.file)?, staged)));
        let Some((replay, staged)) = replay else {
            return Ok(Err(Skip::MissingCell(start)));
        };
        let Some(ours) = self
            .probe
            .run(|| staged.play(&replay.before, &replay.input))
        else {
            return Ok(Err(Skip::Because(
                "the move is longer than `physics` will play",
            )));
        };
        let unknown_end =
            (end != start && end.0 != 0 && !has_cell(&staged.world.file, end)).then_some(end);
        if let Some(cell) = staged
            .missing_cell(start, &replay.path(&ours))
            .or(unknown_end)
        {
            return Ok(Err(Skip::MissingCell(cell)));
        }
        Ok(Ok(Trial {
            differences: compare(&ours, &replay.theirs, self.options),
            is_wanted: self.options.functions.is_empty() || !self.probe.calls().is_empty(),
            replay,
        }))
    }
}
