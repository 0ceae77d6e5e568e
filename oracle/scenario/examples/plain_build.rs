//! `physics` as a port would offer it: states only, with no calls and no vectors.
//!
//! `plain_build serve` speaks the live protocol, and offers what follows that word, or else all it can.
//! `plain_build traces CORPUS FOLDER` writes the
//! trace of each core scenario of the repository's `corpus` folder.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write, stdin, stdout};
use std::path::Path;

use asheron_scenario::{
    Frame, Geometry, MotionHeader, MotionInput, MotionTable, Scenario, Stage, WorldFile,
    WorldSource,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// One of these is present, or none in a request that this build does not know.
#[derive(Deserialize)]
struct Request {
    hello: Option<IgnoredAny>,
    load: Option<Scenario>,
    step: Option<Frame>,
    load_motion: Option<LoadMotion>,
    tick: Option<MotionInput>,
}

#[derive(Deserialize)]
struct LoadMotion {
    header: MotionHeader,
    tables: Option<Vec<MotionTable>>,
}

#[derive(Default)]
struct Server {
    offers: Vec<String>,
    stage: Option<Stage>,
    tables: Option<(WorldFile, Geometry)>,
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match &words[..] {
        [command] if command == "serve" => {
            serve(&["keys", "objects", "motion_cases"].map(String::from))
        }
        [command, offers @ ..] if command == "serve" => serve(offers),
        [command, corpus, folder] if command == "traces" => {
            write_traces(Path::new(corpus), Path::new(folder))
        }
        _ => Err("give `serve`, or `traces CORPUS FOLDER`".into()),
    }
}

fn set_up(world: &WorldFile, scenario: &Scenario) -> Result<Stage> {
    Ok(Stage::new(&Stage::geometry(world)?, world, scenario)?)
}

/// Plays a frame, and gives the state after it in JSON.
fn play(stage: &mut Stage, frame: &Frame) -> Result<String> {
    stage.play(frame)?;
    Ok(serde_json::to_string(&stage.state())?)
}

fn write_traces(corpus: &Path, folder: &Path) -> Result<()> {
    let read = |name: &str| fs::read(corpus.join("data/scenarios").join(name));
    fs::create_dir_all(folder)?;
    for name in fs::read_to_string(corpus.join("core-scenarios.txt"))?.lines() {
        let file = format!("{name}.scenario.json");
        let mut scenario: Scenario = serde_json::from_slice(&read(&file)?)?;
        let world: WorldFile = match scenario.world.take().ok_or("it has no world")? {
            WorldSource::Path(path) => serde_json::from_slice(&read(&path)?)?,
            WorldSource::Inline(world) => world,
        };
        let mut stage = set_up(&world, &scenario)?;
        let mut out = BufWriter::new(File::create(folder.join(format!("{name}.trace.jsonl")))?);
        let header =
            json!({"format": "trace/1", "scenario": file, "source": "build", "functions": []});
        writeln!(out, "{header}")?;
        for (index, frame) in scenario.frames.iter().enumerate() {
            let state = play(&mut stage, frame)?;
            writeln!(out, r#"{{"frame":{index},"state":{state}}}"#)?;
        }
        out.flush()?;
    }
    Ok(())
}

fn serve(offers: &[String]) -> Result<()> {
    let mut server = Server {
        offers: offers.to_vec(),
        ..Server::default()
    };
    for line in stdin().lines() {
        let reply = server.answer(&line?);
        let reply = reply.unwrap_or_else(|error| json!({"failed": error.to_string()}).to_string());
        stdout().write_all((reply + "\n").as_bytes())?;
    }
    Ok(())
}

impl Server {
    fn answer(&mut self, line: &str) -> Result<String> {
        // The game's BSP trees nest deeper than serde_json goes by default.
        let mut json = serde_json::Deserializer::from_str(line);
        json.disable_recursion_limit();
        let request = Request::deserialize(&mut json)?;
        let stage = self.stage.as_mut().ok_or("nothing is loaded");
        if let Some(frame) = request.step {
            let stage = stage?;
            let state = play(stage, &frame)?;
            let objects = serde_json::to_string(&BTreeMap::from_iter(stage.others()))?;
            Ok(format!(r#"{{"state":{state},"objects":{objects}}}"#))
        } else if let Some(tick) = request.tick {
            let output = stage?.play_line(&tick.try_into()?, &mut ())?;
            Ok(format!(
                r#"{{"motion":{}}}"#,
                serde_json::to_string(&output)?
            ))
        } else if let Some(mut scenario) = request.load {
            self.stage = None;
            let Some(WorldSource::Inline(world)) = scenario.world.take() else {
                return Err("`load` needs the world inside its scenario".into());
            };
            self.stage = Some(set_up(&world, &scenario)?);
            Ok(json!({"ok": true}).to_string())
        } else if let Some(LoadMotion { header, tables }) = request.load_motion {
            if let Some(world) = tables.map(WorldFile::of_a_motion_case) {
                let geometry = Stage::geometry(&world)?;
                self.tables = Some((world, geometry));
            }
            let (world, geometry) = self.tables.as_ref().ok_or("there are no tables")?;
            self.stage = Some(Stage::new(geometry, world, &header.scenario(Vec::new()))?);
            Ok(json!({"ok": true}).to_string())
        } else if request.hello.is_some() {
            Ok(json!({"protocol": "oracle/1", "supports": self.offers}).to_string())
        } else {
            Ok(json!({"unsupported": "this request"}).to_string())
        }
    }
}
