//! Prints the states of every core scenario of the repository's corpus, as a port would.

use std::error::Error;
use std::fs;
use std::io::{BufWriter, Write, stdout};
use std::path::Path;

use asheron_scenario::{Scenario, Stage, WorldFile, WorldSource};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus");
    let read = |name: &str| fs::read(corpus.join("data/scenarios").join(name));
    let mut out = BufWriter::new(stdout().lock());
    for name in fs::read_to_string(corpus.join("core-scenarios.txt"))?.lines() {
        let file = format!("{name}.scenario.json");
        let mut scenario: Scenario = serde_json::from_slice(&read(&file)?)?;
        let world: WorldFile = match scenario.world.take().ok_or("it has no world")? {
            WorldSource::Path(path) => serde_json::from_slice(&read(&path)?)?,
            WorldSource::Inline(world) => world,
        };
        let mut stage = Stage::new(&Stage::geometry(&world)?, &world, &scenario)?;
        let header =
            json!({"format": "trace/1", "scenario": file, "source": "build", "functions": []});
        writeln!(out, "{header}")?;
        for (index, frame) in scenario.frames.iter().enumerate() {
            stage.play(frame)?;
            let state = serde_json::to_string(&stage.state())?;
            writeln!(out, r#"{{"frame":{index},"state":{state}}}"#)?;
        }
    }
    Ok(out.flush()?)
}
