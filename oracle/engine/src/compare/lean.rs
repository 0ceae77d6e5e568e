//! Errors that are each within tolerance, and add up since they all go one way.

use std::collections::{HashMap, HashSet};

use asheron_physics::glam::{DQuat, DVec3, Vec3};
use asheron_results::{Check, Field, Lean, Tolerance};
use asheron_scenario::State;

use super::doubt::Doubt;
use super::evidence::Evidence;
use crate::replay::Rules;
use crate::space::exact_offset;

const FEWEST_FRAMES: usize = 5;
/// They must add up to more than the tolerance, or than this many times the noise.
const TIMES_THE_NOISE: f64 = 25.0;
/// The cosine of the widest angle between an error and the sum of those before it.
const ONE_WAY: f64 = 0.7;

/// A close frame's error in one field, if it is more than noise.
pub(super) struct Error {
    field: Field,
    /// Theirs less ours, in the unit of the field's tolerance.
    vector: DVec3,
    /// The most that such errors may add up to.
    allowed: f64,
    /// A tolerance that this error fails.
    pub held_to: Tolerance,
}

pub(super) fn errors(ours: &State, theirs: &State, rules: &Rules) -> Vec<Error> {
    let (tolerance, theirs) = (rules.tolerance, &rules.nearest(ours, theirs));
    let rotation = |it: &State| {
        let [w, x, y, z] = it.position.quat?.map(f64::from);
        Some(DQuat::from_xyzw(x, y, z, w))
    };
    let turn =
        (rotation(theirs).zip(rotation(ours))).map(|(theirs, ours)| theirs * ours.conjugate());
    let velocity = |it: &State| Some(Vec3::from(it.velocity?).as_dvec3());
    let push = (velocity(theirs).zip(velocity(ours))).map(|(theirs, ours)| theirs - ours);
    type Limit = fn(&mut Tolerance) -> &mut f64;
    let fields: [(_, _, Limit); 3] = [
        (Field::Origin, exact_offset(ours, theirs), |it| {
            &mut it.position
        }),
        (Field::Quat, turn.map(|it| it.xyz() * it.w.signum()), |it| {
            &mut it.direction
        }),
        (Field::Velocity, push, |it| &mut it.velocity),
    ];
    let mut noise = rules.noise(ours);
    let error = |(field, vector, limit): (Field, Option<DVec3>, Limit)| {
        let (mut held_to, floor) = (tolerance, *limit(&mut noise));
        let allowed = std::mem::replace(limit(&mut held_to), floor).min(TIMES_THE_NOISE * floor);
        let vector = vector.filter(|it| it.length() > floor)?;
        Some(Error {
            field,
            vector,
            allowed,
            held_to,
        })
    };
    fields.into_iter().filter_map(error).collect()
}

/// The errors of one trace.
#[derive(Default)]
pub(super) struct Leans {
    /// At the end of the latest frame.
    pub clock: f64,
    runs: HashMap<Field, Run>,
    /// A frame may lean in several fields, and counts once.
    overturned: HashSet<usize>,
}

/// The latest errors in one field, since one last went another way.
#[derive(Default)]
struct Run {
    sum: DVec3,
    /// The clock before the first of them, and that one's frame.
    began: f64,
    first: usize,
    frames: usize,
    waiting: Vec<Doubt>,
}

impl Leans {
    /// Adds the error of the latest frame. If its run now leans, that run's frames diverge.
    pub fn add(
        &mut self,
        error: &Error,
        dt: f64,
        doubt: Doubt,
        check: &mut Check,
        evidence: &mut Evidence,
    ) {
        let (run, vector) = (self.runs.entry(error.field).or_default(), error.vector);
        if vector.dot(run.sum) <= ONE_WAY * vector.length() * run.sum.length() {
            *run = Run {
                began: self.clock - dt,
                first: doubt.divergence.frame,
                ..Run::default()
            };
        }
        run.sum += vector;
        run.frames += 1;
        run.waiting.push(doubt);
        if run.frames < FEWEST_FRAMES || run.sum.length() <= error.allowed {
            return;
        }
        for doubt in run.waiting.drain(..) {
            if doubt.counted.is_some() && self.overturned.insert(doubt.divergence.frame) {
                evidence.overturn(doubt, check);
            }
        }
        let lean = Lean {
            field: error.field.name().to_owned(),
            frame: run.first,
            frames: run.frames,
            total: match error.field {
                // A quaternion moves by half of the angle.
                Field::Quat => (2.0 * run.sum.length()).to_degrees(),
                _ => run.sum.length(),
            },
            seconds: self.clock - run.began,
        };
        (check.leans).retain(|it| it.field != lean.field || it.total > lean.total);
        if !self.overturned.is_empty() && check.leans.iter().all(|it| it.field != lean.field) {
            check.leans.push(lean);
        }
    }
}
