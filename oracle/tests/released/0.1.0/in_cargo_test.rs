//! Every name and signature that the docs of 0.1.0 give for a port's own tests.

use std::path::Path;

use asheron_oracle::adapter::scenario::{Frame, Hex, Scenario, State, WorldFile};
use asheron_oracle::adapter::{Conformance, Failure, Layer, Port, Registration};
use serde_json::Value;

/// It never moves.
#[derive(Default)]
struct MyPort(State);

impl Port for MyPort {
    fn layers(&self) -> &[Layer] {
        &[
            Layer::Math,
            Layer::Shapes,
            Layer::Cells,
            Layer::Transition,
            Layer::Object,
            Layer::Motion,
        ]
    }

    fn load(&mut self, scenario: &Scenario, _: &WorldFile) -> Result<(), Failure> {
        self.0.position.origin = Some(scenario.mover.position.origin);
        Ok(())
    }

    fn step(&mut self, frame: &Frame) -> Result<State, Failure> {
        match frame.dt < 0.0 {
            true => Err(Failure::Broken("time runs backwards".to_owned())),
            false => Ok(self.0),
        }
    }

    fn call(&mut self, _: Hex, _: &Value) -> Result<Value, Failure> {
        Err(Failure::Unsupported("vectors".to_owned()))
    }

    fn landblock(&mut self, id: Hex) -> Result<Vec<Registration>, Failure> {
        Ok(vec![Registration::new(
            Hex(id.0 | 1),
            Hex(0x0200_0001),
            [0.0; 3],
        )])
    }
}

pub fn result(input: &Path) -> Value {
    Conformance::of(MyPort::default).input(input).run()
}

pub fn behaves_like_retail(input: &Path) {
    Conformance::of(MyPort::default)
        .input(input)
        .allow("ace-max-quantum")
        .assert();
}

pub fn loads_a_town_like_retail(dat: &str) {
    Conformance::of(MyPort::default).assert_cells(dat, Hex(0xE0D6_0000));
}
