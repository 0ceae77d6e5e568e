//! Taking entries out of a list: all at once, then halves, quarters and so on down to single ones.

use std::ops::Range;

use asheron_scenario::{Scenario, WorldFile};

use super::search::Search;

impl Search<'_> {
    /// `length` is asked anew each time, since a sighting can shorten a list too.
    pub(super) fn remove_runs(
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

    pub(super) fn thin_scenario<T>(&mut self, list: impl Fn(&mut Scenario) -> &mut Vec<T>) {
        self.remove_runs(
            |search| list(&mut search.best.scenario.clone()).len(),
            |search, run| search.try_scenario(|scenario| drop(list(scenario).drain(run))),
        );
    }

    pub(super) fn thin_world<T>(&mut self, list: impl Fn(&mut WorldFile) -> &mut Vec<T>) {
        self.remove_runs(
            |search| list(&mut search.best.world.file.clone()).len(),
            |search, run| search.try_world(|world| drop(list(world).drain(run))),
        );
    }
}
