//! `OBJECTINFO`: the mover as a sweep sees it.

use std::sync::Arc;

use super::TransitionState::{self, Adjusted, Collided, Ok};
use super::{CollisionInfo, SpherePath};
use crate::annotation::{Fields, quirk, retail};
use crate::math::{CellId, Dot, EPSILON, F32, Plane, Store, Vec3, Wide};
use crate::object::{Body, PhysicsObj, State, Weenie};
use crate::shapes::Sphere;

bitflags::bitflags! {
    /// `ObjectInfoEnum`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ObjectState: u32 {
        const CONTACT = 0x1;
        const ON_WALKABLE = 0x2;
        const IS_VIEWER = 0x4;
        const PATH_CLIPPED = 0x8;
        const FREE_ROTATE = 0x10;
        const PERFECT_CLIP = 0x40;
        const IS_IMPENETRABLE = 0x80;
        const IS_PLAYER = 0x100;
        const EDGE_SLIDE = 0x200;
        const IGNORE_CREATURES = 0x400;
        const IS_PK = 0x800;
        const IS_PKLITE = 0x1000;
    }
}

#[derive(Clone, Debug, Default, Fields)]
pub struct ObjectInfo {
    /// A copy of what a sweep may change in the mover, written back when it ends.
    pub object: Body,
    #[field(skip)]
    pub weenie_obj: Option<Arc<dyn Weenie>>,
    pub state: ObjectState,
    pub scale: F32,
    pub step_up_height: F32,
    pub step_down_height: F32,
    /// The mover's ETHEREAL bit: 0 or 4.
    pub ethereal: u32,
    pub step_down: bool,
    #[field("targetID")]
    #[field(hex)]
    pub target_id: u32,
}

#[retail]
impl ObjectInfo {
    /// Takes the mover's sizes, and asks its weenie what kind of player it is.
    #[retail(OBJECTINFO::init, 0x0050_CF30, 0x0050_DA00, vectors)]
    #[inline(always)]
    pub fn init(&mut self, object: &PhysicsObj, object_state: ObjectState) {
        self.object = object.body;
        self.share_weenie_of(object);
        self.state = object_state;
        self.scale = object.scale;
        self.step_up_height = object.get_step_up_height().store();
        self.step_down_height = object.get_step_down_height().store();
        self.ethereal = (object.body.state & State::ETHEREAL).bits();
        self.step_down = !object.body.state.contains(State::MISSILE);
        if let Some(weenie) = &object.weenie_obj {
            if weenie.is_impenetrable() {
                self.state |= ObjectState::IS_IMPENETRABLE;
            }
            if weenie.is_player() {
                self.state |= ObjectState::IS_PLAYER;
            }
            if weenie.is_pk() {
                self.state |= ObjectState::IS_PK;
            }
            if weenie.is_pk_lite() {
                self.state |= ObjectState::IS_PKLITE;
            }
        }
    }

    /// Counting references is slow, and it is often the same mover again.
    #[inline]
    fn share_weenie_of(&mut self, object: &PhysicsObj) {
        match (&self.weenie_obj, &object.weenie_obj) {
            (Some(held), Some(given)) if Arc::ptr_eq(held, given) => {}
            _ => self.weenie_obj.clone_from(&object.weenie_obj),
        }
    }

    /// Whether to pass through an object because one of the two is a missile.
    #[retail(OBJECTINFO::missile_ignore, 0x0050_CEB0, 0x0050_D980, vectors)]
    #[inline]
    pub fn missile_ignore(&self, collideobject: &PhysicsObj) -> bool {
        quirk!(AceSolidMissiles => if collideobject.body.state.contains(State::MISSILE) { return false });
        if collideobject.body.state.contains(State::MISSILE) {
            return true;
        }
        if !self.object.state.contains(State::MISSILE) || collideobject.id == self.target_id {
            return false;
        }
        quirk!(AceMissilePassesEthereal => if collideobject.body.state.contains(State::ETHEREAL) { return true });
        collideobject.weenie_obj.as_ref().is_some_and(|weenie| {
            collideobject.body.state.contains(State::ETHEREAL)
                || self.target_id != 0 && weenie.is_creature()
        })
    }

