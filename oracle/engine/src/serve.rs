//! The build's end of the protocol.

use std::collections::HashMap;
use std::io::{self, Read, Write};

use asheron_builds::{
    Build, Failure, LANDBLOCK, PROTOCOL, REQUEST_KEYS, Reply, Request, SET_STATE, VECTOR,
};
use asheron_formats::{Case, Layer, Line, Lines, World};
use asheron_scenario::{Scenario, WorldSource};
use serde::de::IgnoredAny;

use crate::physics_build::PhysicsBuild;

/// Answers requests with `build`, as one whose every layer is its own, until `requests` ends.
/// A bad request gets a `failed` reply.
pub fn serve(
    build: &mut PhysicsBuild,
    requests: impl Read + 'static,
    mut replies: impl Write,
) -> io::Result<()> {
    for line in Lines::of_stream(requests) {
        let request = line.map_err(Failure::from).and_then(|line| parse(&line));
        let reply = request.and_then(|request| answer(build, request));
        let mut bytes = serde_json::to_vec(&reply.unwrap_or_else(Reply::from))?;
        bytes.push(b'\n');
        replies.write_all(&bytes)?;
        replies.flush()?;
    }
    Ok(())
}

fn parse(line: &Line) -> Result<Request<'static>, Failure> {
    line.parse().map_err(|error| {
        let keys: HashMap<String, IgnoredAny> = line.parse().unwrap_or_default();
        match Vec::from_iter(keys.keys()).as_slice() {
            [key] if !REQUEST_KEYS.contains(&key.as_str()) => {
                Failure::Unsupported(format!("the request {key:?}"))
            }
            _ => error.into(),
        }
    })
}

fn answer(build: &mut PhysicsBuild, request: Request<'_>) -> Result<Reply, Failure> {
    let mut reply = Reply::default();
    match request {
        // Whatever version is offered, the reply names ours, and the other end decides.
        Request::Hello { .. } => {
            reply.protocol = Some(PROTOCOL.to_owned());
            reply.supports = [SET_STATE, VECTOR, LANDBLOCK].map(str::to_owned).into();
            reply.layers = Some(Layer::ALL.to_vec());
        }
        Request::Load(scenario) => {
            reply.functions = build.load(&case(*scenario)?)?;
            reply.ok = Some(true);
        }
        Request::Step(frame) => {
            let record = build.step(&frame, &[])?;
            reply.state = Some(record.state);
            reply.calls = record.calls;
        }
        Request::SetState(state) => {
            build.replay()?.set_state(&state);
            reply.ok = Some(true);
        }
        Request::Vector { address, input } => reply.out = Some(build.answer(address, &input)?),
        Request::Landblock { id } => reply.registered = Some(build.landblock(id)?),
    }
    Ok(reply)
}

fn case(mut scenario: Scenario) -> Result<Case, Failure> {
    match scenario.world.take() {
        Some(WorldSource::Inline(world)) => Ok(Case::new(scenario, World::new(world)?)),
        _ => Err(Failure::Broken(
            "`load` needs the world inside its scenario".to_owned(),
        )),
    }
}
