//! `trace/1`: a header, then the mover's state after each frame and the functions that ran in it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, vec};

use asheron_scenario::{Hex, MotionOutput, State};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, IgnoredAny, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Error, Result};
use crate::lines::{Line, Lines};
use crate::states::States;

const FORMAT: &str = "trace/1";

/// Who produced a result. An earlier one outranks a later one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Provenance {
    /// Recorded from the running client.
    Retail,
    /// The public decompilation, compiled and run.
    Reference,
    /// Our transcription.
    Physics,
    /// Somebody's port.
    #[default]
    Build,
}

impl Provenance {
    /// C# writes an enum's name with a capital.
    pub fn in_any_case<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?.to_ascii_lowercase();
        Provenance::deserialize(name.into_deserializer())
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Header {
    #[schemars(extend("const" = FORMAT))]
    format: String,
    /// The scenario's file name.
    pub scenario: String,
    #[serde(default, deserialize_with = "Provenance::in_any_case")]
    pub source: Provenance,
    #[serde(skip_deserializing)]
    pub client: &'static str,
    /// The functions that this source can report.
    #[serde(default)]
    pub functions: Vec<String>,
}

impl Header {
    /// The header of a trace that `physics` writes.
    pub fn ours(scenario: String, functions: Vec<String>) -> Self {
        Header {
            format: FORMAT.to_owned(),
            scenario,
            source: Provenance::Physics,
            client: "11.4186",
            functions,
        }
    }

    pub fn from_line(line: &Line) -> Result<Self> {
        line.expect_format(FORMAT)?;
        line.parse()
    }
}

/// One frame of a trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "a frame: {\"frame\": N, \"state\": {...}}")]
pub struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<usize>,
    pub state: State,
    /// The other objects that are updated, by id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub objects: BTreeMap<Hex, State>,
    /// In a motion case, in place of those two.
    #[serde(skip)]
    pub motion: Option<Arc<MotionOutput>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<ListedCall>>,
    /// Only a header has one.
    #[serde(skip_serializing)]
    #[schemars(skip)]
    format: Option<IgnoredAny>,
}

impl Record {
    pub fn new(
        frame: Option<usize>,
        states: impl Into<States>,
        calls: Option<Vec<ListedCall>>,
    ) -> Self {
        let states = states.into();
        Record {
            frame,
            state: states.mover,
            objects: states.others,
            motion: states.motion,
            calls,
            format: None,
        }
    }

    pub fn states(&self) -> States {
        States {
            mover: self.state,
            others: self.objects.clone(),
            motion: self.motion.clone(),
        }
    }

    /// As a line of a trace. Being here, it is compiled optimised for every caller.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("it is plain data") + "\n"
    }

    /// Fails unless this can be frame `index` of a source that lists `functions` functions.
    pub fn validated(self, index: usize, functions: usize) -> Result<Self> {
        if let Some(frame) = self.frame.filter(|&frame| frame != index) {
            return Err(Error::new(format_args!(
                "frame {frame} stands where frame {index} should: frames count from 0, with no gaps"
            )));
        }
        match self.calls.iter().flatten().find(|call| call.1 >= functions) {
            Some(ListedCall(_, function, _)) => Err(Error::new(format_args!(
                "a call names function {function}, but \"functions\" lists only {functions}"
            ))),
            None => Ok(self),
        }
    }
}

/// A call's depth, its index into the header's functions, and what it returned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListedCall(pub usize, pub usize, pub Return);

/// The names of the values of a `TransitionState`, from 0.
pub const TRANSITION_STATES: [&str; 5] = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];

/// What a trace says of a call's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(untagged)]
pub enum Return {
    #[strum(to_string = "nothing")]
    Nothing,
    #[strum(to_string = "{0}")]
    Integer(i64),
    /// A `TransitionState`, by name.
    #[strum(to_string = "{0}")]
    Transition(&'static str),
}

impl<'de> Deserialize<'de> for Return {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ReturnVisitor)
    }
}

impl JsonSchema for Return {
    fn schema_name() -> Cow<'static, str> {
        "Return".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "anyOf": [{ "type": ["null", "boolean", "integer"] }, { "enum": TRANSITION_STATES }]
        })
    }
}

struct ReturnVisitor;

impl Visitor<'_> for ReturnVisitor {
    type Value = Return;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = TRANSITION_STATES.join(", ");
        write!(f, "null, an integer or one of {states}")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Return, E> {
        Ok(Return::Nothing)
    }

    fn visit_bool<E: de::Error>(self, answer: bool) -> Result<Return, E> {
        Ok(Return::Integer(answer.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Return, E> {
        Ok(Return::Integer(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Return, E> {
        self.visit_i64(number.try_into().map_err(E::custom)?)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Return, E> {
        let mut names = TRANSITION_STATES.into_iter();
        match names.find(|name| name.eq_ignore_ascii_case(text)) {
            Some(name) => Ok(Return::Transition(name)),
            None => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}

/// The traces of one file, which may hold several, each begun by its header.
#[derive(Default)]
pub struct TraceReader {
    lines: Lines,
    /// Frames that were not read from a trace, each with its line in the file that it came from.
    given: vec::IntoIter<(usize, Record)>,
    last_line: usize,
    frames_read: usize,
    functions: usize,
    source: Provenance,
}

impl TraceReader {
    pub(crate) fn new(lines: Lines) -> Self {
        TraceReader {
            lines,
            ..TraceReader::default()
        }
    }

    /// One that is past the header of its only trace, whose frames are these.
    pub fn of_frames(frames: Vec<(usize, Record)>) -> Self {
        let given = frames.into_iter();
        TraceReader {
            given,
            ..TraceReader::default()
        }
    }

    /// The line of the last header or frame that was read.
    pub fn line(&self) -> usize {
        self.last_line
    }

    /// Moves to the next trace, past whatever is left of this one.
    pub fn next_trace(&mut self) -> Result<Option<Header>> {
        while let Some(line) = self.lines.next().transpose()? {
            if self.last_line == 0 || line.hides_a_header() || matches!(line.format(), Ok(Some(_)))
            {
                let header = Header::from_line(&line)?;
                (self.last_line, self.frames_read) = (line.number, 0);
                (self.functions, self.source) = (header.functions.len(), header.source);
                return Ok(Some(header));
            }
        }
        Ok(None)
    }

    /// The next frame of this trace.
    pub fn next_record(&mut self) -> Result<Option<Record>> {
        if let Some((line, record)) = self.given.next() {
            self.last_line = line;
            return Ok(Some(record));
        }
        // A port's log lines may stand between its frames. One that took a frame's place leaves a gap.
        let is_log =
            |line: &Line| !line.text.trim_start().starts_with('{') && !line.hides_a_header();
        let line = self.lines.find(|line| !line.as_ref().is_ok_and(is_log));
        let Some(line) = line.transpose()? else {
            return Ok(None);
        };
        if !line.text.trim_start().starts_with('{') {
            self.lines.put_back(line);
            return Ok(None);
        }
        let record: Record = line.parse()?;
        if record.format.is_some() {
            self.lines.put_back(line);
            return Ok(None);
        }
        if self.source == Provenance::Build {
            line.check_spelling()?;
        }
        let record = record.validated(self.frames_read, self.functions);
        (self.last_line, self.frames_read) = (line.number, self.frames_read + 1);
        record.map(Some).map_err(|error| error.at_line(line.number))
    }
}
