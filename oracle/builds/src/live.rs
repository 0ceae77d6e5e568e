//! `--live`: a running process that speaks the protocol.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use asheron_formats::{Case, Error, Layer, Offer, Record, Result, States, World, words_of};
use asheron_scenario::{Frame, Hex, MotionHeader, Scenario, WorldSource};
use serde_json::Value;

use crate::build::{Build, Failure};
use crate::launcher::Launcher;
use crate::process::Process;
use crate::protocol::{
    LANDBLOCK, PROTOCOL, REPLY_KEYS, RESOLVE_ONLY, Reply, Request, SAME_WORLD, VECTOR,
};
use crate::registration::Registration;

/// Steps are sent in batches of this many, since waiting for each reply costs more than the frame.
const STEPS_AHEAD: usize = 128;

impl Launcher {
    /// A command that speaks the protocol on its standard input and output.
    pub fn live(line: &str, timeout: Duration) -> Result<Arc<Self>> {
        Ok(Launcher::new(words_of(line)?, timeout, LiveBuild::new))
    }
}

pub struct LiveBuild {
    launcher: Arc<Launcher>,
    session: Option<Session>,
    has_said_hello: bool,
    /// Why it did not start when it was asked what it offers. The next request reports that.
    failure: Option<Failure>,
}

struct Session {
    process: Process,
    supports: Vec<String>,
    functions: usize,
    unanswered: usize,
    /// That of the last `load`, if the build took it.
    world: Option<Arc<World>>,
    /// The same for `load_motion`.
    tables: Option<Arc<World>>,
    is_in_a_motion_case: bool,
}

impl Session {
    fn open(launcher: &Arc<Launcher>) -> Result<Self, Failure> {
        let mut session = Session {
            process: Process::start(launcher, None)?,
            supports: Vec::new(),
            functions: 0,
            unanswered: 0,
            world: None,
            tables: None,
            is_in_a_motion_case: false,
        };
        let protocol = PROTOCOL.to_owned();
        let reply = session.ask(Request::Hello { protocol });
        let reply = reply.map_err(|failure| Failure::Broken(format!("on `hello`, {failure}")))?;
        let protocol = reply
            .protocol
            .ok_or_else(|| session.lacks("hello", "protocol"))?;
        if protocol != PROTOCOL {
            let what = format!("speaks {protocol:?}, and this oracle speaks {PROTOCOL:?}");
            return Err(session.process.fail(&what));
        }
        session.supports = reply.supports;
        if let Some(layers) = &reply.layers {
            launcher.saw_layers(layers);
        }
        Ok(session)
    }

    fn send<'a>(&mut self, requests: impl IntoIterator<Item = Request<'a>>) {
        let mut bytes = Vec::new();
        for request in requests {
            serde_json::to_writer(&mut bytes, &request).expect("a request is plain data");
            bytes.push(b'\n');
            self.unanswered += 1;
        }
        self.process.send(bytes);
    }

    fn receive(&mut self) -> Result<Reply, Failure> {
        let line = self.process.expect_record(REPLY_KEYS)?;
        self.unanswered -= 1;
        let reply: Reply = line.parse().map_err(|error| self.refuse(error))?;
        if reply.state.is_some() {
            line.check_spelling().map_err(|error| self.refuse(error))?;
        }
        if reply.motion.is_some() {
            (line.check_motion_spelling("motion")).map_err(|error| self.refuse(error))?;
        }
        match (&reply.unsupported, &reply.failed) {
            (Some(what), _) => Err(Failure::declined(what)),
            (_, Some(cause)) => Err(self.process.fail(&format!("failed: {cause}"))),
            _ => Ok(reply),
        }
    }

    fn ask(&mut self, request: Request<'_>) -> Result<Reply, Failure> {
        self.send([request]);
        self.receive()
    }

    fn supports(&self, name: &str) -> bool {
        self.supports.iter().any(|supported| supported == name)
    }

    fn load(&mut self, case: &Case) -> Result<Reply, Failure> {
        let (given, world) = (&case.scenario, &case.world);
        self.is_in_a_motion_case = case.is_a_motion_case();
        if let Some(header) = &given.motion_case {
            return self.load_motion(header, world);
        }
        let mut scenario = Scenario::new(&given.name, given.mover, Vec::new());
        scenario.about.clone_from(&given.about);
        scenario.objects.clone_from(&given.objects);
        scenario.updated.clone_from(&given.updated);
        let is_the_same = |last: Arc<World>| Arc::ptr_eq(&last, world) || last.file == world.file;
        if !(self.supports(SAME_WORLD) && self.world.take().is_some_and(is_the_same)) {
            let mut file = world.file.clone();
            if !self.supports(&Offer::Keys.to_string()) {
                file.motion_tables.clear();
            }
            scenario.world = Some(WorldSource::Inline(file));
        }
        let reply = self.ask(Request::Load(Box::new(scenario)))?;
        self.world = Some(world.clone());
        Ok(reply)
    }

    fn load_motion(&mut self, header: &MotionHeader, world: &Arc<World>) -> Result<Reply, Failure> {
        let is_new = !(self.tables.take()).is_some_and(|last| Arc::ptr_eq(&last, world));
        let reply = self.ask(Request::LoadMotion {
            header: Cow::Borrowed(header),
            tables: is_new.then(|| Cow::Borrowed(&world.file.motion_tables[..])),
        })?;
        self.tables = Some(world.clone());
        Ok(reply)
    }

    /// Asks what a build need not understand.
    fn ask_if_supported(&mut self, name: &str, request: Request<'_>) -> Result<Reply, Failure> {
        if !self.supports(name) {
            return Err(Failure::not_offered(name));
        }
        self.ask(request)
    }

    fn refuse(&self, error: Error) -> Failure {
        self.process.fail(&format!("sent a bad reply: {error}"))
    }

    fn lacks(&self, request: &str, field: &str) -> Failure {
        let what = format!("answered `{request}` without {field:?}");
        self.process.fail(&what)
    }
}

