//! The build's end of the protocol.

use std::collections::HashMap;
use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use asheron_builds::{
    Build, Failure, LANDBLOCK, PROTOCOL, REQUEST_KEYS, Reply, Request, SAME_WORLD, SET_STATE,
    VECTOR,
};
use asheron_formats::{Case, Error, Layer, Line, Lines, Offer, World, world_of_tables};
use asheron_scenario::{Frame, Scenario, WorldSource};
use serde::de::IgnoredAny;

use crate::physics_build::PhysicsBuild;

/// Answers requests with `build`, as one whose every layer is its own, until `requests` ends.
/// A bad request gets a `failed` reply.
pub fn serve(
    build: &mut PhysicsBuild,
    requests: impl Read + 'static,
    mut replies: impl Write,
) -> io::Result<()> {
    answer_all(build, Lines::of_stream(requests), &mut replies)
}

/// Not generic, so that it is compiled optimised for every caller.
fn answer_all(build: &mut PhysicsBuild, lines: Lines, replies: &mut dyn Write) -> io::Result<()> {
    // Even a panic flushes it, so that a crash shows in the frame that has it.
    let mut replies = BufWriter::with_capacity(1 << 16, replies);
    let mut last = Last::default();
    for batch in lines.batches() {
        for line in batch {
            let request = line.map_err(Failure::from).and_then(|line| parse(&line));
            let reply = request.and_then(|request| answer(build, &mut last, request));
            serde_json::to_writer(&mut replies, &reply.unwrap_or_else(Reply::from))?;
            replies.write_all(b"\n")?;
        }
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

/// What a later request may leave out.
#[derive(Default)]
struct Last {
    world: Option<Arc<World>>,
    tables: Option<Arc<World>>,
}

fn answer(
    build: &mut PhysicsBuild,
    last: &mut Last,
    request: Request<'_>,
) -> Result<Reply, Failure> {
    let mut reply = Reply::default();
    match request {
        // Whatever version is offered, the reply names ours, and the other end decides.
        Request::Hello { .. } => {
            reply.protocol = Some(PROTOCOL.to_owned());
            reply.supports = [SET_STATE, VECTOR, LANDBLOCK, SAME_WORLD]
                .map(str::to_owned)
                .into();
            (reply.supports).extend(Offer::ALL.iter().map(Offer::to_string));
            reply.layers = Some(Layer::ALL.to_vec());
        }
        Request::Load(scenario) => {
            reply.functions = build.load(&case(*scenario, &mut last.world)?)?;
            reply.ok = Some(true);
        }
        Request::Step(frame) => {
            let record = build.step(&frame, &[])?;
            reply.state = Some(record.state);
            reply.objects = record.objects;
            reply.calls = record.calls;
        }
        Request::LoadMotion { header, tables } => {
            if let Some(tables) = tables {
                last.tables = None;
                last.tables = Some(world_of_tables(tables.into_owned()).map_err(Error::new)?);
            }
            let world = (last.tables.clone()).ok_or(Error::new("`load_motion` needs `tables`"))?;
            build.load(&Case::new(header.into_owned().scenario(Vec::new()), world))?;
            reply.ok = Some(true);
        }
        Request::Tick(line) => {
            let record = build.step(&Frame::try_from(line).map_err(Error::new)?, &[])?;
            let output = record
                .motion
                .ok_or(Error::new("no motion case is loaded"))?;
            reply.motion = Some(Box::new(Arc::unwrap_or_clone(output)));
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

fn case(mut scenario: Scenario, last: &mut Option<Arc<World>>) -> Result<Case, Failure> {
    let world = match (scenario.world.take(), last.take()) {
        (Some(WorldSource::Inline(world)), _) => World::new(world)?,
        (None, Some(world)) => world,
        _ => {
            let cause = "`load` needs the world inside its scenario";
            return Err(Failure::Broken(cause.to_owned()));
        }
    };
    Ok(Case::new(scenario, last.insert(world).clone()))
}
