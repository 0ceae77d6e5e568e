//! Ways round work whose outcome is already certain. None changes a bit of any result.
//!
//! The build that a port ships always takes them. With probes or quirks they would hide calls, and
//! outcomes are no longer certain, so there they are off but for [`with_shortcuts`].

mod open_ground;
mod planes;
mod reach;
mod room;
mod rotation;
#[cfg(test)]
mod tests;
mod tree;
mod upright;

use glam::Vec3A;

use crate::math::Vec3;

pub use open_ground::{list_only_cell, stay_in_only_cell, triangle_under};
pub use reach::{Reach, test_objects_in_reach, test_parts_in_reach};
pub use room::Bounds;
pub use rotation::{keep_rotation, take_unit_rotation, take_unturned};
pub use tree::Routes;
pub use upright::{Upright, stays_upright};

#[inline(always)]
fn packed(v: Vec3) -> Vec3A {
    Vec3A::new(v.x.0, v.y.0, v.z.0)
}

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
