//! What a hunt has found. Written as JSON, it is `hunt/1`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cause::{Cause, Confidence};
use crate::object_key::ObjectKey;
use crate::outcome::{Outcome, Scope};
use crate::picture::Picture;
use crate::site_counts::SiteCounts;
use crate::suspect::Suspect;
use crate::symptom::{Kind, Symptom};

/// Where a hunt's folder has its result.
pub const HUNT_FILE: &str = "hunt.json";

/// What to look for. A crash, a NaN or an unsteady build is always reported.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, JsonSchema,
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
    #[default]
    All,
}

impl Goal {
    pub fn wants(self, kind: Kind) -> bool {
        let goal = match kind {
            Kind::Crash | Kind::Unsteady | Kind::NonFinite => return true,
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
pub enum Status {
    /// The only one that fails a hunt.
    New,
    /// The baseline has the same bug.
    Baseline,
    /// An allowed quirk does the same.
    Allowed,
    /// Retail does the same.
    Known,
    /// An earlier run found it, and the same build now plays its scenario as retail does.
    Fixed,
}

impl Status {
    pub fn of(symptom: &Symptom) -> Self {
        match (symptom.retail_shares, symptom.allowed) {
            (Some(true), _) => Status::Known,
            (_, true) => Status::Allowed,
            _ => Status::New,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: Kind,
    #[serde(rename = "standing")]
    pub status: Status,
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
    /// A quirk or a function. For an unsteady build, "earlier loads" or "chance".
    #[serde(rename = "cause")]
    pub cause_name: Option<String>,
    /// What blame makes of it and the cases like it: these two are as in `result/1`.
    #[serde(default)]
    pub causes: Vec<Cause>,
    pub suspects: Vec<Suspect>,
    /// Whether the mover ends up somewhere else than in retail, by 1 cm or more.
    pub moves: bool,
    /// The size of the scenario.
    pub objects: usize,
    pub frames: usize,
    /// How many cases looked like it.
    pub hits: usize,
    /// How many cases had run before the first of them.
    pub first_case: usize,
    /// The command of the build that showed it last, or "physics". The first release did not say.
    #[serde(default)]
    pub found_in: String,
    /// What a new process has to be given first, if it shows only then.
    #[serde(default)]
    pub earlier_loads: Option<EarlierLoads>,
    /// If it comes by chance: once in about so many frames.
    #[serde(default)]
    pub once_in: Option<usize>,
    /// Why it stands, though this run has not seen it.
    #[serde(default)]
    pub not_fixed_because: Option<String>,
    /// Drawn from its trace, when a report needs it.
    #[serde(skip)]
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EarlierLoads {
    pub loads: usize,
    /// The protocol's requests for those, and then for the scenario.
    pub requests: PathBuf,
}

/// What a finding with this cause is named after. One frame is too little to name a quirk by.
pub fn title(cause: &Cause) -> Option<String> {
    let first = cause.suspects.first()?;
    let is_borne_out = cause.confidence > Confidence::Guess && cause.frames > 1;
    let quirk = first.quirk.as_ref().filter(|_| is_borne_out);
    Some(quirk.unwrap_or(&first.function).clone())
}

impl Finding {
    /// Of two with one cause, the one that is less in this is kept.
    pub fn bulk(&self) -> (bool, usize, usize) {
        (!self.moves, self.objects, self.frames)
    }

    pub fn is_new(&self) -> bool {
        self.status == Status::New
    }

    /// Whether it is a fault that the build still has.
    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::New | Status::Baseline)
    }

    pub fn story(&self) -> String {
        format!("From frame {}, {}.", self.frame, self.what)
    }

    /// As one of its build's causes. Its frames are none of those that were checked.
    pub fn cause(&self) -> Cause {
        let mut cause = self.causes.first().cloned().unwrap_or_default();
        (cause.frames, cause.why) = (0, self.story());
        cause.suspects = self.suspects.clone();
        if self.causes.is_empty() && self.quirk().is_some() {
            cause.confidence = Confidence::Likely;
        }
        cause
    }

    /// The known bug that it is named after.
    pub fn quirk(&self) -> Option<&String> {
        let quirk = self.suspects.first()?.quirk.as_ref();
        quirk.filter(|_| quirk == self.cause_name.as_ref())
    }

    /// As the first release marked some of its findings.
    pub fn may_be_rounding(&self) -> bool {
        self.suspects.iter().any(|it| it.may_be_rounding)
    }

    /// Whether, in a baseline, it is a bug that could be the one of `later`.
    pub fn can_cover(&self, later: &Finding) -> bool {
        // The first release named a quirk after any one frame that it fitted, if only by rounding.
        let is_slight = self.found_in.is_empty() && self.frames == 1 && !self.moves;
        self.is_open() && !self.may_be_rounding() && !(is_slight && later.moves)
    }

    /// Whether blame has said the same of both. A bug may show as a wedge in one hunt, and as a
    /// divergence in the next.
    pub fn is_named_like(&self, other: &Finding) -> bool {
        let is_firm = |it: &Finding| it.cause().confidence > Confidence::Guess;
        let looks_alike = (self.kind, &self.what) == (other.kind, &other.what);
        match (self.suspects.first(), other.suspects.first()) {
            (Some(a), Some(b)) => {
                a.is_named_like(b) && (is_firm(self) || is_firm(other) || looks_alike)
            }
            (None, None) if self.cause_name.is_some() => {
                (self.kind, &self.cause_name) == (other.kind, &other.cause_name)
            }
            // With no cause, only the very same case is known to have the same bug.
            (None, None) => looks_alike && self.first_case == other.first_case,
            _ => false,
        }
    }

    /// For its files, such as `fsf-acdream-no-fsf`.
    pub fn name(&self) -> String {
        match &self.cause_name {
            Some(cause) if self.kind != Kind::Crash => {
                format!("{}-{}", self.kind, cause.replace("::", "-"))
            }
            _ if self.retail_shares => format!("{}-retail", self.kind),
            _ => self.kind.to_string(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "hunt/1")]
pub struct HuntResult {
    /// What was under test, in words.
    pub tested: String,
    /// The command that was tested, if one was.
    pub build: Option<String>,
    pub kind: Goal,
    pub seed: u64,
    #[serde(flatten)]
    pub run: Effort,
    /// With the earlier runs in the same folder.
    pub total: Effort,
    /// The cases that could not be played, and why the first of them could not.
    pub skipped: usize,
    pub skip_reason: Option<String>,
    /// Whether the user accepts them.
    #[serde(default)]
    pub allow_skips: bool,
    /// Whether the baseline does.
    #[serde(default)]
    pub has_known_skips: bool,
    /// The cases that need a layer which the build lacks, or that `physics` itself will not play.
    #[serde(default)]
    pub not_asked: usize,
    /// The cases that differed from retail's only by rounding, which is no finding.
    #[serde(default)]
    pub rounding: usize,
    /// What the exit status says.
    #[serde(default)]
    pub outcome: Outcome,
    #[serde(default)]
    pub scope: Scope,
    /// The outcomes of decisions in `physics` that some case reached.
    pub branches: usize,
    /// Of this run. Absent where divergences were not sought.
    #[serde(default)]
    pub sites: Option<SiteCounts>,
    pub interrupted: bool,
    /// Why some detectors could not run, where divergences were still sought.
    #[serde(default)]
    pub unchecked: Option<String>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Effort {
    /// Generated ones, the skipped among them.
    pub cases: usize,
    /// Saved plans and scenarios that were played again.
    pub replayed: usize,
    pub frames: usize,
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

impl HuntResult {
    /// As a finding's `found_in` has it.
    pub fn subject(&self) -> &str {
        self.build.as_deref().unwrap_or("physics")
    }

    pub fn has_open_skips(&self) -> bool {
        self.skipped > 0 && !self.allow_skips && !self.has_known_skips
    }

    /// Two hunts need not have a case in common, so it goes by the reason and the share of cases.
    pub fn skips_no_more_than(&self, earlier: &HuntResult) -> bool {
        let share = |it: &HuntResult| it.skipped as f64 / (it.run.cases + it.run.replayed) as f64;
        self.skip_reason == earlier.skip_reason && share(self) <= share(earlier)
    }

    pub fn new_findings(&self) -> usize {
        self.findings.iter().filter(|it| it.is_new()).count()
    }
}
