//! The transition: sweeping a mover's spheres from one position towards another.

mod adjust;
mod collision_info;
mod edge;
mod insert;
mod object_info;
mod placement;
mod sphere_path;
mod sphere_path_walkable;
mod step;
mod sweep;
mod validate;

pub use collision_info::CollisionInfo;
pub use object_info::{ObjectInfo, ObjectState};
pub use sphere_path::{InsertType, SpherePath};

use crate::annotation::{Fields, quirk, retail, retail_omitted};
use crate::cells::{CellArray, CellRef};
use crate::math::{CellId, F32, Plane, Position, Vec3};
use crate::shapes::Sphere;

/// The steepest surface that a falling mover comes to rest against: 85° from level.
pub const Z_FOR_LANDING: F32 = F32(0.0871557);

/// What an attempt to put the mover somewhere came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
#[field(names)]
pub enum TransitionState {
    #[default]
    Invalid = 0,
    Ok = 1,
    Collided = 2,
    Adjusted = 3,
    Slid = 4,
}

/// `CTransition`.
///
/// Retail keeps a pool of ten for the game's callbacks to nest in. Ours cannot call back into the
/// world, so a world has just the first. As in retail, what `init` leaves alone carries over.
#[derive(Clone, Debug, Default, Fields)]
pub struct Transition {
    pub object_info: ObjectInfo,
    pub sphere_path: SpherePath,
    pub collision_info: CollisionInfo,
    pub cell_array: CellArray,
}

retail_omitted!(
    CTransition::cleanupTransition,
    0x0050_9DC0,
    bookkeeping,
    "Gives a transition back to the pool. The end of its borrow does that here."
);

#[retail(bookkeeping)]
impl Transition {
    /// Takes the pooled transition for a new sweep.
    #[retail(CTransition::makeTransition, 0x0050_B150, 0x0050_BC20)]
    pub fn make_transition(pool: &mut Transition) -> &mut Transition {
        pool.init();
        pool
    }

    /// Clears the flags and counts. Planes, normals and positions keep their old values.
    #[retail(CTransition::init, 0x0050_9DD0, 0x0050_A8A0, vectors)]
    pub fn init(&mut self) {
        self.object_info.state = ObjectState::empty();
        self.object_info.target_id = 0;
        self.sphere_path.init();
        self.collision_info.init();
        self.cell_array.clear();
        self.cell_array.do_not_load_cells = false;
    }

    /// Takes the mover's spheres.
    #[retail(CTransition::init_sphere, 0x0050_9E50, 0x0050_A920, vectors)]
    pub fn init_sphere(&mut self, sphere: &[Sphere], scale: F32) {
        self.sphere_path.init_sphere(sphere, scale);
    }

    /// Takes the ends of the sweep. With no beginning it is a placement.
    #[retail(CTransition::init_path, 0x0050_9E60, 0x0050_A930, vectors)]
    #[inline(always)]
    pub fn init_path(
        &mut self,
        begin_cell: Option<CellRef>,
        begin_pos: Option<&Position>,
        end_pos: &Position,
    ) {
        self.sphere_path.init_path(begin_cell, begin_pos, end_pos);
    }

    /// Starts the sweep on the plane that the mover is touching.
    #[retail(CTransition::init_contact_plane, 0x0050_E850, 0x0050_F320, vectors)]
    pub fn init_contact_plane(&mut self, cell_id: CellId, plane: Plane, is_water: u32) {
        let info = &mut self.collision_info;
        info.last_known_contact_plane_valid = true;
        info.last_known_contact_plane = plane;
        info.last_known_contact_plane_is_water = is_water;
        info.last_known_contact_plane_cell_id = cell_id;
        info.contact_plane_valid = true;
        info.contact_plane = plane;
        info.contact_plane_is_water = is_water;
        info.contact_plane_cell_id = cell_id;
    }

    /// Starts the sweep with only the memory of a plane that the mover is leaving.
    #[retail(
        CTransition::init_last_known_contact_plane,
        0x0050_E8E0,
        0x0050_F3B0,
        vectors
    )]
    pub fn init_last_known_contact_plane(&mut self, cell_id: CellId, plane: Plane, is_water: u32) {
        let info = &mut self.collision_info;
        info.last_known_contact_plane_valid = true;
        info.last_known_contact_plane = plane;
        info.last_known_contact_plane_is_water = is_water;
        quirk!(AceLastKnownCell => { info.last_known_contact_plane_cell_id = cell_id; return });
        // Retail writes the id to the current plane's field, not the last known one's.
        info.contact_plane_cell_id = cell_id;
    }

    /// Starts the sweep with the sliding normal of the last tick, made level.
    #[retail(CTransition::init_sliding_normal, 0x0050_FF20, 0x0051_09F0, vectors)]
    pub fn init_sliding_normal(&mut self, normal: Vec3) {
        let info = &mut self.collision_info;
        info.sliding_normal_valid = true;
        info.sliding_normal = normal.horizontal();
        quirk!(SlidingNormalKeepsZ => info.sliding_normal = normal);
        if info.sliding_normal.normalize_check_small() {
            info.sliding_normal = Vec3::ZERO;
        }
    }
}
