//! `physics` on a case, started from somebody else's states.

use asheron_formats::Case;
use asheron_scenario::{Frame, Object, Stage, State, WorldFile};

use super::motion::non_finite_field;

pub(super) struct Replay<'a> {
    frames: &'a [Frame],
    pub stage: Stage,
}

impl<'a> Replay<'a> {
    /// `None` for a case that cannot be set up, which whoever compares it reports.
    pub fn new(case: &'a Case) -> Option<Self> {
        let stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).ok()?;
        let frames = &case.scenario.frames;
        Some(Replay { frames, stage })
    }

    /// With these objects in place of all the case's own.
    pub fn among(case: &'a Case, objects: Vec<Object>) -> Option<Self> {
        let mut scenario = case.scenario.clone();
        scenario.objects = objects;
        let stage = Stage::new(&case.world.geometry, &WorldFile::default(), &scenario).ok()?;
        let frames = &case.scenario.frames;
        Some(Replay { frames, stage })
    }

    /// Plays a frame and returns its result, then takes on the other side's.
    pub fn follow(&mut self, index: usize, theirs: &State) -> Option<State> {
        self.stage.play(&self.frames[index]).ok()?;
        let ours = self.stage.state();
        if non_finite_field(theirs).is_some() {
            return None;
        }
        if ours != *theirs {
            self.stage.set_state(theirs);
        }
        Some(ours)
    }

    /// `theirs`, and then the states of `physics` up to frame `end`.
    pub fn take_over(&mut self, theirs: &[State], end: usize) -> Vec<State> {
        let mut states = Vec::with_capacity(end);
        for index in 0..end {
            let state = match theirs.get(index) {
                Some(state) => self.follow(index, state).map(|_| *state),
                None => self.play(index),
            };
            let Some(state) = state else { break };
            states.push(state);
        }
        states
    }

    fn play(&mut self, index: usize) -> Option<State> {
        self.stage.play(&self.frames[index]).ok()?;
        Some(self.stage.state())
    }
}
