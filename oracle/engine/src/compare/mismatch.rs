//! What differs in a frame, and the experiments that may excuse it.

use asheron_formats::Provenance;
use asheron_results::{CallDifference, Difference, Field};
use asheron_scenario::State;

use super::judge::{Judge, Seen, Turn};
use crate::replay::{Nudge, TRIALS, differences};

/// All that differs in a frame and is known on both sides.
pub(super) struct Mismatch {
    pub fields: Vec<(Field, Difference)>,
    pub call: Option<CallDifference>,
}

impl Mismatch {
    pub fn is_exact(&self) -> bool {
        self.call.is_none() && self.fields.is_empty()
    }

    pub fn is_close(&self) -> bool {
        self.call.is_none() && self.fields.iter().all(|(_, field)| field.within_tolerance)
    }
}

impl Judge<'_> {
    /// All that differs, known or not. Whichever side ranks higher is the expected one.
    pub(super) fn compare(&self, turn: &Turn<'_>, ours: &Seen) -> Mismatch {
        let our_calls = ours.calls.as_ref().map(|calls| self.listed.restrict(calls));
        let mut sides = [
            (&ours.state, &our_calls),
            (&turn.theirs.state, &turn.theirs.calls),
        ];
        if self.source < Provenance::Physics {
            sides.reverse();
        }
        let [(expected, expected_calls), (actual, actual_calls)] = sides;
        let calls = expected_calls.as_ref().zip(actual_calls.as_ref());
        Mismatch {
            fields: differences(expected, actual, turn.input.dt, &self.options.tolerance),
            call: calls.and_then(|(expected, actual)| CallDifference::first(expected, actual)),
        }
    }

    /// What differs from `physics`, which has just played the frame, less what is unknown.
    pub(super) fn mismatch(&mut self, turn: &Turn<'_>, ours: &Seen) -> Mismatch {
        let mut mismatch = self.compare(turn, ours);
        let strict = self.options.exact && self.source != Provenance::Retail;
        let is_nan = |difference: &Difference| !difference.actual.is_finite();
        if !strict {
            let is_invalid = |field: Field| {
                field.is_marked_invalid(&ours.state) || field.is_marked_invalid(&turn.theirs.state)
            };
            mismatch
                .fields
                .retain(|(field, difference)| is_nan(difference) || !is_invalid(*field));
        }
        let may_be_leftover =
            |(field, difference): &(Field, Difference)| field.is_pooled() && !is_nan(difference);
        if !(strict && self.same_pool) && mismatch.fields.iter().any(may_be_leftover) {
            let other = self.with_another_pool(turn);
            mismatch.fields.retain(|entry| {
                !may_be_leftover(entry) || entry.0.read(&other) == entry.0.read(&ours.state)
            });
        }
        mismatch
    }

    /// The frame's result had the transition pool held other leftovers before it.
    fn with_another_pool(&mut self, turn: &Turn<'_>) -> State {
        let after = self.physics.snapshot();
        self.physics.restore(&turn.before);
        self.physics.scramble_pool();
        // A refusal leaves some state, which is as good an answer: it is not the usual one.
        let _ = self.physics.play(turn.input);
        let state = self.physics.state();
        self.physics.restore(&after);
        state
    }

    /// Whether a nudge to the frame's inputs makes `physics` go the other side's way. If one does,
    /// `physics` goes on from there.
    pub(super) fn is_rounding(&mut self, turn: &Turn<'_>, mismatch: &Mismatch) -> bool {
        // Retail and the reference do not compute in 32 bits, so nothing excuses `physics`.
        let is_a_port = self.source == Provenance::Build;
        if !is_a_port
            || mismatch
                .fields
                .iter()
                .any(|(_, field)| !field.actual.is_finite())
        {
            return false;
        }
        let after = self.physics.snapshot();
        for trial in 0..TRIALS {
            let mut nudge = Nudge::new(trial);
            self.physics.restore(&turn.before);
            self.physics.set_state(&nudge.state(turn.state_before));
            let before = self.physics.snapshot();
            let input = nudge.frame(*turn.input);
            let Ok(ours) = self.run(&input) else { continue };
            let theirs = Seen {
                state: turn.theirs.state,
                calls: turn.theirs.calls.clone(),
            };
            if self
                .mismatch(
                    &Turn {
                        input: &input,
                        before,
                        theirs,
                        ..*turn
                    },
                    &ours,
                )
                .is_close()
            {
                return true;
            }
        }
        self.physics.restore(&after);
        false
    }
}
