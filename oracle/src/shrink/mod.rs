//! The fewest frames, objects and polygons that still show something.
//!
//! [`Shrinker`] knows only a scenario and a test. What a divergence is, and how to ask a build or
//! a trace about one, is built on top of it.

mod divergence;
mod files;
mod frames;
mod likeness;
mod lists;
mod size;
mod stand_in;
mod world;

use std::collections::HashSet;
use std::sync::Arc;

use asheron_physics::CellId;
use asheron_scenario::{Scenario, Stage, State, WorldFile};

pub(crate) use self::divergence::{Basis, Shrunk, shrink_divergence};
pub(crate) use self::files::{Files, save};
pub use self::size::Size;
use crate::read::{Case, World};

/// What a test says of a case that shows the thing sought.
#[derive(Clone, Debug)]
pub struct Sighting {
    frame: usize,
    states: Vec<State>,
}

impl Sighting {
    /// It has shown by the end of this frame, so that the later ones can go.
    pub fn at(frame: usize) -> Self {
        Sighting {
            frame,
            states: Vec::new(),
        }
    }

    /// The mover's state after each frame, where that is not what plain `physics` gives. Leading
    /// frames are then cut by starting from these.
    pub fn following(self, states: Vec<State>) -> Self {
        Sighting { states, ..self }
    }
}

/// What may be taken away. Leading and trailing frames always may.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shrinker {
    /// Frames in the middle, and single commands.
    pub inputs: bool,
    /// Objects, cells and polygons.
    pub world: bool,
    /// After so many tests, the smallest case so far is the result.
    pub max_trials: usize,
}

impl Default for Shrinker {
    fn default() -> Self {
        Shrinker {
            inputs: true,
            world: true,
            max_trials: 5000,
        }
    }
}

/// The result of a search.
#[non_exhaustive]
pub struct Smallest {
    /// The last case that passed the test, less any frames after its sighting.
    pub case: Arc<Case>,
    pub trials: usize,
    /// Whether the search ended by itself, and not for want of trials.
    pub is_finished: bool,
}

impl Shrinker {
    /// Takes things out of `case` for as long as `test` still sees what it seeks. Gives `None` if
    /// it does not see it in `case` itself.
    ///
    /// `test` is offered only cases that `physics` can set up, and that lack no cell which `case`
    /// has and the mover needs.
    pub fn shrink(
        self,
        case: &Arc<Case>,
        mut test: impl FnMut(&Arc<Case>) -> Option<Sighting>,
    ) -> Option<Smallest> {
        let sighting = test(case)?;
        let mut search = Search {
            best: case.clone(),
            states: Vec::new(),
            lacked: missing_cells(case)?,
            test: &mut test,
            trials: 1,
            max_trials: self.max_trials,
            successes: 0,
        };
        search.accept(case, sighting);
        // One removal can free another: an object is needed only by a frame that then goes.
        loop {
            let successes = search.successes;
            frames::cut_leading(&mut search);
            if self.inputs {
                frames::thin_out(&mut search);
            }
            if self.world {
                world::clear_out(&mut search);
            }
            if search.successes == successes {
                break;
            }
        }
        Some(Smallest {
            is_finished: !search.is_spent(),
            trials: search.trials,
            case: search.best,
        })
    }
}

/// The smallest case so far, and the means to try a smaller one.
struct Search<'a> {
    best: Arc<Case>,
    /// Those of the best case's sighting.
    states: Vec<State>,
    /// The cells that the first case already lacked.
    lacked: HashSet<CellId>,
    test: &'a mut dyn FnMut(&Arc<Case>) -> Option<Sighting>,
    trials: usize,
    max_trials: usize,
    successes: usize,
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.trials >= self.max_trials
    }

    /// Each `try_` returns whether the changed case passed, and so is now the best.
    fn try_scenario(&mut self, change: impl FnOnce(&mut Scenario)) -> bool {
        let mut scenario = self.best.scenario.clone();
        change(&mut scenario);
        scenario != self.best.scenario && self.try_case(scenario, self.best.world.clone())
    }

    fn try_world(&mut self, change: impl FnOnce(&mut WorldFile)) -> bool {
        let mut file = self.best.world.file.clone();
        change(&mut file);
        file != self.best.world.file
            && World::new(file).is_ok_and(|world| self.try_case(self.best.scenario.clone(), world))
    }

    fn try_case(&mut self, scenario: Scenario, world: Arc<World>) -> bool {
        if self.is_spent() || scenario.frames.is_empty() {
            return false;
        }
        self.trials += 1;
        let case = Arc::new(Case::new(scenario, world));
        // What a port does at the edge of the loaded world is a question of its own.
        if !missing_cells(&case).is_some_and(|cells| cells.is_subset(&self.lacked)) {
            return false;
        }
        let Some(sighting) = (self.test)(&case) else {
            return false;
        };
        self.accept(&case, sighting);
        self.successes += 1;
        true
    }

    fn accept(&mut self, case: &Case, sighting: Sighting) {
        let mut scenario = case.scenario.clone();
        scenario.frames.truncate(sighting.frame + 1);
        self.best = Arc::new(Case::new(scenario, case.world.clone()));
        self.states = sighting.states;
    }
}

fn stage(case: &Case) -> Option<Stage> {
    Stage::new(&case.world.geometry, &case.world.file, &case.scenario).ok()
}

/// The cells that `physics` looks for in vain, or `None` if it cannot set the case up.
fn missing_cells(case: &Case) -> Option<HashSet<CellId>> {
    let mut stage = stage(case)?;
    // A refusal may be the very thing that is sought.
    let _ = (case.scenario.frames.iter()).try_for_each(|frame| stage.play(frame));
    Some(stage.world().take_missing_cells().into_iter().collect())
}
