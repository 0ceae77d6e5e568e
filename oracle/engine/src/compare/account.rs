//! What the judge writes down for a report, beside its verdict.

use asheron_formats::Provenance;

use super::call_diff;
use super::judge::{Judge, Seen, Turn};
use super::mismatch::Mismatch;

impl Judge<'_> {
    /// `mismatch` is given if the frame diverged.
    pub(super) fn account(&mut self, turn: &Turn<'_>, ours: &Seen, mismatch: Option<&Mismatch>) {
        let Some(ledger) = &mut self.check.ledger else {
            return;
        };
        let has_calls = turn.theirs.calls.is_some() && ledger.listed > 0;
        // Agreeing in spin or time alone says next to nothing of what ran.
        let is_telling =
            has_calls || turn.theirs.state.position.origin.is_some() || mismatch.is_some();
        if let Some(meter) = self.meter.as_mut().filter(|_| is_telling) {
            let exercise = &mut self.check.exercise;
            meter.count(&turn.before, turn.input, mismatch.is_none(), exercise);
        }
        ledger.add_state(turn.index, &turn.theirs.state, has_calls);
        let Some(Mismatch { fields, call }) = mismatch else {
            return;
        };
        let differences = fields.iter().map(|(_, difference)| difference);
        ledger.add_miss(turn.index, differences, call.is_some(), self.options.exact);
        if call.is_some()
            && ledger.call_diff.is_empty()
            && let (Some(ours), Some(theirs)) = (&ours.calls, &turn.theirs.calls)
        {
            let ours = self.listed.restrict(ours);
            ledger.call_diff = match self.source < Provenance::Physics {
                true => call_diff::unified(theirs, &ours),
                false => call_diff::unified(&ours, theirs),
            };
        }
    }
}
