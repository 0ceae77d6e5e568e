//! Frames that a port's own arithmetic has tipped, though no nudge of the inputs tips `physics`.
//!
//! A mover that slides along a face moves towards it by zero, give or take a float step, and the
//! sign of that decides whether it is a hit. Rounding tips such a tie now and then. A bug, such as
//! `<` for `<=`, tips it the same way whenever it comes up.

use asheron_formats::{Case, States};
use asheron_physics::probe::{Alteration, Function, Probe, Site, Switch, Visit, functions};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Patch;
use asheron_scenario::{Frame, Snapshot};

use crate::replay::{Excuses, FrameVerdict, Mismatch, Observed, Replay, Rules, Verdict};

/// About two steps of a 32-bit float at the far side of a landblock.
const NEAR: f64 = 3e-5;
const MOST_TIES: usize = 200;
/// A frame that none of the first trials moves is too steady for the rest to be worth playing.
const FIRST_TRIALS: u64 = 24;
const JITTERED_TRIALS: u64 = 400;
const FUEL: u64 = 200_000;

/// A comparison whose two sides are all but equal, and the way that it goes in retail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tie {
    pub site: &'static Site,
    holds: bool,
    /// Rounding seldom tips one whose sides are the same to the bit.
    pub is_exact: bool,
}

impl Tie {
    fn of(visit: &Visit) -> Option<Self> {
        // An animation counts in whole frames, which always tie. A nudge to its time is the test there.
        let is_measured = !visit.site.function().roles.animation;
        let sides = visit
            .operands
            .filter(|sides| sides.are_real && is_measured)?;
        let gap = match visit.site.text.ends_with("EPSILON * EPSILON") {
            // The square of every length up to 5 mm is that near to this limit.
            true => (sides.left.sqrt() - sides.right.sqrt()).abs(),
            false => sides.gap(),
        };
        (gap <= NEAR).then_some(Tie {
            site: visit.site,
            holds: visit.outcome == 1,
            is_exact: gap == 0.0,
        })
    }
}

/// One frame, to be played again in other ways.
pub(super) struct Experiment<'a> {
    pub case: &'a Case,
    pub allowed: &'a Patch,
    pub rules: Rules,
    pub before: &'a Snapshot,
    pub input: &'a Frame,
    pub theirs: Observed<'a>,
    /// Kept from one trial to the next, unless one is cut short and leaves it unusable.
    pub spare: &'a mut Option<Replay>,
}

impl Experiment<'_> {
    /// Each near tie of the frame in these functions, with the mutations that tip it.
    pub fn ties(&mut self, within: &'static [Function]) -> Vec<(Tie, Switch)> {
        let probe = Probe::new().covering(within).with_trail();
        let played = self.play(&Patch::RETAIL, probe);
        let probe = played.and(self.spare.as_ref()).and_then(Replay::probe);
        let trail = probe.map_or(&[][..], Probe::trail);
        let near = trail.iter().filter_map(|it| Some((it, Tie::of(it)?)));
        let mut tippings = Vec::new();
        for (tied, tie) in near.take(MOST_TIES) {
            // The same tie comes back in each step of a slide.
            let mut alike =
                (trail.iter()).filter(|it| it.site == tie.site && it.outcome == tied.outcome);
            let everywhere = alike.all(|it| Tie::of(it).is_some()).then_some(None);
            for visit in [Some(tied.number)].into_iter().chain(everywhere) {
                let always = tie.site.always(Alteration::Set(f64::from(!tie.holds)));
                let tipping = (tie, Switch { visit, ..always });
                if !tippings.contains(&tipping) {
                    tippings.push(tipping);
                }
            }
        }
        tippings
    }

    /// The ties whose other outcome gives the other side's frame, with one such result.
    pub fn tipped(&mut self) -> Option<(Vec<Tie>, Switch)> {
        let mut tippings = self.ties(functions());
        tippings.retain(|&(_, mutation)| self.agrees_with(&mutation.into()));
        let mut ties: Vec<Tie> = Vec::new();
        for &(tie, _) in &tippings {
            if !ties.contains(&tie) {
                ties.push(tie);
            }
        }
        Some((ties, tippings.first()?.1))
    }

    /// The frame as it goes with these ties tipped by `mutation`, unless a known bug is the likelier
    /// story: one in a tie's own function, or any that fits where errors in arithmetic do not.
    pub fn tipping(
        &mut self,
        ties: &[Tie],
        mutation: Switch,
        ours: &States,
    ) -> Option<FrameVerdict> {
        let fits = |&&quirk: &&Quirk| self.agrees_with(&Quirks::from(quirk).into());
        let fitting: Vec<_> = Quirk::ALL.iter().filter(fits).collect();
        let is_there = |it: &&Quirk| {
            (ties.iter()).any(|tie| tie.site.function().address == it.description().address)
        };
        match &fitting[..] {
            [] => self.play(&mutation.into(), Probe::new()),
            quirks if quirks.iter().any(is_there) => None,
            _ => self.jittered(ours),
        }
    }

    /// The frame as it goes when errors of a float step, in all of the arithmetic, give the other
    /// side's: they may tip several ties, or grow.
    pub fn jittered(&mut self, unjittered: &States) -> Option<FrameVerdict> {
        let mut is_steady = true;
        for seed in 0..JITTERED_TRIALS {
            let judged = self.play(&Patch::RETAIL, Probe::new().jittering(seed))?;
            if judged.verdict != Verdict::Diverged {
                return Some(judged);
            }
            is_steady &= (self.rules.compare_states(unjittered, &judged.states)).agrees();
            if is_steady && seed >= FIRST_TRIALS {
                break;
            }
        }
        None
    }

    pub fn agrees_with(&mut self, patch: &Patch) -> bool {
        let Some(mut replay) = self.ready(patch, None) else {
            return false;
        };
        let Ok(mismatch) = replay.attempt(self.input, self.theirs) else {
            return false;
        };
        *self.spare = Some(replay);
        let agrees = |it: FrameVerdict| it.verdict != Verdict::Diverged;
        mismatch.agrees()
            || may_be_leftovers(&mismatch) && self.play(patch, Probe::new()).is_some_and(agrees)
    }

    fn play(&mut self, more: &Patch, probe: Probe) -> Option<FrameVerdict> {
        let mut replay = self.ready(more, Some(probe))?;
        let excuses = |mismatch: &Mismatch| match may_be_leftovers(mismatch) {
            true => Excuses::Leftovers,
            false => Excuses::None,
        };
        let judged = replay.step_with(self.input, self.theirs, excuses).ok()?;
        *self.spare = Some(replay);
        Some(judged)
    }

    fn ready(&mut self, more: &Patch, probe: Option<Probe>) -> Option<Replay> {
        let spare = self.spare.take();
        let mut replay = spare.or_else(|| Replay::new(self.case, self.allowed).ok())?;
        replay.rules = self.rules;
        replay.set_fuel(FUEL);
        replay.set_patch(self.case, &self.allowed.and(more));
        replay.watch(match self.theirs.calls {
            Some((listed, _)) => Some(probe.unwrap_or_default().recording(listed.functions())),
            None => probe,
        });
        replay.restore(self.before);
        Some(replay)
    }
}

/// They are sought only where nothing else differs, since that plays the frame again.
fn may_be_leftovers(mismatch: &Mismatch) -> bool {
    !mismatch.agrees() && mismatch.decisive().all(|it| it.field.is_pooled())
}
