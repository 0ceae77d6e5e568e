//! [`Replay`]: it owns the stage, the patch, fuel, restarts, and the experiments that excuse a frame.

use std::fmt;
use std::sync::Arc;

use asheron_formats::{Case, Provenance, Result, Return, States};
use asheron_physics::probe::{self, Probe};
use asheron_physics::quirks::Piece;
use asheron_results::{Call, ObjectKey, Patch, Removal};
use asheron_scenario::{Frame, Hex, MotionOutput, Refusal, Snapshot, Stage, State};

use super::agreement::{FieldMismatch, Mismatch, Observed, Restart, Rules};
use super::nudge::{Nudge, TRIALS};
use super::set_up::{acts_on_geometry, set_up};
use super::spare::Loan;
use super::verdict::{FrameVerdict, NO_KNOWN_FIELD, TOO_FEW_DIGITS, Verdict};
use crate::motion_calls::MotionCalls;

/// A mutated loop may spin.
const FUEL: u64 = 1_000_000;

/// A case being played in a patched `physics`.
pub struct Replay {
    pub rules: Rules,
    stage: Loan,
    patch: Patch,
    /// With none of its own, a replay is seen by a probe that runs around it.
    probe: Option<Probe>,
    fuel: Option<u64>,
    /// Until a frame differs, our transition pool has had the same history as theirs.
    same_pool: bool,
    has_diverged: bool,
    /// In a motion case: what the last line gave, and what sees its calls if they are wanted.
    output: Option<Arc<MotionOutput>>,
    motion_calls: Option<MotionCalls>,
}

/// Why a frame was not played to its end.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    Refused(Refusal),
    /// The stage is left half changed.
    OutOfFuel,
}

/// Which experiments may excuse a difference. Each costs more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excuses {
    None,
    /// A value that depends on what the transition pool held is not compared.
    Leftovers,
    /// That, and up to so many nudged runs.
    Rounding(u64),
}

impl Excuses {
    pub const ALL: Excuses = Excuses::Rounding(TRIALS);
}

impl Replay {
    /// Sets the case up, before its first frame.
    pub fn new(case: &Case, patch: &Patch) -> Result<Self> {
        let stage = patch.quirks.run(|| set_up(case, patch))?;
        Ok(Replay::on(stage.into(), case, patch))
    }

    /// The same, but in a large world it may take the stage of an earlier one. So no probe is sure
    /// to see the set-up, and its snapshots fit no other replay.
    pub fn borrowing(case: &Case, patch: &Patch) -> Result<Self> {
        if *patch != patch.quirks.into() {
            return Replay::new(case, patch);
        }
        Ok(Replay::on(Loan::of(case, patch.quirks)?, case, patch))
    }

    fn on(stage: Loan, case: &Case, patch: &Patch) -> Self {
        let mut replay = Replay {
            rules: Rules::default(),
            stage,
            patch: patch.quirks.into(),
            probe: None,
            fuel: None,
            same_pool: true,
            has_diverged: false,
            output: None,
            motion_calls: None,
        };
        if *patch != replay.patch {
            replay.set_patch(case, patch);
        }
        replay
    }

    #[must_use]
    pub fn judging_by(self, rules: Rules) -> Self {
        Replay { rules, ..self }
    }

    /// Plays on with another patch, and stops watching. What the set-up did stays.
    pub fn set_patch(&mut self, case: &Case, patch: &Patch) {
        self.stage.keep();
        if !(patch.removed.is_empty() && self.patch.removed.is_empty()) {
            self.leave_out(case, &patch.removed);
        }
        self.patch.clone_from(patch);
        self.watch(None);
    }

    fn leave_out(&mut self, case: &Case, removed: &[Removal]) {
        let piece = |&Removal { object, part }: &Removal| {
            let object = self.stage.object_handle(object.index_in(case)?)?;
            Some(Piece { object, part })
        };
        let pieces: Vec<_> = removed.iter().filter_map(piece).collect();
        self.stage.keep();
        self.stage.world().withhold(&pieces);
    }

    /// Starts a new list of what is [`touched`](Self::touched). Keeping one slows every frame.
    pub fn note_touches(&mut self, case: &Case) {
        self.leave_out(case, &self.patch.removed.clone());
    }

    /// The objects and parts that have been in a mover's way since then.
    pub fn touched(&mut self, case: &Case) -> Vec<Removal> {
        let touched = self.stage.world().touched().into_iter();
        // Others are tested against a mover that turns solid, and it has no key.
        let removal = |Piece { object, part }| {
            let object = ObjectKey::of(case, self.stage.object_index(object)?)?;
            Some(Removal { object, part })
        };
        touched.filter_map(removal).collect()
    }

    /// Runs the next frames under this probe. Calls are compared only as far as it records them.
    pub fn watch(&mut self, probe: Option<Probe>) {
        let mutations = self.patch.mutations.iter();
        self.probe = mutations.fold(probe, |probe, &mutation| {
            Some(probe.unwrap_or_default().switching(mutation))
        });
    }