    /// Whether the mover can stand on a surface.
    #[retail(OBJECTINFO::is_valid_walkable, 0x0050_CF10, vectors)]
    #[inline]
    pub fn is_valid_walkable(&self, normal: Vec3) -> bool {
        PhysicsObj::is_valid_walkable(normal)
    }

    /// The least Z of a normal that the mover can stand on.
    #[retail(OBJECTINFO::get_walkable_z, 0x0050_CF20, vectors)]
    #[inline]
    pub fn get_walkable_z(&self) -> f64 {
        PhysicsObj::get_walkable_z()
    }

    /// Stops the mover, in the middle of its sweep.
    #[retail(OBJECTINFO::kill_velocity, 0x0050_CFE0, 0x0050_DAB0, vectors)]
    pub fn kill_velocity(&mut self, cur_time: f64) {
        self.object.set_velocity(Vec3::ZERO, cur_time);
    }

    /// Tests the foot against the terrain's plane, and lifts it out if it is under.
    #[retail(OBJECTINFO::validate_walkable, 0x0050_D010, 0x0050_DAE0, vectors)]
    #[expect(clippy::too_many_arguments, reason = "retail's signature")]
    #[inline(always)]
    pub fn validate_walkable(
        &self,
        check_pos: Sphere,
        contact_plane: &Plane,
        is_water: u32,
        water_depth: F32,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        land_cell_id: CellId,
    ) -> TransitionState {
        let Sphere { center, radius } = check_pos;
        let normal = contact_plane.normal;
        if self.state.contains(ObjectState::IS_VIEWER) {
            let clearance = normal.dot_xyz(center) + contact_plane.d - radius;
            if clearance > -EPSILON {
                return Ok;
            }
            let step = (center - path.global_curr_center[0]).round_xy();
            let fraction = clearance.store() / step.dot_zxy(normal);
            let began_indoors = path
                .begin_pos
                .is_some_and(|begin| begin.objcell_id.is_indoors());
            if (fraction <= 0.0 || fraction > 1.0) && began_indoors {
                return Ok;
            }
            path.add_offset_to_check_pos((step * -fraction).store());
            collisions.set_collision_normal(normal);
            collisions.collided_with_environment = true;
            return Adjusted;
        }

        let height =
            contact_plane.distance(Wide::new(center.x, center.y, center.z - radius)) + water_depth;
        if height > EPSILON {
            return Ok;
        }
        let submerged = !(height >= -EPSILON);
        if submerged && path.check_walkable {
            return Collided;
        }
        let mut result = Ok;
        quirk!(AceSteepTerrainAdjusted => if submerged { result = Adjusted });
        let walkable = PhysicsObj::is_valid_walkable(normal);
        if path.step_down || !self.state.contains(ObjectState::ON_WALKABLE) || walkable {
            collisions.set_contact_plane(*contact_plane, is_water);
            collisions.contact_plane_cell_id = land_cell_id;
            if submerged {
                let depth = (height / normal.z).store();
                if path.step_down {
                    let drop = path.step_down_amt * path.walk_interp;
                    let walk_interp = (1.0 - -1.0 / drop * depth) * path.walk_interp;
                    if walk_interp >= path.walk_interp || walk_interp < -0.1 {
                        return Collided;
                    }
                    path.walk_interp = walk_interp.store();
                }
                path.add_offset_to_check_pos(Vec3::vertical(-depth));
                result = Adjusted;
            }
        }
        if !self.state.contains(ObjectState::CONTACT) && !path.step_down {
            collisions.set_collision_normal(normal);
            collisions.collided_with_environment = true;
        }
        result
    }
}
