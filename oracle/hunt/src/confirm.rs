//! Whether a fault is a bug: it has to come back, and to survive nudges of its case.

use std::sync::Arc;

use asheron_engine::compare::{Options, Playback};
use asheron_formats::Case;
use asheron_results::hunt::Goal;
use asheron_results::{Field, Kind};
use asheron_scenario::Frame;

use crate::frame::is_shaky;
use crate::generate::{Generator, Plan};
use crate::known::Known;
use crate::lockstep::Lockstep;
use crate::nudge::nudged;
use crate::pool::Pool;
use crate::tester::{Hit, Subject, Target, Tester, Trial, fault};

/// After so many loads, the process is too old to say what a new one would do.
const YOUNG_LOADS: usize = 100;
/// A copy that shows the fault counts 1 for a bug, and one that does not counts this against it.
const AGAINST: i32 = 2;
/// The lead that settles it. After the last copy, any lead does.
const LEAD: i32 = 6;
const MOST_COPIES: u64 = 24;
/// A copy shows the fault if one of so many of its wrong frames has no tie that matters.
const FRAMES_OF_A_COPY: usize = 2;
/// A port with arithmetic of its own does not give so many moves to the bit.
const EXACT_MOVES: usize = 200;
const SAMPLE_CASES: u64 = 16;
/// In seconds. Retail splits a frame that is longer, and drops one of over `LONGEST_FRAME`.
const LONGEST_TICK: f64 = 0.2;
const LONGEST_FRAME: f64 = 2.0;

pub enum Confirmation {
    /// A bug, which the case shows each time.
    Steady,
    /// A tie that the build's arithmetic has tipped.
    Rounding,
    /// A new process of the build plays the case otherwise.
    Unsteady(Hit),
}

/// A process of the build that plays nothing but the cases that are in question.
pub struct Referee {
    pub(crate) tester: Tester,
    /// Whether the build has arithmetic of its own, once that has been asked.
    rounds: Option<bool>,
}

impl Referee {
    pub fn new(target: Target) -> Self {
        let tester = Tester::new(target);
        Referee {
            tester,
            rounds: None,
        }
    }

    /// Whether the build has been seen to compute as retail does.
    pub(crate) fn is_exact(&self) -> bool {
        self.rounds == Some(false)
    }

    /// What to make of a trial that has a fault. The hunt and the fuzz targets both go by this.
    pub fn confirm(&mut self, trial: &Trial, known: &Known) -> Confirmation {
        match self.play_again(trial) {
            Confirmation::Steady if !self.is_beyond_doubt(trial) => {}
            settled => return settled,
        }
        // A nudge may undo a wedge, and leave the divergence that led to it.
        let goal = std::mem::replace(&mut self.tester.target.goal, Goal::Divergence);
        let is_a_bug = self.tester.target.options.exact || self.survives_nudges(trial, known);
        self.tester.target.goal = goal;
        match is_a_bug {
            true => Confirmation::Steady,
            false => Confirmation::Rounding,
        }
    }

    fn is_beyond_doubt(&self, trial: &Trial) -> bool {
        trial.has_crashed() || matches!(self.tester.target.subject, Subject::Physics(_))
    }

    /// The same with no nudges, so that rounding passes for a bug.
    pub(crate) fn play_again(&mut self, trial: &Trial) -> Confirmation {
        if self.is_beyond_doubt(trial) {
            return Confirmation::Steady;
        }
        if self.tester.loads() > YOUNG_LOADS {
            self.tester.restart();
        }
        let is_new = self.tester.loads() == 0;
        let mut change = self.first_change(trial);
        if change.is_some() && !is_new {
            self.tester.restart();
            change = self.first_change(trial);
        }
        if let Some(frame) = change {
            let what = "the build plays the case one way, and then another".to_owned();
            let mut hit = fault(Kind::Unsteady, frame, what, String::new());
            let shown_by = trial.faults().map(|it| it.symptom.shown_by).min();
            hit.symptom.shown_by = shown_by.unwrap_or(0).max(frame);
            return Confirmation::Unsteady(hit);
        }
        Confirmation::Steady
    }

    /// The first frame that comes out otherwise when the case is played again.
    fn first_change(&mut self, trial: &Trial) -> Option<usize> {
        let again = self.tester.record(&trial.playback.case).0;
        first_change(&self.tester.target, &trial.playback, &again)
    }

    fn survives_nudges(&mut self, trial: &Trial, known: &Known) -> bool {
        let options = self.tester.target.options.assuming(&known.patch());
        let (mut lead, mut moves, mut is_exact) = (0, 0, !self.rounds(&options));
        for number in 0..MOST_COPIES {
            let copy = nudged(&trial.playback.case, number);
            let Ok(copy) = self.tester.test(&copy, known) else {
                continue;
            };
            let lockstep = Lockstep::of(&copy.playback, &options);
            let shows_it = !copy.is_explained && is_more_than_a_tie(&copy, &lockstep, &options);
            lead += match shows_it && !self.only_adds_up(&copy, known) {
                true => 1,
                false => -AGAINST,
            };
            if is_exact {
                let exact = exact_moves(&copy.playback, &lockstep);
                (moves, is_exact) = (moves + exact.unwrap_or(0), exact.is_some());
            }
            // What computes as retail does has no rounding, and may have `<` for `<=`.
            if lead >= LEAD || (is_exact && moves >= EXACT_MOVES) {
                return true;
            }
            if lead <= -LEAD && !is_exact {
                return false;
            }
        }
        lead >= 0
    }

