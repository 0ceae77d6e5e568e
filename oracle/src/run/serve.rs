//! The build's end of the protocol.

use std::io::{self, Read, Write};

use asheron_scenario::{Scenario, WorldSource};

use super::protocol::{PROTOCOL, Reply, Request, SET_STATE, VECTOR};
use super::{Build, Failure};
use crate::read::{Case, Lines, World};

/// Answers requests with `build` until `requests` ends. A bad request gets a `failed` reply.
pub fn serve(
    build: &mut dyn Build,
    requests: impl Read + 'static,
    mut replies: impl Write,
) -> io::Result<()> {
    for line in Lines::of_stream(requests) {
        let request = line.and_then(|line| line.parse()).map_err(Failure::from);
        let reply = request.and_then(|request| answer(build, request));
        let mut bytes = serde_json::to_vec(&reply.unwrap_or_else(Reply::from))?;
        bytes.push(b'\n');
        replies.write_all(&bytes)?;
        replies.flush()?;
    }
    Ok(())
}

fn answer(build: &mut dyn Build, request: Request<'_>) -> Result<Reply, Failure> {
    let mut reply = Reply::default();
    match request {
        // Whatever version is offered, the reply names ours, and the other end decides.
        Request::Hello { .. } => {
            reply.protocol = Some(PROTOCOL.to_owned());
            reply.supports = vec![SET_STATE.to_owned(), VECTOR.to_owned()];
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
            build.set_state(&state)?;
            reply.ok = Some(true);
        }
        Request::Vector { address, input } => reply.out = Some(build.answer(address, &input)?),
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
