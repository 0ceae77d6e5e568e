//! A port in Rust, with the oracle inside its own tests.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use asheron_oracle::adapter::scenario::{Frame, Hex, Scenario, Stage, State, WorldFile};
use asheron_oracle::adapter::{Conformance, Failure, Layer, Port, Registration};
use asheron_physics::CellId;
use asheron_physics::quirks::{Quirk, Quirks};
use serde_json::json;

use crate::support::*;

const TOWN: Hex = Hex(0xE0D6_0000);
/// The setup of the one object there that has four solid parts.
const FOUR_PARTS: Hex = Hex(0x0200_0201);

#[derive(Default)]
struct TestPort {
    stage: Option<Stage>,
    quirks: Quirks,
    panics_in: &'static str,
    declines: &'static str,
    registered: Vec<Registration>,
}

impl Port for TestPort {
    fn layers(&self) -> &[Layer] {
        &[Layer::Object, Layer::Transition]
    }

    fn load(&mut self, scenario: &Scenario, world: &WorldFile) -> Result<(), Failure> {
        assert_ne!(scenario.name, self.panics_in, "out of cheese");
        if scenario.name == self.declines {
            return Err(Failure::Unsupported("falling".to_owned()));
        }
        let geometry = Stage::geometry(world).unwrap();
        self.stage = Some(Stage::new(&geometry, world, scenario).unwrap());
        Ok(())
    }

    fn step(&mut self, frame: &Frame) -> Result<State, Failure> {
        let stage = self.stage.as_mut().unwrap();
        self.quirks.run(|| stage.play(frame)).unwrap();
        Ok(stage.state())
    }

    fn landblock(&mut self, _: Hex) -> Result<Vec<Registration>, Failure> {
        Ok(self.registered.clone())
    }
}

fn trace(name: &str) -> PathBuf {
    workspace().join(format!("corpus/data/scenarios/{name}.trace.jsonl.gz"))
}

pub fn panic_of(test: impl FnOnce()) -> String {
    let panic = catch_unwind(AssertUnwindSafe(test)).unwrap_err();
    *panic.downcast().unwrap()
}

#[test]
fn a_sound_port_passes_and_its_layers_are_reported() {
    let conformance = Conformance::of(TestPort::default).input(trace("ledge-01"));
    conformance.assert();
    let result = conformance.run();
    assert_eq!(
        result["summary"]["exact"],
        core_case("ledge-01").scenario.frames.len()
    );
    assert_eq!(result["layers"], json!(["transition", "object"]));
}

#[test]
fn a_bug_fails_the_test_unless_it_is_allowed() {
    let faulty = || TestPort {
        quirks: Quirks::from_iter([Quirk::AceMaxQuantum]),
        ..TestPort::default()
    };
    let conformance = Conformance::of(faulty).input(trace("hitch-02"));
    assert!(panic_of(|| conformance.assert()).contains("CPhysicsObj::update_object"));
    conformance.allow("ace-max-quantum").assert();

    let sound = Conformance::of(TestPort::default).input(trace("hitch-02"));
    let result = sound.allow("ace-max-quantum").run();
    assert_eq!(result["inputs"][0]["verdict"], "diverged");
}

#[test]
fn a_panic_costs_only_its_own_scenario() {
    let fragile = || TestPort {
        panics_in: "fall-01",
        ..TestPort::default()
    };
    let conformance = Conformance::of(fragile).input(trace("fall-01"));
    let conformance = conformance.input(trace("fall-02"));
    assert_eq!(conformance.run()["inputs"][1]["verdict"], "conforms");
    assert!(panic_of(|| conformance.assert()).contains("out of cheese"));
}

#[test]
fn a_skip_fails_the_test_unless_it_is_allowed_and_no_vector_is_one() {
    let partial = || TestPort {
        declines: "fall-01",
        ..TestPort::default()
    };
    let vectors = workspace().join("corpus/data/vectors/Frame.cache.jsonl.gz");
    let conformance = Conformance::of(partial)
        .input(trace("fall-02"))
        .input(vectors);
    conformance.assert();
    let conformance = conformance.input(trace("fall-01"));
    assert!(panic_of(|| conformance.assert()).contains("incomplete"));
    conformance.allow_skips().assert();
}

#[test]
fn checking_nothing_fails_the_test() {
    let vectors = workspace().join("corpus/data/vectors");
    let conformance = Conformance::of(TestPort::default).input(vectors);
    assert!(panic_of(|| conformance.assert()).contains("nothing was checked"));
}

/// What a sound loader lists for the town, made from the world file and not from the DAT files.
fn town() -> Vec<Registration> {
    let file: WorldFile = serde_json::from_str(&bundled("dat/outdoors.world.json")).unwrap();
    let (world, handles) = Stage::populate(&Stage::geometry(&file).unwrap(), &file).unwrap();
    let mut list = Vec::new();
    for cell in (1..=64).chain(0x100..0x103).map(|index| TOWN.0 | index) {
        for (object, handle) in file.objects.iter().zip(&handles) {
            if world.objects_in(CellId(cell)).contains(handle) {
                let origin = object.position.origin;
                list.push(Registration::new(Hex(cell), object.setup, origin));
            }
        }
    }
    list
}

#[test]
fn a_loader_is_held_to_retail_by_object_and_by_part() {
    let sandbox = with_dat();
    let assert_cells = |registered: Vec<Registration>| {
        let port = move || TestPort {
            registered: registered.clone(),
            ..TestPort::default()
        };
        Conformance::of(port).assert_cells(sandbox.path("game"), TOWN);
    };
    let by_parts = |parts: &[usize]| {
        let (wholes, mut list): (Vec<_>, Vec<_>) =
            town().into_iter().partition(|it| it.setup == FOUR_PARTS);
        for mut entry in wholes {
            list.extend(parts.iter().map(|&part| {
                entry.part = Some(part);
                entry
            }));
        }
        list
    };
    let and = |entry| [town(), vec![entry]].concat();
    let far_cell = Hex(TOWN.0 | 1);

    assert_cells(by_parts(&[0, 1, 2, 3]));
    let unknown = and(Registration::new(far_cell, Hex(0x0200_0777), [1.0; 3]));
    assert!(panic_of(|| assert_cells(unknown.clone())).contains("incomplete"));
    let port = move || TestPort {
        registered: unknown.clone(),
        ..TestPort::default()
    };
    (Conformance::of(port).allow_skips()).assert_cells(sandbox.path("game"), TOWN);

    assert!(panic_of(|| assert_cells(by_parts(&[0, 3]))).contains("parts in no cell: 1, 2"));
    let mut astray = *town().iter().find(|it| it.setup == FOUR_PARTS).unwrap();
    astray.cell = far_cell;
    assert!(panic_of(|| assert_cells(and(astray))).contains("wrongly in: 0xE0D60001"));
    assert!(panic_of(|| assert_cells(Vec::new())).contains("9 of 9"));
}
