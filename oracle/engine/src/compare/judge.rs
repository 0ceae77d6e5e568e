//! Counting a replay's verdicts on one scenario, and keeping what blame and a report need.

use std::sync::Arc;

use asheron_formats::{Case, Offer, Provenance, Record, Result, States};
use asheron_physics::probe::Probe;
use asheron_results::{
    CALLS, Call, Check, Counts, Divergence, FrameResults, FunctionList, Subject, check_spelling,
};
use asheron_scenario::{Snapshot, State};

use super::call_diff;
use super::doubt::Doubt;
use super::evidence::{Evidence, KeptFrame, Segment};
use super::game_world::Route;
use super::identity::Identity;
use super::lean::errors;
use super::meter::Meter;
use super::options::Options;
use super::ties::{Experiment, Tie};
use crate::replay::{
    FrameVerdict, Observed, Printing, Replay, Restart, Verdict, have_a_common_field,
};
use crate::space::separation;

/// So many states are looked at before the first is judged, to see how they are printed.
pub(super) const FRAMES_AHEAD: usize = 256;
/// Once so many frames of a trace have diverged it has failed, and no more ties are sought in it.
const THOROUGH_FAILURES: usize = 2;

/// Plays a scenario in `physics`, beside the frames of another side.
pub(super) struct Judge<'a> {
    pub check: Check,
    options: &'a Options,
    case: &'a Arc<Case>,
    replay: Replay,
    /// The functions that the other side reports.
    listed: Arc<FunctionList>,
    identity: Identity,
    route: Route,
    /// Why no more frames can be judged.
    stopped: Option<&'static str>,
    meter: Option<Meter>,
    /// If any, the one frame that is counted.
    pub only: Option<usize>,
    /// How many frames have diverged by themselves.
    failures: usize,
    clock: f64,
    last_seen: State,
    spare: Option<Replay>,
}

/// Where the other side's frame stands: its number, and its line if it is in a file.
pub(super) type Place = (usize, Option<usize>);

impl<'a> Judge<'a> {
    pub fn new(
        case: &'a Arc<Case>,
        source: Provenance,
        functions: &[String],
        options: &'a Options,
    ) -> Result<Self> {
        let mut check = Check::against_physics(subject_of(case), source);
        check.gaps.expects_state_bits = case.needs().contains(&Offer::Objects);
        check.length = case.scenario.frames.len();
        check.notes.clone_from(&case.world.caveats);
        let (listed, unknown) = FunctionList::resolve(functions);
        let mut replay = Replay::new(case, &options.patch())?.judging_by(options.rules(source));
        if source == Provenance::Build {
            replay.rules.printing = Printing::UNSEEN;
            check_spelling(&unknown, functions)?;
        }
        let watched: Vec<_> = (listed.functions().chain(options.functions.clone())).collect();
        replay.watch((!watched.is_empty()).then(|| Probe::new().recording(watched)));
        if !unknown.is_empty() {
            check.gaps.unknown_calls = unknown.iter().map(|&name| name.to_owned()).collect();
            let names = unknown.join(", ");
            check.notes.push(format!("calls of these are not compared, since they are unknown or only play animations: {names}"));
        }
        let mut meter = None;
        if options.for_report {
            check.frame_results = Some(FrameResults::of_case(case, listed.functions().count()));
            meter = Some(Meter::new(case, &options.patch())?);
        }
        Ok(Judge {
            check,
            options,
            case,
            identity: Identity::new(replay.state()),
            route: Route::default(),
            replay,
            listed: Arc::new(listed),
            stopped: None,
            meter,
            only: None,
            failures: 0,
            clock: 0.0,
            last_seen: State::default(),
            spare: None,
        })
    }

    /// Counts the frames from `index` on as skipped.
    pub fn skip_from(&mut self, index: usize, reason: &str) {
        (self.check).skip(self.check.length - index, self.stopped.unwrap_or(reason));
    }

    pub fn snapshot(&self) -> Snapshot {
        self.replay.snapshot()
    }

    /// Learns from a state how many digits the other side prints.
    pub fn look_at(&mut self, state: &State) {
        self.replay.rules.printing.learn(state, &self.last_seen);
        self.last_seen = *state;
    }

