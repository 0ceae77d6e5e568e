//! The frames that blame can rerun. However long an input is, only so many are kept.

use std::sync::Arc;

use asheron_formats::{Case, Provenance};
use asheron_physics::probe::Function;
use asheron_results::{Call, Input};
use asheron_scenario::{Snapshot, State};

/// Of a longer trace, only the first stretch of this many frames that diverges is kept.
const MAX_REEL: usize = 2000;
/// With this many frames kept, an input keeps only traces that diverge; with twice as many, none.
const MAX_FRAMES: usize = 24_000;
const MAX_DIVERGED_SAMPLES: usize = 96;
const MAX_AGREEING_SAMPLES: usize = 48;

/// What the judge made of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Diverged,
    /// It agreed, or was skipped.
    Other,
}

/// The other side's frame.
pub struct Shot {
    pub theirs: State,
    pub mark: Mark,
    /// Where it diverged: its calls if it reports them, and the first function that they differ in.
    pub calls: Option<Vec<Call>>,
    pub culprit: Option<&'static Function>,
}

impl Shot {
    pub fn new(theirs: State, mark: Mark) -> Self {
        Shot {
            theirs,
            mark,
            calls: None,
            culprit: None,
        }
    }
}

/// Consecutive frames of one scenario.
pub struct Reel {
    pub case: Arc<Case>,
    pub source: Provenance,
    /// The functions that the other side reports.
    pub listed: Vec<&'static Function>,
    /// The first one's number, and what comes before it unless that is the set-up.
    pub start: usize,
    pub before: Option<Snapshot>,
    pub shots: Vec<Shot>,
}

impl Reel {
    fn diverges(&self) -> bool {
        self.shots.iter().any(|shot| shot.mark == Mark::Diverged)
    }
}

/// A scenario of one frame, which stands alone, and what a build made of it.
#[derive(Clone)]
pub struct Sample {
    pub case: Arc<Case>,
    pub before: Snapshot,
    pub theirs: State,
}

impl Sample {
    fn into_reel(self, mark: Mark) -> Reel {
        Reel {
            case: self.case,
            source: Provenance::Build,
            listed: Vec::new(),
            start: 0,
            before: Some(self.before),
            shots: vec![Shot::new(self.theirs, mark)],
        }
    }
}

/// An input's verdicts, and the frames that were kept of it.
pub struct Compared {
    pub input: Input,
    pub evidence: Evidence,
}

/// What one input's frames show.
#[derive(Default)]
pub struct Evidence {
    reels: Vec<Reel>,
    /// In all but the last reel.
    frames: usize,
    diverged: Reservoir<MAX_DIVERGED_SAMPLES>,
    agreeing: Reservoir<MAX_AGREEING_SAMPLES>,
}

impl Evidence {
    pub fn reels(&self) -> impl Iterator<Item = &Reel> {
        let samples = self.diverged.kept.iter().chain(&self.agreeing.kept);
        self.reels.iter().chain(samples)
    }

    /// Adds frame `index` to the reel that it continues, or else to an `empty` one.
    pub(super) fn record(
        &mut self,
        case: &Arc<Case>,
        index: usize,
        shot: Shot,
        empty: impl FnOnce() -> Reel,
    ) {
        if let Some(last) = self.reels.last_mut() {
            let is_later = Arc::ptr_eq(&last.case, case) && index > last.start;
            let is_full = last.shots.len() == MAX_REEL;
            if is_later && !is_full && index == last.start + last.shots.len() {
                return last.shots.push(shot);
            }
            let diverges = last.diverges();
            if is_later && diverges || self.frames >= 2 * MAX_FRAMES {
                return;
            }
            if !diverges && (is_later || self.frames >= MAX_FRAMES) {
                self.reels.pop();
            } else {
                self.frames += last.shots.len();
            }
        }
        let mut reel = empty();
        reel.shots.push(shot);
        self.reels.push(reel);
    }

    pub(super) fn add_diverged(&mut self, sample: Sample) {
        self.diverged.offer(|| sample.into_reel(Mark::Diverged));
    }

    pub(super) fn add_agreeing(&mut self, sample: impl FnOnce() -> Sample) {
        self.agreeing.offer(|| sample().into_reel(Mark::Other));
    }

    pub(super) fn into_agreeing(self) -> Vec<Sample> {
        let sample = |reel: Reel| {
            Some(Sample {
                case: reel.case,
                before: reel.before?,
                theirs: reel.shots.first()?.theirs,
            })
        };
        self.agreeing.kept.into_iter().filter_map(sample).collect()
    }
}

/// A uniform sample of a stream, and the same one on every run.
#[derive(Default)]
struct Reservoir<const SIZE: usize> {
    kept: Vec<Reel>,
    offered: u64,
}

impl<const SIZE: usize> Reservoir<SIZE> {
    fn offer(&mut self, reel: impl FnOnce() -> Reel) {
        self.offered += 1;
        if self.kept.len() < SIZE {
            return self.kept.push(reel());
        }
        let slot = fastrand::Rng::with_seed(self.offered).u64(..self.offered);
        if let Some(kept) = self.kept.get_mut(slot as usize) {
            *kept = reel();
        }
    }
}
