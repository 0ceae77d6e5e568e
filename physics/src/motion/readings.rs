//! The two roundings in playing an animation that the listing leaves uncertain.

use crate::math::Store;

/// Which of them are made. The library makes neither, as listed; the oracle accepts any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Readings {
    /// `get_starting_frame` and `get_ending_frame` are declared `float`, but show no store.
    pub rounds_ends: bool,
    /// One port rounds the product of the frame rate and the quantum.
    pub rounds_frame_quantum: bool,
}

impl Readings {
    pub const LISTED: Self = Self::new(false, false);
    pub const ALL: [Self; 4] = [
        Self::LISTED,
        Self::new(true, false),
        Self::new(false, true),
        Self::new(true, true),
    ];

    const fn new(rounds_ends: bool, rounds_frame_quantum: bool) -> Self {
        Self {
            rounds_ends,
            rounds_frame_quantum,
        }
    }

    #[inline]
    pub(super) fn end(self, frame: f64) -> f64 {
        rounded_if(self.rounds_ends, frame)
    }

    #[inline]
    pub(super) fn frame_quantum(self, frames: f64) -> f64 {
        rounded_if(self.rounds_frame_quantum, frames)
    }
}

#[inline]
fn rounded_if(rounds: bool, value: f64) -> f64 {
    if rounds { value.store().wide() } else { value }
}