    /// Judges one of the other side's frames against `physics`.
    pub fn frame(&mut self, place: Place, record: &Record, evidence: &mut Evidence) -> Result<()> {
        let (index, listed) = (place.0, self.listed.clone());
        let calls = record.calls.as_ref().map(|calls| listed.decode(calls));
        let states = record.states();
        let theirs = observed(&states, &listed, &calls);
        if index >= FRAMES_AHEAD {
            self.look_at(&record.state);
        }
        let mut kept = KeptFrame::new(states.clone(), false);
        let mut judged = self.step(place, theirs)?;
        let mut ties = Vec::new();
        if let Some(judged) = &mut judged {
            ties = self.seek_rounding(index, judged, theirs);
            // What is felt is judged by positions alone, so it needs no restart.
            self.stopped = judged.dead_end.filter(|_| !self.options.feel);
            self.failures += usize::from(judged.verdict == Verdict::Diverged);
            self.check.weak |= !states.can_restart();
            if !self.replay.restarts_from(theirs) {
                self.note_drift(index, &judged.states.mover, &record.state);
            }
            if self.counts(index, judged) {
                self.tally(place, judged, theirs);
                kept.diverged = judged.verdict == Verdict::Diverged;
            }
            if kept.diverged {
                let culprit = judged.mismatch.call.as_ref().and_then(|it| it.culprit());
                (kept.culprit, kept.calls) = (culprit.map(|call| call.function), calls.clone());
            }
        }
        let before = || {
            judged
                .as_ref()
                .map_or_else(|| self.snapshot(), |it| it.before.clone())
        };
        evidence.record(self.case, index, kept, || Segment {
            case: self.case.clone(),
            rules: self.replay.rules,
            listed: listed.clone(),
            start: index,
            before: (index > 0).then(before),
            frames: Vec::new(),
        });
        let lasting = [self.clock, self.clock + self.case.scenario.frames[index].dt];
        self.clock = lasting[1];
        let is_let_pass =
            |it: &FrameVerdict| matches!(it.verdict, Verdict::Close | Verdict::Rounding);
        let Some(judged) = judged.filter(is_let_pass) else {
            return Ok(());
        };
        if !ties.is_empty() {
            (evidence.tipped).push((ties, self.doubt(place, &judged, theirs)));
        } else if self.replay.restarts_from(theirs) {
            for error in errors(
                &judged.states.mover,
                &record.state,
                &self.replay.rules,
                lasting,
            ) {
                let held_to = Some(error.held_to);
                let doubt = self.doubt(place, &judged, Observed { held_to, ..theirs });
                evidence.errors.push((error, doubt));
            }
        }
        Ok(())
    }

    fn counts(&self, index: usize, judged: &FrameVerdict) -> bool {
        self.only.is_none_or(|only| only == index) && self.options.wants(&judged.calls)
    }

    /// Lets a diverged frame pass as rounding if other arithmetic gives it. Says which ties a frame
    /// of rounding has tipped.
    fn seek_rounding(
        &mut self,
        index: usize,
        judged: &mut FrameVerdict,
        theirs: Observed,
    ) -> Vec<Tie> {
        let is_open = judged.verdict == Verdict::Diverged
            && self.failures < THOROUGH_FAILURES
            && (self.failures == 0 || self.replay.restarts_from(theirs))
            && self.replay.may_round(&judged.mismatch)
            && !judged.mismatch.is_only_in_a_ticks_calls();
        if self.options.hasty || !is_open && judged.verdict != Verdict::Rounding {
            return Vec::new();
        }
        let mut experiment = Experiment {
            case: self.case,
            allowed: &self.options.patch(),
            rules: self.replay.rules,
            before: &judged.before,
            input: &self.case.scenario.frames[index],
            theirs,
            spare: &mut self.spare,
        };
        let (ties, mutation) = experiment.tipped().unzip();
        let ties = ties.unwrap_or_default();
        let excused = match mutation {
            _ if !is_open => None,
            Some(mutation) => experiment.tipping(&ties, mutation, &judged.states),
            None if self.failures == 0 => experiment.jittered(&judged.states),
            None => None,
        };
        if let Some((excused, spare)) = excused.zip(self.spare.as_ref()) {
            self.replay.restore(&spare.snapshot());
            (judged.verdict, judged.dead_end) = (Verdict::Rounding, excused.dead_end);
        }
        match judged.verdict {
            Verdict::Rounding => ties,
            _ => Vec::new(),
        }
    }

