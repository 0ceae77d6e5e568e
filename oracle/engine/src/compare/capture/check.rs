//! The verdicts on a capture's records, added up.

use asheron_formats::openac::{Call, Capture};
use asheron_formats::{Error, Provenance, Result, WorldLoader};
use asheron_results::{Check, Field, FrameResults, Subject};
use indicatif::HumanCount;

use super::ladder::Ladder;
use super::records::{RecordVerdict, Replayer};
use super::skips::{Skip, Skips};
use super::wedges::Wedges;
use crate::compare::evidence::Evidence;
use crate::compare::options::Options;
use crate::compare::traces::Checked;

const ZERO_LENGTH: &str = "calls of zero length, which count as neither checked nor skipped";
const UNASKED_MOVE: &str = "the call is of zero length and yet moves, which cannot be replayed";
const LADDER_ALONE: &str =
    "skipped records that keep the rules of the frames_stationary_fall ladder";
const FIELDS: [Field; 5] = [
    Field::Cell,
    Field::Origin,
    Field::TransientState,
    Field::ContactPlane,
    Field::SlidingNormal,
];

/// The records so far. A verdict waits for the next moving record, which shows what came of it.
struct Tally<'a> {
    check: Check,
    skips: Skips,
    options: &'a Options,
    ladder: Ladder,
    wedges: Wedges,
    waiting: Option<(Call, RecordVerdict)>,
    of_zero_length: usize,
    by_ladder_alone: usize,
}

pub fn check_capture(
    mut capture: Capture,
    name: &str,
    loader: &WorldLoader,
    options: &Options,
    evidence: &mut Evidence,
) -> Checked {
    let subject = Subject::Capture {
        capture: name.to_owned(),
    };
    let mut tally = Tally {
        check: Check::against_physics(subject, Provenance::Build),
        skips: Skips::default(),
        options,
        ladder: Ladder::default(),
        wedges: Wedges::default(),
        waiting: None,
        of_zero_length: 0,
        by_ladder_alone: 0,
    };
    tally.check.frame_results = options.for_report.then(FrameResults::default);
    tally.check.gaps.reported = FIELDS.map(|field| field.name().to_owned()).into();
    let mut replayer = Replayer::new(name, loader, options);
    let mut read = || {
        let mut is_unbroken = true;
        while let Some(call) = capture.next_call()? {
            is_unbroken &= !call.follows_a_gap;
            let verdict = match (call.is_of_zero_length(), call.got_nowhere()) {
                (false, _) => replayer.judge(&call, evidence)?,
                (true, false) => RecordVerdict::Skipped(Skip::Because(UNASKED_MOVE)),
                (true, true) => {
                    tally.of_zero_length += 1;
                    continue;
                }
            };
            tally.add(call, verdict, is_unbroken);
            is_unbroken = true;
        }
        if tally.of_zero_length == capture.length {
            let cause = "every call in it is of zero length, so nothing was checked";
            return Err(Error::new(cause));
        }
        Ok(())
    };
    let result: Result<()> = read();
    let mut check = tally.finish();
    check.length = capture.length;
    check.notes.extend(capture.notes());
    check.notes.extend(replayer.notes());
    (check, result)
}

impl Tally<'_> {
    fn add(&mut self, call: Call, verdict: RecordVerdict, is_unbroken: bool) {
        let end_of_last = self.waiting.as_ref().map(|(last, _)| last.result.position);
        let follows = is_unbroken && end_of_last == Some(call.input.current_pos);
        let agrees = match verdict {
            RecordVerdict::Skipped(_) | RecordVerdict::Unwanted => None,
            RecordVerdict::Diverged(_) => Some(false),
            _ => Some(true),
        };
        self.wedges.add(&call, follows, agrees);
        if let Some((last, mut verdict)) = self.waiting.replace((call, verdict)) {
            let ruling = follows.then(|| self.ladder.judge(&last, &call, self.options));
            match ruling.flatten() {
                Some(Err(breach)) => verdict = RecordVerdict::Diverged(breach),
                Some(Ok(())) if matches!(verdict, RecordVerdict::Skipped(_)) => {
                    self.by_ladder_alone += 1;
                }
                _ => {}
            }
            self.count(&last, verdict);
        }
        self.ladder.see(&call);
    }

    fn count(&mut self, call: &Call, verdict: RecordVerdict) {
        let check = &mut self.check;
        match verdict {
            RecordVerdict::Agrees(verdict) => {
                verdict.add_to(&mut check.summary);
                (check.frame_results.iter_mut()).for_each(|it| it.checked.push(call.index));
            }
            RecordVerdict::Diverged(divergence) => {
                check.add_diverged_record(call.index, *divergence, self.options.exact);
            }
            RecordVerdict::Skipped(reason) => self.skips.add(reason, call.index),
            RecordVerdict::Unwanted => {}
        }
    }

    fn finish(mut self) -> Check {
        if let Some((last, verdict)) = self.waiting.take() {
            self.count(&last, verdict);
        }
        let mut check = self.check;
        self.skips.add_to(&mut check);
        self.wedges.add_to(&mut check);
        check.suspects = self.ladder.suspects(self.options.blind);
        let mut note = |count: usize, what: &str| {
            let note = format!("{what}: {}", HumanCount(count as u64));
            check.notes.extend((count > 0).then_some(note));
        };
        note(self.of_zero_length, ZERO_LENGTH);
        note(self.by_ladder_alone, LADDER_ALONE);
        check
    }
}
