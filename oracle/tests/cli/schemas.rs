//! The schemas, held by another validator to what the oracle reads and writes.

use std::fs::File;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::{Value, json};

use crate::support::*;

pub struct Validator(Schemas, SchemaIndex);

impl Validator {
    fn of(format: &str) -> Self {
        let printed = Sandbox::new().oracle(&["schema", format]).expect(0, &[]);
        Validator::new(&printed.stdout)
    }

    pub fn new(schema: &str) -> Self {
        let schema = serde_json::from_str(schema).unwrap();
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        compiler.add_resource("urn:format", schema).unwrap();
        let index = compiler.compile("urn:format", &mut schemas).unwrap();
        Validator(schemas, index)
    }

    #[track_caller]
    pub fn accepts<'a>(&self, values: impl IntoIterator<Item = &'a Value>) {
        let validate = |value| {
            self.0
                .validate(value, self.1)
                .unwrap_or_else(|error| panic!("{error:#}"))
        };
        assert!(values.into_iter().map(validate).count() > 0);
    }

    /// `value`, once what `pointer` names is `wrong`.
    #[track_caller]
    pub fn refuses(&self, value: &Value, pointer: &str, wrong: Value) {
        let mut value = value.clone();
        *value.pointer_mut(pointer).unwrap() = wrong;
        assert!(self.0.validate(&value, self.1).is_err(), "{pointer}");
    }
}

/// Every seventh, which keeps an unoptimised validator quick.
fn some_bundled(ending: &str) -> impl Iterator<Item = String> {
    let paths = asheron_corpus::files()
        .into_iter()
        .map(|(path, _)| path.to_str().unwrap());
    paths
        .filter(move |path| path.ends_with(ending))
        .step_by(7)
        .map(bundled)
}

#[test]
fn scenarios_and_worlds_fit_their_schemas() {
    for (format, ending) in [("scenario", ".scenario.json"), ("world", ".world.json")] {
        let parse = |text: String| serde_json::from_str(&text).unwrap();
        Validator::of(format).accepts(&some_bundled(ending).map(parse).collect::<Vec<Value>>());
    }
    let (schema, sound) = (Validator::of("scenario"), scenario("room-01"));
    schema.accepts([&sound]);
    schema.refuses(&sound, "/format", "scenario/2".into());
    schema.refuses(&sound, "/mover/id", 7.into());
    schema.refuses(&sound, "/frames/0", json!({"dt": 0.1, "jump": 1}));
    schema.refuses(&sound, "/world/cells/0/vertices/0", json!([1, 2]));
}

#[test]
fn traces_and_vectors_fit_their_schemas() {
    let (schema, trace) = (Validator::of("trace"), reference_trace("ledge-01"));
    schema.accepts(&trace);
    schema.accepts([&json!({"state": {"m_velocityVector": [0, "NaN", null]}})]);
    schema.refuses(&trace[0], "/format", "vectors/1".into());
    schema.refuses(&trace[1], "/state/m_position/origin", "here".into());
    schema.refuses(&trace[1], "/calls/0/2", "MAYBE".into());

    let printed = Sandbox::new().oracle(&["vectors", "Frame::grotate", "--count", "3"]);
    let (schema, vectors) = (Validator::of("vectors"), parse_lines(&printed.stdout));
    schema.accepts(&vectors);
    schema.refuses(&vectors[0], "/address", 5.into());
    schema.refuses(&vectors[1], "/out", 5.into());
}

#[test]
#[ignore = "slow: two blames and a hunt"]
fn results_and_reports_fit_their_schemas() {
    let sandbox = Sandbox::new();
    let traced = sandbox.oracle(&["run", "kerb-01", "--quirk", "holtburger-no-step-up"]);
    sandbox.write("t.trace.jsonl", traced.stdout);
    sandbox.write(
        "before.json",
        sandbox.diff(&["t.trace.jsonl"], 1).to_string(),
    );
    let arguments = [
        "t.trace.jsonl",
        "absent",
        "--baseline",
        "before.json",
        "--partial",
        "--report",
        "out",
    ];
    sandbox.write("result.json", sandbox.diff(&arguments, 2).to_string());
    let hunt = [
        "hunt",
        "fsf",
        "--quirk",
        "acdream-no-fsf",
        "--first",
        "-o",
        "out",
    ];
    sandbox.oracle(&hunt).expect(1, &[]);
    for (format, file, number) in [
        (
            "result",
            "result.json",
            "/inputs/0/checks/0/divergence/earlier/checked",
        ),
        (
            "report",
            "out/report.json",
            "/builds/0/causes/0/exhibit/key_frame",
        ),
        ("hunt", "out/hunt.json", "/findings/0/frame"),
    ] {
        let written: Value =
            serde_json::from_reader(File::open(sandbox.path(file)).unwrap()).unwrap();
        let schema = Validator::of(format);
        schema.accepts([&written]);
        schema.refuses(&written, number, "many".into());
        schema.refuses(&written, "/format", "trace/1".into());
    }
}

#[test]
fn a_conversation_fits_the_protocols_schemas() {
    let requests = [
        json!({"hello": {"protocol": "oracle/1"}}),
        json!({"load": scenario("ledge-01")}),
        json!({"set_state": {"m_velocityVector": [0, 4, 4]}}),
        json!({"step": {"dt": 0.1, "root_velocity": [0, 4, 0]}}),
        json!({"landblock": {"id": "0xA9B40000"}}),
    ];
    let schema = Validator::of("request");
    schema.accepts(&requests);
    schema.refuses(&requests[3], "/step/dt", "soon".into());

    let sandbox = Sandbox::new();
    sandbox.write("requests", join_lines(&requests));
    let served = sandbox.oracle_reading(File::open(sandbox.path("requests")).unwrap(), &["serve"]);
    let (schema, replies) = (Validator::of("reply"), parse_lines(&served.stdout));
    schema.accepts(&replies);
    schema.refuses(&replies[3], "/state", 1.into());
}
