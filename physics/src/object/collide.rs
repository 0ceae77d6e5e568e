//! `CPhysicsObj` as an obstacle, and turning solid.

use std::sync::Arc;

use super::{PhysicsObj, State, Transient, Weenie};
use crate::annotation::{quirk, retail, skip_body_if_withheld};
use crate::scene::Scene;
use crate::transition::TransitionState::{self, Ok};
use crate::transition::{ObjectState, Transition};

/// Whether one player blocks another.
#[retail(within = 0x0050_F050)]
#[inline(never)]
fn is_solid_to(player: &Arc<dyn Weenie>, mover: ObjectState) -> bool {
    mover.contains(ObjectState::IS_IMPENETRABLE)
        || player.is_impenetrable()
        || mover.contains(ObjectState::IS_PK) && player.is_pk()
        || mover.contains(ObjectState::IS_PKLITE) && player.is_pk_lite()
}

#[retail]
impl PhysicsObj {
    /// Tests a mover against this object: by its parts' BSP trees, else cylspheres, else spheres.
    #[retail(CPhysicsObj::FindObjCollisions, 0x0050_F050, 0x0050_FB20, relay)]
    #[skip_body_if_withheld]
    #[inline(always)]
    pub fn find_obj_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        let (state, mover) = (self.body.state, transition.object_info.state);
        if state.contains(State::ETHEREAL | State::IGNORE_COLLISIONS) {
            return Ok;
        }
        let (mut is_creature, mut is_fellow_player) = (false, false);
        if let Some(weenie) = &self.weenie_obj {
            is_creature = weenie.is_creature();
            if is_creature && mover.contains(ObjectState::IS_VIEWER) {
                return Ok;
            }
            is_fellow_player = weenie.is_player()
                && mover.contains(ObjectState::IS_PLAYER)
                && !is_solid_to(weenie, mover);
        }
        is_creature |= state.contains(State::MISSILE);
        let ethereal = state.contains(State::ETHEREAL)
            || transition.object_info.ethereal != 0 && !state.contains(State::STATIC);
        if ethereal && transition.sphere_path.step_down {
            return Ok;
        }
        transition.sphere_path.obstruction_ethereal = ethereal;

        let mut ts = Ok;
        if let Some(part_array) = &self.part_array
            && !is_fellow_player
            && !transition.object_info.missile_ignore(self)
        {
            if state.contains(State::HAS_PHYSICS_BSP) {
                ts = part_array.find_obj_collisions(scene, transition);
            } else if part_array.get_num_cylsphere() != 0 {
                for cylsphere in part_array.get_cylsphere() {
                    quirk!(AcdreamShapeIdOffset => if is_evicted_shape(self, scene, self.cylspheres(), cylsphere) { continue });
                    ts = cylsphere.intersects_sphere_at(
                        scene,
                        &self.position,
                        self.scale,
                        transition,
                    );
                    if ts != Ok {
                        break;
                    }
                }
            } else if part_array.get_num_sphere() != 0 {
                for sphere in part_array.get_sphere() {
                    quirk!(AcdreamShapeIdOffset => if is_evicted_shape(self, scene, self.spheres(), sphere) { continue });
                    quirk!(AcdreamSpheresAsCylinders => match test_as_cylinder(self, sphere, scene, transition) { Ok => continue, hit => { ts = hit; break } });
                    ts = sphere.intersects_sphere_at(
                        scene,
                        &self.position,
                        self.scale,
                        transition,
                        is_creature,
                    );
                    if ts != Ok {
                        break;
                    }
                }
            }
        }

        if ts != Ok && !transition.sphere_path.step_down {
            let (mover, collisions) =
                (transition.object_info.state, &mut transition.collision_info);
            if state.contains(State::STATIC) {
                if !mover.contains(ObjectState::CONTACT) {
                    collisions.collided_with_environment = true;
                }
            } else {
                if ethereal || is_creature && mover.contains(ObjectState::IGNORE_CREATURES) {
                    ts = Ok;
                    collisions.collision_normal_valid = false;
                }
                collisions.add_object(self.handle, ts);
            }
        }
        transition.sphere_path.obstruction_ethereal = false;
        ts
    }

    /// Whether this object, where it stands, overlaps another. A static one never does.
    #[retail(CPhysicsObj::check_collision, 0x0051_2ED0, 0x0051_39D0)]
    pub fn check_collision(
        &self,
        scene: &Scene,
        pool: &mut Transition,
        object: &PhysicsObj,
    ) -> bool {
        if self.body.state.contains(State::STATIC) {
            return false;
        }
        let transit = Transition::make_transition(pool);
        let object_state = self.get_object_info(transit, false);
        self.load_into(transit, object_state);
        quirk!(AceDummySphereScaled => if self.spheres().is_empty() { transit.init_sphere(&[super::tick::DUMMY_SPHERE], self.scale) });
        transit.init_path(self.cell, Some(&self.position), &self.position);
        transit.check_collisions(scene, object)
    }

    /// Whether anything in the object's cells overlaps it.
    #[retail(
        CPhysicsObj::ethereal_check_for_collisions,
        0x0051_0A40,
        0x0051_1510,
        relay
    )]
    pub fn ethereal_check_for_collisions(&self, scene: &Scene, pool: &mut Transition) -> bool {
        let mut cells = self.shadow_objects.iter().filter_map(|shadow| shadow.cell);
        cells.any(|cell| scene.cell(cell).base().check_collisions(scene, pool, self))
    }

    /// Turns ethereal or solid. With something inside it, it stays ethereal and tries each tick.
    #[retail(CPhysicsObj::set_ethereal, 0x0051_1C40, 0x0051_2710)]
    pub fn set_ethereal(&mut self, scene: &Scene, pool: &mut Transition, ethereal: bool) -> bool {
        self.body.state.set(State::ETHEREAL, ethereal);
        if !ethereal && self.cell.is_some() && self.ethereal_check_for_collisions(scene, pool) {
            self.body.state.insert(State::ETHEREAL);
            self.body.transient_state.insert(Transient::CHECK_ETHEREAL);
            return false;
        }
        self.body.transient_state.remove(Transient::CHECK_ETHEREAL);
        true
    }
}
