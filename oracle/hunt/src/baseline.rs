//! The causes that an earlier `hunt` or `diff` already named.

use std::collections::HashSet;

use asheron_formats::{Error, Result, Source};
use asheron_results::hunt::{Finding, Report, Standing};
use serde_json::Value;

#[derive(Default)]
pub struct Baseline {
    causes: HashSet<String>,
}

impl Baseline {
    /// Reads a `hunt/1` or a `result/1`.
    pub fn read(source: &Source) -> Result<Self> {
        let text = source.read_document()?;
        let malformed = |error| Error::json(&error, 1).in_file(source);
        let document: Value = serde_json::from_str(&text).map_err(malformed)?;
        let causes = match document["format"].as_str() {
            Some("hunt/1") => {
                let report: Report = serde_json::from_str(&text).map_err(malformed)?;
                let open =
                    |it: &&Finding| matches!(it.standing, Standing::New | Standing::Baseline);
                report.findings.iter().filter(open).map(identity).collect()
            }
            Some("result/1") => {
                let inputs = document["inputs"].as_array().into_iter().flatten();
                let likeliest = inputs.map(|input| &input["suspects"][0]);
                let overall = document["suspects"].as_array().into_iter().flatten();
                let quirks = overall.filter(|suspect| suspect["quirk"].is_string());
                likeliest.chain(quirks).filter_map(cause_of).collect()
            }
            Some(newer) if newer.starts_with("result/") || newer.starts_with("hunt/") => {
                let cause = format!("the format {newer:?} needs a newer oracle");
                return Err(Error::new(cause).in_file(source));
            }
            _ => {
                let cause = "a baseline is what `hunt` or `diff` prints with --format json";
                return Err(Error::new(cause).in_file(source));
            }
        };
        Ok(Baseline { causes })
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        self.causes.contains(&identity(finding))
    }
}

fn identity(finding: &Finding) -> String {
    let unblamed = || format!("{}, with no cause", finding.kind);
    finding.cause.clone().unwrap_or_else(unblamed)
}

/// A suspect's quirk, or else its function.
pub fn cause_of(suspect: &Value) -> Option<String> {
    let cause = suspect["quirk"].as_str().or(suspect["function"].as_str());
    cause.map(str::to_owned)
}
