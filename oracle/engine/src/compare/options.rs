//! How a run compares, and what.

use std::sync::Arc;

use asheron_builds::Launcher;
use asheron_formats::Provenance;
use asheron_formats::openac::Console;
use asheron_physics::probe::Function;
use asheron_physics::quirks::Quirks;
use asheron_results::{Acceptance, Call, Patch, Tolerance};

use crate::replay::{Printing, Restart, Rules};

/// How to compare.
#[derive(Clone, Default)]
pub struct Options {
    /// Any difference in any bit diverges.
    pub exact: bool,
    /// `physics` never restarts from the other side's state.
    pub free_run: bool,
    pub tolerance: Tolerance,
    /// Spare the slow searches: for ties, so that a frame which only they would excuse diverges, and
    /// in blame for all but the plainest bugs.
    pub hasty: bool,
    /// What could not be checked does not keep a run from passing.
    pub allow_skips: bool,
    /// Give the verdicts, and seek no causes.
    pub no_blame: bool,
    /// The differences that the other side keeps on purpose, which `physics` takes on.
    pub allowed: Quirks,
    /// The same for causes that are in no catalogue.
    pub accepted: Arc<[Acceptance]>,
    /// Only what a player would notice diverges. It needs `for_report`.
    pub feel: bool,
    /// What `physics` takes on besides, to see whether the other side then agrees.
    pub assumed: Patch,
    /// Blame does without the catalogue of known bugs.
    pub blind: bool,
    /// If any, only the frames that call one of these count, and their vectors.
    pub functions: Vec<&'static Function>,
    /// What is judged in place of the inputs themselves.
    pub build: Option<Arc<Launcher>>,
    /// Keep the frame results of each check, and count the functions that run.
    pub for_report: bool,
    /// Make a picture of each of the first causes.
    pub pictures: bool,
    /// The names of the inputs to check before the rest. The result is the same.
    pub first: Vec<String>,
    /// What the console logs among the inputs say.
    pub console: Console,
}

impl Options {
    /// What `physics` is modified by, for it to be the standard.
    pub fn patch(&self) -> Patch {
        let accepted = self.accepted.iter().filter_map(Acceptance::stand_in);
        accepted.fold(Patch::from(self.allowed).and(&self.assumed), |all, it| {
            all.and(it)
        })
    }

    /// The same with this patch assumed too.
    #[must_use]
    pub fn assuming(&self, more: &Patch) -> Self {
        Options {
            assumed: self.assumed.and(more),
            ..self.clone()
        }
    }

    /// The same with these quirks allowed too.
    #[must_use]
    pub fn allowing(&self, more: Quirks) -> Self {
        Options {
            allowed: more.iter().fold(self.allowed, Quirks::with),
            ..self.clone()
        }
    }

    pub fn rules(&self, source: Provenance) -> Rules {
        Rules {
            source,
            exact: self.exact,
            tolerance: self.tolerance,
            printing: Printing::WHOLE,
            restart: match self.free_run {
                true => Restart::Never,
                false => Restart::IfPossible,
            },
        }
    }

    /// Whether a frame with these calls counts.
    pub(super) fn wants(&self, calls: &[Call]) -> bool {
        self.functions.is_empty() || calls.iter().any(|it| self.functions.contains(&it.function))
    }
}
