//! A frame's mismatch, scored for comparison with others.

use asheron_engine::replay::Mismatch;
use asheron_results::Field;

/// What a wrong flag, cell or call adds to a [`Fit::distance`]: as much as 4 cm does.
const DISCRETE: f64 = 6.0;
/// A field's error counts by its logarithm, in units of this.
const UNIT: f64 = 1e-4;
const CALLS: u64 = 1 << Field::ALL.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Far,
    Close,
    Exact,
}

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
    1 << field as u64
}

impl Fit {
    pub const HOPELESS: Fit = Fit {
        differing: u64::MAX,
        far: u64::MAX,
        wrong: u64::MAX,
        distance: f64::INFINITY,
        metres: f64::INFINITY,
    };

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
            if field == Field::Origin {
                fit.metres = difference.distance.unwrap_or(f64::INFINITY);
            }
        }
        match mismatch.call {
            Some(_) => fit.with_other_calls(),
            None => fit,
        }
    }

    pub fn with_other_calls(mut self) -> Fit {
        self.differing |= CALLS;
        self.far |= CALLS;
        self.wrong |= CALLS;
        self.distance += DISCRETE;
        self
    }

    pub fn grade(&self) -> Grade {
        match (self.differing, self.far) {
            (0, _) => Grade::Exact,
            (_, 0) => Grade::Close,
            _ => Grade::Far,
        }
    }

    pub fn agrees(&self) -> bool {
        self.wrong == 0
    }

    /// Whether it has put some field right, and none wrong.
    pub fn fixes_a_field_of(&self, before: &Fit) -> bool {
        let shrinks = |now: u64, before: u64| now != before && now & !before == 0;
        shrinks(self.far, before.far) || shrinks(self.wrong, before.wrong)
    }

    /// How much of a divergence is gone: 1 for all of it, and under [`PARTIAL`] for a part.
    pub fn credit(&self, before: &Fit) -> f64 {
        if self.agrees() {
            return 1.0;
        }
        match (before.grade(), self.grade()) {
            (Grade::Far, Grade::Close) => 0.85,
            (Grade::Far, _) => PARTIAL * (1.0 - self.distance / before.distance).max(0.0).powi(2),
            _ => 0.0,
        }
    }

    /// How badly a frame that agreed is broken, up to 1.
    pub fn harm(&self, before: &Fit) -> f64 {
        match self.grade() {
            Grade::Far if before.grade() != Grade::Far => 1.0,
            Grade::Close if !self.agrees() && before.grade() == Grade::Exact => 0.3,
            _ => 0.0,
        }
    }
}

/// More credit than this means that the frame is reproduced.
pub(super) const PARTIAL: f64 = 0.45;

/// The fields that are far out in any of the frames, or failing those, the ones that differ.
pub(super) fn field_names(fits: &[Fit]) -> Vec<String> {
    let far = fits.iter().fold(0, |bits, fit| bits | fit.far);
    let any = fits.iter().fold(0, |bits, fit| bits | fit.differing);
    let wrong = if far == 0 { any } else { far };
    let fields = Field::ALL.into_iter().filter(|&it| wrong & bit(it) != 0);
    let calls = (wrong & CALLS != 0).then_some("calls");
    let names = fields.map(Field::name).chain(calls);
    names.map(String::from).collect()
}
