//! Ways round work whose outcome is already certain. None changes a bit of any result.
//!
//! The build that a port ships always takes them. With probes or quirks they would hide calls, and
//! outcomes are no longer certain, so there they are off but for [`with_shortcuts`].

mod open_ground;
mod reach;
mod rotation;

pub use open_ground::{list_only_cell, triangle_under};
pub use reach::{Reach, test_objects_in_reach, test_parts_in_reach};
pub use rotation::take_unit_rotation;

#[cfg(any(feature = "probe", feature = "quirks"))]
thread_local! {
    static ON: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

#[inline(always)]
pub fn are_on() -> bool {
    #[cfg(any(feature = "probe", feature = "quirks"))]
    return ON.get();
    #[cfg(not(any(feature = "probe", feature = "quirks")))]
    true
}

/// Runs `work` as the shipped build would, so that a test can compare the two. Set a world up
/// inside it too, or its objects will count as being everywhere.
#[cfg(any(feature = "probe", feature = "quirks"))]
pub fn with_shortcuts<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            ON.set(self.0);
        }
    }

    let _restore = Restore(ON.replace(true));
    work()
}
