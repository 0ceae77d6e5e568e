//! The loop that takes things out of a case until nothing more can go.

use std::sync::Arc;

use asheron_formats::Case;
use asheron_physics::quirks::Quirks;

use super::search::{Search, Sighting, missing_cells};
use super::{frames, tables, world};

/// What may be taken away. Leading and trailing frames always may.
#[derive(Clone, Copy, Debug)]
pub struct Shrinker {
    /// Frames in the middle, and single commands.
    pub inputs: bool,
    /// Objects, cells, polygons and the entries of motion tables.
    pub world: bool,
    /// After so many tests, the smallest case so far is the result.
    pub max_trials: usize,
    /// What `physics` plays with.
    pub allowed: Quirks,
}

/// The result of a search.
pub struct Smallest {
    /// The last case that passed the test, less any frames after its sighting.
    pub case: Arc<Case>,
    pub trials: usize,
    /// Whether the search ended by itself, and not for want of trials.
    pub is_finished: bool,
}

impl Shrinker {
    pub fn new(allowed: Quirks) -> Self {
        Shrinker {
            inputs: true,
            world: true,
            max_trials: 5000,
            allowed,
        }
    }

    pub(super) fn keeping_the_world(mut self) -> Self {
        self.world = false;
        self
    }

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
            allowed: self.allowed.into(),
            best: case.clone(),
            states: Vec::new(),
            lacked: missing_cells(case, &self.allowed.into())?,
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
                if !case.is_a_motion_case() {
                    world::clear_out(&mut search);
                }
                tables::clear_out(&mut search);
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