    /// Has the lines of a motion case list their calls, unless a probe is watching.
    pub fn list_motion_calls(&mut self) {
        self.motion_calls.get_or_insert_default();
    }

    /// What it saw of the last frame that was played, which may have been an experiment.
    pub fn probe(&self) -> Option<&Probe> {
        self.probe.as_ref()
    }

    /// Bounds the work of a watched frame. One with mutations always is.
    pub fn set_fuel(&mut self, fuel: u64) {
        self.stage.keep();
        self.fuel = Some(fuel);
    }

    /// For what a frame cannot say. The patch's quirks are on meanwhile.
    pub fn with_stage<R>(&mut self, work: impl FnOnce(&mut Stage) -> R) -> R {
        self.patch.quirks.run(|| work(&mut self.stage))
    }

    /// The mover's.
    pub fn state(&self) -> State {
        self.stage.state()
    }

    /// Those of a motion case are of the last line that was played.
    pub fn states(&self) -> States {
        match self.stage.is_a_motion_case() {
            true => States {
                motion: self.output.clone(),
                ..States::default()
            },
            false => States {
                mover: self.stage.state(),
                others: self.stage.others().collect(),
                motion: None,
            },
        }
    }

    pub fn set_state(&mut self, state: &State) {
        self.with_stage(|stage| stage.set_state(state));
    }

    pub fn snapshot(&self) -> Snapshot {
        self.stage.snapshot()
    }

