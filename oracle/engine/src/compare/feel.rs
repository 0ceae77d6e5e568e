//! What a player would notice: where the mover ends up over a short run.

use std::collections::BTreeSet;
use std::ops::Range;

use asheron_formats::Case;
use asheron_physics::Transient;
use asheron_physics::glam::{DVec3, Vec3};
use asheron_results::{Check, Feel, Felt, Patch};
use asheron_scenario::{Frame, Snapshot, State};

use super::evidence::Evidence;
use crate::replay::Replay;
use crate::space::exact_offset;

/// How long a run is. One starts each half of that, so that no difference falls between two.
const SECONDS: f64 = 2.0;
/// For frames that take next to no time.
const MAX_FRAMES: usize = 1000;
/// The movers may be this far apart, or this share of the way that retail's has come.
const UNNOTICED_METRES: f64 = 0.1;
const UNNOTICED_SHARE: f64 = 0.05;
/// A mover may be one frame early or late, if frames are no longer than this.
const SHORT_FRAME: f64 = 0.05;
/// Anything faster is a teleport, and no part of the way.
const TOP_SPEED: f64 = 50.0;
/// Retail's mover is also started this far to each side, since it may be on the brink of something.
const SIDESTEP: f32 = 0.03;

/// Leaves a check only the diverged frames that lead to something felt.
pub(super) fn excuse_the_unfelt(
    check: &mut Check,
    case: &Case,
    states: &[State],
    patch: &Patch,
    evidence: &Evidence,
) {
    let diverged: BTreeSet<_> = check.diverged_frames().collect();
    let Some(felt) = (diverged.first()).and_then(|&it| what_is_felt(case, patch, states, it))
    else {
        return;
    };
    let mut unfelt = diverged.clone();
    unfelt.retain(|&it| states[it].position.origin.is_some());
    for run in felt.iter().map(Felt::run) {
        // What the build got wrong may lie dormant for a while.
        let last = diverged.range(..run.end).next_back();
        for frame in diverged.range(run).chain(last) {
            unfelt.remove(frame);
        }
    }
    evidence.excuse(check, &unfelt, patch);
    check.felt = felt;
}

/// The runs, from the frame `first` on, in which no mover of retail's stays near the one that has
/// these states. `None` if `physics` cannot play them.
pub fn what_is_felt(
    case: &Case,
    patch: &Patch,
    states: &[State],
    first: usize,
) -> Option<Vec<Felt>> {
    let frames = &case.scenario.frames[..states.len()];
    let replay = || Replay::new(case, patch).ok();
    // One goes its own way. The other is put where the build's mover is, and keeps its own flags.
    let (mut free, mut shadow) = (replay()?, replay()?);
    let (mut felt, mut next) = (Vec::new(), first);
    for (index, frame) in frames.iter().enumerate() {
        if index == next {
            next = lasting(frames, index, SECONDS / 2.0).end;
            let run = Run {
                frames,
                states,
                range: lasting(frames, index, SECONDS),
            };
            felt.extend(run.judge(&mut free, &mut shadow)?);
        }
        free.play(frame).and(shadow.play(frame)).ok()?;
        let position = states[index].position;
        if position.origin.is_some_and(|it| Vec3::from(it).is_finite()) {
            let mut placed = State::default();
            placed.position = position;
            shadow.set_state(&placed);
        }
    }
    Some(felt)
}

fn lasting(frames: &[Frame], start: usize, seconds: f64) -> Range<usize> {
    let mut clock = 0.0;
    let is_the_last = |it: &Frame| {
        clock += it.dt;
        clock >= seconds
    };
    let last = frames[start..]
        .iter()
        .take(MAX_FRAMES)
        .position(is_the_last);
    start..last.map_or(frames.len().min(start + MAX_FRAMES), |last| {
        start + last + 1
    })
}

/// Such a mover is not drawn, wherever its origin is.
fn has_left_the_world(retail: &State, build: &State) -> bool {
    let is_outside = |it: &State| it.position.objcell_id.is_some_and(|cell| cell.0 == 0);
    is_outside(build) && !is_outside(retail)
}

struct Run<'a> {
    frames: &'a [Frame],
    states: &'a [State],
    range: Range<usize>,
}

