//! The build's end of the protocol oracle/1. Your code goes in `my_port.rs`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::messages::{Frame, Hex, Layer, Mover, Object, Registration, Scenario, State, World};
use crate::motion::{Command, MotionCase, MotionInput, MotionOutput, MotionTable, Offer};

/// A port of the client's physics, as the oracle drives it.
pub trait Port {
    /// The layers in which the port's own code runs, as it does in the game.
    fn layers(&self) -> &[Layer];

    /// Replaces all that was loaded, and sets the clock to 0.
    fn load(&mut self, scenario: &Scenario) -> Result<(), Failure>;

    /// Runs the frame's commands, advances the clock and updates the mover.
    fn step(&mut self, frame: &Frame) -> Result<State, Failure>;

    /// What it may be sent besides plain scenarios.
    fn offers(&self) -> &[Offer] {
        &[]
    }

    /// Whether it has only the sweep, and so is sent each scenario as frames of `transition_to`.
    fn only_resolves(&self) -> bool {
        false
    }

    /// With `Keys` or `Objects`: `step`, with commands that run after the frame's own.
    fn step_with(&mut self, frame: &Frame, commands: &[Command]) -> Result<State, Failure> {
        match commands {
            [] => self.step(frame),
            _ => Err(Failure::Unsupported("commands".into())),
        }
    }

    /// With `Objects`: after a step, each object of `updated` but the mover, by id.
    fn objects(&self) -> BTreeMap<Hex, State> {
        BTreeMap::new()
    }

    /// After a step, the `PhysicsState` bits of one of those objects, or with no id the mover's.
    fn state_bits(&self, _id: Option<Hex>) -> Option<Hex> {
        None
    }

    /// With `MotionCases`: makes the object of a case, which may use any of the tables.
    fn load_motion(&mut self, _case: &MotionCase, _tables: &[MotionTable]) -> Result<(), Failure> {
        Err(Failure::Unsupported("motion cases".into()))
    }

    /// Runs a line of that case.
    fn tick(&mut self, _line: &MotionInput) -> Result<MotionOutput, Failure> {
        Err(Failure::Unsupported("motion cases".into()))
    }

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
    step: Option<StepRequest>,
    load_motion: Option<LoadMotionRequest>,
    tick: Option<MotionInput>,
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
    #[serde(default)]
    updated: Vec<Hex>,
}

#[derive(Deserialize)]
struct StepRequest {
    #[serde(flatten)]
    frame: Frame,
    #[serde(default)]
    commands: Vec<Command>,
}

#[derive(Deserialize)]
struct LoadMotionRequest {
    header: MotionCase,
    /// Left out if they are the last ones.
    tables: Option<Vec<MotionTable>>,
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

/// What a later request may leave out.
#[derive(Default)]
struct Last {
    scenario: Option<Scenario>,
    tables: Vec<MotionTable>,
}

/// Answers each line of standard input with one line of standard output.
pub fn serve(mut port: impl Port) -> io::Result<()> {
    let mut last = Last::default();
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

fn answer(port: &mut impl Port, last: &mut Last, line: &str) -> Result<Value, Failure> {
    // The game's BSP trees nest deeper than serde_json goes by default.
    let mut json = serde_json::Deserializer::from_str(line);
    json.disable_recursion_limit();
    let request = Request::deserialize(&mut json)?;
    if let Some(step) = request.step {
        let mover = port.step_with(&step.frame, &step.commands)?;
        let mut reply = json!({ "state": with_bits(mover, port.state_bits(None)) });
        for (id, state) in port.objects() {
            reply["objects"][String::from(id)] = with_bits(state, port.state_bits(Some(id)));
        }
        Ok(reply)
    } else if let Some(line) = request.tick {
        Ok(json!({ "motion": port.tick(&line)? }))
    } else if let Some(load) = request.load_motion {
        if let Some(tables) = load.tables {
            last.tables = tables;
        }
        port.load_motion(&load.header, &last.tables)?;
        Ok(json!({ "ok": true }))
    } else if let Some(load) = request.load {
        let is_same_world = load.world.is_none();
        let world = load.world.or(last.scenario.take().map(|it| it.world));
        port.load(last.scenario.insert(Scenario {
            name: load.name,
            world: world.ok_or(Failure::Broken("`load` has no world".into()))?,
            is_same_world,
            objects: load.objects,
            mover: load.mover,
            updated: load.updated,
        }))?;
        Ok(json!({ "ok": true }))
    } else if let Some(vector) = request.vector {
        Ok(json!({ "out": port.call(vector.address, &vector.r#in)? }))
    } else if let Some(landblock) = request.landblock {
        Ok(json!({ "registered": port.landblock(landblock.id)? }))
    } else if request.hello.is_some() {
        let mut supports = vec![json!("vector"), json!("landblock"), json!("same_world")];
        supports.extend(port.offers().iter().map(|offer| json!(offer)));
        supports.extend(port.only_resolves().then(|| json!("resolve_only")));
        Ok(json!({ "protocol": "oracle/1", "supports": supports, "layers": port.layers() }))
    } else {
        Err(Failure::Unsupported("this request".into()))
    }
}

fn with_bits(state: State, bits: Option<Hex>) -> Value {
    let mut state = json!(state);
    if let Some(bits) = bits {
        state["state"] = json!(bits);
    }
    state
}
