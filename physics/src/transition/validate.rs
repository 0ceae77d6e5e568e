//! `CTransition`: keeping or reverting a step, and the `frames_stationary_fall` ladder.

use super::{ObjectState, Transition, TransitionState};
use crate::annotation::{quirk, retail};
use crate::math::{EPSILON, Plane, Store, Vec3};
use crate::object::State;
use crate::scene::Scene;
use crate::shapes::Sphere;

#[retail]
impl Transition {
    /// Keeps a good step and reverts any other, then brings contact and the ladder up to date.
    #[retail(CTransition::validate_transition, 0x0050_AA70, 0x0050_B540, vectors)]
    pub fn validate_transition(
        &mut self,
        scene: &Scene,
        mut ts: TransitionState,
        redo: &mut bool,
    ) -> TransitionState {
        // Retail never asks for a step to be redone.
        *redo = false;
        let (path, info) = (&mut self.sphere_path, &mut self.collision_info);
        let mut resets_ladder = false;
        if ts == TransitionState::Ok {
            resets_ladder = path.check_pos.objcell_id != path.curr_pos.objcell_id
                || !path.check_pos.frame.is_equal(&path.curr_pos.frame);
            quirk!(AceTurnIsNoMove => resets_ladder = has_left_its_place(path));
            path.accept_check_pos();
            // Retail copies the position back too, which changes nothing.
            path.cell_array_valid = false;
            path.cache_global_sphere(None);
        } else if ts != TransitionState::Invalid {
            if info.last_known_contact_plane_valid {
                self.object_info.kill_velocity(scene.cur_time);
                let ground = info.last_known_contact_plane;
                if path.global_sphere[0].radius + EPSILON
                    > ground.distance(path.global_curr_center[0]).abs()
                {
                    info.set_contact_plane(ground, info.last_known_contact_plane_is_water);
                    info.contact_plane_cell_id = info.last_known_contact_plane_cell_id;
                    // So walking into a wall does not climb the ladder.
                    if self.object_info.state.contains(ObjectState::ON_WALKABLE)
                        && !quirk!(PlanMovedFlag)
                    {
                        resets_ladder = true;
                    }
                }
            }
            if !info.collision_normal_valid {
                info.set_collision_normal(Vec3::UP);
            }
            path.return_to_curr_pos();
            self.build_cell_array(scene, None);
            quirk!(AceCellListPruned => keep_visible_cells(scene, self, None));
            ts = TransitionState::Ok;
        }

        let (object, info) = (&mut self.object_info, &mut self.collision_info);
        if info.collision_normal_valid {
            info.set_sliding_normal(info.collision_normal);
        }
        if !object.state.contains(ObjectState::IS_VIEWER)
            && object.object.state.contains(State::GRAVITY)
            && !quirk!(AcdreamNoFsf)
        {
            if resets_ladder {
                info.frames_stationary_fall = 0;
            } else if info.frames_stationary_fall < 2 {
                info.frames_stationary_fall += 1;
            } else {
                // Held for a third tick: stand the mover on a level plane under its foot.
                info.frames_stationary_fall = 3;
                let Sphere { center, radius } = self.sphere_path.global_sphere[0];
                let d = (radius - ((center.y + center.x) * 0.0 + center.z)).store();
                info.set_contact_plane(
                    Plane {
                        normal: Vec3::UP,
                        d,
                    },
                    0,
                );
                info.contact_plane_cell_id = self.sphere_path.check_pos.objcell_id;
                if !object.state.contains(ObjectState::CONTACT) {
                    info.set_collision_normal(Vec3::UP);
                    info.collided_with_environment = true;
                }
            }
        }

        info.last_known_contact_plane_valid = info.contact_plane_valid;
        if info.contact_plane_valid {
            info.last_known_contact_plane = info.contact_plane;
            info.last_known_contact_plane_cell_id = info.contact_plane_cell_id;
            info.last_known_contact_plane_is_water = info.contact_plane_is_water;
            let walkable = object.is_valid_walkable(info.contact_plane.normal);
            object.state.insert(ObjectState::CONTACT);
            object.state.set(ObjectState::ON_WALKABLE, walkable);
        } else {
            object
                .state
                .remove(ObjectState::CONTACT | ObjectState::ON_WALKABLE);
        }
        ts
    }
}