impl Run<'_> {
    /// Leaves both replays as they were. The outer `None` is for a run that cannot be played.
    fn judge(&self, free: &mut Replay, shadow: &mut Replay) -> Option<Option<Felt>> {
        let start = shadow.snapshot();
        let retail = self.play(shadow, &start, None)?;
        if self.is_near(&retail) {
            return Some(None);
        }
        let sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].into_iter();
        let sidestepped = sides.map(|side| self.play(shadow, &start, Some(side * SIDESTEP)));
        let on_its_own = self.play(free, &free.snapshot(), None);
        let mut others = std::iter::once(on_its_own).chain(sidestepped).flatten();
        Some((!others.any(|it| self.is_near(&it))).then(|| self.describe(&retail)))
    }

    /// Retail's state before the run, and after each of its frames.
    fn play(
        &self,
        replay: &mut Replay,
        start: &Snapshot,
        aside: Option<Vec3>,
    ) -> Option<Vec<State>> {
        let mut play = || {
            if let Some(aside) = aside {
                // By a sweep, so that it does not end in a wall.
                let mut step = Frame::lasting(0.0);
                step.transition_to =
                    Some((Vec3::from(replay.state().position.origin?) + aside).into());
                replay.play(&step).ok()?;
            }
            let mut path = vec![replay.state()];
            for frame in &self.frames[self.range.clone()] {
                replay.play(frame).ok()?;
                path.push(replay.state());
            }
            Some(path)
        };
        let path = play();
        replay.restore(start);
        path
    }

    fn is_near(&self, retail: &[State]) -> bool {
        let mut way = 0.0;
        (1..).zip(self.range.clone()).all(|(at, index)| {
            let (dt, theirs) = (self.frames[index].dt, &self.states[index]);
            let step = exact_offset(&retail[at - 1], &retail[at]).map_or(0.0, DVec3::length);
            way += step.min(TOP_SPEED * dt);
            let allowed = f64::max(UNNOTICED_METRES, UNNOTICED_SHARE * way);
            let slack = usize::from(dt <= SHORT_FRAME);
            // The run's last frame has no next one, so retail's is taken to keep its pace.
            let allowed = allowed
                + if at + slack == retail.len() {
                    step
                } else {
                    0.0
                };
            let mut around = retail[at - slack..].iter().take(1 + 2 * slack);
            around.any(|ours| {
                exact_offset(ours, theirs).is_none_or(|it| it.length() <= allowed)
                    && !has_left_the_world(ours, theirs)
            })
        })
    }

    fn describe(&self, retail: &[State]) -> Felt {
        let (ours, theirs) = (&retail[1..], &self.states[self.range.clone()]);
        let gap = |at: usize| exact_offset(&ours[at], &theirs[at]).unwrap_or_default();
        let places = || 0..ours.len();
        let felt = |kind, metres| Felt {
            kind,
            frame: self.range.start,
            frames: self.range.len(),
            metres,
        };
        if places().any(|at| !gap(at).is_finite() || has_left_the_world(&ours[at], &theirs[at])) {
            return felt(Feel::IsLost, 0.0);
        }
        let widest = places().max_by(|&a, &b| gap(a).length().total_cmp(&gap(b).length()));
        let widest = widest.unwrap_or(0);
        let parted = (0..widest).rfind(|&at| gap(at).length() < UNNOTICED_METRES / 2.0);
        // By the widest gap, both may be doing something else.
        let metres = gap(widest).length();
        let clear = (parted.unwrap_or(0)..widest).find(|&at| gap(at).length() > metres / 2.0);
        let clear = clear.unwrap_or(widest);
        let moved = |side: &[State]| {
            exact_offset(&side[parted.unwrap_or(0)], &side[clear]).unwrap_or_default()
        };
        let (retail, build, gap) = (moved(ours), moved(theirs), gap(clear));
        // Retail's may be sliding along what the build's has gone through.
        let flags = ours[clear].flags();
        let wall = (ours[clear].sliding_normal)
            .filter(|_| flags.is_some_and(|it| it.contains(Transient::SLIDING)));
        let is_behind = |wall| -gap.dot(Vec3::from(wall).as_dvec3()) > 0.7 * gap.length();
        let kind = if -gap.z > 0.7 * gap.length() && build.z < -UNNOTICED_METRES / 2.0 {
            Feel::Falls
        } else if 4.0 * build.length() < retail.length() {
            Feel::Sticks
        } else if 4.0 * retail.length() < build.length() || wall.is_some_and(is_behind) {
            Feel::PassesThrough
        } else {
            Feel::Strays
        };
        felt(kind, metres)
    }
}
