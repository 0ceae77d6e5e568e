//! Reading `result/1` and `hunt/1` back: the parts that a report needs.

use asheron_formats::{Error, Provenance, Result, Source};
use asheron_results::hunt;
use asheron_results::picture::Picture;
use asheron_results::{
    Confidence, Counts, Example, FrameResults, FunctionCounts, Subject, Suspect, Symptom, Tolerance,
};
use asheron_scenario::Hex;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::result::WrittenResult;

/// No run counts so many frames, and sums of smaller numbers cannot overflow.
const MAX_COUNT: usize = u32::MAX as usize;

/// What `diff` or `hunt` printed.
pub enum Saved {
    Diff(Box<SavedDiff>),
    Hunt(Box<hunt::Report>),
}

#[derive(Deserialize)]
pub struct SavedDiff {
    pub inputs: Vec<SavedInput>,
    pub causes: Vec<SavedCause>,
    pub unexplained: u32,
    pub errors: Vec<Error>,
    pub notes: Vec<String>,
    pub tolerance: Option<Tolerance>,
    pub lockstep: bool,
    /// The only layers that are the build's own.
    #[serde(default)]
    pub layers: Option<Vec<String>>,
    pub build: Option<String>,
    pub options: Vec<String>,
    pub functions: FunctionCounts,
    pub exhibits: Vec<Picture>,
}

#[derive(Deserialize)]
pub struct SavedInput {
    pub name: String,
    pub checks: Vec<SavedCheck>,
}

#[derive(Deserialize)]
pub struct SavedCheck {
    #[serde(flatten)]
    pub subject: Subject,
    pub expected: Provenance,
    pub actual: Provenance,
    pub summary: Counts,
    pub skip_reason: Option<String>,
    #[serde(default)]
    pub symptoms: Vec<Symptom>,
    pub notes: Vec<String>,
    pub ledger: FrameResults,
}

#[derive(Deserialize)]
pub struct SavedCause {
    pub frames: u32,
    pub scenarios: Vec<String>,
    pub fields: Vec<String>,
    pub largest_error: Option<f64>,
    pub confidence: Confidence,
    pub why: String,
    pub example: Example,
    pub suspects: Vec<Suspect>,
}

/// What must be equal for two checks to be of the same thing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckKey<'a> {
    pub name: &'a str,
    pub address: Option<Hex>,
    pub fingerprint: &'a str,
}

impl SavedCheck {
    pub fn key(&self) -> CheckKey<'_> {
        CheckKey {
            name: self.subject.name(),
            address: match self.subject {
                Subject::Vectors { address, .. } => Some(address),
                _ => None,
            },
            fingerprint: &self.ledger.fingerprint,
        }
    }
}

impl SavedDiff {
    /// As it would be read back, so that a report is the same whether or not it was saved first.
    pub fn of(result: &WrittenResult) -> Result<Self> {
        parse(&serde_json::to_string(result).map_err(Error::new)?)
    }

    /// Each with its input's name.
    pub fn checks(&self) -> impl Iterator<Item = (&str, &SavedCheck)> {
        let inputs = self.inputs.iter();
        inputs.flat_map(|input| input.checks.iter().map(|check| (&*input.name, check)))
    }

    /// The quirks of `--allow`.
    pub fn allowed(&self) -> Option<&String> {
        let mut words = self.options.iter();
        words.find(|word| *word == "--allow").and(words.next())
    }

    fn validate(self) -> Result<Self> {
        let is_absurd = |(_, check): (&str, &SavedCheck)| {
            let it = check.summary;
            let counts = [it.exact, it.close, it.rounding, it.diverged, it.skipped];
            let frames = check.ledger.diverged.iter().map(|miss| miss.frame);
            counts.into_iter().chain(frames).any(|n| n > MAX_COUNT)
        };
        if self.checks().any(is_absurd) {
            return Err(Error::new("a check counts more frames than a run can have"));
        }
        let is_in_order = |(_, check): (&str, &SavedCheck)| {
            (check.ledger.diverged).is_sorted_by(|a, b| a.frame < b.frame)
        };
        if !self.checks().all(is_in_order) {
            return Err(Error::new("a ledger's diverged frames are out of order"));
        }
        if self.causes.iter().any(|cause| cause.suspects.is_empty()) {
            return Err(Error::new("a cause has no suspect"));
        }
        Ok(self)
    }
}

impl Saved {
    pub fn read(source: &Source) -> Result<Self> {
        Saved::parse(&source.read_document()?).map_err(|error| error.in_file(source))
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "what `diff` or `hunt` prints with --format json")]
        struct Head {
            format: Option<String>,
        }
        const EXPECTED: &str = "give what `diff` or `hunt` prints with --format json";
        // A trace has more documents after its header, and is best refused by that.
        let head = serde_json::Deserializer::from_str(text).into_iter().next();
        let head = head.ok_or_else(|| Error::new(format_args!("the file is empty: {EXPECTED}")))?;
        let head: Head = head.map_err(|error| Error::json(&error, 1))?;
        match head.format.as_deref() {
            Some("result/1") => Ok(Saved::Diff(Box::new(parse::<SavedDiff>(text)?.validate()?))),
            Some("hunt/1") => Ok(Saved::Hunt(parse(text)?)),
            Some(newer) if newer.starts_with("result/") || newer.starts_with("hunt/") => {
                Err(Error::new(format_args!(
                    "the format {newer:?} needs a newer oracle: this one reads \"result/1\" and \"hunt/1\""
                )))
            }
            Some(other) => Err(Error::new(format_args!(
                "the format is {other:?}: {EXPECTED}"
            ))),
            None => Err(Error::new(format_args!("it has no \"format\": {EXPECTED}"))),
        }
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::json(&error, 1))
}
