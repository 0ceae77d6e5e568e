//! Sets of frame numbers, written as `"0-59,62"`.

use std::fmt;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Frames or vector calls, counted from 0.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
pub struct FrameSet {
    /// The first and one past the last of each run. They ascend, and do not touch.
    runs: Vec<(usize, usize)>,
}

impl FrameSet {
    /// Adds a frame that is not before any that it has.
    pub fn push(&mut self, frame: usize) {
        self.push_run(frame..frame + 1);
    }

    fn push_run(&mut self, run: Range<usize>) {
        match self.runs.last_mut() {
            _ if run.is_empty() => {}
            Some((_, end)) if *end >= run.start => *end = run.end,
            _ => self.runs.push((run.start, run.end)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn len(&self) -> usize {
        self.runs.iter().map(|(start, end)| end - start).sum()
    }

    pub fn count_below(&self, frame: usize) -> usize {
        let below = |&(start, end): &(usize, usize)| end.min(frame).saturating_sub(start);
        self.runs.iter().map(below).sum()
    }

    pub fn contains(&self, frame: usize) -> bool {
        self.runs_after(frame)
            .first()
            .is_some_and(|&(start, _)| start <= frame)
    }

    /// The runs that have `frame` or a later one.
    fn runs_after(&self, frame: usize) -> &[(usize, usize)] {
        &self.runs[self.runs.partition_point(|&(_, end)| end <= frame)..]
    }

    pub fn without(&self, other: &FrameSet) -> FrameSet {
        let mut rest = FrameSet::default();
        for &(mut start, end) in &self.runs {
            let holes = other.runs_after(start).iter();
            for &(from, to) in holes.take_while(|&&(from, _)| from < end) {
                rest.push_run(start..from);
                start = to;
            }
            rest.push_run(start..end);
        }
        rest
    }

    pub fn shared_with(&self, other: &FrameSet) -> FrameSet {
        self.without(&self.without(other))
    }
}

impl fmt::Display for FrameSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |&(start, end): &(usize, usize)| match end - start {
            1 => start.to_string(),
            _ => format!("{start}-{}", end - 1),
        };
        f.write_str(&self.runs.iter().map(run).collect::<Vec<_>>().join(","))
    }
}

impl From<FrameSet> for String {
    fn from(frames: FrameSet) -> Self {
        frames.to_string()
    }
}

impl TryFrom<String> for FrameSet {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str = "expected ascending frames, such as \"0-59,62\"";
        let number = |text: &str| text.parse::<u32>().map(|n| n as usize).or(Err(EXPECTED));
        let mut frames = FrameSet::default();
        for run in text.split_terminator(',') {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            let (first, last) = (number(first)?, number(last)?);
            if last < first || !frames.runs_after(first).is_empty() {
                return Err(EXPECTED);
            }
            frames.push_run(first..last + 1);
        }
        Ok(frames)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_acts_as_a_set_and_reads_back() {
        let set = |bits: u32| {
            let mut frames = FrameSet::default();
            (0..32)
                .filter(|frame| bits >> frame & 1 == 1)
                .for_each(|frame| frames.push(frame));
            frames
        };
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let (a, b) = (rng.u32(..), rng.u32(..) & rng.u32(..));
            assert_eq!(set(a).without(&set(b)), set(a & !b));
            assert_eq!(set(a).shared_with(&set(b)), set(a & b));
            assert_eq!(set(a).len(), a.count_ones() as usize);
            assert_eq!(set(a).contains(9), a >> 9 & 1 == 1);
            assert_eq!(FrameSet::try_from(set(a).to_string()), Ok(set(a)));
        }
        assert!(FrameSet::try_from("5,3".to_owned()).is_err());
    }
}
