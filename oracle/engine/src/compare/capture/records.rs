//! The verdict on one record.

use std::collections::BTreeSet;
use std::sync::Arc;

use asheron_formats::openac::Call;
use asheron_formats::{Provenance, Record, Result, WorldLoader, has_cell};
use asheron_physics::probe::Probe;
use asheron_results::Divergence;
use asheron_results::values::count;
use asheron_scenario::Hex;

use super::console::Untested;
use super::skips::{MOST_REMARKS, Skip};
use super::unseen;
use crate::captured::{Converted, MoverShape, Staged, Stages};
use crate::compare::evidence::{Evidence, KeptFrame, Segment};
use crate::compare::game_world::Route;
use crate::compare::options::Options;
use crate::compare::playback::Playback;
use crate::replay::{Excuses, FrameVerdict, Observed, Restart, Verdict};

const UNSEEN: &str =
    "the mover meets an unseen object, such as a door, a creature or a ramp (add it with --world)";
const TOO_LONG: &str = "the move is longer than `physics` will play";
/// Once this many records have diverged, the capture has failed, and fewer nudges are tried.
const THOROUGH_RECORDS: usize = 500;
const QUICK_TRIALS: u64 = 4;

pub(super) enum RecordVerdict {
    /// Exact, close or by rounding.
    Agrees(Verdict),
    Diverged(Box<Divergence>),
    Skipped(Skip),
    /// It does not call the function that was asked about.
    Unwanted,
}

pub(super) struct Replayer<'a> {
    name: &'a str,
    options: &'a Options,
    stages: Stages<'a>,
    untested: Untested,
    remarks: BTreeSet<String>,
    last_shape: Option<MoverShape>,
    diverged: usize,
    /// The first record that gave a floor which the world lacks, and how many have been given.
    floors: Option<(usize, usize)>,
    /// How many more records only retail's spheres explain than only the logged ones.
    retail_spheres_lead: i64,
}

/// What `physics` made of a record, with no excuse.
struct Trial {
    record: Converted,
    judged: FrameVerdict,
}

fn record_name(capture: &str, call: &Call) -> String {
    format!("{capture} record {}", call.index)
}

impl<'a> Replayer<'a> {
    pub fn new(name: &'a str, loader: &'a WorldLoader, options: &'a Options) -> Self {
        Replayer {
            name,
            options,
            stages: Stages::new(loader, options.patch()),
            untested: Untested::default(),
            remarks: BTreeSet::new(),
            last_shape: None,
            diverged: 0,
            floors: None,
            retail_spheres_lead: 0,
        }
    }

    pub fn notes(self) -> impl Iterator<Item = String> {
        let floors = self.floors.map(|(first, added)| {
            format!(
                "from record {first} on, the world has {} that it lacked, taken from the capture's own walkableVertices: \
                 as the build has them, and with nothing under or beside them",
                count(added, "floor")
            )
        });
        (self.remarks.into_iter().chain(floors)).chain(self.untested.note())
    }

