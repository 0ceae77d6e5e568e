//! The smallest case so far, and the means to try a smaller one.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use asheron_engine::replay::Replay;
use asheron_formats::{Case, States, World};
use asheron_physics::CellId;
use asheron_results::Patch;
use asheron_scenario::{Scenario, WorldFile};

/// What a test says of a case that shows the thing sought.
#[derive(Clone, Debug)]
pub struct Sighting {
    frame: usize,
    states: Vec<States>,
}

impl Sighting {
    /// It has shown by the end of this frame, so that the later ones can go.
    pub fn at(frame: usize) -> Self {
        Sighting {
            frame,
            states: Vec::new(),
        }
    }

    /// The states after each frame, where that is not what plain `physics` gives. Leading
    /// frames are then cut by starting from these.
    pub fn following(self, states: Vec<States>) -> Self {
        Sighting { states, ..self }
    }
}

pub(super) struct Search<'a> {
    /// What `physics` plays with, where it needs the mover's states.
    pub allowed: Patch,
    pub best: Arc<Case>,
    /// Those of the best case's sighting.
    pub states: Vec<States>,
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

    /// Takes entries out of a list: all at once, then halves, quarters and so on down to single ones.
    /// `length` is asked anew each time, since a sighting can shorten a list too.
    pub fn remove_runs(
        &mut self,
        length: impl Fn(&Self) -> usize,
        try_without: impl Fn(&mut Self, Range<usize>) -> bool,
    ) {
        let mut run = length(self);
        while run > 0 {
            // From the back, so that a removal moves nothing that is still to be tried.
            let mut end = length(self);
            while end > 0 && !self.is_spent() {
                let start = end.saturating_sub(run);
                try_without(self, start..end);
                end = start.min(length(self));
            }
            run = match run {
                1 => 0,
                _ => run.div_ceil(2).min(length(self)),
            };
        }
    }

    pub fn thin_scenario<T>(&mut self, list: impl Fn(&mut Scenario) -> &mut Vec<T>) {
        self.remove_runs(
            |search| list(&mut search.best.scenario.clone()).len(),
            |search, run| search.try_scenario(|scenario| drop(list(scenario).drain(run))),
        );
    }

    pub fn thin_world<T>(&mut self, list: impl Fn(&mut WorldFile) -> &mut Vec<T>) {
        self.remove_runs(
            |search| list(&mut search.best.world.file.clone()).len(),
            |search, run| search.try_world(|world| drop(list(world).drain(run))),
        );
    }

    fn try_case(&mut self, mut scenario: Scenario, world: Arc<World>) -> bool {
        if self.is_spent() || scenario.frames.is_empty() {
            return false;
        }
        self.trials += 1;
        forget_missing_objects(&mut scenario, &world.file);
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

/// What is said to an object goes with it.
fn forget_missing_objects(scenario: &mut Scenario, world: &WorldFile) {
    let objects = world.objects.iter().chain(&scenario.objects);
    let ids: HashSet<_> = objects.map(|it| it.id).chain([scenario.mover.id]).collect();
    scenario.updated.retain(|id| ids.contains(id));
    for frame in &mut scenario.frames {
        (frame.commands).retain(|it| it.object.is_none_or(|id| ids.contains(&id)));
    }
}
