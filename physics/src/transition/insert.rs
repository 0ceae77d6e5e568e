//! `CTransition`: trying the mover at one position, in every cell that it reaches.

use super::TransitionState::{self, Adjusted, Collided, Invalid, Ok, Slid};
use super::step::SMALL_STEP;
use super::{InsertType, ObjectState, Transition, Z_FOR_LANDING};
use crate::annotation::{quirk, retail, shortcut};
use crate::cells::{self, CellRef};
use crate::math::{CellId, Store};
use crate::object::PhysicsObj;
use crate::scene::Scene;

#[retail]
impl Transition {
    /// Tests one cell again and again while it keeps moving the mover.
    #[retail(CTransition::insert_into_cell, 0x0050_9E70, 0x0050_A940)]
    #[inline(always)]
    pub fn insert_into_cell(
        &mut self,
        scene: &Scene,
        cell: Option<CellRef>,
        num_insertion_attempts: u32,
    ) -> TransitionState {
        let Some(cell) = cell else {
            return Collided;
        };
        let mut ts = Ok;
        for _ in 0..num_insertion_attempts {
            ts = scene.cell(cell).find_collisions(scene, self);
            match ts {
                Ok | Collided => return ts,
                Slid => self.collision_info.drop_contact_plane(),
                Adjusted | Invalid => {}
            }
        }
        ts
    }

    /// Lists the cells that the trial position reaches, and optionally finds the one that holds it.
    #[retail(CTransition::build_cell_array, 0x0050_9EE0, 0x0050_A9B0)]
    #[inline(always)]
    pub fn build_cell_array(&mut self, scene: &Scene, new_cell_p: Option<&mut Option<CellRef>>) {
        self.sphere_path.cell_array_valid = true;
        self.sphere_path.hits_interior_cell = false;
        cells::find_cell_list_for_path(
            scene,
            &mut self.cell_array,
            new_cell_p,
            &mut self.sphere_path,
        );
    }

    /// Tests the other cells that the mover reaches, then moves it into the one that holds it.
    #[retail(CTransition::check_other_cells, 0x0050_AE50, 0x0050_B920)]
    #[shortcut(mostly = stay_in_only_cell)]
    #[inline]
    pub fn check_other_cells(
        &mut self,
        scene: &Scene,
        curr_cell: Option<CellRef>,
    ) -> TransitionState {
        let mut new_cell = None;
        self.build_cell_array(scene, Some(&mut new_cell));
        quirk!(AceCellListPruned => keep_visible_cells(scene, self, new_cell));
        // A step up within the loop rebuilds the list, and retail goes on in the new one.
        let mut index = 0;
        while let Some(&info) = self.cell_array.cells.get(index) {
            if let Some(cell) = info.cell
                && info.cell != curr_cell
            {
                match scene.cell(cell).find_collisions(scene, self) {
                    Slid => {
                        self.collision_info.drop_contact_plane();
                        return Slid;
                    }
                    Collided => return Collided,
                    Adjusted => return Adjusted,
                    Ok | Invalid => {}
                }
            }
            index += 1;
        }

        let path = &mut self.sphere_path;
        path.check_cell = new_cell;
        if let Some(cell) = new_cell {
            path.adjust_check_pos(cell.id);
            return Ok;
        }
        if path.step_down {
            return Collided;
        }
        let mut lost = path.check_pos;
        if !lost.objcell_id.is_indoors() {
            lost.adjust_to_outside();
        }
        if lost.objcell_id == CellId::NONE {
            return Collided;
        }
        path.adjust_check_pos(lost.objcell_id);
        path.set_check_pos(lost, None);
        path.cell_array_valid = true;
        Ok
    }

