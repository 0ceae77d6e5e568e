//! What a hunt has found. Written as JSON, it is `hunt/1`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::object_key::ObjectKey;
use crate::symptom::{Kind, Symptom};

/// What to look for. A crash or a NaN is always reported.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    /// A mover that hangs in the air, or on a steep slope
    Fsf,
    /// A mover that is pinned with nothing in its way
    SlidingNormal,
    /// An object or a floor that is passed through
    PartId,
    /// Any frame that differs from retail's
    Divergence,
    /// All of these
    All,
}

impl Goal {
    pub fn wants(self, kind: Kind) -> bool {
        let goal = match kind {
            Kind::Crash | Kind::NonFinite => return true,
            Kind::Fsf | Kind::SteepSlope => Goal::Fsf,
            Kind::SlidingNormal => Goal::SlidingNormal,
            Kind::PartId | Kind::LostObject | Kind::FallThrough => Goal::PartId,
            Kind::Divergence => Goal::Divergence,
        };
        self == goal || self == Goal::All
    }
}

/// In the order in which findings are listed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The only one that fails a hunt.
    New,
    /// The baseline has the same cause.
    Baseline,
    /// An allowed quirk does the same.
    Allowed,
    /// Retail does the same.
    Known,
    /// An earlier run found it, and its scenario no longer shows it.
    Fixed,
}

impl Standing {
    pub fn of(symptom: &Symptom) -> Self {
        match (symptom.retail_shares, symptom.allowed) {
            (Some(true), _) => Standing::Known,
            (_, true) => Standing::Allowed,
            _ => Standing::New,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: Kind,
    pub standing: Standing,
    pub retail_shares: bool,
    pub scenario: PathBuf,
    /// The trace that `physics` gives.
    pub expected: PathBuf,
    /// What the build made of the scenario, unless it crashed.
    pub trace: Option<PathBuf>,
    pub frame: usize,
    pub what: String,
    /// An object that is passed through, then the one that took its key.
    pub lost_objects: Vec<ObjectKey>,
    /// A quirk or a function: findings of one kind and cause are merged.
    pub cause: Option<String>,
    /// As in `result/1`.
    pub suspects: Vec<Value>,
    /// Whether the mover ends up somewhere else than in retail, by 1 cm or more.
    pub moves: bool,
    /// The size of the scenario.
    pub objects: usize,
    pub frames: usize,
    /// How many cases looked like it.
    pub hits: u64,
    /// How many cases had run before the first of them.
    pub first_case: u64,
}

impl Finding {
    /// Of two with one cause, the one that is less in this is kept. A tie never displaces a bug.
    pub fn bulk(&self) -> (bool, bool, usize, usize) {
        let is_a_tie = self.may_be_rounding();
        (is_a_tie, !self.moves, self.objects, self.frames)
    }

    pub fn may_be_rounding(&self) -> bool {
        let first = self.suspects.first();
        first.is_some_and(|suspect| suspect["may_be_rounding"] == true)
    }

    /// For its files, such as `fsf-acdream-no-fsf`.
    pub fn name(&self) -> String {
        match &self.cause {
            Some(cause) if self.kind != Kind::Crash => {
                format!("{}-{}", self.kind, cause.replace("::", "-"))
            }
            _ if self.retail_shares => format!("{}-retail", self.kind),
            _ => self.kind.to_string(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "hunt/1")]
pub struct Report {
    /// What was under test, in words.
    pub tested: String,
    pub kind: Goal,
    pub seed: u64,
    #[serde(flatten)]
    pub run: Effort,
    /// With the earlier runs in the same folder.
    pub total: Effort,
    /// The cases that could not be played, and why the first of them could not.
    pub skipped: u64,
    pub skip_reason: Option<String>,
    /// The outcomes of decisions in `physics` that some case reached.
    pub branches: usize,
    pub interrupted: bool,
    /// Why some detectors could not run, where divergences were still sought.
    #[serde(default)]
    pub unchecked: Option<String>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Effort {
    /// Generated ones, the skipped among them.
    pub cases: u64,
    /// Saved plans and scenarios that were played again.
    pub replayed: u64,
    pub frames: u64,
    pub seconds: f64,
}

impl Effort {
    pub fn plus(self, more: Effort) -> Effort {
        Effort {
            cases: self.cases + more.cases,
            replayed: self.replayed + more.replayed,
            frames: self.frames + more.frames,
            seconds: self.seconds + more.seconds,
        }
    }
}

impl Report {
    pub fn new(tested: String, kind: Goal, seed: u64) -> Self {
        Report {
            tested,
            kind,
            seed,
            run: Effort::default(),
            total: Effort::default(),
            skipped: 0,
            skip_reason: None,
            branches: 0,
            interrupted: false,
            unchecked: None,
            findings: Vec::new(),
        }
    }

    pub fn count(&self, standing: Standing) -> usize {
        let all = self.findings.iter();
        all.filter(|finding| finding.standing == standing).count()
    }

    pub fn new_findings(&self) -> usize {
        self.count(Standing::New)
    }
}
