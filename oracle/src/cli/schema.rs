use asheron_builds::{Reply, Request};
use asheron_formats::{Header, Record, Result, Vector, VectorHeader};
use asheron_report::Report;
use asheron_results::DiffResult;
use asheron_results::hunt::HuntResult;
use asheron_scenario::{MotionHeader, MotionLine, MotionTable, Scenario, WorldFile};
use clap::ValueEnum;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::output::{Status, print_json};
use super::project::{self, AcceptedFile};

/// Print the JSON Schema of one of the formats
#[derive(clap::Args)]
#[command(after_help = "Example:
  oracle schema trace   to check what your build writes, or to generate its types")]
pub struct Args {
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// NAME.scenario.json
    Scenario,
    /// NAME.world.json
    World,
    /// One line of NAME.trace.jsonl
    Trace,
    /// One line of a file of function vectors
    Vectors,
    /// One line of a motion case
    Motion,
    /// A motion table
    MotionTable,
    /// One line that the oracle sends to a live build
    Request,
    /// One line that the build answers
    Reply,
    /// What `diff --format json` prints
    Result,
    /// What `hunt --format json` prints, and hunt.json
    Hunt,
    /// report.json
    Report,
    /// oracle.toml
    Config,
    /// oracle-accepted.toml
    Accepted,
}

impl Args {
    /// Each schema comes from the types that read or write its format.
    pub(super) fn run(self, command: &clap::Command) -> Result<Status> {
        print_json(&match self.format {
            Format::Scenario => read::<Scenario>(),
            Format::World => read::<WorldFile>(),
            Format::Trace => header_or::<Header, Record>("A line of trace/1"),
            Format::Vectors => header_or::<VectorHeader, Vector>("A line of vectors/1"),
            Format::Motion => header_or::<MotionHeader, MotionLine>("A line of motion/1"),
            Format::MotionTable => read::<MotionTable>(),
            Format::Request => read::<Request>(),
            Format::Reply => read::<Reply>(),
            Format::Result => written::<DiffResult>(),
            Format::Hunt => written::<HuntResult>(),
            Format::Report => written::<Report>(),
            Format::Config => project::schema(command)
                .try_into()
                .expect("it is an object"),
            Format::Accepted => read::<AcceptedFile>(),
        })?;
        Ok(Status::Clean)
    }
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12()
}

fn read<T: JsonSchema>() -> Schema {
    settings().into_generator().into_root_schema_for::<T>()
}

/// Of a type whose name is the value of its `format`, which the derived schema leaves out.
fn written<T: JsonSchema>() -> Schema {
    let mut schema = settings()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("format".to_owned(), json!({ "const": T::schema_name() }));
    }
    schema
}

/// A line is a header if it names a format.
fn header_or<Head: JsonSchema, Body: JsonSchema>(title: &str) -> Schema {
    let mut generator = settings().into_generator();
    let (head, body) = (
        generator.subschema_for::<Head>(),
        generator.subschema_for::<Body>(),
    );
    schemars::json_schema!({
        "$schema": settings().meta_schema,
        "title": title,
        "if": { "required": ["format"] },
        "then": head,
        "else": body,
        "$defs": generator.take_definitions(true),
    })
}
