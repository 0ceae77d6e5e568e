//! What `diff` found. Written as JSON, it is `result/1`.

use asheron_formats::{Error, Layer, LeftOut, Source};
use asheron_physics::quirks::Quirks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::acceptance::Accepted;
use crate::baseline::Changes;
use crate::cause::Cause;
use crate::check::{Check, Input};
use crate::counts::Counts;
use crate::function_counts::FunctionCounts;
use crate::outcome::{Outcome, Scope};
use crate::picture::Picture;
use crate::score::{LastRun, Score};
use crate::suspect::Suspect;
use crate::tolerance::Tolerance;
use crate::values::{count, some_of};

/// All that one run of `oracle diff` found, with what it takes to make a report of it alone.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "result/1")]
pub struct DiffResult {
    /// What the exit status says.
    #[serde(default)]
    pub outcome: Outcome,
    #[serde(default)]
    pub scope: Scope,
    /// Whether the user accepts its skips.
    #[serde(default)]
    pub allow_skips: bool,
    pub summary: Counts,
    /// Null where no build was judged.
    #[serde(default)]
    pub score: Option<Score>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_run: Option<LastRun>,
    pub inputs: Vec<Input>,
    /// In the order in which to fix them.
    pub causes: Vec<Cause>,
    /// The diverged frames and vector calls that none of them accounts for.
    pub unexplained: usize,
    /// Over all inputs, the likeliest first.
    pub suspects: Vec<Suspect>,
    /// Every error, of the inputs and of the run as a whole.
    pub errors: Vec<Error>,
    pub notes: Vec<String>,
    /// Null where every bit had to agree.
    pub tolerance: Option<Tolerance>,
    pub lockstep: bool,
    /// The known bugs that the build was allowed to keep.
    #[serde(default, with = "quirk_names")]
    #[schemars(with = "Vec<String>")]
    pub allowed: Quirks,
    /// The causes that it keeps on purpose.
    #[serde(default)]
    pub accepted: Vec<Accepted>,
    /// Whether only what a player would notice diverges.
    #[serde(default)]
    pub feel: bool,
    /// Those that the build declared as its own. The others were not exercised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<Layer>>,
    /// How often each retail function ran, by its address.
    pub functions: FunctionCounts,
    /// The command that was judged, if one was.
    pub build: Option<String>,
    /// The run's options that `explain` and `shrink` need to see the same.
    pub options: Vec<String>,
    /// Where it ran, if the commands for its causes work only from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Changes>,
    #[serde(rename = "exhibits")]
    pub pictures: Vec<Picture>,
}

impl DiffResult {
    pub fn has_open_skips(&self) -> bool {
        self.summary.skipped > 0 && !self.allow_skips
    }

    /// Sets its outcome, by all else that it holds.
    pub fn conclude(&mut self) {
        let outcome = Outcome::of(self.summary.diverged > 0, self.has_open_skips());
        self.outcome = outcome.given(self.baseline.as_ref(), !self.errors.is_empty());
    }

    pub fn note_left_out(&mut self, LeftOut { untraced, others }: LeftOut) {
        const NAMES_SHOWN: usize = 5;
        let lists = [
            (Vec::from_iter(untraced), "scenario", "had no trace"),
            (others, "other file", "passed over"),
        ];
        for (names, noun, what) in lists.into_iter().filter(|it| !it.0.is_empty()) {
            let told = format!("{} {what}", count(names.len(), noun));
            (self.notes).push(format!("{told}: {}", some_of(&names, NAMES_SHOWN)));
            self.scope.narrowed.push(told);
        }
    }

    /// Sets `folder`, by its causes and options. Most results that get committed need none.
    pub fn note_folder(&mut self, is_in_a_project: bool) {
        let is_relative = |path: &str| {
            let source = Source::from_argument(path.as_ref());
            matches!(source, Source::Disk(path) if path.is_relative())
        };
        let is_local = |pair: &[String]| match &*pair[0] {
            "--build" | "--live" => !pair[1].starts_with("oracle "),
            "--scenarios" | "--world" | "--dat" => is_relative(&pair[1]),
            _ => false,
        };
        let has_local_options = is_in_a_project || self.options.windows(2).any(is_local);
        let needs_it = |cause: &Cause| has_local_options || is_relative(&cause.example.input);
        if self.causes.iter().any(needs_it) {
            let folder = std::env::current_dir().ok();
            self.folder = folder.and_then(|it| it.into_os_string().into_string().ok());
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.inputs.iter().flat_map(|input| &input.checks)
    }

    /// Each with its input's name.
    pub fn checks_by_input(&self) -> impl Iterator<Item = (&str, &Check)> {
        let inputs = self.inputs.iter();
        inputs.flat_map(|input| input.checks.iter().map(|check| (&*input.name, check)))
    }
}

mod quirk_names {
    use asheron_physics::quirks::{Quirk, Quirks};
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(quirks: &Quirks, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(quirks.iter().map(Quirk::name))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Quirks, D::Error> {
        let names = Vec::<String>::deserialize(input)?;
        names.join(",").parse().map_err(de::Error::custom)
    }
}
