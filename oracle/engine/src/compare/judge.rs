//! The verdict on each frame of one scenario.

use std::sync::Arc;

use asheron_formats::{Case, Provenance, Record, Result};
use asheron_results::{Call, Check, Divergence, Field, FrameResults, FunctionList, Subject};
use asheron_scenario::{Frame, Snapshot, State};

use super::evidence::{Evidence, Mark, Reel, Shot};
use super::identity::Identity;
use super::meter::Meter;
use super::mismatch::Mismatch;
use super::options::Options;
use crate::physics_build::Physics;
use crate::replay::{have_a_common_field, separation};

/// A frame as one side saw it.
pub(super) struct Seen {
    pub state: State,
    pub calls: Option<Vec<Call>>,
}

/// The frame under judgement.
pub(super) struct Turn<'a> {
    pub index: usize,
    pub line: Option<usize>,
    pub input: &'a Frame,
    pub before: Snapshot,
    pub state_before: State,
    pub theirs: Seen,
}

/// Plays a scenario in `physics`, beside the frames of another side.
pub(super) struct Judge<'a> {
    pub check: Check,
    pub options: &'a Options,
    case: &'a Arc<Case>,
    pub physics: Physics,
    /// The functions that the other side reports.
    pub listed: FunctionList,
    pub source: Provenance,
    identity: Identity,
    /// Until a frame differs, our transition pool has had the same history as theirs.
    pub same_pool: bool,
    /// Why no more frames can be judged.
    stopped: Option<&'static str>,
    pub meter: Option<Meter>,
}

impl<'a> Judge<'a> {
    pub fn new(
        case: &'a Arc<Case>,
        source: Provenance,
        functions: &[String],
        options: &'a Options,
    ) -> Result<Self> {
        let subject = Subject::Trace {
            scenario: case.scenario.name.clone(),
        };
        let mut check = Check::against_physics(subject, source);
        check.length = case.scenario.frames.len();
        check.notes.clone_from(&case.world.caveats);
        let (listed, unknown) = FunctionList::resolve(functions);
        let physics = Physics::new(
            case,
            listed.functions().chain(options.functions.iter().copied()),
        )?;
        if !unknown.is_empty() {
            let names = unknown.join(", ");
            check.notes.push(format!("calls of these are not compared, since `oracle functions` has no such name: {names}"));
        }
        if options.for_report {
            check.ledger = Some(FrameResults::of_case(case, listed.functions().count()));
        }
        Ok(Judge {
            check,
            options,
            case,
            identity: Identity::new(physics.state()),
            physics,
            listed,
            source,
            same_pool: true,
            stopped: None,
            meter: options.for_report.then(|| Meter::new(case)).flatten(),
        })
    }

    /// Counts the frames from `index` on as skipped.
    pub fn skip_from(&mut self, index: usize, reason: impl ToString) {
        let reason = self
            .stopped
            .map_or_else(|| reason.to_string(), str::to_owned);
        self.check.skip(self.check.length - index, reason);
    }

    pub fn snapshot(&self) -> Snapshot {
        self.physics.snapshot()
    }

    pub fn seen(&self, record: &Record) -> Seen {
        let calls = record.calls.as_ref().map(|calls| self.listed.decode(calls));
        Seen {
            state: record.state,
            calls,
        }
    }

    /// Judges the other side's frame `index` against `physics`.
    pub fn frame(
        &mut self,
        index: usize,
        line: Option<usize>,
        record: &Record,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let mut shot = Shot::new(record.state, Mark::Other);
        let turn = self.play(index, line, record)?;
        if let Some((turn, ours)) = &turn {
            self.judge(turn, ours, &mut shot);
        }
        let before = turn.map_or_else(|| self.physics.snapshot(), |(turn, _)| turn.before);
        evidence.record(self.case, index, shot, || Reel {
            case: self.case.clone(),
            source: self.source,
            listed: self.listed.functions().collect(),
            start: index,
            before: (index > 0).then_some(before),
            shots: Vec::new(),
        });
        Ok(())
    }

    fn judge(&mut self, turn: &Turn<'_>, ours: &Seen, shot: &mut Shot) {
        let theirs = &turn.theirs.state;
        let restartable = theirs.position.origin.is_some() && theirs.velocity.is_some();
        let lockstep = restartable && !self.options.free_run;
        self.check.weak |= !restartable;
        let first = self.check.divergence.is_none();

        let mismatch = self.mismatch(turn, ours);
        self.same_pool &= mismatch.is_exact();
        let agrees = mismatch.is_exact() || (mismatch.is_close() && !self.options.exact);
        let rounding = !agrees
            && !self.options.exact
            && (lockstep || first)
            && self.is_rounding(turn, &mismatch);
        if lockstep {
            self.adopt(theirs);
        } else {
            self.note_drift(turn.index, &ours.state, theirs);
        }
        if !self.is_wanted(ours) {
            return;
        }

        self.account(turn, ours, (!agrees && !rounding).then_some(&mismatch));
        if agrees {
            self.count_agreement(&mismatch);
        } else if rounding {
            self.check.summary.rounding += 1;
        } else {
            shot.mark = Mark::Diverged;
            shot.calls.clone_from(&turn.theirs.calls);
            let culprit = mismatch.call.as_ref().and_then(|call| call.culprit());
            shot.culprit = culprit.map(|call| call.function);
            if !self.options.free_run && (!restartable || theirs.position.objcell_id.is_none()) {
                self.stopped = Some(
                    "after a divergence, a trace needs objcell_id, origin and m_velocityVector to restart from",
                );
            }
            self.count_divergence(turn, mismatch);
        }
    }

