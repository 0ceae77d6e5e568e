//! How far a port has come. `docs/guide/diff.md` says how it is reckoned.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use asheron_formats::{Layer, Provenance};
use asheron_physics::probe::{Function, function_at};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::{Check, Subject};
use crate::fields::Field;
use crate::frame_results::DivergedFrame;
use crate::values::thousands;

/// The share of a run's marks that is for how far each field gets by itself. It lets a fix show behind
/// a bug that comes earlier.
const BY_FIELD: f64 = 0.1;
/// The error in a field from which a frame's marks fall, by the same step for each power of ten.
const SLIGHT: f32 = 1e-5;
/// What an error that is not finite counts as.
const VAST: f32 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub part: usize,
    pub of: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LayerScore {
    pub layer: Layer,
    /// Of the frames that run the layer, those that agree.
    pub frames: Share,
    pub functions: Option<Share>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    /// From 0 to 100: mostly, how far each scenario gets before it first diverges.
    pub percent: f64,
    /// Of the frames, ticks and vector calls that were asked, those that agree.
    pub frames: Share,
    /// The frames of scenarios that the build does not offer to play. They get no marks.
    pub not_asked: usize,
    /// The functions that are shown to conform. Null without blame.
    pub functions: Option<Share>,
    pub layers: Vec<LayerScore>,
}

/// The last run that asked the same question.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LastRun {
    pub score: Score,
    /// The inputs that failed then and pass now, and the other way round.
    pub fixed: Vec<String>,
    pub broke: Vec<String>,
}

impl Score {
    /// Without its functions. `None` unless a build was judged, with its frame results kept.
    pub fn of<'a>(checks: impl Iterator<Item = &'a Check>, not_asked: usize) -> Option<Self> {
        let checks: Vec<_> = checks.filter(|it| it.actual == Provenance::Build).collect();
        if checks.is_empty() || checks.iter().any(|it| it.frame_results.is_none()) {
            return None;
        }
        let frames: Share = checks.iter().map(|it| agreeing(it)).sum();
        let marks: f64 = checks.iter().map(|it| marks(it)).sum();
        let layer = |&layer| LayerScore {
            layer,
            frames: checks.iter().map(|it| agreeing_in(it, layer)).sum(),
            functions: None,
        };
        Some(Score {
            percent: 100.0 * marks / (frames.of + not_asked) as f64,
            frames,
            not_asked,
            functions: None,
            layers: Layer::ALL.iter().map(layer).collect(),
        })
    }

    /// That of two runs which have no check in common, without its functions.
    #[must_use]
    pub fn and(mut self, other: &Score) -> Self {
        let [ours, theirs] = [&self, other].map(|it| (it.frames.of + it.not_asked) as f64);
        self.percent = (self.percent * ours + other.percent * theirs) / (ours + theirs).max(1.0);
        self.frames += other.frames;
        self.not_asked += other.not_asked;
        for (layer, more) in self.layers.iter_mut().zip(&other.layers) {
            layer.frames += more.frames;
        }
        self
    }
}

pub fn layer_of(function: &Function) -> Layer {
    let named = Layer::ALL
        .iter()
        .find(|it| it.to_string() == function.layer);
    *named.expect("the registry has no other layers")
}

fn agreeing(check: &Check) -> Share {
    Share {
        part: check.summary.checked() - check.summary.diverged,
        of: check.summary.total(),
    }
}

fn agreeing_in(check: &Check, layer: Layer) -> Share {
    let is_all_of_it = match check.subject {
        Subject::Vectors { address, .. } => {
            function_at(address.0).is_some_and(|it| layer_of(it) == layer)
        }
        Subject::Capture { .. } => layer == Layer::Transition,
        Subject::Trace { .. } | Subject::Motion { .. } => false,
    };
    match check.frames_by_layer.get(&layer) {
        _ if is_all_of_it => agreeing(check),
        Some(frames) => {
            let diverged = check.frame_results().diverged.iter();
            Share {
                part: frames.len() - diverged.filter(|it| frames.contains(it.frame)).count(),
                of: frames.len(),
            }
        }
        None => Share::default(),
    }
}

/// Up to one for each frame. Once a build has left retail's path, which frames it gets right is luck:
/// one that lacks terrain floats in place, and falls only when it gains gravity. So a run of frames is
/// marked by how far it gets, which a fix cannot shorten.
fn marks(check: &Check) -> f64 {
    let results = check.frame_results();
    let is_a_run = matches!(
        check.subject,
        Subject::Trace { .. } | Subject::Motion { .. }
    );
    let Some(first) = results.diverged.first().filter(|_| is_a_run) else {
        return agreeing(check).part as f64 + results.diverged.iter().map(nearness).sum::<f64>();
    };
    let before = |frame| results.checked.count_below(frame) as f64;
    let (reached, all) = (before(first.frame), before(usize::MAX));
    let mut first_wrong = BTreeMap::new();
    for frame in &results.diverged {
        for field in frame.errors.keys() {
            first_wrong.entry(field).or_insert(frame.frame);
        }
    }
    let lost: f64 = first_wrong.into_values().map(|it| all - before(it)).sum();
    let by_field = (all - lost / Field::ALL.len() as f64).max(reached);
    (1.0 - BY_FIELD) * (reached + nearness(first)) + BY_FIELD * by_field
}

/// Less than half.
fn nearness(frame: &DivergedFrame) -> f64 {
    let decades = |error: &Option<f32>| libm::log10f(error.unwrap_or(VAST).max(SLIGHT) / SLIGHT);
    let faults = frame.errors.values().map(|it| 1.0 + decades(it) / 2.0);
    0.5 / (1.0 + f64::from(faults.sum::<f32>()) / 8.0)
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.part += other.part;
        self.of += other.of;
    }
}

impl std::iter::Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        let mut sum = Share::default();
        shares.for_each(|share| sum += share);
        sum
    }
}

/// `1,204 of 1,310`
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", thousands(self.part), thousands(self.of))
    }
}