    pub fn judge(&mut self, call: &Call, evidence: &mut Evidence) -> Result<RecordVerdict> {
        let (shape, trial) = match self.best_trial(call)? {
            Ok(best) => best,
            Err(reason) => return Ok(RecordVerdict::Skipped(reason)),
        };
        let (options, Trial { record, judged }) = (self.options, trial);
        let staged = self.stages.at(Hex(call.input.cell_id), shape)?;
        let Some(staged) = staged.filter(|_| options.wants(&judged.calls)) else {
            return Ok(RecordVerdict::Unwanted);
        };
        self.untested.visit(&options.console, staged, call, &record);
        self.remarks.extend(staged.case.world.caveats.clone());
        let sample = |staged: &Staged, diverged| {
            let case = staged.case_of(record_name(self.name, call), &record);
            let frame = KeptFrame::new(record.whole_result().into(), diverged);
            Segment::single(
                case,
                options.rules(Provenance::Build),
                judged.before.clone(),
                frame,
            )
        };
        if judged.verdict != Verdict::Diverged {
            evidence.agreeing.offer(|| sample(staged, false));
            return Ok(RecordVerdict::Agrees(judged.verdict));
        }
        let is_far = (judged.mismatch.fields.iter()).any(|it| !it.difference.within_tolerance);
        if is_far && unseen::meets_something_unseen(staged, call, &record, &options.patch()) {
            let floors = unseen::lacking_floors(staged, call, &record, &options.patch());
            let added = floors
                .into_iter()
                .filter(|it| self.stages.add_floor(it.clone()))
                .count();
            if added == 0 {
                return Ok(RecordVerdict::Skipped(Skip::Because(UNSEEN)));
            }
            self.floors.get_or_insert((call.index, 0)).1 += added;
            return self.judge(call, evidence);
        }
        let excuses = match self.diverged < THOROUGH_RECORDS {
            true => Excuses::ALL,
            false => Excuses::Rounding(QUICK_TRIALS),
        };
        let world = staged.case.world.clone();
        let states = record.theirs.into();
        let (replay, theirs) = (staged.start(&record.before), Observed::of(&states));
        let excused = replay.step_with(&record.input, theirs, |_| excuses);
        let excused = excused
            .map(|it| Route::default().reconsider(&world, replay, &record.input, theirs, it));
        match excused.map(|it| it.verdict) {
            Ok(Verdict::Diverged) | Err(_) => {}
            Ok(Verdict::Unknown(why)) => return Ok(RecordVerdict::Skipped(Skip::Because(why))),
            Ok(verdict) => return Ok(RecordVerdict::Agrees(verdict)),
        }

        evidence.diverged.offer(|| sample(staged, true));
        self.diverged += 1;
        let mut divergence = judged.divergence(call.index, Some(call.line), &record.input);
        divergence.state_before = Some(record.before);
        Ok(RecordVerdict::Diverged(Box::new(divergence)))
    }

    /// The record as a scenario of one frame, with the build's result.
    pub fn playback(&mut self, call: &Call) -> Result<Option<Playback>> {
        let Ok((shape, Trial { record, .. })) = self.best_trial(call)? else {
            return Ok(None);
        };
        let staged = self.stages.at(Hex(call.input.cell_id), shape)?;
        let case = staged.map(|staged| staged.case_of(record_name(self.name, call), &record));
        Ok(case.map(|case| Playback {
            source: Provenance::Build,
            records: vec![Record::new(Some(0), record.whole_result(), None)],
            lines: vec![call.line],
            ..Playback::of_scenario(Arc::new(case))
        }))
    }

    /// The record in whichever of its possible shapes fits, or why it cannot be replayed.
    fn best_trial(&mut self, call: &Call) -> Result<Result<(MoverShape, Trial), Skip>> {
        let logged = match MoverShape::of(call) {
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
        let is_exact = |trial: &Trial| trial.judged.mismatch.is_exact();
        let agrees = |trial: &Trial| trial.judged.mismatch.agrees();
        if let (Ok(first), Some(other)) = (&trial, other)
            && !is_exact(first)
            && let Ok(second) = self.trial(call, other)?
        {
            match (agrees(first), agrees(&second)) {
                (false, true) => self.retail_spheres_lead += step,
                (true, false) => self.retail_spheres_lead -= step,
                _ => {}
            }
            if is_exact(&second) || (agrees(&second) && !agrees(first)) {
                return Ok(Ok((other, second)));
            }
        }
        Ok(trial.map(|trial| (likelier, trial)))
    }

    fn trial(&mut self, call: &Call, shape: MoverShape) -> Result<Result<Trial, Skip>> {
        let (start, end) = (Hex(call.input.cell_id), Hex(call.result.cell_id));
        let staged = self.stages.at(start, shape)?;
        let record = staged.and_then(|it| Some((Converted::new(call, &it.case.world.file)?, it)));
        let Some((record, staged)) = record else {
            return Ok(Err(Skip::MissingCell(start)));
        };
        let (replay, wanted) = (staged.start(&record.before), &self.options.functions);
        // Each record has its own start.
        replay.rules = self.options.rules(Provenance::Build);
        replay.rules.restart = Restart::Never;
        replay.watch((!wanted.is_empty()).then(|| Probe::new().recording(wanted.iter().copied())));
        let Ok(judged) = replay.follow(&record.input, &record.theirs.into()) else {
            return Ok(Err(Skip::Because(TOO_LONG)));
        };
        let is_unknown = end != start && end.0 != 0 && !has_cell(&staged.case.world.file, end);
        let missing = staged.missing_cell(start, &record.path(&judged.states.mover));
        Ok(match missing.or(is_unknown.then_some(end)) {
            Some(cell) => Err(Skip::MissingCell(cell)),
            None => Ok(Trial { record, judged }),
        })
    }
}
