//! One trace, played again in lockstep.

use std::sync::Mutex;

use asheron_engine::compare::{Mark, Options, Reel, Shot};
use asheron_engine::{Nudge, TRIALS, recorded_calls};
use asheron_formats::Provenance;
use asheron_physics::probe::Probe;
use asheron_physics::quirks::{Piece, Quirks};
use asheron_results::{Field, Input};
use asheron_scenario::{Frame, Snapshot, Stage, State};

use super::fit::{Fit, Grade, Rules};

/// A reel, ready to be replayed.
pub(super) struct Film<'a> {
    /// Its input's place in the run, and its own place in that input.
    pub input: usize,
    pub place: usize,
    pub name: &'a str,
    pub reel: &'a Reel,
    pub rules: Rules,
    /// If any, the one diverged frame that is asked about.
    focus: Option<usize>,
    compares_calls: bool,
    /// Set up under the study's quirks, and not in use.
    pub stages: Mutex<Vec<Stage>>,
}

/// How one frame came out.
pub(super) struct Take {
    pub before: Snapshot,
    pub fit: Fit,
    /// It may agree though it does not fit: by rounding, or as only leftovers differ.
    pub agrees: bool,
}

impl<'a> Film<'a> {
    pub fn new(
        input: (usize, &'a Input),
        (place, reel): (usize, &'a Reel),
        options: &Options,
        focus: Option<(&str, usize)>,
    ) -> Self {
        let shot_of = |(scenario, frame): (&str, usize)| match reel.case.scenario.name == scenario {
            true => frame.wrapping_sub(reel.start),
            false => usize::MAX,
        };
        Film {
            input: input.0,
            place,
            name: &input.1.name,
            reel,
            rules: Rules {
                exact: options.exact,
                strict: options.exact && reel.source != Provenance::Retail,
                tolerance: options.tolerance,
            },
            focus: focus.map(shot_of),
            compares_calls: true,
            stages: Mutex::default(),
        }
    }

    pub fn without_calls(&self) -> Self {
        Film {
            compares_calls: false,
            stages: Mutex::default(),
            ..*self
        }
    }

    pub fn scenario(&self) -> &'a str {
        &self.reel.case.scenario.name
    }

    pub fn asks(&self, shot: usize) -> bool {
        self.reel.shots[shot].mark == Mark::Diverged && self.focus.is_none_or(|only| only == shot)
    }

    pub fn diverges(&self) -> bool {
        (0..self.reel.shots.len()).any(|shot| self.asks(shot))
    }

    /// Whether it has too little state to restart from.
    pub fn is_weak(&self) -> bool {
        !self.reel.shots.iter().any(|shot| can_restart(&shot.theirs))
    }

    pub fn frame(&self, shot: usize) -> &'a Frame {
        &self.reel.case.scenario.frames[self.reel.start + shot]
    }