impl LiveBuild {
    pub fn new(launcher: Arc<Launcher>) -> Self {
        LiveBuild {
            launcher,
            session: None,
            has_said_hello: false,
            failure: None,
        }
    }

    /// Starts the build, and returns the layers that it declares.
    pub fn hello(&mut self) -> Result<Option<Vec<Layer>>, Failure> {
        self.talk(|_| Ok(()))?;
        Ok(self.launcher.layers())
    }

    /// Sends what a newer oracle might. Fails unless the build answers `unsupported`.
    pub fn try_unknown_request(&mut self) -> Result<(), Failure> {
        self.drop_steps_ahead();
        self.talk(|session| {
            session.process.send(b"{\"no_such_request\":{}}\n".into());
            session.unanswered += 1;
            match session.receive() {
                Ok(_) => Err(session.lacks("no_such_request", "unsupported")),
                Err(Failure::Unsupported(_)) => Ok(()),
                Err(broken) => Err(broken),
            }
        })
    }

    /// Reads past the replies to steps that are no longer wanted. A crash among them belongs to a
    /// scenario that was given up, and not to the next one.
    fn drop_steps_ahead(&mut self) {
        self.session.take_if(|session| {
            (0..session.unanswered).any(|_| matches!(session.receive(), Err(Failure::Broken(_))))
        });
    }

    /// Runs `exchange` in the session. One that breaks is dropped, and the next use starts another.
    fn talk<T>(
        &mut self,
        exchange: impl FnOnce(&mut Session) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut session = match self.session.take() {
            Some(session) => session,
            None => Session::open(&self.launcher).inspect_err(|_| {
                if !self.has_said_hello {
                    self.launcher.give_up("did not answer `hello`".to_owned());
                }
            })?,
        };
        self.has_said_hello = true;
        let result = exchange(&mut session);
        if !matches!(result, Err(Failure::Broken(_))) {
            self.session = Some(session);
        }
        result
    }

    /// Whether its `supports` has this name. `None` if it would not start.
    fn lists(&mut self, name: &str) -> Option<bool> {
        if self.session.is_none() && self.failure.is_none() {
            self.failure = self.hello().err();
        }
        self.session.as_ref().map(|it| it.supports(name))
    }
}

impl Build for LiveBuild {
    fn offers(&mut self, offer: Offer) -> bool {
        self.lists(&offer.to_string()) != Some(false)
    }

    fn only_resolves(&mut self) -> bool {
        self.lists(RESOLVE_ONLY) == Some(true)
    }

    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure> {
        self.drop_steps_ahead();
        <dyn Build>::require_offers(self, case)?;
        self.talk(|session| {
            let reply = session.load(case)?;
            if reply.ok != Some(true) {
                return Err(session.lacks("load", "ok"));
            }
            session.functions = reply.functions.len();
            Ok(reply.functions)
        })
    }

    fn step(&mut self, frame: &Frame, ahead: &[Frame]) -> Result<Record, Failure> {
        self.talk(|session| {
            if session.unanswered == 0 {
                let frames = std::iter::once(frame).chain(ahead).take(STEPS_AHEAD);
                let is_a_tick = session.is_in_a_motion_case;
                session.send(frames.map(|frame| match is_a_tick {
                    true => Request::Tick(frame.into()),
                    false => Request::Step(Cow::Borrowed(frame)),
                }));
            }
            let reply = session.receive()?;
            if session.is_in_a_motion_case {
                let output = reply
                    .motion
                    .ok_or_else(|| session.lacks("tick", "motion"))?;
                return Ok(Record::new(None, *output, None));
            }
            let states = States {
                mover: reply.state.ok_or_else(|| session.lacks("step", "state"))?,
                others: reply.objects,
                motion: None,
            };
            let record = Record::new(None, states, reply.calls);
            record
                .validated(0, session.functions)
                .map_err(|error| session.refuse(error))
        })
    }

    fn finish(&mut self) -> Result<(), Failure> {
        self.launcher.saw_success();
        Ok(())
    }

    fn answer(&mut self, address: Hex, input: &Value) -> Result<Value, Failure> {
        self.drop_steps_ahead();
        self.talk(|session| {
            let input = Cow::Borrowed(input);
            let reply = session.ask_if_supported(VECTOR, Request::Vector { address, input })?;
            reply.out.ok_or_else(|| session.lacks(VECTOR, "out"))
        })
    }

    fn landblock(&mut self, id: Hex) -> Result<Vec<Registration>, Failure> {
        self.drop_steps_ahead();
        self.talk(|session| {
            // A build may load it in place of the world that it had.
            session.world = None;
            let reply = session.ask_if_supported(LANDBLOCK, Request::Landblock { id })?;
            reply
                .registered
                .ok_or_else(|| session.lacks(LANDBLOCK, "registered"))
        })
    }
}
