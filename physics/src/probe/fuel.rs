//! Ends a run that an alteration has sent spinning, recursing or out of bounds.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Half of the smallest stack that a thread is likely to have.
const STACK_LIMIT: usize = 512 * 1024;
const STACK_CHECK_INTERVAL: u64 = 16;

thread_local! {
    static FUEL: Cell<u64> = const { Cell::new(u64::MAX) };
    /// Where the stack stood when the guarded run began, if there is one.
    static STACK_BASE: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Called at each pass of a loop and each entry to a twin.
#[inline]
pub(crate) fn spend_fuel() {
    let left = FUEL.get();
    if left.is_multiple_of(STACK_CHECK_INTERVAL) {
        check(left);
    }
    FUEL.set(left - 1);
}

#[cold]
fn check(fuel_left: u64) {
    let too_deep = |base: usize| base.abs_diff(stack_position()) > STACK_LIMIT;
    if fuel_left == 0 || STACK_BASE.get().is_some_and(too_deep) {
        panic::resume_unwind(Box::new("out of fuel"));
    }
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Runs `work`, and gives its result with the fuel it spent, or `None` if it ran out or panicked.
pub(super) fn guard<R>(fuel: u64, work: impl FnOnce() -> R) -> Option<(R, u64)> {
    silence_guarded_panics();
    let outer_fuel = FUEL.replace(fuel);
    let outer_base = STACK_BASE.replace(Some(stack_position()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let spent = fuel - FUEL.replace(outer_fuel);
    STACK_BASE.set(outer_base);
    result.ok().map(|result| (result, spent))
}

/// Every other panic still goes to the hook that was there before.
fn silence_guarded_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if STACK_BASE.get().is_none() {
                previous(info);
            }
        }));
    });
}
