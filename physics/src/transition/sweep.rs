//! `CTransition`: the loop of steps from one position to another.

use super::{InsertType, ObjectState, Transition, TransitionState};
use crate::annotation::retail;
use crate::math::{Dot, EPSILON, Store, Vec3};
use crate::scene::{Limit, Scene};

#[retail]
impl Transition {
    /// Runs the sweep or the placement that `init_path` set up.
    #[retail(CTransition::find_valid_position, 0x0050_C310, 0x0050_CDE0)]
    pub fn find_valid_position(&mut self, scene: &Scene) -> bool {
        if self.sphere_path.insert_type == InsertType::Transition {
            self.find_transitional_position(scene)
        } else {
            self.find_placement_position(scene)
        }
    }

    /// Cuts the move into steps no longer than the foot's radius.
    #[retail(CTransition::calc_num_steps, 0x0050_A0B0, 0x0050_AB80, vectors)]
    pub fn calc_num_steps(
        &self,
        offset: &mut Vec3,
        offset_per_step: &mut Vec3,
        num_steps: &mut u32,
    ) {
        let path = &self.sphere_path;
        let Some(begin_pos) = &path.begin_pos else {
            (*offset, *offset_per_step, *num_steps) = (Vec3::ZERO, Vec3::ZERO, 1);
            return;
        };
        *offset = begin_pos.get_offset(&path.end_pos);
        let distance = offset.squared_xyz().sqrt();
        let radii = distance / path.local_sphere[0].radius;
        (*offset_per_step, *num_steps) = if self.object_info.state.contains(ObjectState::IS_VIEWER)
        {
            if distance <= EPSILON {
                (Vec3::ZERO, 0)
            } else {
                (
                    (*offset * (1.0 / radii)).store(),
                    (radii.floor() as u32).saturating_add(1),
                )
            }
        } else if radii > 1.0 {
            let steps = radii.ceil();
            ((*offset * (1.0 / steps)).store(), steps as u32)
        } else if *offset != Vec3::ZERO {
            (*offset, 1)
        } else {
            (Vec3::ZERO, 0)
        };
    }

    /// Steps from the beginning towards the end. Fails if sliding absorbs all of the first step.
    #[retail(
        CTransition::find_transitional_position,
        0x0050_BDF0,
        0x0050_C8C0,
        lost_comparison
    )]
    pub fn find_transitional_position(&mut self, scene: &Scene) -> bool {
        if self.sphere_path.begin_cell.is_none() {
            return false;
        }
        let (mut offset, mut offset_per_step, mut num_steps) = (Vec3::ZERO, Vec3::ZERO, 0);
        self.calc_num_steps(&mut offset, &mut offset_per_step, &mut num_steps);
        if !scene.allows(Limit::Steps, num_steps) {
            return false;
        }
        let is_viewer = self.object_info.state.contains(ObjectState::IS_VIEWER);
        let turns_freely = self.object_info.state.contains(ObjectState::FREE_ROTATE);
        let path = &mut self.sphere_path;
        if turns_freely {
            path.curr_pos.frame.set_rotate(path.end_pos.frame.quat);
        }
        path.return_to_curr_pos();
        if num_steps == 0 {
            if !turns_freely {
                path.curr_pos.frame.set_rotate(path.end_pos.frame.quat);
            }
            path.return_to_curr_pos();
            self.build_cell_array(scene, None);
            return true;
        }

        let mut ts = TransitionState::Ok;
        for step in 0..num_steps {
            if is_viewer && step == num_steps - 1 {
                let distance = offset.squared_zyx().sqrt();
                if distance > EPSILON {
                    let covered = self.sphere_path.local_sphere[0].radius * f64::from(step);
                    offset_per_step = (offset * ((distance - covered) / distance)).store();
                }
            }
            let global_offset = self.adjust_offset(offset_per_step);
            let path = &mut self.sphere_path;
            path.global_offset = global_offset;
            if !is_viewer && global_offset.squared_xyz() < EPSILON * EPSILON {
                if step == 0 {
                    return false;
                }
                break;
            }
            if !turns_freely && let Some(begin_pos) = &path.begin_pos {
                let t = (f64::from(step + 1) / f64::from(num_steps)).store();
                path.check_pos
                    .frame
                    .interpolate_rotation(&begin_pos.frame, &path.end_pos.frame, t);
            }
            self.collision_info.sliding_normal_valid = false;
            self.collision_info.drop_contact_plane();
            if path.insert_type == InsertType::Transition {
                path.add_offset_to_check_pos(global_offset);
                let inserted = self.transitional_insert(scene, 3);
                ts = self.validate_transition(scene, inserted, &mut false);
                if self.collision_info.frames_stationary_fall != 0 {
                    break;
                }
            } else {
                let inserted = self.transitional_insert(scene, 3);
                ts = self.validate_placement_transition(inserted);
                if ts == TransitionState::Ok || !self.sphere_path.placement_allows_sliding {
                    break;
                }
                self.sphere_path.add_offset_to_check_pos(global_offset);
            }
            if self.collision_info.collision_normal_valid
                && self.object_info.state.contains(ObjectState::PATH_CLIPPED)
            {
                break;
            }
        }
        ts == TransitionState::Ok
    }
}
