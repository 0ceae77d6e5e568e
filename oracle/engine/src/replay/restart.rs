//! Starting the next frame from the other side's states.

use asheron_formats::Provenance;
use asheron_results::Field;
use asheron_scenario::{Hex, MotionOutput, State};

use super::agreement::{Mismatch, Observed, Restart};
use super::lockstep::Replay;
use super::verdict::Verdict;
use crate::space::separation;

impl Replay {
    /// Fails with the reason why no later frame can be judged.
    pub(super) fn restart(
        &mut self,
        theirs: Observed,
        verdict: Verdict,
        mismatch: &Mismatch,
    ) -> Result<(), &'static str> {
        if let Some(output) = &theirs.states.motion {
            return self.restart_motion(output, verdict, mismatch);
        }
        let restarts = self.restarts_from(theirs);
        if restarts || self.rules.restart == Restart::IfPossible && verdict == Verdict::Close {
            for (object, ours, theirs) in self.states().beside(theirs.states) {
                let start = match restarts {
                    true => self.start(ours, theirs)?,
                    false => self.without_noise(ours, theirs),
                };
                if Field::differing(ours, &start).next().is_some() {
                    self.take_on(object, &start);
                }
            }
        }
        let can_go_on =
            theirs.states.can_restart() && theirs.states.mover.position.objcell_id.is_some();
        if verdict == Verdict::Diverged && !can_go_on && self.rules.restart == Restart::IfPossible {
            return Err(
                "after a divergence, a trace needs objcell_id, origin and m_velocityVector to restart from",
            );
        }
        Ok(())
    }

    fn take_on(&mut self, object: Option<Hex>, start: &State) {
        self.with_stage(|stage| match object {
            Some(id) => stage.set_state_of(id, start),
            None => stage.set_state(start),
        });
    }

    fn start(&self, ours: &State, theirs: &State) -> Result<State, &'static str> {
        let is_broken = |it: Field| it.read(theirs).is_some_and(|it| !it.is_finite());
        if Field::differing(ours, theirs).any(is_broken) {
            return Err("no frame can start from a state that is not finite");
        }
        let mut start = self.rules.nearest(ours, theirs);
        // The scenario sets the clock. A hair's difference in it can cost a long frame whole.
        let is_close = |time: f64| {
            (ours.update_time).is_some_and(|it| (it - time).abs() <= self.rules.tolerance.time)
        };
        (start.update_time)
            .take_if(|time| self.rules.source == Provenance::Build && is_close(*time));
        Ok(start)
    }

    /// Running free, float steps would add up over a long run. So an origin that is no further off
    /// than they explain is taken on.
    fn without_noise(&self, ours: &State, theirs: &State) -> State {
        let (mut start, nearest) = (State::default(), self.rules.nearest(ours, theirs));
        let is_noise = |gap: f64| gap > 0.0 && gap <= self.rules.noise(ours).position;
        if self.rules.source == Provenance::Build
            && separation(ours, &nearest).is_some_and(is_noise)
        {
            start.position.origin = nearest.position.origin;
        }
        start
    }

    fn restart_motion(
        &mut self,
        theirs: &MotionOutput,
        verdict: Verdict,
        mismatch: &Mismatch,
    ) -> Result<(), &'static str> {
        if self.rules.restart == Restart::Never || mismatch.is_exact() {
            return Ok(());
        }
        if verdict == Verdict::Diverged && !theirs.can_restart() {
            return Err(
                "after a divergence, a tick's state needs motion_interpreter, motion_table_manager and sequence to restart from",
            );
        }
        let state = theirs.state.as_ref();
        match state.is_none_or(|it| self.with_stage(|stage| stage.set_motion_state(it))) {
            true => Ok(()),
            false => Err("no tick can start from a state that retail could not be in"),
        }
    }
}
