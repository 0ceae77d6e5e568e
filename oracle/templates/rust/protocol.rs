//! The build's end of the protocol oracle/1. Your code goes in `my_port.rs`.

use std::io::{self, Write};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::messages::{Frame, Hex, Layer, Mover, Object, Registration, Scenario, State, World};

/// A port of the client's physics, as the oracle drives it.
pub trait Port {
    /// The layers in which the port's own code runs, as it does in the game.
    fn layers(&self) -> &[Layer];

    /// Replaces all that was loaded, and sets the clock to 0.
    fn load(&mut self, scenario: &Scenario) -> Result<(), Failure>;

    /// Runs the frame's commands, advances the clock and updates the mover.
    fn step(&mut self, frame: &Frame) -> Result<State, Failure>;

    /// Calls the port of the retail function at an address, on a vector's `in`.
    fn call(&mut self, _address: Hex, _input: &Value) -> Result<Value, Failure> {
        Err(Failure::Unsupported("function vectors".into()))
    }

    /// Loads a landblock from the port's own DAT files, and lists what its cells hold.
    fn landblock(&mut self, _id: Hex) -> Result<Vec<Registration>, Failure> {
        Err(Failure::Unsupported("loading a landblock".into()))
    }
}

pub enum Failure {
    /// The rest of the scenario is skipped. Within your layers, that keeps a run from passing.
    Unsupported(String),
    /// An error. So is a panic.
    Broken(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Failure::Broken(error.to_string())
    }
}

/// Has one of these fields, or none if it is from a newer oracle.
#[derive(Deserialize)]
struct Request {
    hello: Option<IgnoredAny>,
    load: Option<LoadRequest>,
    step: Option<Frame>,
    vector: Option<VectorRequest>,
    landblock: Option<LandblockRequest>,
}

#[derive(Deserialize)]
struct LoadRequest {
    name: String,
    /// Left out if it is the last one.
    world: Option<World>,
    objects: Vec<Object>,
    mover: Mover,
}

#[derive(Deserialize)]
struct VectorRequest {
    address: Hex,
    r#in: Value,
}

#[derive(Deserialize)]
struct LandblockRequest {
    id: Hex,
}

/// Answers each line of standard input with one line of standard output.
pub fn serve(mut port: impl Port) -> io::Result<()> {
    let mut last = None;
    for line in io::stdin().lines() {
        let reply = answer(&mut port, &mut last, &line?).unwrap_or_else(|failure| match failure {
            Failure::Unsupported(what) => json!({ "unsupported": what }),
            Failure::Broken(cause) => json!({ "failed": cause }),
        });
        // Standard output flushes itself at the end of a line.
        io::stdout().write_all(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}

fn answer(port: &mut impl Port, last: &mut Option<Scenario>, line: &str) -> Result<Value, Failure> {
    // The game's BSP trees nest deeper than serde_json goes by default.
    let mut json = serde_json::Deserializer::from_str(line);
    json.disable_recursion_limit();
    let request = Request::deserialize(&mut json)?;
    if let Some(frame) = request.step {
        Ok(json!({ "state": port.step(&frame)? }))
    } else if let Some(load) = request.load {
        let is_same_world = load.world.is_none();
        let world = load.world.or(last.take().map(|it| it.world));
        port.load(last.insert(Scenario {
            name: load.name,
            world: world.ok_or(Failure::Broken("`load` has no world".into()))?,
            is_same_world,
            objects: load.objects,
            mover: load.mover,
        }))?;
        Ok(json!({ "ok": true }))
    } else if let Some(vector) = request.vector {
        Ok(json!({ "out": port.call(vector.address, &vector.r#in)? }))
    } else if let Some(landblock) = request.landblock {
        Ok(json!({ "registered": port.landblock(landblock.id)? }))
    } else if request.hello.is_some() {
        let supports = ["vector", "landblock", "same_world"];
        Ok(json!({ "protocol": "oracle/1", "supports": supports, "layers": port.layers() }))
    } else {
        Err(Failure::Unsupported("this request".into()))
    }
}
