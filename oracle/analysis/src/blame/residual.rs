//! By how much each of our floats exceeds the other side's.

use std::iter::zip;

use asheron_formats::States;
use asheron_results::Field;
use asheron_scenario::{Pairs, Path, Zip};

/// In one field, of every object that both sides report.
pub(super) fn residual(field: Field, ours: &States, theirs: &States) -> Vec<f64> {
    let mut all = Residual {
        field: Some(field),
        excesses: Vec::new(),
    };
    all.add(ours, theirs);
    all.excesses
}

/// In every field that holds more than a leftover in `valid_in` and in `theirs`.
pub(super) fn whole_residual(valid_in: &States, ours: &States, theirs: &States) -> Vec<f64> {
    let is_valid =
        |it: &Field| !it.is_marked_invalid(&valid_in.mover) && !it.is_marked_invalid(&theirs.mover);
    let mut all = Residual::default();
    match ours.motion {
        Some(_) => all.add(ours, theirs),
        None => Field::ALL.into_iter().filter(is_valid).for_each(|field| {
            all.field = Some(field);
            all.add(ours, theirs);
        }),
    }
    all.excesses
}

#[derive(Default)]
struct Residual {
    /// Of a tick, `None` takes them all.
    field: Option<Field>,
    excesses: Vec<f64>,
}

impl Residual {
    fn add(&mut self, ours: &States, theirs: &States) {
        if let Some(output) = ours.motion.as_deref() {
            return output.zip(theirs.motion.as_deref(), &Path::Top, self);
        }
        for (_, ours, theirs) in ours.beside(theirs) {
            let read = |state| self.field?.read(state);
            if let Some((ours, theirs)) = read(ours).zip(read(theirs)) {
                self.extend(ours.floats(), theirs.floats());
            }
        }
    }

    fn extend(&mut self, ours: &[f32], theirs: &[f32]) {
        let excess = |(&ours, &theirs)| f64::from(ours) - f64::from(theirs);
        self.excesses.extend(zip(ours, theirs).map(excess));
    }

    fn wants(&self, path: &Path<'_>) -> bool {
        self.field.is_none_or(|it| it.holds(path))
    }
}

impl Pairs for Residual {
    fn singles(&mut self, path: &Path<'_>, ours: &[f32], theirs: &[f32]) {
        if self.wants(path) {
            self.extend(ours, theirs);
        }
    }

    fn double(&mut self, path: &Path<'_>, ours: f64, theirs: f64) {
        if self.wants(path) {
            self.excesses.push(ours - theirs);
        }
    }
}
