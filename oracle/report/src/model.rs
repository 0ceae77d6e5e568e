//! A report, apart from how it is shown. Written as JSON, it is `report/1`.

use asheron_results::baseline::Changes;
use asheron_results::picture::Picture;
use asheron_results::{Cause, Counts, Outcome, Score, Verdict};
use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
#[serde(tag = "format", rename = "report/1")]
pub struct Report {
    pub builds: Vec<Build>,
    /// One for each function of the registry, in order of address.
    pub functions: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
pub struct Build {
    pub name: String,
    /// `skipped` if nothing diverged, and not everything could be checked.
    pub verdict: Verdict,
    /// What the exit status says.
    pub outcome: Outcome,
    pub headline: String,
    pub summary: Counts,
    pub score: Option<Score>,
    /// That of the baseline, or else of the last run.
    pub earlier_score: Option<Score>,
    /// What was held against what, and how strictly.
    pub basis: Vec<String>,
    /// Worst first.
    pub causes: Vec<Card>,
    /// The diverged frames and vectors that no cause accounts for.
    pub unexplained: usize,
    pub baseline: Option<Changes>,
    pub checks: Vec<CheckRow>,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
}

/// A cause, or a hunt's finding.
#[derive(Serialize, JsonSchema)]
pub struct Card {
    /// The headline, or the first suspect's function, or else the kind of finding.
    pub title: String,
    /// How much it reaches, in words.
    pub extent: String,
    /// With its first few suspects. That of a finding counts no frames.
    #[serde(flatten)]
    pub cause: Cause,
    /// What retail does there.
    pub retail: Option<&'static str>,
    /// What the build does instead, if it is a known bug, and what a player sees of that.
    pub change: Option<&'static str>,
    pub symptom: Option<&'static str>,
    /// The source of its first suspect.
    pub code: Vec<Excerpt>,
    /// Each reproduces it, quoted for the shell of the system that made the report.
    pub commands: Vec<String>,
    #[serde(rename = "exhibit")]
    pub picture: Option<Picture>,
    /// Why there is none.
    #[serde(rename = "no_exhibit")]
    pub no_picture: Option<String>,
}

/// One Rust function of our transcription.
#[derive(Serialize, JsonSchema)]
pub struct Excerpt {
    pub file: String,
    pub first_line: u32,
    pub lines: Vec<String>,
    /// The numbers of the lines that are suspected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marked: Vec<u32>,
}

/// A trace, a function's vectors, or a capture.
#[derive(Serialize, JsonSchema)]
pub struct CheckRow {
    /// With the start of its fingerprint, where two different ones share a name.
    pub name: String,
    pub input: String,
    /// `frame`, `call` or `record`.
    pub unit: &'static str,
    pub verdict: Verdict,
    pub summary: Counts,
    /// Its first divergence, and what was skipped.
    pub detail: String,
    #[serde(skip)]
    pub call_diff: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    pub name: &'static str,
    pub address: Hex,
    pub address_2015: Option<Hex>,
    pub layer: &'static str,
    pub summary: &'static str,
    /// The file of our transcription.
    pub source: &'static str,
    pub link: String,
    /// Its source. With `--source-url`, only a function that a cause names has it.
    pub code: Vec<Excerpt>,
    /// The names of the ports' known bugs in it.
    pub quirks: Vec<&'static str>,
    /// The strongest that our transcription is held to, as `oracle functions` has it.
    pub evidence: &'static str,
    /// One for each build.
    pub builds: Vec<Cell>,
}

/// One function in one build.
#[derive(Serialize, JsonSchema)]
pub struct Cell {
    pub status: Status,
    /// Of one that is `not-exercised`: it did run, and cannot be judged yet.
    pub undecided: bool,
    /// In the baseline, if it was another and was not undecided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Status>,
    /// How many frames ran it, whether or not they diverged, and how many vectors are its own.
    pub frames: u64,
    pub vectors: u64,
    /// The places in it that blame can alter, and how many of them mattered in a frame that agreed.
    /// Both are 0 where that is not known.
    pub sites: u32,
    pub checked_sites: u32,
    /// The diverged frames and vectors that are put down to it.
    pub blamed: usize,
    /// The places of the causes that name it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<&'static str>,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Diverges,
    Suspected,
    // Programs that read `report/1` know only the other four, so a cell has a flag for this one.
    #[serde(rename = "not-exercised")]
    #[schemars(skip)]
    Undecided,
    NotExercised,
    Conforms,
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Status::Diverges => "diverges",
            Status::Suspected => "suspected",
            Status::Undecided => "undecided",
            Status::NotExercised => "not exercised",
            Status::Conforms => "conforms",
        }
    }
}

impl Build {
    /// What its earlier score is of.
    pub(crate) fn earlier(&self) -> &'static str {
        self.baseline
            .as_ref()
            .map_or("the last run", |_| "the baseline")
    }
}

impl Report {
    /// How many functions have each status, in the build at this place.
    pub(crate) fn tally(&self, build: usize) -> [(Status, usize); 5] {
        use Status::*;
        let statuses = || self.functions.iter().map(|row| row.builds[build].status);
        [Diverges, Suspected, Undecided, NotExercised, Conforms]
            .map(|status| (status, statuses().filter(|&it| it == status).count()))
    }
}