    /// A stage before its first frame.
    pub fn set_up(&self) -> Option<Stage> {
        let case = &self.reel.case;
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).ok()?;
        if let Some(start) = &self.reel.before {
            stage.restore(start);
        }
        Some(stage)
    }

    pub fn fit(&self, shot: usize, ours: &State) -> Fit {
        let theirs = &self.reel.shots[shot].theirs;
        Fit::of(ours, theirs, self.frame(shot).dt, &self.rules)
    }

    /// Plays one frame, and compares its calls too where the other side's are kept.
    pub fn play(&self, stage: &mut Stage, shot: usize, frame: &Frame) -> Option<Fit> {
        let calls = self.reel.shots[shot].calls.as_ref();
        let Some(calls) = calls.filter(|_| self.compares_calls) else {
            stage.play(frame).ok()?;
            return Some(self.fit(shot, &stage.state()));
        };
        let mut probe = Probe::new().recording(self.reel.listed.iter().copied());
        probe.run(|| stage.play(frame)).ok()?;
        let fit = self.fit(shot, &stage.state());
        let same = recorded_calls(&probe) == *calls;
        Some(if same { fit } else { fit.with_other_calls() })
    }

    /// Starts the next frame from the other side's state. Says whether it can be played.
    pub fn follow(&self, stage: &mut Stage, shot: usize, fit: &Fit) -> bool {
        let theirs = &self.reel.shots[shot].theirs;
        if *fit == Fit::default() && self.rules.strict || !can_restart(theirs) {
            return true;
        }
        let mut readings = Field::ALL.iter().filter_map(|field| field.read(theirs));
        if !readings.all(|reading| reading.is_finite()) {
            return false;
        }
        stage.set_state(theirs);
        true
    }

    /// Plays it all in lockstep. A frame that comes out as in `known` has the same verdict.
    pub fn replay(&self, quirks: Quirks, withheld: &[Piece], known: &[Take]) -> Vec<Take> {
        quirks.run(|| {
            let mut takes = Vec::with_capacity(self.reel.shots.len());
            let Some(mut stage) = self.set_up() else {
                return takes;
            };
            if !withheld.is_empty() {
                stage.world().withhold(withheld);
            }
            let mut same_pool = true;
            for (shot, Shot { theirs, .. }) in self.reel.shots.iter().enumerate() {
                let before = stage.snapshot();
                let Some(fit) = self.play(&mut stage, shot, self.frame(shot)) else {
                    break;
                };
                let agrees = fit.agrees(&self.rules)
                    || match known.get(shot) {
                        Some(known) if known.fit == fit => known.agrees,
                        // It has lost what mended it.
                        Some(known)
                            if known.agrees && self.asks(shot) && fit.grade() == Grade::Far =>
                        {
                            let (after, frame) = (stage.snapshot(), self.frame(shot));
                            let agrees =
                                self.agrees_but_for_leftovers(&mut stage, &before, frame, fit);
                            stage.restore(&after);
                            agrees && !self.rules.strict
                        }
                        _ => self.is_excused(&mut stage, &before, shot, fit, same_pool),
                    };
                same_pool &= fit == Fit::default();
                takes.push(Take {
                    before,
                    fit,
                    agrees,
                });
                let can_recover = can_restart(theirs) && theirs.position.objcell_id.is_some();
                if !(agrees || can_recover) || !self.follow(&mut stage, shot, &fit) {
                    break;
                }
            }
            takes
        })
    }

    /// Whether a frame that was just played differs only in leftovers, or by rounding.
    fn is_excused(
        &self,
        stage: &mut Stage,
        before: &Snapshot,
        shot: usize,
        fit: Fit,
        same_pool: bool,
    ) -> bool {
        if self.rules.strict && same_pool {
            return false;
        }
        let (after, frame) = (stage.snapshot(), self.frame(shot));
        let mut excused = self.agrees_but_for_leftovers(stage, before, frame, fit);
        if !self.rules.exact && self.reel.source == Provenance::Build {
            excused = excused
                || (0..TRIALS).any(|trial| {
                    let mut nudge = Nudge::new(trial);
                    stage.restore(before);
                    stage.set_state(&nudge.state(stage.state()));
                    let (nudged, frame) = (stage.snapshot(), nudge.frame(*frame));
                    let fit = self.play(stage, shot, &frame);
                    fit.is_some_and(|fit| {
                        self.agrees_but_for_leftovers(stage, &nudged, &frame, fit)
                    })
                });
        }
        stage.restore(&after);
        excused
    }

    fn agrees_but_for_leftovers(
        &self,
        stage: &mut Stage,
        before: &Snapshot,
        frame: &Frame,
        fit: Fit,
    ) -> bool {
        let pooled = Field::ALL.into_iter().filter(|field| field.is_pooled());
        if !pooled.clone().fold(fit, Fit::excusing).agrees(&self.rules) {
            return false;
        }
        let ours = stage.state();
        stage.restore(before);
        stage.scramble_pool();
        // A refusal leaves some state, which is as good an answer: it is not the usual one.
        let _ = stage.play(frame);
        let other = stage.state();
        let leftovers = pooled.filter(|field| field.read(&ours) != field.read(&other));
        leftovers.fold(fit, Fit::excusing).agrees(&self.rules)
    }
}

fn can_restart(state: &State) -> bool {
    state.position.origin.is_some() && state.velocity.is_some()
}
