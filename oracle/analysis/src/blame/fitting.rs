//! Finding the factor by which a value is wrong.

use std::iter::zip;

use asheron_physics::probe::{Alteration, Site};

use super::hypothesis::{Change, Reach};
use super::residual::whole_residual;
use super::study::Study;

const STEPS: usize = 4;

/// The factor at a site, if any, that takes away nearly all of a frame's error in its floats.
pub(super) fn fit_factor(study: &Study<'_>, sample: usize, site: &'static Site) -> Option<f64> {
    let at = study.samples.all[sample].at;
    let (ours, theirs) = (&study.result(at).outcome.states, &study.frame(at).theirs);
    let residual = |states: &_| whole_residual(ours, states, theirs);
    let dot = |a: &[f64], b: &[f64]| zip(a, b).map(|(a, b)| a * b).sum::<f64>();
    let (start, mut factor) = (residual(ours), 1.01);
    let mut left = start.clone();
    for _ in 0..STEPS {
        let change = Change::Mutation(site.always(Alteration::Scale(factor)));
        left = residual(&study.outcome(&change, Reach::Frame, sample)?.states);
        let moved: Vec<f64> = zip(&left, &start).map(|(now, then)| now - then).collect();
        let (along, length) = (dot(&start, &moved), dot(&moved, &moved));
        // Only a value that moves the state along the line of the error can account for it.
        if along * along <= 0.8 * length * dot(&start, &start) {
            return None;
        }
        factor = 1.0 - (factor - 1.0) * along / length;
    }
    (factor.is_finite() && dot(&left, &left) <= 0.01 * dot(&start, &start)).then_some(factor)
}
