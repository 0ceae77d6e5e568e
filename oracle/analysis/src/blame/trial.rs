//! One experiment: a frame played again under a probe.

use asheron_engine::recorded_calls;
use asheron_physics::probe::{Probe, Switch};
use asheron_scenario::{Stage, State};

use super::film::Film;
use super::fit::{Fit, Grade};
use super::study::{At, Study};

/// A trace with too little state to restart from may show an error some frames late.
const RUN_UP: usize = 3;
/// A slip in these can damage the cells' lists of objects, which no snapshot puts right.
const LIST_KEEPERS: [&str; 5] = [
    "cells/contents.rs",
    "object/shadows.rs",
    "object/commit.rs",
    "object/placement.rs",
    "object/world_entry.rs",
];

/// How much is run again under the probe. Each costs more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// The frame alone.
    Frame,
    /// The entry of the objects, and the frame.
    SetUp,
    /// That, and the frames before, for state that a trace does not carry.
    History,
    /// That, and the building of the world's geometry.
    Geometry,
}

/// What a trial came to.
pub(super) struct Result {
    pub fit: Fit,
    pub state: State,
}

impl Study<'_> {
    /// `None` if the probe sent `physics` spinning or out of bounds.
    pub fn trial(&self, at: At, reach: Reach, probe: &mut Probe, fuel: u64) -> Option<Result> {
        self.run(at, reach, probe, fuel, false)
    }

    fn run(
        &self,
        at: At,
        reach: Reach,
        probe: &mut Probe,
        fuel: u64,
        spoils_stage: bool,
    ) -> Option<Result> {
        let film = &self.films[at.film];
        let calls = &self.shot(at).calls;
        if calls.is_some() {
            *probe = std::mem::take(probe).recording(film.reel.listed.iter().copied());
        }
        let state = self.quirks.run(|| match reach {
            Reach::Frame if spoils_stage => {
                let mut stage = film.set_up()?;
                probe.try_run(fuel, || self.play_from_snapshot(&mut stage, at))?
            }
            Reach::Frame => self.on_a_stage(at.film, |stage| {
                probe.try_run(fuel, || self.play_from_snapshot(stage, at))
            })?,
            Reach::SetUp => {
                probe.try_run(fuel, || self.play_from_snapshot(&mut film.set_up()?, at))?
            }
            Reach::History => {
                probe.try_run(fuel, || play(film, &mut film.set_up()?, 0, at.shot))?
            }
            Reach::Geometry => {
                probe.try_run(fuel, || play(film, &mut rebuild(film)?, 0, at.shot))?
            }
        })?;
        let fit = film.fit(at.shot, &state);
        let is_alone = reach == Reach::Frame && !film.is_weak();
        let same_calls = calls.as_ref().is_none_or(|theirs| {
            let ours = recorded_calls(probe);
            ours.ends_with(theirs) && (!is_alone || ours.len() == theirs.len())
        });
        let fit = if same_calls {
            fit
        } else {
            fit.with_other_calls()
        };
        Some(Result { fit, state })
    }

    pub fn switched(&self, at: At, reach: Reach, switch: Switch, fuel: u64) -> Fit {
        let result = self.trial_of(at, reach, switch, fuel);
        result.map_or(Fit::HOPELESS, |result| result.fit)
    }

    pub fn trial_of(&self, at: At, reach: Reach, switch: Switch, fuel: u64) -> Option<Result> {
        let file = &switch.site.function().file;
        let spoils_stage = LIST_KEEPERS.iter().any(|keeper| file.ends_with(keeper));
        self.run(
            at,
            reach,
            &mut Probe::new().switching(switch),
            fuel,
            spoils_stage,
        )
    }

    /// Lends `work` a stage of the film. If it gives `None`, the stage is taken to be broken.
    pub fn on_a_stage<R>(
        &self,
        film: usize,
        work: impl FnOnce(&mut Stage) -> Option<R>,
    ) -> Option<R> {
        let film = &self.films[film];
        let idle = film.stages.lock().unwrap().pop();
        let mut stage = idle.or_else(|| self.quirks.run(|| film.set_up()))?;
        let result = work(&mut stage)?;
        film.stages.lock().unwrap().push(stage);
        Some(result)
    }

    fn play_from_snapshot(&self, stage: &mut Stage, at: At) -> Option<State> {
        let film = &self.films[at.film];
        let first = at
            .shot
            .saturating_sub(if film.is_weak() { RUN_UP } else { 0 });
        stage.restore(&self.takes[at.film][first].before);
        play(film, stage, first, at.shot)
    }
}

fn rebuild(film: &Film<'_>) -> Option<Stage> {
    let case = &film.reel.case;
    let geometry = Stage::geometry(&case.world.file).ok()?;
    Stage::new(&geometry, &case.world.file, &case.scenario).ok()
}

fn play(film: &Film<'_>, stage: &mut Stage, first: usize, last: usize) -> Option<State> {
    for shot in first..last {
        stage.play(film.frame(shot)).ok()?;
        let fit = film.fit(shot, &stage.state());
        if fit.grade() == Grade::Far && film.is_weak() || !film.follow(stage, shot, &fit) {
            return None;
        }
    }
    stage.play(film.frame(last)).ok()?;
    Some(stage.state())
}
