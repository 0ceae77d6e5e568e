//! What a build's printing loses, which is never its fault.

use std::fmt::LowerExp;

use asheron_results::Field;
use asheron_scenario::State;

const POWERS_OF_TEN: [f64; 19] = [
    1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3,
    1e4, 1e5, 1e6,
];

/// The most decimals and significant digits that some numbers have had. A build keeps to one of
/// the two limits, as `%.6f` and `%g` do, so a number is known to the coarser of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Digits {
    decimals: i8,
    significant: i8,
}

impl Digits {
    /// As good as every bit.
    const WHOLE: Digits = Digits::new(9, 8);
    /// Fewer than these are the digits of round numbers.
    const FEWEST: Digits = Digits::new(2, 4);
    /// With fewer, one field's numbers do not show that it is printed otherwise than the rest.
    const FEWEST_OF_A_FIELD: Digits = Digits::new(3, 6);

    const fn new(decimals: i8, significant: i8) -> Self {
        Digits {
            decimals,
            significant,
        }
    }

    fn learn(&mut self, number: impl LowerExp) {
        let shortest = format!("{number:e}");
        if let Some((mantissa, exponent)) = shortest.split_once('e') {
            let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
            let decimals = digits - 1 - exponent.parse().unwrap_or(0);
            let raised =
                |most: i8, seen: i32, whole: i8| seen.clamp(most.into(), whole.into()) as i8;
            self.significant = raised(self.significant, digits, Digits::WHOLE.significant);
            self.decimals = raised(self.decimals, decimals, Digits::WHOLE.decimals);
        }
    }

    fn error(self, printed: f64, fewest_significant: i8) -> f64 {
        let half = |place: i32| 0.5 * POWERS_OF_TEN[(place.clamp(-12, 3) + 12) as usize];
        let mut error = 0.0;
        if self.decimals < Digits::WHOLE.decimals {
            error = half(-i32::from(self.decimals));
        }
        if self.significant < Digits::WHOLE.significant && printed != 0.0 {
            let digits = i32::from(self.significant.max(fewest_significant));
            error =
                half(POWERS_OF_TEN.partition_point(|&it| it <= printed.abs()) as i32 - 12 - digits)
                    .max(error);
        }
        error
    }
}

/// How a build has been seen to print: over all its floats, and in each field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Printing {
    all: Digits,
    fields: [Digits; Field::ALL.len()],
}

impl Default for Printing {
    fn default() -> Self {
        Printing::WHOLE
    }
}

impl Printing {
    pub const WHOLE: Printing = Printing::throughout(Digits::WHOLE);
    /// Before any number is seen.
    pub const UNSEEN: Printing = Printing::throughout(Digits::FEWEST);

    const fn throughout(all: Digits) -> Self {
        let fields = [all; Field::ALL.len()];
        Printing { all, fields }
    }

    /// A field that is as it was in the `last` state has nothing new to show.
    pub fn learn(&mut self, state: &State, last: &State) {
        if *self == Printing::WHOLE {
            return;
        }
        let is_new = Field::ALL.map(|it| it.bits(state) != it.bits(last));
        let mut state = *state;
        for (field, floats) in floats(&mut state)
            .into_iter()
            .filter(|it| is_new[it.0.index()])
        {
            for &mut float in floats.into_iter().flatten().filter(|it| **it != 0.0) {
                if self.fields[field.index()] != Digits::WHOLE {
                    self.fields[field.index()].learn(float);
                    self.all.learn(float);
                }
            }
        }
        let clock = &mut self.fields[Field::UpdateTime.index()];
        if let Some(time) = state.update_time.filter(|_| *clock != Digits::WHOLE) {
            clock.learn(time);
        }
    }

    /// How far the number that was printed as this, in this field, may be from it.
    pub fn error(&self, field: Field, printed: f64) -> f64 {
        let (all, own, fewest) = (
            self.all,
            self.fields[field.index()],
            Digits::FEWEST_OF_A_FIELD,
        );
        // Only a limit on significant digits gives a small number as many decimals as that.
        let is_by_digits = all.decimals >= all.significant;
        let of_all = all.error(printed, if is_by_digits { 0 } else { fewest.significant });
        // A whole float may well have no more than 5 decimals, or 7 digits.
        let is_cut = own.decimals < 5 || own.significant < 7;
        match own.decimals >= fewest.decimals && is_cut {
            true => own.error(printed, fewest.significant).max(of_all),
            false => of_all,
        }
    }

    /// Of the states that print as `theirs`, the nearest to `ours`.
    pub fn nearest(&self, ours: &State, theirs: &State) -> State {
        let (mut ours, mut nearest) = (*ours, *theirs);
        if let (Some(ours), Some(time)) = (ours.update_time, &mut nearest.update_time) {
            // A clock is often printed as a 32-bit float, which has too few digits for it.
            let error = self.error(Field::UpdateTime, *time) + time.abs() * f64::from(f32::EPSILON);
            *time = if (ours - *time).abs() <= error {
                ours
            } else {
                *time
            };
        }
        let origin = theirs.position.origin.unwrap_or_default();
        let leverage: f64 = origin.iter().map(|part| f64::from(part.abs())).sum();
        for ((field, ours), (_, theirs)) in floats(&mut ours).into_iter().zip(floats(&mut nearest))
        {
            let pairs = ours.into_iter().flatten().zip(theirs.into_iter().flatten());
            for (part, (&mut ours, theirs)) in pairs.enumerate() {
                let (printed, gap) = (f64::from(*theirs), f64::from(ours) - f64::from(*theirs));
                if gap == 0.0 || !gap.is_finite() {
                    continue;
                }
                let mut error = self.error(field, printed);
                if (field, part) == (Field::ContactPlane, 3) {
                    // A plane's `d` goes with its normal, whose lost digits tilt it at the mover.
                    error += self.error(field, 0.5) * leverage;
                }
                // Printing the shortest form, and reading it back, each round it once more.
                let step = f64::from(theirs.abs().next_up() - theirs.abs());
                if gap.abs() <= error + step.min(2.0 * error) {
                    *theirs = ours;
                } else if printed != 0.0 {
                    // Zero stays: retail tests for it, and most that are printed are real.
                    *theirs = (printed + error.copysign(gap)) as f32;
                }
            }
        }
        nearest
    }
}

fn floats(state: &mut State) -> [(Field, Option<&mut [f32]>); 8] {
    fn parts<const N: usize>(field: &mut Option<[f32; N]>) -> Option<&mut [f32]> {
        field.as_mut().map(|it| &mut it[..])
    }
    [
        (Field::Origin, parts(&mut state.position.origin)),
        (Field::Quat, parts(&mut state.position.quat)),
        (Field::Velocity, parts(&mut state.velocity)),
        (Field::Acceleration, parts(&mut state.acceleration)),
        (Field::Omega, parts(&mut state.omega)),
        (Field::CachedVelocity, parts(&mut state.cached_velocity)),
        (Field::ContactPlane, parts(&mut state.contact_plane)),
        (Field::SlidingNormal, parts(&mut state.sliding_normal)),
    ]
}
