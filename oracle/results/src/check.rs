//! What the comparison of one input found.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::sync::LazyLock;

use asheron_formats::{Error, Layer, Offer, Provenance, Source};
use asheron_scenario::{Frame, Hex, Real, State};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::call_difference::CallDifference;
use crate::counts::{Counts, Verdict};
use crate::felt::Felt;
use crate::fields::Difference;
use crate::frame_results::{Fingerprint, FrameResults};
use crate::frame_set::FrameSet;
use crate::function_counts::FunctionCounts;
use crate::gaps::Gaps;
use crate::lean::Lean;
use crate::suspect::Suspect;
use crate::symptom::Symptom;
use crate::values::count;

/// One file.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Input {
    /// Its path.
    pub name: String,
    pub verdict: Verdict,
    /// Of its first check that diverged.
    pub first_frame: Option<usize>,
    pub suspects: Vec<Suspect>,
    pub summary: Counts,
    /// One for each trace in the file, or one for all its vectors.
    pub checks: Vec<Check>,
    pub errors: Vec<Error>,
}

impl Input {
    pub fn new(name: String, checks: Vec<Check>, errors: Vec<Error>) -> Self {
        let summary: Counts = checks.iter().map(|check| check.summary).sum();
        let mut divergences = checks.iter().filter_map(|check| check.divergence.as_ref());
        Input {
            verdict: summary.verdict(!errors.is_empty()),
            first_frame: divergences.next().map(|first| first.frame),
            suspects: Vec::new(),
            summary,
            checks,
            errors: errors.into_iter().map(|it| it.in_file(&name)).collect(),
            name,
        }
    }

    /// Sums it up again, after its checks have changed.
    pub fn recount(&mut self) {
        *self = Input::new(
            take(&mut self.name),
            take(&mut self.checks),
            take(&mut self.errors),
        );
    }

    pub fn has_failed(&self) -> bool {
        self.summary.diverged > 0 || !self.errors.is_empty()
    }
}

/// What a check is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a check has a \"scenario\", a \"function\", a \"capture\" or a \"motion\""
)]
pub enum Subject {
    Trace {
        scenario: String,
    },
    Vectors {
        function: String,
        address: Hex,
    },
    /// A capture or an `[fcl]` log, whose units are records.
    Capture {
        capture: String,
    },
    /// A `motion/1` case, whose units are ticks.
    Motion {
        motion: String,
    },
}

impl Subject {
    pub fn name(&self) -> &str {
        match self {
            Subject::Trace { scenario } => scenario,
            Subject::Vectors { function, .. } => function,
            Subject::Capture { capture } => capture,
            Subject::Motion { motion } => motion,
        }
    }

    /// What one of the things that it counts is called.
    pub fn unit(&self) -> &'static str {
        match self {
            Subject::Trace { .. } => "frame",
            Subject::Vectors { .. } => "call",
            Subject::Capture { .. } => "record",
            Subject::Motion { .. } => "tick",
        }
    }
}

/// One trace, or one function's vectors.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    #[serde(flatten)]
    pub subject: Subject,
    /// What the verdict rests on.
    pub expected: Provenance,
    /// What was judged.
    pub actual: Provenance,
    /// How many frames or calls there are.
    pub length: usize,
    pub summary: Counts,
    /// Why the first of the skipped ones was skipped.
    pub skip_reason: Option<String>,
    /// The first one.
    pub divergence: Option<Divergence>,
    /// Only where `physics` ran free.
    pub drift: Option<Drift>,
    /// The trace has too little to restart from, so only its first divergence shows.
    pub weak: bool,
    /// The fields whose errors add up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leans: Vec<Lean>,
    /// Wedges and the like, in the states that were judged.
    #[serde(default)]
    pub symptoms: Vec<Symptom>,
    /// Under `--feel`: each short run in which a player would notice a difference.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub felt: Vec<Felt>,
    pub notes: Vec<String>,
    /// Those that it found by itself, with no frame to rerun.
    #[serde(skip)]
    pub suspects: Vec<Suspect>,
    /// These three are kept only for a report.
    #[serde(rename = "ledger", skip_serializing_if = "Option::is_none")]
    pub frame_results: Option<FrameResults>,
    #[serde(skip)]
    pub function_counts: FunctionCounts,
    /// The frames that run each layer.
    #[serde(skip)]
    pub frames_by_layer: BTreeMap<Layer, FrameSet>,
    #[serde(skip)]
    pub gaps: Gaps,
    /// How many the build declined, and was free to.
    #[serde(skip)]
    pub not_asked: usize,
    /// What they need that it does not offer, if that is why.
    #[serde(skip)]
    pub not_offered: Option<Offer>,
}

/// What must be equal for two checks to be of the same thing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckKey<'a> {
    pub name: &'a str,
    address: Option<Hex>,
    pub fingerprint: &'a str,
}

impl Check {
    /// Empty unless the run kept them for a report.
    pub fn frame_results(&self) -> &FrameResults {
        static NONE: LazyLock<FrameResults> = LazyLock::new(FrameResults::default);
        self.frame_results.as_ref().unwrap_or(&NONE)
    }

