//! Asking a build for its positions.

use asheron_builds::{Build, Failure};
use asheron_physics::glam::DVec3;
use asheron_scenario::Frame;

use super::finding::{Outcome, Stop, require};
use super::layout::{Layout, from_start};

/// Above 1/30 s, so that a build with retail's main loop puts off no frame.
pub(super) const DT: f64 = 0.04;

/// A build, and what is known of its clock.
pub(super) struct Course<'a> {
    build: &'a mut dyn Build,
    /// The experiment's.
    pub name: &'static str,
    /// The frame that experiments use, which the build runs as one tick.
    pub dt: f64,
    /// A frame that it runs at once, and as short a one as may be.
    pub short: f64,
    /// How many frames late its reports come.
    pub delay: usize,
    /// The longest frame that is one whole tick, if there is a limit.
    pub cap: Outcome<Option<f64>>,
    /// The most that it has printed of a coordinate of 10 m or more.
    decimals: Option<usize>,
}

impl<'a> Course<'a> {
    pub fn new(build: &'a mut dyn Build) -> Self {
        Course {
            build,
            name: "clock",
            dt: DT,
            short: DT,
            delay: 0,
            cap: Err(Stop::Instead("does not move")),
            decimals: None,
        }
    }

    /// The step, in metres, to which its printing rounds a position. The experiments keep under
    /// 100 m, and already leave room for 7 digits, which therefore count as no rounding.
    pub fn grain(&self) -> f64 {
        let coarse = self.decimals.filter(|&decimals| decimals < 5);
        coarse.map_or(0.0, |decimals| libm::pow(10.0, -(decimals as f64)))
    }

    pub fn frames_in(&self, seconds: f64) -> usize {
        (seconds / self.dt).round() as usize
    }

    /// The mover's origin at the start and after each frame, from the ground under the start.
    pub fn run(&mut self, layout: Layout, mut frames: Vec<Frame>) -> Outcome<Vec<DVec3>> {
        frames.extend(waiting(self.short, self.delay));
        let case = layout.case(self.name, frames).map_err(Failure::from)?;
        let frames = &case.scenario.frames;
        let mut path = vec![from_start(case.scenario.mover.position.origin)];
        self.build.load(&case)?;
        for (index, frame) in frames.iter().enumerate() {
            let record = self.build.step(frame, &frames[index + 1..])?;
            let Some(origin) = record.state.position.origin else {
                let cause =
                    "the build reports no \"m_position\" with an \"origin\": is one misspelt?";
                return Err(Failure::Broken(cause.to_owned()).into());
            };
            let large = origin.into_iter().filter(|it| *it >= 10.0);
            self.decimals = self.decimals.max(large.map(decimals).max());
            path.push(from_start(origin));
        }
        self.build.finish()?;
        path.drain(1..=self.delay);
        let is_finite = path.iter().all(|origin| origin.is_finite());
        require(is_finite, "has a position that is not finite")?;
        Ok(path)
    }

    /// The largest value, to within `precision`, between one that `holds` and one that does not.
    pub fn bisect(
        &mut self,
        [mut low, mut high]: [f64; 2],
        precision: f64,
        mut holds: impl FnMut(&mut Self, f64) -> Outcome<bool>,
    ) -> Outcome<f64> {
        while high - low > precision {
            let middle = low.midpoint(high);
            match holds(self, middle)? {
                true => low = middle,
                false => high = middle,
            }
        }
        Ok(low)
    }
}

fn decimals(number: f32) -> usize {
    let text = number.to_string();
    text.split_once('.')
        .map_or(0, |(_, fraction)| fraction.len())
}

pub(super) fn waiting(dt: f64, count: usize) -> Vec<Frame> {
    vec![Frame::lasting(dt); count]
}

/// How far north each frame goes.
pub(super) fn travels(path: &[DVec3]) -> Vec<f64> {
    path.windows(2).map(|pair| pair[1].y - pair[0].y).collect()
}

pub(super) fn end(path: &[DVec3]) -> DVec3 {
    path[path.len() - 1]
}
