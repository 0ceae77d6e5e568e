//! How near one of our states is to the other side's.

use asheron_engine::differences;
use asheron_results::{Field, Tolerance};
use asheron_scenario::State;

/// What a wrong flag, cell or call adds to a [`Fit::distance`]: as much as 4 cm does.
const DISCRETE: f64 = 6.0;
/// A field's error counts by its logarithm, in units of this.
const UNIT: f64 = 1e-4;
const CALLS: u16 = 1 << Field::ALL.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Far,
    Close,
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Fit {
    /// A bit for each field that differs at all.
    differing: u16,
    /// A bit for each that is known and beyond its tolerance.
    far: u16,
    /// Over the far fields.
    distance: f64,
    /// Between the origins.
    pub metres: f64,
}

/// What counts as a difference.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub exact: bool,
    /// Leftovers from the transition pool have to agree too.
    pub strict: bool,
    pub tolerance: Tolerance,
}

fn bit(field: Field) -> u16 {
    1 << field as u16
}

impl Fit {
    pub const HOPELESS: Fit = Fit {
        differing: u16::MAX,
        far: u16::MAX,
        distance: f64::INFINITY,
        metres: f64::INFINITY,
    };

    pub fn of(ours: &State, theirs: &State, dt: f64, rules: &Rules) -> Fit {
        let mut fit = Fit::default();
        for (field, difference) in differences(ours, theirs, dt, &rules.tolerance) {
            let is_leftover = difference.actual.is_finite()
                && (field.is_marked_invalid(ours) || field.is_marked_invalid(theirs));
            if rules.strict || !is_leftover {
                fit.differing |= bit(field);
            }
            if !is_leftover && !difference.within_tolerance {
                fit.far |= bit(field);
                fit.distance += difference.distance.map_or(DISCRETE, |d| (d / UNIT).ln_1p());
            }
            if field == Field::Origin {
                fit.metres = difference.distance.unwrap_or(f64::INFINITY);
            }
        }
        fit
    }

    pub fn with_other_calls(mut self) -> Fit {
        self.differing |= CALLS;
        self.far |= CALLS;
        self.distance += DISCRETE;
        self
    }

    /// The same with a field taken as unknown.
    pub fn excusing(mut self, field: Field) -> Fit {
        self.differing &= !bit(field);
        self.far &= !bit(field);
        self
    }

    pub fn grade(&self) -> Grade {
        match (self.differing, self.far) {
            (0, _) => Grade::Exact,
            (_, 0) => Grade::Close,
            _ => Grade::Far,
        }
    }

    /// The fields that make the frame diverge.
    fn wrong(&self, rules: &Rules) -> u16 {
        if rules.exact {
            self.differing
        } else {
            self.far
        }
    }

    pub fn agrees(&self, rules: &Rules) -> bool {
        self.wrong(rules) == 0
    }

    /// Whether it has put some field right, and none wrong.
    pub fn mends_a_field_of(&self, before: &Fit, rules: &Rules) -> bool {
        let shrinks = |now: u16, before: u16| now != before && now & !before == 0;
        shrinks(self.far, before.far) || shrinks(self.wrong(rules), before.wrong(rules))
    }

    /// How much of a divergence is gone: 1 for all of it, and under [`PARTIAL`] for a part.
    pub fn credit(&self, before: &Fit, rules: &Rules) -> f64 {
        if self.agrees(rules) {
            return 1.0;
        }
        match (before.grade(), self.grade()) {
            (Grade::Far, Grade::Close) => 0.85,
            (Grade::Far, _) => PARTIAL * (1.0 - self.distance / before.distance).max(0.0).powi(2),
            _ => 0.0,
        }
    }

    /// How badly a frame that agreed is spoiled, up to 1.
    pub fn harm(&self, before: &Fit, rules: &Rules) -> f64 {
        match self.grade() {
            Grade::Far if before.grade() != Grade::Far => 1.0,
            Grade::Close if rules.exact && before.grade() == Grade::Exact => 0.3,
            _ => 0.0,
        }
    }
}

/// More credit than this means that the frame is reproduced.
pub(super) const PARTIAL: f64 = 0.45;

/// The fields that are far out in any of the frames, or failing those, the ones that differ.
pub(super) fn field_names(fits: &[Fit]) -> Vec<&'static str> {
    let (far, any) = fits.iter().fold((0, 0), |(far, any), fit| {
        (far | fit.far, any | fit.differing)
    });
    let wrong = if far == 0 { any } else { far };
    let fields = Field::ALL
        .into_iter()
        .filter(|&field| wrong & bit(field) != 0);
    let calls = (wrong & CALLS != 0).then_some("calls");
    fields.map(Field::name).chain(calls).collect()
}
