//! Errors that are each within tolerance, and add up since they go one way.

use std::collections::HashSet;
use std::sync::Arc;

use asheron_physics::glam::{DQuat, DVec3, Vec3};
use asheron_results::{Field, Lean, Tolerance};
use asheron_scenario::State;
use itertools::Itertools;

use super::doubt::{Doubt, Error};
use super::evidence::Compared;
use crate::replay::Rules;
use crate::space::exact_offset;

/// They must add up to more than the tolerance, or than this many times the noise.
const TIMES_THE_NOISE: f64 = 25.0;
/// A frame of rounding that is further off than this many tolerances has gone another way.
const TIMES_THE_TOLERANCE: f64 = 4.0;
/// How many standard deviations from chance make a lean. Nine like errors are 3.
const UNLIKELY: f64 = 2.9;
/// Among so many traces whose errors scatter, chance alone would give one of those.
const MANY_SCATTERED: usize = 10;
const VERY_UNLIKELY: f64 = 5.0;

/// The errors of a frame that was let pass, where they are more than noise.
pub(super) fn errors(ours: &State, theirs: &State, rules: &Rules, lasting: [f64; 2]) -> Vec<Error> {
    let theirs = &rules.nearest(ours, theirs);
    let rotation = |it: &State| {
        let [w, x, y, z] = it.position.quat?.map(f64::from);
        Some(DQuat::from_xyzw(x, y, z, w))
    };
    let turn =
        (rotation(theirs).zip(rotation(ours))).map(|(theirs, ours)| theirs * ours.conjugate());
    let excess = |theirs: Option<[f32; 3]>, ours: Option<[f32; 3]>| {
        Some((Vec3::from(theirs?) - Vec3::from(ours?)).as_dvec3())
    };
    type Limit = fn(&mut Tolerance) -> &mut f64;
    let fields: [(_, _, Limit); 4] = [
        (Field::Origin, exact_offset(ours, theirs), |it| {
            &mut it.position
        }),
        (Field::Quat, turn.map(|it| it.xyz() * it.w.signum()), |it| {
            &mut it.direction
        }),
        (
            Field::Velocity,
            excess(theirs.velocity, ours.velocity),
            |it| &mut it.velocity,
        ),
        (Field::Omega, excess(theirs.omega, ours.omega), |it| {
            &mut it.velocity
        }),
    ];
    let mut noise = rules.noise(ours);
    let error = |(field, vector, limit): (Field, Option<DVec3>, Limit)| {
        let (mut held_to, floor) = (rules.tolerance, *limit(&mut noise));
        let tolerance = std::mem::replace(limit(&mut held_to), floor);
        let is_small = |it: &DVec3| it.length() <= TIMES_THE_TOLERANCE * tolerance;
        Some(Error {
            field,
            vector: vector.filter(|it| it.length() > floor && is_small(it))?,
            allowed: tolerance.min(TIMES_THE_NOISE * floor),
            held_to,
            lasting,
        })
    };
    fields.into_iter().filter_map(error).collect()
}

/// The errors of one trace in one field.
struct Series(Vec<(Error, Doubt)>);

impl Series {
    fn vectors(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.0.iter().map(|(error, _)| error.vector)
    }

    /// How unlikely it is that they go every way alike, in standard deviations, and what they add
    /// up to. Either their sum shows it, or, where the mover turns, each one's likeness to the last.
    fn bias(&self) -> (f64, f64) {
        let (sum, count) = (self.vectors().sum::<DVec3>().length(), self.0.len() as f64);
        let squares: f64 = self.vectors().map(DVec3::length_squared).sum();
        let directions = self.vectors().map(DVec3::normalize);
        let likeness: f64 = directions.tuple_windows().map(|(a, b)| a.dot(b)).sum();
        let total = match likeness > 0.8 * count {
            true => self.vectors().map(DVec3::length).sum(),
            false => sum,
        };
        ((sum / squares.sqrt()).max(likeness / count.sqrt()), total)
    }

    fn lean(&self, least_bias: f64) -> Option<Lean> {
        let ((first, doubt), (last, _)) = self.0.first().zip(self.0.last())?;
        let (bias, total) = self.bias();
        (bias >= least_bias && total > first.allowed).then(|| Lean {
            field: first.field.name().to_owned(),
            frame: doubt.divergence.frame,
            frames: self.0.len(),
            total: match first.field {
                // A quaternion moves by half of the angle.
                Field::Quat => (2.0 * total).to_degrees(),
                _ => total,
            },
            seconds: last.lasting[1] - first.lasting[0],
        })
    }
}

/// Overturns the verdicts of the frames whose errors lean.
pub(super) fn settle_leans(inputs: &mut [Compared]) {
    let series_of = |input: &mut Compared| {
        let mut all: Vec<Series> = Vec::new();
        for (error, doubt) in std::mem::take(&mut input.evidence.errors) {
            let mut own =
                (all.iter_mut().rev()).take_while(|it| Arc::ptr_eq(&it.0[0].1.case, &doubt.case));
            match own.find(|it| it.0[0].0.field == error.field) {
                Some(series) => series.0.push((error, doubt)),
                None => all.push(Series(vec![(error, doubt)])),
            }
        }
        all
    };
    let series: Vec<_> = inputs.iter_mut().map(series_of).collect();
    let is_scattered =
        |it: &&Series| it.0.len() as f64 > UNLIKELY * UNLIKELY && it.bias().0 < UNLIKELY;
    let least_bias = match series.iter().flatten().filter(is_scattered).count() {
        ..MANY_SCATTERED => UNLIKELY,
        _ => VERY_UNLIKELY,
    };
    for (input, series) in inputs.iter_mut().zip(series) {
        // A frame may lean in several fields, and counts once.
        let mut overturned = HashSet::new();
        for series in series {
            let mut lean = series.lean(least_bias);
            for (_, doubt) in series
                .0
                .into_iter()
                .take(lean.as_ref().map_or(0, |it| it.frames))
            {
                let is_new = overturned.insert((Arc::as_ptr(&doubt.case), doubt.divergence.frame));
                if let Some(check) = input.overturn(doubt, is_new) {
                    check.leans.extend(lean.take());
                }
            }
        }
    }
}
