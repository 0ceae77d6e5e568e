//! What it means for two sides to agree on a frame.

use asheron_formats::{Provenance, States};
use asheron_physics::glam::Vec3;
use asheron_results::{
    Call, CallDifference, Counts, Difference, Divergence, Field, FunctionList, Tolerance,
};
use asheron_scenario::{Hex, State};

use super::differences::differences;
use super::printing::Printing;
use super::tick_differences::tick_differences;

/// How another side is held to `physics`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// Who the other side is. Whichever side ranks higher is the expected one.
    pub source: Provenance,
    /// Any difference in any bit diverges.
    pub exact: bool,
    pub tolerance: Tolerance,
    pub restart: Restart,
    pub printing: Printing,
}

/// When the next frame starts from the other side's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Restart {
    /// If the state has an origin and a velocity.
    #[default]
    IfPossible,
    /// With whatever fields it has, to keep `physics` near a mover that reports little.
    Always,
    Never,
}

/// A frame as one side saw it.
#[derive(Clone, Copy)]
pub struct Observed<'a> {
    pub states: &'a States,
    /// The functions that this side reports, and its calls of them.
    pub calls: Option<(&'a FunctionList, &'a [Call])>,
    /// Where other frames have shown this one to be wrong: its tolerance, with no excuse.
    pub held_to: Option<Tolerance>,
}

impl<'a> Observed<'a> {
    /// With no calls.
    pub fn of(states: &'a States) -> Self {
        Observed {
            states,
            calls: None,
            held_to: None,
        }
    }

    #[must_use]
    pub fn without_calls(self) -> Self {
        Observed {
            calls: None,
            ..self
        }
    }

    pub(super) fn has_a_field(&self) -> bool {
        let has_calls = (self.calls).is_some_and(|(listed, _)| listed.functions().next().is_some());
        has_calls || self.states.has_a_field()
    }
}

/// All that differs in a frame and is known on both sides.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub fields: Vec<FieldMismatch>,
    pub call: Option<CallDifference>,
    /// An origin is within tolerance only since so few of its digits were printed.
    pub rests_on_printing: bool,
    exact: bool,
}

#[derive(Clone, Debug)]
pub struct FieldMismatch {
    /// `None` for the mover.
    pub object: Option<Hex>,
    pub field: Field,
    pub difference: Difference,
    /// A side's flags say that the field holds only a leftover.
    pub is_invalid: bool,
}

impl Rules {
    /// Whether leftovers have to agree too. A recording's are those of everything else that moved.
    pub fn is_strict(&self) -> bool {
        self.exact && self.source != Provenance::Retail
    }

    /// `ours` and `theirs`, the expected one first.
    pub fn rank<T>(&self, ours: T, theirs: T) -> [T; 2] {
        match self.source < Provenance::Physics {
            true => [theirs, ours],
            false => [ours, theirs],
        }
    }

    /// The nearest to `ours` that the other side's state may have been, before it was printed.
    pub fn nearest(&self, ours: &State, theirs: &State) -> State {
        match self.source {
            Provenance::Build if ours != theirs => self.printing.nearest(ours, theirs),
            _ => *theirs,
        }
    }

    /// The largest errors that rounding makes again and again. A float step can fall the same way for
    /// as long as a mover keeps its pace, and a sweep takes several.
    ///
    /// A sound 32-bit port keeps up 4 steps of its largest coordinate, 3e-7 in a quaternion and 4e-6
    /// m/s. They widen with the tolerance.
    pub fn noise(&self, ours: &State) -> Tolerance {
        let tolerance = self.tolerance;
        let origin = Vec3::from(ours.position.origin.unwrap_or_default());
        // Nearer the landblock's corner, a sweep still computes with larger numbers.
        let largest = origin.abs().max_element().max(64.0);
        let step = f64::from(largest.next_up() - largest);
        let usual = Tolerance::default();
        let scaled =
            |noise: f64, given: f64, usual: f64| given.min(noise * (given / usual).max(1.0));
        Tolerance {
            position: scaled(6.0 * step, tolerance.position, usual.position),
            direction: scaled(2e-6, tolerance.direction, usual.direction),
            velocity: scaled(2e-5, tolerance.velocity, usual.velocity),
            ..tolerance
        }
    }

