//! Whether a smaller case shows the same divergence. A port has several bugs, and a search that
//! took any divergence would drift from the one that was asked about to another.

use asheron_results::{Call, CallDifference, Difference, Divergence, Field, Reading};

/// Each side's value may move by this share of the gap between the two.
const DRIFT: f32 = 0.1;
/// And by this much in any case, which is some float steps of a coordinate.
const NOISE: f32 = 1e-4;

/// What marks a divergence: its first field that is out of tolerance, or else its call.
pub(super) enum Likeness {
    Field(Difference),
    Call(CallDifference),
}

impl Likeness {
    pub fn of(divergence: &Divergence, exact: bool) -> Option<Self> {
        let differences = &divergence.differences;
        let wide = differences.iter().find(|field| !field.within_tolerance);
        let field = wide.or(differences.first().filter(|_| exact));
        let call = divergence.call.clone().map(Likeness::Call);
        field.cloned().map(Likeness::Field).or(call)
    }

    /// The same field differs, or the same call.
    pub fn is_akin(&self, other: &Likeness) -> bool {
        match (self, other) {
            (Likeness::Field(ours), Likeness::Field(other)) => ours.field == other.field,
            (Likeness::Call(ours), Likeness::Call(other)) => gist(ours) == gist(other),
            _ => false,
        }
    }

    /// And both sides still have about the values that they had.
    pub fn is_same(&self, other: &Likeness) -> bool {
        let (Likeness::Field(first), Likeness::Field(now)) = (self, other) else {
            return self.is_akin(other);
        };
        let gap = widest_gap(&first.expected, &first.actual);
        let is_near = |then: &Reading, now: &Reading| match then.floats() {
            _ if !then.is_finite() => !now.is_finite(),
            [] => then == now,
            _ => now.is_finite() && widest_gap(then, now) <= NOISE.max(gap * DRIFT),
        };
        // The clock starts again with each cut.
        let is_the_clock = first.field == Field::UpdateTime.name();
        first.field == now.field
            && (is_the_clock
                || is_near(&first.expected, &now.expected) && is_near(&first.actual, &now.actual))
    }
}

fn widest_gap(a: &Reading, b: &Reading) -> f32 {
    let gaps = (a.floats().iter().zip(b.floats())).map(|(a, b)| (a - b).abs());
    gaps.filter(|gap| gap.is_finite()).fold(0.0, f32::max)
}

/// The two sides' calls, and the function that they are in.
fn gist(difference: &CallDifference) -> impl PartialEq {
    let address = |call: &Call| call.function.address;
    let results = difference.is_in_the_result();
    let side =
        |call: Option<Call>| call.map(|call| (address(&call), results.then_some(call.result)));
    (
        side(difference.expected),
        side(difference.actual),
        difference.within.last().map(address),
    )
}