    /// Judges the other side's frame against a trace that `physics` does not reproduce. A trace
    /// cannot be restarted, so this runs free.
    pub fn frame_against(
        &mut self,
        index: usize,
        line: usize,
        record: &Record,
        trace: (&Judge<'_>, &Record),
    ) -> Result<()> {
        let Some((mut turn, ours)) = self.play(index, Some(line), record)? else {
            return Ok(());
        };
        let (witness, expected) = (trace.0, trace.0.seen(trace.1));
        if !have_a_common_field(&expected.state, &turn.theirs.state) {
            self.check
                .skip(1, "the trace and the build report no field in common");
            return Ok(());
        }
        turn.theirs.calls = turn
            .theirs
            .calls
            .map(|calls| witness.listed.restrict(&calls));
        let strict = self.options.exact && witness.source != Provenance::Retail;
        let mut mismatch = self.compare(&turn, &expected);
        mismatch
            .fields
            .retain(|(field, _)| strict || !field.is_marked_invalid(&expected.state));
        self.note_drift(index, &expected.state, &turn.theirs.state);
        if !self.is_wanted(&ours) {
            return Ok(());
        }
        let agrees = mismatch.is_exact() || (mismatch.is_close() && !self.options.exact);
        self.account(&turn, &expected, (!agrees).then_some(&mismatch));
        if agrees {
            self.count_agreement(&mismatch);
        } else {
            self.count_divergence(&turn, mismatch);
        }
        Ok(())
    }

    /// Plays the frame in `physics`, unless it has to be skipped.
    fn play(
        &mut self,
        index: usize,
        line: Option<usize>,
        record: &Record,
    ) -> Result<Option<(Turn<'a>, Seen)>> {
        if let Some(reason) = self.stopped {
            self.check.skip(1, reason);
            return Ok(None);
        }
        let input = &self.case.scenario.frames[index];
        if line.is_some() {
            self.identity.check(index, input, &record.state)?;
        }
        let (before, state_before) = (self.physics.snapshot(), self.physics.state());
        let turn = Turn {
            index,
            line,
            input,
            before,
            state_before,
            theirs: self.seen(record),
        };
        let ours = match self.run(input) {
            Ok(ours) => ours,
            Err(_) if self.check.divergence.is_some() => {
                self.stopped = Some("the diverged state is past what `physics` will play");
                return self.play(index, line, record);
            }
            Err(refusal) => return Err(self.case.refusal(index, refusal)),
        };
        let has_calls = turn.theirs.calls.is_some() && self.listed.functions().next().is_some();
        if !has_calls && !have_a_common_field(&ours.state, &record.state) {
            self.check.skip(1, "the frame has no known field");
            return Ok(None);
        }
        Ok(Some((turn, ours)))
    }

    pub fn run(&mut self, input: &Frame) -> Result<Seen> {
        let calls = self.physics.play(input)?;
        Ok(Seen {
            state: self.physics.state(),
            calls: Some(calls),
        })
    }

    fn is_wanted(&self, ours: &Seen) -> bool {
        let wanted = &self.options.functions;
        wanted.is_empty()
            || ours
                .calls
                .iter()
                .flatten()
                .any(|call| wanted.contains(&call.function))
    }

    /// Starts the next frame from the other side's state.
    fn adopt(&mut self, theirs: &State) {
        let ours = self.physics.state();
        let mut readings = Field::ALL
            .iter()
            .filter_map(|field| field.read(theirs).zip(field.read(&ours)));
        if readings.clone().any(|(theirs, _)| !theirs.is_finite()) {
            self.stopped = Some("no frame can start from a state that is not finite");
        } else if readings.any(|(theirs, ours)| theirs != ours) {
            self.physics.set_state(theirs);
        }
    }

    fn note_drift(&mut self, index: usize, ours: &State, theirs: &State) {
        if let Some(metres) = separation(&ours.position, &theirs.position).filter(|m| m.is_finite())
        {
            self.check.drift.get_or_insert_default().add(index, metres);
        }
    }

    fn count_agreement(&mut self, mismatch: &Mismatch) {
        let summary = &mut self.check.summary;
        *if mismatch.is_exact() {
            &mut summary.exact
        } else {
            &mut summary.close
        } += 1;
    }

    fn count_divergence(&mut self, turn: &Turn<'_>, mismatch: Mismatch) {
        let earlier = self.check.summary;
        self.check.summary.diverged += 1;
        self.check.divergence.get_or_insert_with(|| Divergence {
            frame: turn.index,
            line: turn.line,
            earlier,
            state_before: Some(turn.state_before),
            input: Some(*turn.input),
            differences: mismatch
                .fields
                .into_iter()
                .map(|(_, difference)| difference)
                .collect(),
            call: mismatch.call,
        });
    }
}
