//! Building a case's stage in a mutated `physics`.

use asheron_formats::{Case, Error, Result};
use asheron_physics::probe::{Probe, Switch};
use asheron_results::Patch;
use asheron_scenario::Stage;

/// A mutated loop may spin. The largest real dungeon needs a small part of this.
const FUEL: u64 = 2_000_000;

pub(super) fn acts_on_geometry(mutation: &Switch) -> bool {
    mutation.site.function().roles.loading
}

/// A mutation at a single visit is of a frame, and is left out.
pub(super) fn set_up(case: &Case, patch: &Patch) -> Result<Stage> {
    if patch.mutations.is_empty() {
        return case.stage();
    }
    let probe = |is_wanted: fn(&Switch) -> bool| {
        let mutations = patch.mutations.iter().copied();
        mutations
            .filter(is_wanted)
            .fold(Probe::new(), Probe::switching)
    };
    let broken = || Error::new(format_args!("{patch} keeps the world from being set up"));
    let (world, mut rebuilt) = (&case.world, None);
    if patch.mutations.iter().any(acts_on_geometry) {
        let built = probe(acts_on_geometry).try_run(FUEL, || Stage::geometry(&world.file));
        let built = built.and_then(Result::ok);
        let built = built.filter(|it| it.has_the_cells_of(&world.geometry));
        rebuilt = Some(built.ok_or_else(broken)?);
    }
    let geometry = rebuilt.as_ref().unwrap_or(&world.geometry);
    let stage = probe(|it| it.visit.is_none())
        .try_run(FUEL, || Stage::new(geometry, &world.file, &case.scenario));
    stage.ok_or_else(broken)?.map_err(|it| case.error(&it))
}
