//! Keeping the stage of a large world for the next case, since setting it up costs more than
//! playing on it.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};
use std::thread;

use asheron_formats::{Case, Result, World};
use asheron_physics::quirks::Quirks;
use asheron_scenario::{Hex, Object, Snapshot, Stage};

/// A world with fewer rooms and objects than this is set up anew.
const LARGE: usize = 32;
/// For each thread: one with the quirks that are allowed, one with those under test, and retail's.
const MOST_SPARES: usize = 3;

thread_local! {
    static SPARES: RefCell<Vec<(Origin, Stage)>> = const { RefCell::new(Vec::new()) };
}

/// A stage that may go back among the spares when it is dropped.
pub(super) struct Loan {
    /// Taken only then.
    stage: Option<Stage>,
    origin: Option<Origin>,
}

/// What a stage was set up from, and how it was then.
struct Origin {
    world: Weak<World>,
    quirks: Quirks,
    objects: Vec<Object>,
    mover: [Hex; 3],
    start: Snapshot,
}

/// The keys that a mover takes from other objects go by these, and are never given back.
fn kind_of_mover(case: &Case) -> [Hex; 3] {
    let mover = &case.scenario.mover;
    [mover.id, mover.setup, mover.state]
}

impl Origin {
    fn suits(&self, case: &Case, quirks: Quirks) -> bool {
        self.world.as_ptr() == Arc::as_ptr(&case.world)
            && (self.quirks, self.mover) == (quirks, kind_of_mover(case))
            && self.objects == case.scenario.objects
    }
}

impl Loan {
    pub fn of(case: &Case, quirks: Quirks) -> Result<Self> {
        let is_small = case.world.file.bulk() < LARGE;
        if is_small || !case.scenario.updated.is_empty() {
            return Ok(quirks.run(|| case.stage())?.into());
        }
        let spare = SPARES.with_borrow_mut(|spares| {
            let index = spares.iter().position(|it| it.0.suits(case, quirks))?;
            Some(spares.remove(index))
        });
        let stage = quirks.run(|| match spare {
            Some((origin, mut stage)) => {
                stage.restore(&origin.start);
                let replaced = stage.replace_player(&case.scenario.mover);
                replaced.map(|()| stage).map_err(|it| case.error(&it))
            }
            None => case.stage(),
        })?;
        Ok(Loan {
            origin: Some(Origin {
                world: Arc::downgrade(&case.world),
                quirks,
                objects: case.scenario.objects.clone(),
                mover: kind_of_mover(case),
                start: stage.snapshot(),
            }),
            stage: Some(stage),
        })
    }

    /// For a stage that may be changed in ways that a snapshot does not undo.
    pub fn keep(&mut self) {
        self.origin = None;
    }
}

impl From<Stage> for Loan {
    fn from(stage: Stage) -> Self {
        Loan {
            stage: Some(stage),
            origin: None,
        }
    }
}

impl Deref for Loan {
    type Target = Stage;

    fn deref(&self) -> &Stage {
        self.stage.as_ref().expect("it has not been dropped")
    }
}

impl DerefMut for Loan {
    fn deref_mut(&mut self) -> &mut Stage {
        self.stage.as_mut().expect("it has not been dropped")
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // A panic leaves a stage half changed.
        let origin = self.origin.take().filter(|_| !thread::panicking());
        if let Some(spare) = origin.zip(self.stage.take()) {
            SPARES.with_borrow_mut(|spares| {
                spares.retain(|it| it.0.world.strong_count() > 0);
                spares.insert(0, spare);
                spares.truncate(MOST_SPARES);
            });
        }
    }
}
