//! The one reader of `result/1` and `hunt/1`.

use asheron_formats::{Error, Result, Source};
use asheron_physics::quirks::Quirks;
use serde::Deserialize;

use crate::cause::Cause;
use crate::diff::DiffResult;
use crate::hunt::HuntResult;
use crate::suspect::Suspect;

/// No run counts so many frames, and sums of smaller numbers cannot overflow.
const MAX_COUNT: usize = u32::MAX as usize;
const EXPECTED: &str = "give what `diff` or `hunt` prints with --format json";

/// What `diff` or `hunt` printed.
pub enum AnyResult {
    Diff(Box<DiffResult>),
    Hunt(Box<HuntResult>),
}

impl AnyResult {
    pub fn read(source: &Source) -> Result<Self> {
        AnyResult::parse(&source.read_document()?).map_err(|error| error.in_file(source))
    }

    /// The command that was tested, if one was.
    pub fn build(&self) -> Option<&str> {
        match self {
            AnyResult::Diff(diff) => diff.build.as_deref(),
            AnyResult::Hunt(hunt) => hunt.build.as_deref(),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "what `diff` or `hunt` prints with --format json")]
        struct Head {
            format: Option<String>,
        }
        let malformed = |error| Error::json(&error, 1);
        // A trace has more documents after its header, and is best refused by that.
        let head = serde_json::Deserializer::from_str(text).into_iter().next();
        let head = head.ok_or_else(|| Error::new(format_args!("the file is empty: {EXPECTED}")))?;
        let head: Head = head.map_err(malformed)?;
        let mut result = match head.format.as_deref() {
            Some("result/1") => AnyResult::Diff(serde_json::from_str(text).map_err(malformed)?),
            Some("hunt/1") => AnyResult::Hunt(serde_json::from_str(text).map_err(malformed)?),
            other => return Err(Error::new(why_unreadable(other))),
        };
        result.migrate()?;
        if let AnyResult::Diff(diff) = &result {
            validate(diff).map_err(Error::new)?;
        }
        Ok(result)
    }

    /// The first release wrote `allowed` and a hunt's `build` only as parts of other text.
    fn migrate(&mut self) -> Result<()> {
        match self {
            AnyResult::Diff(diff) if diff.allowed == Quirks::NONE => {
                if let Some([_, names]) = diff.options.chunks(2).find(|it| it[0] == "--allow") {
                    diff.allowed = names.parse().map_err(Error::new)?;
                }
            }
            AnyResult::Hunt(hunt) if hunt.build.is_none() => {
                let rest = hunt.tested.strip_prefix("the build `");
                hunt.build = rest.and_then(|it| Some(it.rsplit_once('`')?.0.to_owned()));
            }
            _ => {}
        }
        self.for_each_suspect(Suspect::migrate);
        Ok(())
    }

    fn for_each_suspect(&mut self, visit: impl Fn(&mut Suspect)) {
        let visit_all = |own: &mut [Suspect], causes: &mut [Cause]| {
            let of_causes = causes.iter_mut().flat_map(|cause| &mut cause.suspects);
            own.iter_mut().chain(of_causes).for_each(&visit);
        };
        match self {
            AnyResult::Diff(diff) => visit_all(&mut diff.suspects, &mut diff.causes),
            AnyResult::Hunt(hunt) => {
                for finding in &mut hunt.findings {
                    visit_all(&mut finding.suspects, &mut finding.causes);
                }
            }
        }
    }
}

fn why_unreadable(format: Option<&str>) -> String {
    match format {
        Some(newer) if newer.starts_with("result/") || newer.starts_with("hunt/") => format!(
            "the format {newer:?} needs a newer oracle: this one reads \"result/1\" and \"hunt/1\""
        ),
        Some(other) => format!("the format is {other:?}: {EXPECTED}"),
        None => format!("it has no \"format\": {EXPECTED}"),
    }
}

/// What the types do not promise, and a report relies on.
fn validate(diff: &DiffResult) -> Result<(), &'static str> {
    let mut counts: Vec<_> = diff.causes.iter().map(|cause| cause.frames).collect();
    counts.push(diff.unexplained);
    for score in diff
        .score
        .iter()
        .chain(diff.last_run.iter().map(|it| &it.score))
    {
        let layers = score.layers.iter().map(|it| (it.frames, it.functions));
        let shares = layers.chain([(score.frames, score.functions)]);
        let shares = shares.flat_map(|(frames, functions)| [frames, functions.unwrap_or_default()]);
        counts.extend(
            shares
                .flat_map(|it| [it.part, it.of])
                .chain([score.not_asked]),
        );
    }
    for check in diff.checks() {
        let diverged = &check
            .frame_results
            .as_ref()
            .ok_or("a check has no `ledger`, the list of its frames")?
            .diverged;
        if !diverged.is_sorted_by(|a, b| a.frame < b.frame) {
            return Err("a `ledger`'s diverged frames are out of order");
        }
        counts.extend(diverged.last().map(|last| last.frame));
        counts.extend(check.summary.by_verdict().map(|(_, count)| count));
    }
    if counts.iter().any(|&count| count > MAX_COUNT) {
        return Err("a check counts more frames than a run can have");
    }
    if diff.causes.iter().any(|cause| cause.suspects.is_empty()) {
        return Err("a cause has no suspect");
    }
    Ok(())
}
