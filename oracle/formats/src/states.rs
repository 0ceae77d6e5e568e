//! All that one side says after a frame, but for its calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use asheron_scenario::{Hex, MotionOutput, State};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct States {
    pub mover: State,
    /// The other objects that are updated, by id.
    pub others: BTreeMap<Hex, State>,
    /// In a motion case, in place of those two.
    pub motion: Option<Arc<MotionOutput>>,
}

impl From<State> for States {
    fn from(mover: State) -> Self {
        States {
            mover,
            ..States::default()
        }
    }
}

impl From<MotionOutput> for States {
    fn from(output: MotionOutput) -> Self {
        States {
            motion: Some(Arc::new(output)),
            ..States::default()
        }
    }
}

impl States {
    /// That of another object, or with no id the mover's.
    pub fn of(&self, object: Option<Hex>) -> Option<&State> {
        object.map_or(Some(&self.mover), |id| self.others.get(&id))
    }

    /// The two sides' states of the mover, and then of each other object that both report.
    pub fn beside<'a>(
        &'a self,
        other: &'a States,
    ) -> impl Iterator<Item = (Option<Hex>, &'a State, &'a State)> {
        let both = |(&id, own)| Some((Some(id), own, other.others.get(&id)?));
        let others = self.others.iter().filter_map(both);
        std::iter::once((None, &self.mover, &other.mover)).chain(others)
    }

    /// Whether the next frame can start from them.
    pub fn can_restart(&self) -> bool {
        match &self.motion {
            Some(output) => output.can_restart(),
            None => self.mover.position.origin.is_some() && self.mover.velocity.is_some(),
        }
    }

    pub fn has_a_field(&self) -> bool {
        let is_reported = |it: &State| *it != State::default();
        is_reported(&self.mover)
            || self.others.values().any(is_reported)
            || (self.motion.as_deref()).is_some_and(|it| *it != MotionOutput::default())
    }

    /// Whether they say how far something moved. Agreeing in spin or time alone says next to nothing.
    pub fn has_a_place(&self) -> bool {
        self.mover.position.origin.is_some()
            || (self.motion.as_ref()).is_some_and(|it| it.root_offset.is_some() || it.can_restart())
    }
}
