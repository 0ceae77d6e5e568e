//! How far a suspect accounts for one diverged frame. `explain` says so, and `shrink` keeps it so.

use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::Replay;
use asheron_physics::probe::{Probe, function_at};
use asheron_results::{Divergence, Patch, Suspect};

/// The weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Account {
    None,
    /// Retail calls its function in the frame.
    Runs,
    /// Its patch changes the frame's outcome.
    Matters,
    /// With its patch, `physics` goes the other side's way.
    Reproduces,
    /// And the part of the patch that lies in other functions does not do that alone.
    Needed,
}

impl Account {
    pub fn reproduces(self) -> bool {
        matches!(self, Account::Reproduces | Account::Needed)
    }
}

/// One frame, and a suspect for it.
pub(crate) struct Trial<'a> {
    suspect: &'a Suspect,
    playback: &'a Playback,
    /// How the frame differs from retail's.
    divergence: &'a Divergence,
    options: &'a Options,
}

impl<'a> Trial<'a> {
    pub fn new(
        suspect: &'a Suspect,
        playback: &'a Playback,
        divergence: &'a Divergence,
        options: &'a Options,
    ) -> Self {
        Trial {
            suspect,
            playback,
            divergence,
            options,
        }
    }

    pub fn best_account(&self) -> Account {
        let all = [
            Account::Needed,
            Account::Reproduces,
            Account::Matters,
            Account::Runs,
        ];
        let best = all.into_iter().find(|&account| self.bears_out(account));
        best.unwrap_or(Account::None)
    }

    pub fn bears_out(&self, account: Account) -> bool {
        let patch = self.suspect.patch.as_ref();
        let holds = match account {
            Account::None => Some(true),
            Account::Runs => self.runs(),
            Account::Matters => patch.and_then(|patch| self.matters(patch)),
            Account::Reproduces => patch.and_then(|patch| self.reproduces(patch)),
            Account::Needed => patch.and_then(|patch| self.is_needed(patch)),
        };
        holds.unwrap_or(false)
    }

    fn is_needed(&self, patch: &Patch) -> Option<bool> {
        let (own, others) = patch.split_at(self.suspect.address.0);
        let is_mixed = own != Patch::RETAIL && others != Patch::RETAIL;
        Some(is_mixed && self.reproduces(patch)? && self.reproduces(&others) != Some(true))
    }

    fn reproduces(&self, patch: &Patch) -> Option<bool> {
        let options = self.options.assuming(patch);
        let judged = self.playback.frame(self.divergence.frame, &options).ok()?;
        let is_in_the_state = |divergence: &Divergence| {
            let mut fields = divergence.differences.iter();
            fields.any(|field| options.exact || !field.within_tolerance)
        };
        Some(match &judged.divergence {
            // A build may come to the same state by other calls.
            Some(left) => is_in_the_state(self.divergence) && !is_in_the_state(left),
            None => judged.verdict.checked() > 0,
        })
    }

    fn matters(&self, patch: &Patch) -> Option<bool> {
        let retail = self.play(self.options, None)?.states();
        let patched = self.play(&self.options.assuming(patch), None)?.states();
        let rules = self.options.rules(self.playback.source);
        Some(!rules.compare_states(&retail, &patched).agrees())
    }

    fn runs(&self) -> Option<bool> {
        let probe = Probe::new().recording([function_at(self.suspect.address.0)?]);
        Some(!self.play(self.options, Some(probe))?.calls().is_empty())
    }

    fn play(&self, options: &Options, probe: Option<Probe>) -> Option<Replay> {
        let (case, frame) = (&self.playback.case, self.divergence.frame);
        let mut replay = Replay::new(case, &options.patch()).ok()?;
        replay.restore(&self.playback.before(frame, options).ok()?);
        replay.watch(probe);
        replay.play(&case.scenario.frames[frame]).ok()?;
        Some(replay)
    }

    /// The suspect, with what this one frame says of it.
    pub fn verdict(&self) -> Suspect {
        let (mut suspect, account) = (self.suspect.clone(), self.best_account());
        let finding = match (&suspect.patch, account) {
            (Some(_), Account::Needed) => {
                "With the patch, `physics` gives your state in this frame. The patch includes your other bugs that act in this frame; they alone do not give it."
            }
            (Some(_), Account::Reproduces) => {
                "With the patch, `physics` gives your state in this frame."
            }
            (Some(_), Account::Matters) => {
                "With the patch, `physics` ends this frame otherwise, but not as your build does: the bug is another change, or a second one acts too."
            }
            (Some(_), _) => "With the patch, `physics` ends this frame as retail does.",
            (None, Account::Runs) => {
                "It runs in this frame. No change to it was found that gives your state."
            }
            (None, _) if suspect.retail_address().is_some() => {
                "Retail does not call it in this frame, though it may in the set-up."
            }
            (None, _) => "It lies outside `physics`, so no call below shows it.",
        };
        suspect.evidence = format!("{} {finding}", suspect.evidence).trim().to_owned();
        suspect.reproduces = account.reproduces();
        suspect
    }
}
