//! A build in the oracle's own process.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use asheron_formats::{Case, Layer, Offer, Record, States};
use asheron_physics::quirks::Quirks;
use asheron_scenario::{
    Frame, Hex, MotionHeader, MotionInput, MotionOutput, MotionTable, Scenario, State, WorldFile,
};
use serde_json::Value;

use crate::build::{Build, Failure};
use crate::launcher::Launcher;
use crate::registration::Registration;

/// A port of the client's physics, as the oracle drives it.
///
/// [`Failure::Unsupported`] has the rest of a scenario skipped. After any other failure, or a
/// panic, the value is dropped and the next scenario gets a new one.
pub trait Port {
    /// The layers in which the port's own code runs, as it does in the game.
    fn layers(&self) -> &[Layer];

    /// Replaces all that was loaded, and sets the clock to 0. The world's objects enter first, then
    /// the scenario's, then the mover.
    fn load(&mut self, scenario: &Scenario, world: &WorldFile) -> Result<(), Failure>;

    /// Runs the frame's commands, advances the clock and updates the mover. What the state leaves
    /// out is not compared.
    fn step(&mut self, frame: &Frame) -> Result<State, Failure>;

    /// What it may be sent besides plain scenarios.
    fn offers(&self) -> &[Offer] {
        &[]
    }

    /// Whether it has only the sweep, and so is sent each scenario as frames of `transition_to`.
    fn only_resolves(&self) -> bool {
        false
    }

    /// With [`Offer::Objects`]: after a step, each object of `updated` but the mover, by id.
    fn objects(&self) -> BTreeMap<Hex, State> {
        BTreeMap::new()
    }

    /// With [`Offer::MotionCases`]: makes the object of a motion case, which may use any of the tables.
    fn load_motion(
        &mut self,
        _case: &MotionHeader,
        _tables: &[MotionTable],
    ) -> Result<(), Failure> {
        Err(Failure::Unsupported("motion cases".to_owned()))
    }

    /// Runs a line of that case. What the output leaves out is not compared.
    fn tick(&mut self, _line: &MotionInput) -> Result<MotionOutput, Failure> {
        Err(Failure::Unsupported("motion cases".to_owned()))
    }

    /// Calls the port of the retail function at `address` on a vector's `in`, and returns its `out`.
    fn call(&mut self, _address: Hex, _input: &Value) -> Result<Value, Failure> {
        Err(Failure::Unsupported("function vectors".to_owned()))
    }

    /// Loads a landblock such as `0xA9B40000` from the port's own DAT files, with its neighbours,
    /// and lists what its cells hold.
    fn landblock(&mut self, _id: Hex) -> Result<Vec<Registration>, Failure> {
        Err(Failure::Unsupported("loading a landblock".to_owned()))
    }
}

impl Launcher {
    /// A port in this process. Nothing can end one that hangs.
    pub fn in_process<P: Port + Send + 'static>(
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Arc<Self> {
        let make = Arc::new(make);
        Launcher::new(Vec::new(), Duration::MAX, move |launcher| PortBuild {
            launcher,
            make: make.clone(),
            port: None,
            is_in_a_motion_case: false,
        })
    }
}

struct PortBuild<P> {
    launcher: Arc<Launcher>,
    make: Arc<dyn Fn() -> P + Send + Sync>,
    port: Option<P>,
    is_in_a_motion_case: bool,
}

impl<P: Port> PortBuild<P> {
    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut P) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let ask = AssertUnwindSafe(|| {
            let port = self.port.get_or_insert_with(|| (self.make)());
            self.launcher.saw_layers(port.layers());
            question(port)
        });
        // A port that is built on `physics` must not take on the quirks that are allowed.
        let cause = match Quirks::NONE.run(|| catch_unwind(ask)) {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(Failure::Unsupported(what))) => return Err(Failure::declined(&what)),
            Ok(Err(Failure::Broken(cause))) => format!("the build failed: {cause}"),
            Err(panic) => {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                let message = formatted.or(panic.downcast_ref::<&str>().copied());
                format!("the build panicked: {}", message.unwrap_or("no message"))
            }
        };
        self.port = None;
        Err(Failure::Broken(cause))
    }
}

impl<P: Port + Send> Build for PortBuild<P> {
    fn offers(&mut self, offer: Offer) -> bool {
        self.ask(|port| Ok(port.offers().contains(&offer))) != Ok(false)
    }

    fn only_resolves(&mut self) -> bool {
        self.ask(|port| Ok(port.only_resolves())) == Ok(true)
    }

    fn load(&mut self, case: &Case) -> Result<Vec<String>, Failure> {
        <dyn Build>::require_offers(self, case)?;
        let (scenario, world) = (&case.scenario, &case.world.file);
        self.is_in_a_motion_case = case.is_a_motion_case();
        self.ask(|port| match &scenario.motion_case {
            Some(header) => port.load_motion(header, &world.motion_tables),
            None => port.load(scenario, world),
        })?;
        Ok(Vec::new())
    }

    fn step(&mut self, frame: &Frame, _: &[Frame]) -> Result<Record, Failure> {
        let is_a_tick = self.is_in_a_motion_case;
        let states = self.ask(|port| match is_a_tick {
            true => Ok(port.tick(&frame.into())?.into()),
            false => Ok(States {
                mover: port.step(frame)?,
                others: port.objects(),
                motion: None,
            }),
        })?;
        Ok(Record::new(None, states, None))
    }

    fn answer(&mut self, address: Hex, input: &Value) -> Result<Value, Failure> {
        self.ask(|port| port.call(address, input))
    }

    fn landblock(&mut self, id: Hex) -> Result<Vec<Registration>, Failure> {
        self.ask(|port| port.landblock(id))
    }
}
