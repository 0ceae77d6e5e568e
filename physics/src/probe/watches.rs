//! What a probe wants of each function.

use std::cell::Cell;

bitflags::bitflags! {
    /// What a probe wants of one function.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(super) struct Watch: u8 {
        const RECORD = 1;
        const INSPECT = 2;
        const SITES = 4;
        const ADDITIONS = 8;
        const WITHIN = 16;
    }
}

/// Functions beyond this many share slots, which costs a little time and changes no answer.
const SLOTS: usize = 1024;

/// Whether any function of each slot is watched.
type Filter = [bool; SLOTS];

thread_local! {
    /// Of a fixed size and apart from the probe, so that an unwatched function pays for one look-up.
    static FILTER: Cell<Filter> = const { Cell::new([false; SLOTS]) };
}

/// False only if this thread's probe does not watch the function.
#[inline]
pub(super) fn may_be_watched(function: usize) -> bool {
    FILTER.with(|filter| filter.as_array_of_cells()[function % SLOTS].get())
}

pub(super) struct Watches {
    by_function: Vec<Watch>,
    filter: Option<Box<Filter>>,
}

impl Watches {
    pub const NONE: Self = Self {
        by_function: Vec::new(),
        filter: None,
    };

    pub fn add(&mut self, function: usize, how: Watch) {
        if self.by_function.len() <= function {
            self.by_function.resize(function + 1, Watch::empty());
        }
        self.by_function[function] |= how;
        self.filter.get_or_insert_with(|| Box::new([false; SLOTS]))[function % SLOTS] = true;
    }

    #[inline]
    pub fn of(&self, function: usize) -> Watch {
        *self.by_function.get(function).unwrap_or(&Watch::empty())
    }

    /// Makes [`may_be_watched`] answer for these.
    pub fn install(&self) {
        let filter = self.filter.as_deref().unwrap_or(&[false; SLOTS]);
        FILTER.with(|installed| installed.set(*filter));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_that_share_a_slot_are_told_apart() {
        let (low, high) = (7, 7 + 5 * SLOTS);
        let mut watches = Watches::NONE;
        watches.add(high, Watch::RECORD);
        watches.install();
        assert!(may_be_watched(high) && !may_be_watched(high + 1));
        assert_eq!(watches.of(high), Watch::RECORD);
        assert_eq!(watches.of(low), Watch::empty());
    }
}