    /// Whether printing loses more of a position than the tolerance allows.
    pub(super) fn is_too_coarse(&self, theirs: Observed) -> bool {
        let mut parts = theirs.states.mover.position.origin.into_iter().flatten();
        parts.any(|part| {
            self.printing.error(Field::Origin, part.into()) > 1.01 * self.tolerance.position
        })
    }

    /// The other side's frame of `dt` seconds against our states and calls.
    pub fn compare(&self, ours: &States, calls: &[Call], theirs: Observed, dt: f64) -> Mismatch {
        let (mut fields, mut rests_on_printing) = (Vec::new(), false);
        let tolerance = theirs.held_to.unwrap_or(self.tolerance);
        for (object, ours, theirs) in ours.beside(theirs.states) {
            let [expected, actual] = self.rank(ours, theirs);
            let mut all = differences(expected, actual, dt, &tolerance);
            let is_far = all.iter().any(|it| !it.1.within_tolerance);
            if let Some(nearest) = is_far
                .then(|| self.nearest(ours, theirs))
                .filter(|it| it != theirs)
            {
                let left = differences(ours, &nearest, dt, &tolerance);
                for (field, difference) in all.iter_mut().filter(|it| !it.1.within_tolerance) {
                    let is_far = left
                        .iter()
                        .any(|it| it.0 == *field && !it.1.within_tolerance);
                    difference.within_tolerance = !is_far;
                    rests_on_printing |= !is_far && *field == Field::Origin;
                }
            }
            for (field, mut difference) in all {
                let is_invalid = difference.actual.is_finite()
                    && (field.is_marked_invalid(ours) || field.is_marked_invalid(theirs));
                if !is_invalid || self.is_strict() {
                    if let Some(id) = object {
                        difference.field = format!("{} of {id}", field.name()).into();
                    }
                    fields.push(FieldMismatch {
                        object,
                        field,
                        difference,
                        is_invalid,
                    });
                }
            }
        }
        if let Some((ours, theirs)) = ours.motion.as_deref().zip(theirs.states.motion.as_deref()) {
            fields.extend(tick_differences(ours, theirs, self, tolerance.value));
        }
        let call = theirs.calls.and_then(|(listed, theirs)| {
            let ours = listed.restrict(calls);
            let [expected, actual] = self.rank(&ours[..], theirs);
            CallDifference::first(expected, actual)
        });
        let exact = self.exact;
        Mismatch {
            fields,
            call,
            rests_on_printing,
            exact,
        }
    }

    /// With no frame between them.
    pub fn compare_states(&self, ours: &States, theirs: &States) -> Mismatch {
        self.compare(ours, &[], Observed::of(theirs), 0.0)
    }
}

impl Mismatch {
    /// The fields that make the frame diverge.
    pub fn decisive(&self) -> impl Iterator<Item = &FieldMismatch> {
        (self.fields.iter()).filter(|it| self.exact || !it.difference.within_tolerance)
    }

    /// Whether all that differs is a tick's calls, which a replay under a probe does not list.
    pub fn is_only_in_a_ticks_calls(&self) -> bool {
        let is_a_call =
            |it: &FieldMismatch| it.difference.field.split('.').any(|key| key == "calls");
        self.call.is_none() && self.decisive().all(is_a_call)
    }

    pub fn agrees(&self) -> bool {
        self.call.is_none() && self.decisive().next().is_none()
    }

    pub fn is_exact(&self) -> bool {
        self.call.is_none() && self.fields.is_empty()
    }

    pub fn divergence(&self, frame: usize, line: Option<usize>) -> Divergence {
        Divergence {
            frame,
            line,
            earlier: Counts::default(),
            state_before: None,
            input: None,
            differences: self.fields.iter().map(|it| it.difference.clone()).collect(),
            call: self.call.clone(),
        }
    }
}
