//! What generated cases reach, and what a hunt knows of that.

mod generator;
mod large_worlds;
mod steering;

use std::sync::Arc;

use asheron_engine::compare::{Options, Playback};
use asheron_formats::Case;
use asheron_hunt::Pool;
use asheron_hunt::generate::{Generator, Plan};
use asheron_physics::probe::{Site, functions};
use asheron_results::Patch;

/// The first cases of a hunt that breeds none, if each had a world of its own.
fn cases(generator: &Generator, count: u64) -> impl Iterator<Item = Arc<Case>> {
    let pool = Pool::default();
    let case = move |number| generator.case(&Plan::from_bytes(&pool.breed_anew(0, number)));
    (0..count).map(case).map(Result::unwrap)
}

fn site(function: &str, is_it: impl Fn(&&Site) -> bool) -> &'static Site {
    let function = functions().iter().find(|it| it.name == function).unwrap();
    function.sites().iter().find(is_it).unwrap()
}

/// Whether a build that is `physics` with this patch diverges.
fn shows(case: &Arc<Case>, bug: &Patch) -> bool {
    let [ours, theirs] =
        [&Patch::RETAIL, bug].map(|it| Playback::of_patch(case, it, false).unwrap());
    let divergence = || theirs.first_divergence(&Options::default()).unwrap();
    ours.states() != theirs.states() && divergence().is_some()
}