    pub fn key(&self) -> CheckKey<'_> {
        CheckKey {
            name: self.subject.name(),
            address: match self.subject {
                Subject::Vectors { address, .. } => Some(address),
                _ => None,
            },
            fingerprint: &self.frame_results().fingerprint,
        }
    }

    pub fn new(subject: Subject, expected: Provenance, actual: Provenance) -> Self {
        Check {
            subject,
            expected,
            actual,
            length: 0,
            summary: Counts::default(),
            skip_reason: None,
            divergence: None,
            drift: None,
            weak: false,
            leans: Vec::new(),
            symptoms: Vec::new(),
            felt: Vec::new(),
            notes: Vec::new(),
            suspects: Vec::new(),
            frame_results: None,
            function_counts: FunctionCounts::default(),
            frames_by_layer: BTreeMap::new(),
            gaps: Gaps::default(),
            not_asked: 0,
            not_offered: None,
        }
    }

    /// For results from `source` that are compared with `physics`: the higher rank is expected.
    pub fn against_physics(subject: Subject, source: Provenance) -> Self {
        let ours = Provenance::Physics;
        Check::new(subject, source.min(ours), source.max(ours))
    }

    pub fn skip(&mut self, count: usize, reason: impl ToString) {
        if count > 0 {
            self.summary.skipped += count;
            self.skip_reason.get_or_insert_with(|| reason.to_string());
        }
    }

    /// Known only where its frame results are kept.
    pub fn diverged_frames(&self) -> impl Iterator<Item = usize> {
        self.frame_results().diverged.iter().map(|it| it.frame)
    }

    /// Lets those of these frames pass that have diverged, and says how many that is.
    pub fn excuse(&mut self, frames: &BTreeSet<usize>) -> usize {
        let Some(FrameResults { diverged, .. }) = &mut self.frame_results else {
            return 0;
        };
        let excused = diverged.extract_if(.., |it| frames.contains(&it.frame));
        let excused = excused.count();
        self.summary.diverged -= excused;
        self.summary.excused += excused;
        if self.summary.diverged == 0 {
            self.divergence = None;
            self.leans.clear();
        }
        excused
    }

    /// The function that its first divergence itself points at.
    pub fn suspect(&self) -> Option<Suspect> {
        let divergence = self.divergence.as_ref()?;
        match &self.subject {
            Subject::Vectors { .. } if !self.suspects.is_empty() => self.suspects.first().cloned(),
            Subject::Vectors { function, address } => {
                let (wrong, all) = (self.summary.diverged, self.summary.checked());
                let evidence = format!(
                    "It, or something that it calls, gets {wrong} of its {all} vectors wrong."
                );
                Some(Suspect::new(function, *address, evidence))
            }
            Subject::Capture { .. } => self.suspects.first().cloned(),
            Subject::Motion { .. } => None,
            Subject::Trace { scenario } => {
                let call = divergence.call.as_ref()?;
                let function = call.culprit()?.function;
                let how = if call.is_in_the_result() {
                    "returns something else"
                } else {
                    "calls something else"
                };
                let evidence = format!(
                    "In frame {} of {scenario}, it is the first that {how}.",
                    divergence.frame
                );
                Some(Suspect::of(function, evidence))
            }
        }
    }

    /// Takes out its counts of the functions that ran, once it is finished.
    pub fn take_function_counts(&mut self) -> FunctionCounts {
        let (mut counts, diverged) = (take(&mut self.function_counts), self.summary.diverged);
        if let Subject::Vectors { address, .. } = self.subject {
            let agreeing = self.summary.checked() - self.summary.excused - diverged;
            counts.add_vectors(address, agreeing, diverged);
        }
        counts
    }

    /// Counts a record of a capture or a log that diverged.
    pub fn add_diverged_record(&mut self, record: usize, mut divergence: Divergence, exact: bool) {
        if let Some(frame_results) = &mut self.frame_results {
            frame_results.checked.push(record);
            frame_results.add_miss(record, &divergence.differences, false, exact);
        }
        divergence.earlier = self.summary;
        self.summary.diverged += 1;
        self.divergence.get_or_insert(divergence);
    }

    /// Where no scenario says what was asked, the file does.
    pub fn identify_by(&mut self, source: &Source) {
        let frame_results = self.frame_results.get_or_insert_with(|| FrameResults {
            is_partial: true,
            ..FrameResults::default()
        });
        if frame_results.fingerprint.is_empty() {
            frame_results.fingerprint = Fingerprint::of_file(source, self.length);
        }
    }

    /// `3 frames skipped: ...`
    pub fn skips(&self) -> Option<String> {
        let skipped = count(self.summary.skipped, self.subject.unit());
        Some(format!("{skipped} skipped: {}", self.skip_reason.as_ref()?))
    }
}

/// A frame or vector call that diverged.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Divergence {
    /// From 0; for vectors, the index of the call.
    pub frame: usize,
    /// The input's line, where that is one of the two sides.
    pub line: Option<usize>,
    /// The verdicts up to here.
    pub earlier: Counts,
    pub state_before: Option<State>,
    pub input: Option<Frame>,
    pub differences: Vec<Difference>,
    pub call: Option<CallDifference>,
}

/// How far apart the two origins grow, in metres.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Drift {
    #[serde(deserialize_with = "real")]
    pub largest: f64,
    pub largest_at_frame: usize,
    #[serde(deserialize_with = "real")]
    pub last: f64,
}

/// One that is not finite was written as `null`.
fn real<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    Ok(Real::<f64>::deserialize(input)?.0)
}

impl Drift {
    pub fn add(&mut self, frame: usize, metres: f64) {
        self.last = metres;
        if metres > self.largest {
            (self.largest, self.largest_at_frame) = (metres, frame);
        }
    }
}
