//! Ways round work whose outcome is already certain. None changes a bit of any result.
//!
//! Each takes the arguments of the function whose `#[shortcut]` names it, and gives `Some` of that
//! function's result if it has done all of its work.
//!
//! The build that a port ships always takes them. With probes or quirks they would hide calls, and
//! outcomes are no longer certain, so there they are off but for [`with_shortcuts`].

mod open_ground;
mod planes;
mod reach;
mod rim;
mod room;
mod rotation;
#[cfg(test)]
mod tests;
mod tree;
mod upright;

use std::cell::Cell;

use glam::{Vec3A, Vec4};

use crate::math::Vec3;
use crate::shapes::Sphere;

pub use open_ground::{find_only_cell, stay_in_only_cell, stay_listed, triangle_under};
pub use reach::{Reach, forget_reach, test_objects_in_reach, test_parts_in_reach};
pub use rim::{Rim, touch_away_from_edges};
pub use room::{Bounds, does_sphere_reach_room, is_point_in_room};
pub use rotation::{combine_unturned, keep_rotation, take_unit_rotation, turn_by_nothing};
pub use tree::{Routes, miss_part, miss_walls};
pub use upright::{
    cache_upright_centers, cache_upright_spheres, forget_upright, note_upright,
    upright_check_centers,
};

#[inline(always)]
fn packed(v: Vec3) -> Vec3A {
    Vec3A::new(v.x.0, v.y.0, v.z.0)
}

/// Its centre, then its radius.
#[inline(always)]
fn packed_sphere(Sphere { center, radius }: Sphere) -> Vec4 {
    Vec4::new(center.x.0, center.y.0, center.z.0, radius.0)
}

/// Runs a body that is seldom needed, so that its callers save no registers for it.
#[cfg_attr(feature = "probe", allow(dead_code))]
#[inline(never)]
pub fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Nothing else sets the shipped build apart: no other code may depend on this.
const IS_SHIPPED: bool = !cfg!(any(feature = "probe", feature = "quirks"));

thread_local! {
    static ON: Cell<bool> = const { Cell::new(false) };
}

#[inline(always)]
pub fn are_on() -> bool {
    IS_SHIPPED || ON.get()
}

/// Runs `work` as the shipped build would, whatever features are on. Set a world up inside it too,
/// or its objects will count as being everywhere.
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
