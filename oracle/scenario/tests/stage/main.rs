//! The stage, on the bundled scenarios.

mod motion_cases;
mod movers;
mod named;
mod runs;
mod shipped;

use std::path::Path;

use asheron_scenario::{Scenario, Stage, WorldFile, WorldSource};
use serde::de::DeserializeOwned;

fn bundled<T: DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(asheron_corpus::file(path).unwrap()).unwrap()
}

fn load(stem: &str) -> (Scenario, WorldFile) {
    let path = format!("{stem}.scenario.json");
    let scenario: Scenario = bundled(Path::new(&path));
    let world = match scenario.world.clone().unwrap() {
        WorldSource::Path(name) => bundled(&Path::new(&path).with_file_name(name)),
        WorldSource::Inline(world) => world,
    };
    (scenario, world)
}

fn stage(stem: &str) -> (Stage, Scenario) {
    let (scenario, world) = load(stem);
    let geometry = Stage::geometry(&world).unwrap();
    (Stage::new(&geometry, &world, &scenario).unwrap(), scenario)
}
