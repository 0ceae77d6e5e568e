//! `CTransition`: bending a step along the ground and the last wall.

use super::Transition;
use crate::annotation::retail;
use crate::math::{CellId, Dot, EPSILON, Store, Vec3, landdefs};

#[retail]
impl Transition {
    /// Projects a step on to the contact plane, the sliding normal's plane or their crease.
    #[retail(
        CTransition::adjust_offset,
        0x0050_A370,
        0x0050_AE40,
        no_return,
        vectors
    )]
    #[inline(always)]
    pub fn adjust_offset(&mut self, mut offset: Vec3) -> Vec3 {
        let info = &mut self.collision_info;
        let wall = info.sliding_normal;
        let mut slides = false;
        if info.sliding_normal_valid {
            if offset.dot_zyx(wall) < 0.0 {
                slides = true;
            } else {
                info.sliding_normal_valid = false;
            }
        }
        if !info.contact_plane_valid {
            if slides {
                offset = (offset - (wall * offset.dot_zxy(wall)).round_yz()).store();
            }
            return offset;
        }

        let ground = info.contact_plane;
        let rise = offset.dot_zyx(ground.normal).store();
        if slides {
            let mut crease = ground.normal.cross(wall).store();
            offset = if crease.normalize_check_small() {
                Vec3::ZERO
            } else {
                (crease * crease.dot_zyx(offset)).store()
            };
        } else if rise <= 0.0 {
            offset = (offset - (ground.normal * rise).round_z()).store();
        } else {
            ground.snap_to_plane(&mut offset);
        }

        // A foot that has sunk into the plane is lifted out before the step.
        if info.contact_plane_is_water == 0 && info.contact_plane_cell_id != CellId::NONE {
            let path = &mut self.sphere_path;
            let foot = path.global_sphere[0];
            let block_offset =
                landdefs::get_block_offset(path.check_pos.objcell_id, info.contact_plane_cell_id);
            let distance = ground.distance(foot.center - block_offset);
            if distance < foot.radius - EPSILON {
                let lift = (foot.radius - distance) / ground.normal.z;
                if foot.radius > lift.abs() {
                    path.add_offset_to_check_pos(Vec3::vertical(lift.store()));
                }
            }
        }
        offset
    }
}
