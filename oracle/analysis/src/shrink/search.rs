//! The smallest case so far, and the means to try a smaller one.

use std::collections::HashSet;
use std::sync::Arc;

use asheron_engine::replay::Replay;
use asheron_formats::{Case, World};
use asheron_physics::CellId;
use asheron_results::Patch;
use asheron_scenario::{Scenario, State, WorldFile};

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

pub(super) struct Search<'a> {
    /// What `physics` plays with, where it needs the mover's states.
    pub allowed: Patch,
    pub best: Arc<Case>,
    /// Those of the best case's sighting.
    pub states: Vec<State>,
    /// The cells that the first case already lacked.
    pub lacked: HashSet<CellId>,
    pub test: &'a mut dyn FnMut(&Arc<Case>) -> Option<Sighting>,
    pub trials: usize,
    pub max_trials: usize,
    pub successes: usize,
}

impl Search<'_> {
    pub fn is_spent(&self) -> bool {
        self.trials >= self.max_trials
    }

    /// Each `try_` returns whether the changed case passed, and so is now the best.
    pub fn try_scenario(&mut self, change: impl FnOnce(&mut Scenario)) -> bool {
        let mut scenario = self.best.scenario.clone();
        change(&mut scenario);
        scenario != self.best.scenario && self.try_case(scenario, self.best.world.clone())
    }

    pub fn try_world(&mut self, change: impl FnOnce(&mut WorldFile)) -> bool {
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
        if !missing_cells(&case, &self.allowed).is_some_and(|cells| cells.is_subset(&self.lacked)) {
            return false;
        }
        let Some(sighting) = (self.test)(&case) else {
            return false;
        };
        self.accept(&case, sighting);
        self.successes += 1;
        true
    }

    pub fn accept(&mut self, case: &Case, sighting: Sighting) {
        self.best = case.truncated(sighting.frame + 1);
        self.states = sighting.states;
    }
}

/// The cells that `physics` looks for in vain, or `None` if it cannot set the case up.
pub(super) fn missing_cells(case: &Case, allowed: &Patch) -> Option<HashSet<CellId>> {
    let mut replay = Replay::new(case, allowed).ok()?;
    // A refusal may be the very thing that is sought.
    let _ = (case.scenario.frames.iter()).try_for_each(|frame| replay.play(frame));
    let cells = replay.with_stage(|stage| stage.world().take_missing_cells());
    Some(cells.into_iter().collect())
}
