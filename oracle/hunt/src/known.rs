//! The bugs that a hunt has named so far, and which of them a case shows.

use std::path::PathBuf;

use asheron_engine::compare::{Options, Playback};
use asheron_results::Patch;

use crate::lockstep::Lockstep;

/// Other bugs are sought behind these.
#[derive(Clone, Default)]
pub struct Known {
    bugs: Vec<KnownBug>,
}

/// Where a known bug's cases are counted.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Home {
    /// By its scenario.
    Finding(PathBuf),
    /// Until it has a finding: by its place among the failing cases.
    Case(usize),
}

#[derive(Clone)]
pub(crate) struct KnownBug {
    pub home: Home,
    pub patch: Patch,
    /// Whether `physics` takes the patch on. If not, it only shows where the bug may act.
    pub is_applied: bool,
}

/// Whether a patch means the same in every case, as one visit or an object's id does not.
pub(crate) fn is_general(patch: &Patch) -> bool {
    patch.removed.is_empty() && patch.mutations.iter().all(|it| it.visit.is_none())
}

impl FromIterator<KnownBug> for Known {
    fn from_iter<T: IntoIterator<Item = KnownBug>>(bugs: T) -> Self {
        let bugs = bugs.into_iter().collect();
        Known { bugs }
    }
}

impl Known {
    pub(crate) fn home(&self, bug: usize) -> &Home {
        &self.bugs[bug].home
    }

    pub(crate) fn patch(&self) -> Patch {
        let applied = self.bugs.iter().filter(|it| it.is_applied);
        applied.fold(Patch::RETAIL, |all, it| all.and(&it.patch))
    }

    /// The first wrong frame and its bug, if the patches put every frame right. This spares most
    /// cases of a faulty build the search for rounding.
    pub(crate) fn explain(&self, playback: &Playback, options: &Options) -> Option<(usize, usize)> {
        let patch = Some(self.patch()).filter(|it| *it != Patch::RETAIL)?;
        let plain = Lockstep::of(playback, options);
        let frame = *plain.wrong.first()?;
        if !Lockstep::of(playback, &options.assuming(&patch)).is_right(playback) {
            return None;
        }
        Some((frame, self.acting_in(playback, frame, options)?))
    }

    /// The first bug whose patch changes how the frame ends, if only in the last bits.
    pub(crate) fn acting_in(
        &self,
        playback: &Playback,
        frame: usize,
        options: &Options,
    ) -> Option<usize> {
        self.bugs.first()?;
        let plain = Lockstep::up_to(playback, frame, options);
        let mut slight = None;
        for (index, bug) in self.bugs.iter().enumerate() {
            let patched = Lockstep::up_to(playback, frame, &options.assuming(&bug.patch));
            if plain.parts_from(&patched, frame) {
                return Some(index);
            }
            let differs = plain.ours.get(frame) != patched.ours.get(frame);
            slight = slight.or(differs.then_some(index));
        }
        // Errors that lean are each within tolerance.
        slight.filter(|_| !plain.wrong.contains(&frame))
    }
}