    /// The snapshot may be of another replay of the same case.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if (self.patch.mutations.iter()).any(acts_on_geometry) {
            let adopted = self.stage.world().adopt(snapshot);
            return self.stage.restore(&adopted);
        }
        self.stage.restore(snapshot);
    }

    /// Plays a frame with nothing to compare.
    pub fn play(&mut self, frame: &Frame) -> Result<(), Halt> {
        let is_mutated = !self.patch.mutations.is_empty();
        let fuel = self.fuel.or(is_mutated.then_some(FUEL));
        let watcher = self.motion_calls.as_mut().filter(|_| self.probe.is_none());
        let (stage, output) = (&mut *self.stage, &mut self.output);
        let play = || {
            self.patch.quirks.run(|| {
                if !stage.is_a_motion_case() {
                    return stage.play(frame);
                }
                *output = Some(Arc::new(match watcher {
                    Some(watcher) => stage.play_line(frame, watcher)?,
                    None => stage.play_line(frame, &mut ())?,
                }));
                Ok(())
            })
        };
        let played = match (&mut self.probe, fuel) {
            (None, _) => play(),
            (Some(probe), None) => probe.run(play),
            (Some(probe), Some(fuel)) => probe.try_run(fuel, play).ok_or(Halt::OutOfFuel)?,
        };
        played.map_err(Halt::Refused)
    }

    /// The calls of the last frame that was played.
    pub fn calls(&self) -> Vec<Call> {
        self.probe().map(recorded_calls).unwrap_or_default()
    }

    /// Plays a frame and says what differs, with no excuse and no restart.
    pub fn attempt(&mut self, frame: &Frame, theirs: Observed) -> Result<Mismatch, Halt> {
        self.play(frame)?;
        Ok((self.rules).compare(&self.states(), &self.calls(), theirs, frame.dt))
    }

    /// Plays a frame, judges the other side's against it, and restarts from theirs.
    pub fn step(&mut self, frame: &Frame, theirs: Observed) -> Result<FrameVerdict, Halt> {
        // Sides that have already parted for good differ by more than rounding.
        let excuses = match self.has_diverged && !self.restarts_from(theirs) {
            true => Excuses::Leftovers,
            false => Excuses::ALL,
        };
        self.step_with(frame, theirs, |_| excuses)
    }

    /// The same, with only the excuses that `choose` picks on seeing what differs.
    pub fn step_with(
        &mut self,
        frame: &Frame,
        theirs: Observed,
        choose: impl FnOnce(&Mismatch) -> Excuses,
    ) -> Result<FrameVerdict, Halt> {
        let (before, states_before) = (self.snapshot(), self.states());
        self.play(frame)?;
        let (states, calls) = (self.states(), self.calls());
        let mut mismatch = self.rules.compare(&states, &calls, theirs, frame.dt);
        let excuses = choose(&mismatch);
        if excuses != Excuses::None {
            self.drop_leftovers(&mut mismatch, &before, frame);
        }
        self.same_pool &= mismatch.is_exact();
        let verdict = match (Verdict::of(&mismatch), excuses) {
            _ if !theirs.has_a_field() => Verdict::Unknown(NO_KNOWN_FIELD),
            (Verdict::Close, _)
                if mismatch.rests_on_printing && self.rules.is_too_coarse(theirs) =>
            {
                Verdict::Unknown(TOO_FEW_DIGITS)
            }
            (Verdict::Diverged, Excuses::Rounding(trials))
                if theirs.held_to.is_none()
                    && self.may_round(&mismatch)
                    && self.rounds(trials, &before, frame, theirs, &mismatch) =>
            {
                Verdict::Rounding
            }
            (verdict, _) => verdict,
        };
        self.has_diverged |= verdict == Verdict::Diverged;
        Ok(FrameVerdict {
            dead_end: self.restart(theirs, verdict, &mismatch).err(),
            verdict,
            mismatch,
            before,
            states_before,
            states,
            calls,
        })
    }

    /// Steps beside a mover whose verdict is not wanted.
    pub fn follow(&mut self, frame: &Frame, theirs: &States) -> Result<FrameVerdict, Halt> {
        self.step_with(frame, Observed::of(theirs), |_| Excuses::None)
    }

    pub fn restarts_from(&self, theirs: Observed) -> bool {
        match self.rules.restart {
            Restart::IfPossible => theirs.states.can_restart(),
            Restart::Always => true,
            Restart::Never => false,
        }
    }

    /// Takes out the fields that come out otherwise had the pool held other leftovers.
    fn drop_leftovers(&mut self, mismatch: &mut Mismatch, before: &Snapshot, frame: &Frame) {
        let may_be = |it: &FieldMismatch| it.field.is_pooled() && it.difference.actual.is_finite();
        if self.rules.is_strict() && self.same_pool || !mismatch.fields.iter().any(may_be) {
            return;
        }
        let (after, ours) = (self.snapshot(), self.states());
        self.restore(before);
        self.stage.scramble_pool();
        // A refusal leaves some state, which is as good an answer: it is not the usual one.
        let _ = self.play(frame);
        let other = self.states();
        self.restore(&after);
        mismatch.fields.retain(|it| {
            let bits = |states: &States| it.field.bits(states.of(it.object)?);
            !may_be(it) || bits(&other) == bits(&ours)
        });
    }

    /// Retail and the reference do not compute in 32 bits, so nothing excuses `physics`.
    pub fn may_round(&self, mismatch: &Mismatch) -> bool {
        let is_finite = |it: &FieldMismatch| it.difference.actual.is_finite();
        self.rules.source == Provenance::Build
            && !self.rules.exact
            && mismatch.fields.iter().all(is_finite)
    }

    /// Whether a nudge to the frame's inputs makes `physics` go the other side's way. If one does,
    /// `physics` goes on from there.
    fn rounds(
        &mut self,
        trials: u64,
        before: &Snapshot,
        frame: &Frame,
        theirs: Observed,
        mismatch: &Mismatch,
    ) -> bool {
        let after = self.snapshot();
        let wrong: Vec<_> = mismatch.decisive().map(|it| it.object).collect();
        // Only the animation can be nudged there, one way or the other.
        let most = if self.stage.is_a_motion_case() {
            4
        } else {
            trials
        };
        for trial in 0..trials.min(most) {
            self.restore(before);
            let frame = self.nudge(trial, frame, &wrong);
            let before = self.snapshot();
            if let Ok(mut mismatch) = self.attempt(&frame, theirs) {
                // Only the pooled fields can be leftovers, so the rest must agree already.
                if mismatch.decisive().all(|it| it.field.is_pooled()) {
                    self.drop_leftovers(&mut mismatch, &before, &frame);
                }
                if mismatch.agrees() {
                    return true;
                }
            }
        }
        self.restore(&after);
        false
    }

    /// Nudges every state and the frame. Most trials nudge the animation of only the `wrong` objects,
    /// since the others' may be on a tie too.
    fn nudge(&mut self, trial: u64, frame: &Frame, wrong: &[Option<Hex>]) -> Frame {
        let (mut nudge, printing) = (Nudge::new(trial), self.rules.printing);
        self.with_stage(|stage| {
            let others: Vec<_> = stage.others().collect();
            if !stage.is_a_motion_case() {
                stage.set_state(&nudge.state(stage.state(), printing));
            }
            for &(id, state) in &others {
                stage.set_state_of(id, &nudge.state(state, printing));
            }
            let (frame, seconds) = (nudge.frame(frame.clone()), stage.world().time());
            for object in others.iter().map(|it| Some(it.0)).chain([None]) {
                if trial % 3 == 2 || wrong.contains(&object) {
                    stage.shift_animation(object, nudge.animation(seconds));
                }
            }
            frame
        })
    }
}

pub fn recorded_calls(probe: &Probe) -> Vec<Call> {
    let convert = |call: &probe::Call| Call {
        depth: call.depth as usize,
        function: call.function,
        result: match call.returned {
            probe::Return::Nothing => Return::Nothing,
            probe::Return::Integer(number) => Return::Integer(number),
            probe::Return::Name(name) => Return::Transition(name),
        },
    };
    probe.calls().iter().map(convert).collect()
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Halt::Refused(limit) => limit.fmt(f),
            Halt::OutOfFuel => f.write_str("it does not come to an end"),
        }
    }
}