    fn doubt(&self, (index, line): Place, judged: &FrameVerdict, theirs: Observed) -> Doubt {
        let input = &self.case.scenario.frames[index];
        let mut mismatch =
            (self.replay.rules).compare(&judged.states, &judged.calls, theirs, input.dt);
        // Leftovers stay out of it.
        (mismatch.fields).retain(|it| {
            judged
                .mismatch
                .fields
                .iter()
                .any(|known| (known.object, known.field) == (it.object, it.field))
        });
        let mut divergence = judged.divergence(index, line, input);
        divergence.differences = mismatch.divergence(index, line).differences;
        divergence.earlier = self.check.summary;
        let counted = self.counts(index, judged).then_some(judged.verdict);
        counted
            .iter()
            .for_each(|it| *it.count_in(&mut divergence.earlier) -= 1);
        let held_to = theirs.held_to.unwrap_or(self.options.tolerance);
        Doubt {
            case: self.case.clone(),
            counted,
            held_to,
            divergence,
        }
    }

    /// Judges it against the frame of a trace that `physics` does not reproduce, and whose judge is
    /// `trace`. A trace cannot be restarted, so this runs free.
    pub fn frame_against(
        &mut self,
        place: Place,
        record: &Record,
        trace: &Judge<'_>,
        expected: &Record,
    ) -> Result<()> {
        self.replay.rules.restart = Restart::Never;
        let decode = |calls| trace.listed.restrict(&self.listed.decode(calls));
        let (listed, calls) = (self.listed.clone(), record.calls.as_deref().map(decode));
        let calls = calls.filter(|_| expected.calls.is_some());
        let (states, expected_states) = (record.states(), expected.states());
        let theirs = observed(&states, &listed, &calls);
        let Some(mut judged) = self.step(place, theirs)? else {
            return Ok(());
        };
        if !have_a_common_field(&expected_states, &states) {
            (self.check).skip(1, "the trace and the build report no field in common");
            return Ok(());
        }
        let is_wanted = self.counts(place.0, &judged);
        self.note_drift(place.0, &expected.state, &record.state);
        judged.calls = (trace.listed).decode(expected.calls.as_deref().unwrap_or_default());
        let dt = self.case.scenario.frames[place.0].dt;
        judged.mismatch = self
            .replay
            .rules
            .compare(&expected_states, &judged.calls, theirs, dt);
        if trace.replay.rules.source == Provenance::Retail {
            judged.mismatch.fields.retain(|it| !it.is_invalid);
        }
        judged.verdict = Verdict::of(&judged.mismatch);
        self.failures += usize::from(judged.verdict == Verdict::Diverged);
        if is_wanted {
            self.tally(place, &judged, theirs);
        }
        Ok(())
    }

    /// `None` if the frame has to be skipped.
    fn step(&mut self, (index, line): Place, theirs: Observed) -> Result<Option<FrameVerdict>> {
        let input = &self.case.scenario.frames[index];
        let mut reason = self.stopped;
        if self.stopped.is_none() {
            if line.is_some() {
                self.identity.check(index, input, &theirs.states.mover)?;
            }
            if (theirs.states.motion.as_ref()).is_some_and(|it| it.has_calls()) {
                self.replay.list_motion_calls();
            }
            match (self.route).step(&self.case.world, &mut self.replay, input, theirs) {
                Ok(FrameVerdict {
                    verdict: Verdict::Unknown(why),
                    dead_end,
                    ..
                }) => (reason, self.stopped) = (Some(why), dead_end),
                Ok(judged) => return Ok(Some(judged)),
                Err(halt) if self.failures == 0 => {
                    let mut error = self.case.refusal(index, halt);
                    error.line = line.filter(|_| self.case.is_a_motion_case());
                    return Err(error);
                }
                Err(_) => {
                    self.stopped = Some("the diverged state is past what `physics` will play")
                }
            }
        }
        if let Some(reason) = reason
            .or(self.stopped)
            .filter(|_| self.only.is_none_or(|it| it == index))
        {
            self.check.skip(1, reason);
        }
        Ok(None)
    }

