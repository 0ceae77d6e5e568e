//! The physics of the Asheron's Call retail client, build 11.4186, function by function and bit
//! for bit.
//!
//! Build a [`geometry::Geometry`] once, make [`World`]s on it, add objects, and step them:
//!
//! ```
//! use asheron_physics::geometry::{Geometry, Landblock, Setup};
//! use asheron_physics::glam::Vec3;
//! use asheron_physics::{CellId, Handle, Object, Position, RootMotion, WeenieFlags, World};
//!
//! let mut geometry = Geometry::builder();
//! geometry.add_landblock(CellId(0xA9B4_0000), &Landblock::level(20.0))?;
//! geometry.add_setup(0x0200_0001, &Setup::human())?;
//! let mut world = World::new(&geometry.build());
//!
//! let start = Position::new(CellId(0xA9B4_0001), Vec3::new(12.0, 12.0, 20.5));
//! let player = world.enter_world(&Object::creature(1, 0x0200_0001, start, WeenieFlags::CREATURE))?;
//! world.set_player(Some(player));
//!
//! let mut walk = |_: Handle, root: &mut RootMotion| root.apply(Vec3::Y * 3.12, Vec3::ZERO);
//! for frame in 1..=80 {
//!     world.set_time(f64::from(frame) * 0.04);
//!     world.use_time(&mut walk)?;
//! }
//! let player = world.object(player).expect("it was not removed");
//! assert!(player.is_on_ground() && player.position().origin.y > 18.0);
//! # Ok::<(), asheron_physics::Error>(())
//! ```
//!
//! An object that has a [motion table](geometry::MotionTable) needs no animation from the game:
//! [press](ObjectMut::press) its keys, and [draw](ObjectRef::position_at) it where it is.
//!
//! A port that runs its own tick calls [`ObjectMut::resolve_move`] or [`ObjectMut::move_to`]
//! instead. The game's side comes in through [`Animation`], [`Weenie`] and [`Reports`].
//!
//! Lengths are in metres, with Z up, and headings in degrees clockwise from +Y. With default
//! features there is no I/O and no global state, so worlds on different threads never meet. The
//! features `probe` and `quirks` serve the oracle, and what they add may change in any release.

#![warn(missing_docs)]
// A sweep can pass through NaN and recover, as when a step down meets a sphere with the head alone.
#![allow(
    clippy::neg_cmp_op_on_partial_ord,
    clippy::manual_range_contains,
    reason = "the sense of each of retail's comparisons decides where a NaN goes"
)]

mod annotation;
mod api;
mod cells;
mod math;
mod motion;
mod object;
#[cfg(feature = "probe")]
#[doc(hidden)]
pub mod probe;
#[cfg(feature = "quirks")]
#[doc(hidden)]
pub mod quirks;
mod scene;
mod shapes;
mod shortcuts;
mod transition;

#[doc(hidden)]
pub use api::rig;
pub use api::{
    Action, Error, Frame, Keys, Motion, Movement, MoverState, Object, ObjectMut, ObjectRef, Plane,
    Position, Reports, Resolution, Scatter, ServerMotion, ServerUpdate, Snapshot, SnapshotScope,
    World,
};
pub use api::{geometry, loading};
pub use glam;
pub use math::CellId;
pub use math::landdefs::{BLOCK_LENGTH, CELL_LENGTH};
pub use motion::{Animation, Character, Command, JumpError, MotionError, RootMotion, formulas};
pub use object::{PlaceFlags, Report, State, Transient, Weenie, WeenieFlags};
pub use scene::{Handle, Limit, update_bucket};
#[doc(hidden)]
pub use shortcuts::with_shortcuts;

/// Whether the `probe` feature is on, which any package of a build can cause.
#[doc(hidden)]
pub const HAS_PROBES: bool = cfg!(feature = "probe");