    /// One plain case may come out to the bit in any arithmetic, so this goes by many.
    fn rounds(&mut self, options: &Options) -> bool {
        let (pool, generator, tester) = (Pool::default(), Generator::default(), &mut self.tester);
        let case = |number| generator.case(&Plan::from_bytes(&pool.breed(0, number)));
        let is_inexact = |case: Arc<Case>| {
            let playback = tester.record(&case).0;
            exact_moves(&playback, &Lockstep::of(&playback, options)).is_none()
        };
        *(self.rounds).get_or_insert_with(|| (0..SAMPLE_CASES).flat_map(case).any(is_inexact))
    }

    /// Whether all that is wrong is that errors add up over the ticks of long frames, where lockstep
    /// cannot stop them.
    fn only_adds_up(&mut self, trial: &Trial, known: &Known) -> bool {
        let options = self.tester.target.options.assuming(&known.patch());
        let (playback, frames) = (&trial.playback, &trial.playback.case.scenario.frames);
        let lockstep = Lockstep::of(playback, &options);
        let is_small = |&frame: &usize| {
            let mut rules = options.rules(playback.source);
            let ticks = ticks(&frames[frame]);
            rules.tolerance.position *= ticks;
            rules.tolerance.velocity *= ticks;
            rules.tolerance.direction *= ticks;
            let theirs = &playback.records[frame].states();
            let mismatch = rules.compare_states(&lockstep.ours[frame], theirs);
            ticks > 1.0 && mismatch.agrees()
        };
        if lockstep.wrong.is_empty() || !lockstep.wrong.iter().all(is_small) {
            return false;
        }
        let split = self.tester.test(&split(&playback.case), known);
        split.is_ok_and(|it| it.diverges.is_none() || it.is_explained)
    }
}

fn is_more_than_a_tie(copy: &Trial, lockstep: &Lockstep, options: &Options) -> bool {
    let Some(first) = copy.diverges else {
        return false;
    };
    // A mover that is stuck tips one tie in frame after frame, which looks like a habit.
    let diverges_alone = |frame: usize| {
        let so_far = copy.playback.clone().truncated(frame + 1);
        (so_far.frame(frame, options)).is_ok_and(|it| it.divergence.is_some())
    };
    let wrong = lockstep.wrong.iter().filter(|&&it| it >= first);
    // A lean, or other calls, leave the state within tolerance.
    !lockstep.wrong.contains(&first)
        || (wrong.take(FRAMES_OF_A_COPY))
            .any(|&it| !is_shaky(&copy.playback, it, options) && diverges_alone(it))
}

/// The first frame in which two plays of a case differ, leftovers aside.
pub(crate) fn first_change(target: &Target, seen: &Playback, again: &Playback) -> Option<usize> {
    let rules = target.options.rules(seen.source);
    (0..seen.records.len()).find(|&frame| {
        let (seen, again) = (&seen.records[frame], again.records.get(frame));
        again.is_none_or(|again| {
            let mismatch = rules.compare_states(&seen.states(), &again.states());
            let is_broken = |field: Field| {
                let is_finite = |state| field.read(state).is_none_or(|it| it.is_finite());
                !is_finite(&seen.state) && !is_finite(&again.state)
            };
            let mut fields = mismatch.decisive().map(|it| it.field);
            seen.calls != again.calls || fields.any(|it| !it.is_pooled() && !is_broken(it))
        })
    })
}

/// How many of the frames that agree move the mover, if they all agree to the bit.
fn exact_moves(playback: &Playback, lockstep: &Lockstep) -> Option<usize> {
    let mut moves = 0;
    for (frame, ours) in lockstep.ours.iter().enumerate().skip(1) {
        let [before, theirs] = [frame - 1, frame].map(|it| &playback.records[it].state);
        if lockstep.wrong.contains(&frame) {
            continue;
        }
        let is_reported = |field: &Field| field.bits(theirs).is_some();
        let mut differing = Field::differing(&ours.mover, theirs).filter(is_reported);
        if differing.any(|it| !it.is_pooled()) {
            return None;
        }
        moves += usize::from(before.position.origin != theirs.position.origin);
    }
    Some(moves)
}

fn ticks(frame: &Frame) -> f64 {
    match frame.dt <= LONGEST_FRAME && frame.root_offset.is_none() {
        true => (frame.dt / LONGEST_TICK).ceil(),
        false => 1.0,
    }
}

/// The case with a frame for each tick.
fn split(case: &Case) -> Arc<Case> {
    let mut scenario = case.scenario.clone();
    let pieces = |whole: &Frame| {
        let ticks = ticks(whole).max(1.0);
        let (mut first, mut later) = (whole.clone(), Frame::lasting(whole.dt / ticks));
        first.dt = later.dt;
        (later.root_velocity, later.root_omega) = (whole.root_velocity, whole.root_omega);
        std::iter::once(first).chain(std::iter::repeat_n(later, ticks as usize - 1))
    };
    scenario.frames = case.scenario.frames.iter().flat_map(pieces).collect();
    Arc::new(Case::new(scenario, case.world.clone()))
}