    /// Tries the trial position until it is clear, then lands the mover or keeps it on the ground.
    #[retail(CTransition::transitional_insert, 0x0050_B6F0, 0x0050_C1C0)]
    pub fn transitional_insert(
        &mut self,
        scene: &Scene,
        num_insertion_attempts: u32,
    ) -> TransitionState {
        if self.sphere_path.check_cell.is_none() {
            return Ok;
        }
        let mut ts = Invalid;
        for _ in 0..num_insertion_attempts {
            ts = self.insert_into_cell(scene, self.sphere_path.check_cell, num_insertion_attempts);
            quirk!(AceNegPolyKept => if ts == Collided { return Collided });
            if ts == Ok {
                ts = self.check_other_cells(scene, self.sphere_path.check_cell);
            } else if ts == Slid {
                self.collision_info.drop_contact_plane();
            }
            if ts != Ok {
                self.sphere_path.neg_poly_hit = false;
                if ts == Collided {
                    return Collided;
                }
                continue;
            }

            if self.sphere_path.collide {
                self.sphere_path.collide = false;
                let landed = self.collision_info.contact_plane_valid
                    && self.check_walkable(scene, Z_FOR_LANDING)
                    && self.insert_as_placement(scene, num_insertion_attempts) == Ok;
                self.sphere_path.walkable = None;
                if landed {
                    return Ok;
                }
                self.sphere_path.restore_check_pos();
                self.collision_info.drop_contact_plane();
                if self.collision_info.last_known_contact_plane_valid {
                    self.object_info.kill_velocity(scene.cur_time);
                    self.collision_info.last_known_contact_plane_valid = false;
                } else {
                    self.collision_info
                        .set_collision_normal(self.sphere_path.step_up_normal);
                }
                return Collided;
            }

            let path = &mut self.sphere_path;
            if path.neg_poly_hit && !path.step_down && !path.step_up {
                path.neg_poly_hit = false;
                let mut normal = path.neg_collision_normal;
                if !path.neg_step_up {
                    let (foot, curr_center) = (path.global_sphere[0], path.global_curr_center[0]);
                    ts =
                        foot.slide_sphere(path, &mut self.collision_info, &mut normal, curr_center);
                } else if !self.step_up(scene, normal) {
                    ts = self.sphere_path.step_up_slide(&mut self.collision_info);
                }
                continue;
            }

            let object = &self.object_info;
            if self.collision_info.contact_plane_valid
                || !object.state.contains(ObjectState::CONTACT)
                || path.step_down
                || path.check_cell.is_none()
                || !object.step_down
            {
                return Ok;
            }
            let (mut step_down_ht, mut z_val) = (SMALL_STEP, Z_FOR_LANDING);
            if object.state.contains(ObjectState::ON_WALKABLE) {
                z_val = object.get_walkable_z().store();
                step_down_ht = object.step_down_height;
                quirk!(HoltburgerNoStepDown => step_down_ht = SMALL_STEP);
            }
            path.walkable_allowance = z_val;
            path.save_check_pos();
            let radius = path.global_sphere[0].radius;
            if path.num_sphere < 2 && radius + radius < step_down_ht {
                step_down_ht = (radius * 0.5).store();
            }
            let grounded = if radius + radius >= step_down_ht {
                self.step_down(scene, step_down_ht, z_val)
            } else {
                step_down_ht = (step_down_ht * 0.5).store();
                self.step_down(scene, step_down_ht, z_val)
                    || self.step_down(scene, step_down_ht, z_val)
            };
            if grounded {
                self.sphere_path.walkable = None;
                return Ok;
            }
            if self.edge_slide(scene, &mut ts, step_down_ht, z_val) {
                return ts;
            }
        }
        ts
    }

    /// Tries the trial position against solid space, with no response but failure.
    pub(super) fn insert_as_placement(&mut self, scene: &Scene, attempts: u32) -> TransitionState {
        self.sphere_path.backup = self.sphere_path.insert_type;
        self.sphere_path.insert_type = InsertType::Placement;
        let ts = self.transitional_insert(scene, attempts);
        self.sphere_path.insert_type = self.sphere_path.backup;
        ts
    }

    /// Whether the mover, where it stands, overlaps an object.
    #[retail(CTransition::check_collisions, 0x0050_AA00, 0x0050_B4D0)]
    pub fn check_collisions(&mut self, scene: &Scene, object: &PhysicsObj) -> bool {
        self.sphere_path.insert_type = InsertType::Placement;
        self.sphere_path.return_to_curr_pos();
        object.find_obj_collisions(scene, self) != Ok
    }
}
