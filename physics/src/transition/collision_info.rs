//! `COLLISIONINFO`: what a sweep has touched.

use super::TransitionState;
use crate::annotation::{Fields, quirk, retail};
use crate::math::{CellId, Plane, Vec3};
use crate::scene::Handle;

/// Each plane and normal is a value and a flag, since retail copies the invalid ones too. The
/// water flags are integers, since they can hold 8.
#[derive(Clone, Debug, Default, Fields)]
#[field(irregular)]
pub struct CollisionInfo {
    pub last_known_contact_plane_valid: bool,
    pub last_known_contact_plane: Plane,
    pub last_known_contact_plane_is_water: u32,
    pub last_known_contact_plane_cell_id: CellId,
    pub contact_plane_valid: bool,
    pub contact_plane: Plane,
    pub contact_plane_is_water: u32,
    pub contact_plane_cell_id: CellId,
    pub sliding_normal_valid: bool,
    pub sliding_normal: Vec3,
    pub collision_normal_valid: bool,
    pub collision_normal: Vec3,
    #[field(skip)]
    pub collide_object: Vec<Handle>,
    #[field(skip)]
    pub last_collided_object: Option<Handle>,
    pub collided_with_environment: bool,
    pub frames_stationary_fall: u32,
}

#[retail(bookkeeping)]
impl CollisionInfo {
    /// Clears the flags, and forgets the objects.
    #[retail(COLLISIONINFO::init, 0x0050_9D60, 0x0050_A830, vectors)]
    #[inline]
    pub fn init(&mut self) {
        self.last_known_contact_plane_valid = false;
        self.contact_plane_valid = false;
        self.sliding_normal_valid = false;
        self.collision_normal_valid = false;
        self.collide_object.clear();
        self.last_collided_object = None;
        self.collided_with_environment = false;
        self.contact_plane_cell_id = CellId::NONE;
        self.frames_stationary_fall = 0;
    }

    /// Notes the surface that the mover rests against.
    #[retail(COLLISIONINFO::set_contact_plane, 0x0050_9D80, 0x0050_A850, vectors)]
    #[inline]
    pub fn set_contact_plane(&mut self, plane: Plane, is_water: u32) {
        self.contact_plane_valid = true;
        self.contact_plane = plane;
        self.contact_plane_is_water = is_water;
    }

    #[inline]
    pub fn drop_contact_plane(&mut self) {
        self.contact_plane_valid = false;
        self.contact_plane_is_water = 0;
    }

    /// The normal of the contact plane, or else of the last known one, valid or not.
    pub fn ground_normal(&self) -> Vec3 {
        if self.contact_plane_valid {
            self.contact_plane.normal
        } else {
            self.last_known_contact_plane.normal
        }
    }

    /// Notes the normal of what was hit, at unit length or zero.
    #[retail(COLLISIONINFO::set_collision_normal, 0x0050_A000, 0x0050_AAD0, vectors)]
    pub fn set_collision_normal(&mut self, normal: Vec3) {
        self.collision_normal_valid = true;
        self.collision_normal = normal;
        quirk!(AceCollisionNormalLength => return);
        if self.collision_normal.normalize_check_small() {
            self.collision_normal = Vec3::ZERO;
        }
    }

    /// Notes the direction that the next step may not go against: level, and of unit length or zero.
    #[retail(COLLISIONINFO::set_sliding_normal, 0x0050_A060, 0x0050_AB30, vectors)]
    pub fn set_sliding_normal(&mut self, normal: Vec3) {
        self.sliding_normal_valid = true;
        self.sliding_normal = normal.horizontal();
        quirk!(SlidingNormalKeepsZ => self.sliding_normal = normal);
        quirk!(AceSlidingNormalLength => return);
        if self.sliding_normal.normalize_check_small() {
            self.sliding_normal = Vec3::ZERO;
        }
    }

    /// Notes an object that was touched, once.
    #[retail(COLLISIONINFO::add_object, 0x006B_4E20, 0x006B_5D60)]
    pub fn add_object(&mut self, object: Handle, ts: TransitionState) {
        if !self.collide_object.contains(&object) {
            self.collide_object.push(object);
            if ts != TransitionState::Ok {
                self.last_collided_object = Some(object);
            }
        }
    }
}
