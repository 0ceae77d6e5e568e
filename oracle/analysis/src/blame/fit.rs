//! A frame's mismatch, scored for comparison with others.

use asheron_engine::replay::Mismatch;
use asheron_formats::States;
use asheron_results::Field;

use super::residual::residual;

/// What a wrong flag, cell or call adds to a [`Fit::distance`]: as much as 4 cm does.
const DISCRETE: f64 = 6.0;
/// A field's error counts by its logarithm, in units of this.
const UNIT: f64 = 1e-4;
const CALLS: u64 = 1 << Field::COUNT;

/// From this [`likeness`] up, a change gives the other side's state.
pub(super) const WHOLLY: f32 = 0.9;
/// From this up, it does in every field that it moves, and another bug may be behind the rest.
pub(super) const REPRODUCED: f32 = 0.88;
/// From this up, it puts some field right and none wrong.
pub(super) const EASED: f32 = 0.55;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Fit {
    /// A bit for each field that differs at all.
    differing: u64,
    /// A bit for each that is known and beyond its tolerance.
    far: u64,
    /// A bit for each that makes the frame diverge.
    wrong: u64,
    /// Over the far fields.
    distance: f64,
    /// Between the origins.
    pub metres: f64,
}

fn bit(field: Field) -> u64 {
    1 << field.index()
}

impl Fit {
    pub fn of(mismatch: &Mismatch) -> Fit {
        let mut fit = Fit {
            wrong: mismatch.decisive().fold(0, |bits, it| bits | bit(it.field)),
            ..Fit::default()
        };
        for it in &mismatch.fields {
            let (field, difference) = (it.field, &it.difference);
            fit.differing |= bit(field);
            if !it.is_invalid && !difference.within_tolerance {
                fit.far |= bit(field);
                fit.distance += difference
                    .distance
                    .map_or(DISCRETE, |d| libm::log1p(d / UNIT));
            }
            if field == Field::Origin || field == Field::ROOT_OFFSET {
                fit.metres = fit.metres.max(difference.distance.unwrap_or(f64::INFINITY));
            }
        }
        if mismatch.call.is_some() {
            (fit.differing, fit.far) = (fit.differing | CALLS, fit.far | CALLS);
            fit.wrong |= CALLS;
            fit.distance += DISCRETE;
        }
        fit
    }

    pub fn agrees(&self) -> bool {
        self.wrong == 0
    }

    /// Whether some field is beyond its tolerance, which only `--exact` tells from diverging.
    pub fn is_far(&self) -> bool {
        self.far != 0
    }

    pub fn is_wrong_like(&self, other: &Fit) -> bool {
        self.wrong == other.wrong
    }

    /// Whether each field that is wrong here is wrong in the other too.
    pub fn is_wrong_within(&self, other: &Fit) -> bool {
        self.wrong & !other.wrong == 0
    }

    pub fn has_a_wrong_field(&self) -> bool {
        self.wrong & !CALLS != 0
    }

    pub fn has_other_calls(&self) -> bool {
        self.wrong & CALLS != 0
    }

    /// Whether it has put some field right, and none wrong.
    pub fn fixes_a_field_of(&self, before: &Fit) -> bool {
        let shrinks = |now: u64, before: u64| now != before && now & !before == 0;
        shrinks(self.far, before.far) || shrinks(self.wrong, before.wrong)
    }
}

/// States of ours, and how they fit the other side's.
#[derive(Clone)]
pub(super) struct Outcome {
    pub states: States,
    pub fit: Fit,
}

/// How like the other side's error a change is, from 0 to 1. `moved` is `new` against `old`.
pub(super) fn likeness(old: &Outcome, new: &Outcome, moved: &Fit, theirs: &States) -> f32 {
    if new.fit.agrees() {
        return 1.0;
    }
    if old.fit.is_far() && !new.fit.is_far() {
        return WHOLLY;
    }
    let is_measured = |it: Field| !residual(it, &new.states, theirs).is_empty();
    let mut fields = Field::every().filter(|&it| moved.far & bit(it) != 0);
    if new.fit.wrong & (moved.wrong | CALLS) == 0 && fields.any(is_measured) {
        return REPRODUCED;
    }
    let nearer = (1.0 - new.fit.distance / old.fit.distance).max(0.0) as f32;
    if new.fit.fixes_a_field_of(&old.fit) {
        return EASED + 0.3 * nearer;
    }
    let (ours, wanted) = (moved.wrong, old.fit.wrong & !CALLS);
    let share = (ours & wanted).count_ones() as f32 / (ours | wanted).count_ones().max(1) as f32;
    let lines = Field::every().filter(|&it| wanted & bit(it) != 0);
    let alignment = |field| alignment(field, &old.states, &new.states, theirs);
    let (sum, count) = (lines.filter_map(alignment)).fold((0.0, 0.0), |(s, n), a| (s + a, n + 1.0));
    0.2 * share + 0.2 * sum / f32::max(count, 1.0) + 0.3 * nearer
}

/// About the [`likeness`] of keeping the wrong fields as they were. `moved` is the other side's
/// state against its last one.
pub(super) fn stillness(old: &Fit, mut moved: Mismatch) -> f32 {
    moved.fields.retain(|it| old.wrong & bit(it.field) != 0);
    let new = Fit::of(&moved);
    let nearer = (1.0 - new.distance / old.distance).max(0.0) as f32;
    match (old.has_other_calls(), new.agrees()) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => f32::min(0.4, 2.0 * nearer) + 0.3 * nearer,
    }
}

/// Whether a change moves a field along the line of its error, either way: a wrong formula may
/// give too much or too little.
fn alignment(field: Field, old: &States, new: &States, theirs: &States) -> Option<f32> {
    let [old, new] = [old, new].map(|ours| residual(field, ours, theirs));
    let (mut along, mut moved, mut wanted) = (0.0, 0.0, 0.0);
    for (old, new) in old.iter().zip(new) {
        let (a, b) = (new - old, -old);
        (along, moved, wanted) = (along + a * b, moved + a * a, wanted + b * b);
    }
    let squared_cosine = (along * along / (moved * wanted)) as f32;
    (wanted > 0.0).then(|| {
        if squared_cosine.is_finite() {
            squared_cosine.powi(2)
        } else {
            0.0
        }
    })
}

/// The fields that are far out in any of the frames, or failing those, the ones that differ.
pub(super) fn field_names(fits: &[Fit]) -> Vec<String> {
    let far = fits.iter().fold(0, |bits, fit| bits | fit.far);
    let any = fits.iter().fold(0, |bits, fit| bits | fit.differing);
    let wrong = if far == 0 { any } else { far };
    let fields = Field::every().filter(|&it| wrong & bit(it) != 0);
    let calls = (wrong & CALLS != 0).then_some("calls");
    let names = fields.map(Field::name).chain(calls);
    names.map(String::from).collect()
}
