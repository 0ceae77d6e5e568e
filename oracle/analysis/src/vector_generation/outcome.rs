//! Telling the ways through a function apart, and choosing evenly among them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use asheron_physics::probe::{Domain, Probe, SiteKind};
use itertools::Itertools;

/// Which sites a run reached, and which way its decisions went.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outcome(u64);

impl Outcome {
    pub fn of(probe: &Probe) -> Self {
        let mut hasher = DefaultHasher::new();
        for hit in probe.coverage() {
            hit.site.index.hash(&mut hasher);
            match hit.site.kind {
                SiteKind::Value(_) | SiteKind::Operand => {}
                SiteKind::Result(Domain::Integer | Domain::Real) => {}
                _ => hit.outcomes.hash(&mut hasher),
            }
        }
        Outcome(hasher.finish())
    }
}

/// The first item of each outcome, then the second of each, and so on, up to `count`.
pub(super) fn spread<T>(items: Vec<(Outcome, T)>, count: usize) -> Vec<T> {
    let mut seen = HashMap::new();
    let rank = |(outcome, item)| {
        let earlier: &mut usize = seen.entry(outcome).or_default();
        *earlier += 1;
        (*earlier, item)
    };
    let ranked = items.into_iter().map(rank).sorted_by_key(|&(rank, _)| rank);
    ranked.take(count).map(|(_, item)| item).collect()
}
