//! What a build's printing loses, which is never its fault.

use asheron_scenario::State;

/// The most decimals and significant digits that a build has been seen to print. It keeps to one
/// of the two limits, as `%.6f` and `%g` do, so a number is known to the coarser of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Printing {
    decimals: i32,
    digits: i32,
}

impl Default for Printing {
    fn default() -> Self {
        Printing::WHOLE
    }
}

impl Printing {
    /// As good as every bit.
    pub const WHOLE: Printing = Printing {
        decimals: 9,
        digits: 8,
    };
    /// Before any number is seen. Fewer digits than these are those of a round number.
    pub const UNSEEN: Printing = Printing {
        decimals: 2,
        digits: 4,
    };

    pub fn learn(&mut self, state: &State) {
        if *self == Printing::WHOLE {
            return;
        }
        let mut state = *state;
        for &float in floats(&mut state).into_iter().flatten().flat_map(|it| &*it) {
            let shortest = format!("{:e}", float.abs());
            if let Some((mantissa, exponent)) = shortest.split_once('e') {
                let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
                let decimals = digits - 1 - exponent.parse().unwrap_or(0);
                self.digits = self.digits.max(digits).min(Printing::WHOLE.digits);
                self.decimals = self.decimals.max(decimals).min(Printing::WHOLE.decimals);
            }
        }
    }

    /// How far the number that was printed as this may be from it.
    pub fn error(self, printed: f64) -> f64 {
        let lost = |limit: i32, whole: i32, place: i32| match limit < whole {
            true => 0.5 * libm::exp10(place.into()),
            false => 0.0,
        };
        let whole = Printing::WHOLE;
        let first_place = libm::log10(printed.abs().max(1e-30)).floor() as i32;
        lost(self.decimals, whole.decimals, -self.decimals).max(lost(
            self.digits,
            whole.digits,
            first_place + 1 - self.digits,
        ))
    }

    /// Of the states that print as `theirs`, the nearest to `ours`.
    pub fn nearest(self, ours: &State, theirs: &State) -> State {
        let (mut ours, mut nearest) = (*ours, *theirs);
        if let (Some(ours), Some(time)) = (ours.update_time, &mut nearest.update_time)
            // A clock is often printed as a 32-bit float, which has too few digits for it.
            && (ours - *time).abs() <= self.error(*time) + time.abs() * f64::from(f32::EPSILON)
        {
            *time = ours;
        }
        if self == Printing::WHOLE {
            return nearest;
        }
        for (ours, theirs) in floats(&mut ours).into_iter().zip(floats(&mut nearest)) {
            let pairs = ours.into_iter().flatten().zip(theirs.into_iter().flatten());
            for (&mut ours, theirs) in pairs.filter(|(_, theirs)| theirs.is_finite()) {
                let (printed, gap) = (f64::from(*theirs), f64::from(ours) - f64::from(*theirs));
                // Reading it back has rounded it once more.
                let reread = f64::from(theirs.abs().next_up() - theirs.abs()) / 2.0;
                let error = self.error(printed);
                if gap.abs() <= error + reread {
                    *theirs = ours;
                } else if printed != 0.0 && gap.is_finite() {
                    // Zero stays: retail tests for it, and most that are printed are real.
                    *theirs = (printed + error.copysign(gap)) as f32;
                }
            }
        }
        nearest
    }
}

fn floats(state: &mut State) -> [Option<&mut [f32]>; 8] {
    fn parts<const N: usize>(field: &mut Option<[f32; N]>) -> Option<&mut [f32]> {
        field.as_mut().map(|it| &mut it[..])
    }
    [
        parts(&mut state.position.origin),
        parts(&mut state.position.quat),
        parts(&mut state.velocity),
        parts(&mut state.acceleration),
        parts(&mut state.omega),
        parts(&mut state.cached_velocity),
        parts(&mut state.contact_plane),
        parts(&mut state.sliding_normal),
    ]
}
