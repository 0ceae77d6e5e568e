//! Classifying the moves and steps of one input.

use std::ops::AddAssign;

use asheron_engine::captured::{Converted, MoverShape, Stages};
use asheron_engine::replay::{Replay, Restart};
use asheron_engine::space::across;
use asheron_formats::cdb::is_recording;
use asheron_formats::openac::Capture;
use asheron_formats::{Case, Contents, Error, Library, Result, Source, TraceReader, open_input};
use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_recorder::{Counters, read_counters};
use asheron_results::Patch;
use asheron_scenario::{Hex, State};
use itertools::Itertools;
use serde::Serialize;

use super::moves::{Histogram, Move};
use super::steps::{steps, wanted, watch_steps, watch_steps_and_targets};

/// What some inputs come to.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Classes {
    #[serde(flatten)]
    pub moves: Histogram,
    /// The steps that `physics` takes when it is given the same moves.
    pub replayed_steps: Option<Counters>,
    /// The steps that the retail client took under the debugger.
    pub recorded_steps: Option<Counters>,
    pub notes: Vec<String>,
}

impl AddAssign for Classes {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        let kinds = [
            (&mut self.replayed_steps, other.replayed_steps),
            (&mut self.recorded_steps, other.recorded_steps),
        ];
        for (sum, more) in kinds {
            if let Some(more) = more {
                *sum.get_or_insert_default() += more;
            }
        }
        let new = other.notes.into_iter();
        self.notes = self.notes.drain(..).chain(new).unique().collect();
    }
}

/// Classifies a capture, a file of traces, or a log of counters.
pub fn classify(source: &Source, library: &Library) -> Result<Classes> {
    let mut classes = Classes::default();
    if is_recording(source) {
        let (counters, notes) = read_counters(source)?;
        (classes.recorded_steps, classes.notes) = (Some(counters), notes);
        return Ok(classes);
    }
    let read = open_input(source).and_then(|contents| match contents {
        Contents::Capture(capture) => classes.add_capture(*capture, library),
        Contents::Traces(mut reader) => {
            while let Some(header) = reader.next_trace()? {
                let scenario = library.find(&header.scenario, source);
                let case = library.load(&scenario.map_err(|it| it.at_line(reader.line()))?)?;
                classes.add_trace(&mut reader, &case)?;
            }
            Ok(())
        }
        _ => Err(Error::new(
            "it holds no moves: `classify` takes captures, traces and logs of counters",
        )),
    });
    read.map(|()| classes).map_err(|it| it.in_file(source))
}

impl Classes {
    fn add_capture(&mut self, mut capture: Capture, library: &Library) -> Result<()> {
        let mut stages = Stages::new(library.loader(), Patch::RETAIL);
        let mut watch = watch_steps();
        let mut unplayed = 0;
        while let Some(call) = capture.next_call()? {
            if call.is_of_zero_length() {
                continue;
            }
            let from = call.input.current_pos;
            self.moves.add(Move {
                wanted: call.input.target_pos - from,
                made: call.result.position - from,
                upward_speed: call.body_before.map_or(0.0, |body| body.velocity.z),
                hit: call.hit(),
            });

            let shape =
                MoverShape::of(&call).map(|shape| shape.with_retail_spheres().unwrap_or(shape));
            let staged =
                shape.map_or(Ok(None), |shape| stages.at(Hex(call.input.cell_id), shape))?;
            let replayed = staged.and_then(|staged| {
                let record = Converted::new(&call, &staged.case.world.file)?;
                let replay = staged.start(&record.before);
                watch.run(|| replay.play(&record.input)).ok()?;
                let ours = replay.state();
                let missing = staged.missing_cell(Hex(call.input.cell_id), &record.path(&ours));
                missing.is_none().then(|| steps(&watch))
            });
            match replayed {
                Some(steps) => *self.replayed_steps.get_or_insert_default() += steps,
                None => unplayed += 1,
            }
        }
        self.notes = capture.notes();
        if unplayed > 0 && !library.loader().is_empty() {
            self.notes.push(format!(
                "records with no replayed steps, for lack of geometry: {unplayed}"
            ));
        }
        Ok(())
    }

    /// A trace does not say where the mover meant to go. `physics` does, from the same state.
    fn add_trace(&mut self, reader: &mut TraceReader, case: &Case) -> Result<()> {
        let mut replay = Replay::new(case, &Patch::RETAIL)?;
        replay.rules.restart = Restart::Always;
        let mut watch = watch_steps_and_targets();
        for (index, frame) in case.scenario.frames.iter().enumerate() {
            let theirs = reader.next_record()?.map(|record| record.state);
            let is_finite = |origin| Vec3::from(origin).is_finite();
            let theirs = theirs.filter(|state| state.position.origin.is_some_and(is_finite));
            let theirs = theirs.ok_or_else(|| {
                let cause =
                    format!("the trace is cut off, or has no finite origin, at frame {index}");
                Error::new(cause).at_line(reader.line())
            })?;
            let judged = watch.run(|| replay.follow(frame, &theirs.into()));
            let before = judged
                .map_err(|it| case.refusal(index, it))?
                .states_before
                .mover;
            *self.replayed_steps.get_or_insert_default() += steps(&watch);
            if frame.set_position.is_none() {
                let step = frame_move(wanted(&watch), &before, &replay.state());
                self.moves.add(step);
            }
        }
        if reader.next_record()?.is_some() {
            let cause = "the trace has more frames than its scenario";
            return Err(Error::new(cause).at_line(reader.line()));
        }
        Ok(())
    }
}

fn frame_move(wanted: Vec3, before: &State, after: &State) -> Move {
    let cell = |state: &State| state.position.objcell_id.unwrap_or_default();
    let origin = |state: &State| Vec3::from(state.position.origin.unwrap_or_default());
    // The sliding normal is all that a trace keeps of a hit: the level part of its normal.
    let hit = after.sliding_normal.map(Vec3::from);
    Move {
        wanted,
        made: origin(after) - origin(before) + across(cell(before), cell(after)),
        upward_speed: before.velocity.unwrap_or_default()[2],
        hit: hit.filter(|&normal| after.has(Transient::SLIDING) && normal != Vec3::ZERO),
    }
}