    fn tally(&mut self, (index, line): Place, judged: &FrameVerdict, theirs: Observed) {
        if judged.verdict == Verdict::Diverged && self.check.divergence.is_none() {
            self.check.divergence = Some(Divergence {
                earlier: self.check.summary,
                ..judged.divergence(index, line, &self.case.scenario.frames[index])
            });
        }
        judged.verdict.add_to(&mut self.check.summary);
        let lacking = self.gaps_in(judged, theirs);
        self.keep_for_report(index, judged, theirs, &lacking);
        let counts: &mut Counts = self.check.gaps.lacking.entry(lacking).or_default();
        judged.verdict.add_to(counts);
    }

    fn gaps_in(&mut self, judged: &FrameVerdict, theirs: Observed) -> Vec<String> {
        // Only a build is held to the same fields in every tick.
        if self.case.is_a_motion_case() && self.check.actual != Provenance::Build {
            return Vec::new();
        }
        let gaps = &mut self.check.gaps;
        let mut lacking = gaps.see(&judged.states, theirs.states);
        match theirs.calls {
            Some(_) if self.listed.functions().next().is_some() => gaps.report(CALLS),
            None if !self.listed.restrict(&judged.calls).is_empty() => lacking.push(CALLS.into()),
            _ => {}
        }
        lacking
    }

    fn keep_for_report(
        &mut self,
        index: usize,
        judged: &FrameVerdict,
        theirs: Observed,
        lacking: &[String],
    ) {
        let Some((frame_results, meter)) =
            self.check.frame_results.as_mut().zip(self.meter.as_mut())
        else {
            return;
        };
        let diverged = judged.verdict == Verdict::Diverged;
        let has_calls = theirs.calls.is_some() && frame_results.listed > 0;
        if has_calls || theirs.states.has_a_place() || diverged {
            let input = &self.case.scenario.frames[index];
            let counts = &mut self.check.function_counts;
            meter.count(&judged.before, input, !diverged, counts);
            for layer in meter.layers() {
                (self.check.frames_by_layer.entry(layer).or_default()).push(index);
            }
        }
        match self.case.is_a_motion_case() {
            true => frame_results.checked.push(index),
            false => frame_results.add_state(index, &theirs.states.mover, has_calls),
        }
        for field in lacking {
            if !frame_results.lacks(index, field) {
                frame_results.add_lack(index, field);
            }
        }
        if !diverged {
            return;
        }
        let mismatch = &judged.mismatch;
        let differences = mismatch.decisive().map(|it| &it.difference);
        frame_results.add_miss(
            index,
            differences,
            mismatch.call.is_some(),
            self.options.exact,
        );
        if let Some((listed, theirs)) = theirs.calls
            && mismatch.call.is_some()
            && frame_results.call_diff.is_empty()
        {
            let ours = listed.restrict(&judged.calls);
            let [expected, actual] = self.replay.rules.rank(&ours[..], theirs);
            frame_results.call_diff = call_diff::unified(expected, actual);
        }
    }

    fn note_drift(&mut self, index: usize, ours: &State, theirs: &State) {
        let apart = separation(ours, theirs);
        if let Some(metres) = apart.filter(|it| it.is_finite()) {
            self.check.drift.get_or_insert_default().add(index, metres);
        }
    }
}

pub(super) fn subject_of(case: &Case) -> Subject {
    let name = case.scenario.name.clone();
    match case.is_a_motion_case() {
        true => Subject::Motion { motion: name },
        false => Subject::Trace { scenario: name },
    }
}

fn observed<'a>(
    states: &'a States,
    listed: &'a FunctionList,
    calls: &'a Option<Vec<Call>>,
) -> Observed<'a> {
    Observed {
        states,
        calls: calls.as_deref().map(|calls| (listed, calls)),
        held_to: None,
    }
}
