//! `CTransition`: what happens when a step finds no floor.

use super::TransitionState::{self, Adjusted, Collided, Ok};
use super::{ObjectState, Transition};
use crate::annotation::{quirk, retail};
use crate::math::{Dot, F32, Plane, Wide};
use crate::scene::Scene;

#[retail]
impl Transition {
    /// Slides along the edge, stops at it or walks off. Says whether `ts` is final.
    #[retail(CTransition::edge_slide, 0x0050_B3D0, 0x0050_BEA0)]
    pub fn edge_slide(
        &mut self,
        scene: &Scene,
        ts: &mut TransitionState,
        step_down_ht: F32,
        z_val: F32,
    ) -> bool {
        let slides = self
            .object_info
            .state
            .contains(ObjectState::ON_WALKABLE | ObjectState::EDGE_SLIDE);
        let (path, info) = (&mut self.sphere_path, &mut self.collision_info);
        if slides && info.contact_plane_valid && info.contact_plane.normal.z < z_val {
            let cliff = info.contact_plane;
            quirk!(AceEdgeSlideOrder => return cliff_slide_then_restore(self, cliff, ts));
            path.walkable = None;
            path.restore_check_pos();
            *ts = self.cliff_slide(cliff);
            self.collision_info.drop_contact_plane();
            return false;
        }
        if slides && path.walkable.is_some() {
            quirk!(AceEdgeSlideOrder => return precipice_slide_then_restore(scene, path, info, ts));
            path.restore_check_pos();
            info.drop_contact_plane();
            *ts = path.precipice_slide(scene.polygons(), info);
            return *ts == Collided;
        }
        if !slides || info.contact_plane_valid {
            path.walkable = None;
            path.restore_check_pos();
            path.cell_array_valid = true;
            info.drop_contact_plane();
            *ts = Ok;
            return true;
        }

        // Nothing at all was underfoot, so look for the floor where the step began.
        path.add_offset_to_check_pos(
            (path.global_curr_center[0] - path.global_sphere[0].center).store(),
        );
        self.step_down(scene, step_down_ht, z_val);
        let (path, info) = (&mut self.sphere_path, &mut self.collision_info);
        info.drop_contact_plane();
        path.restore_check_pos();
        if path.walkable.is_none() {
            path.cell_array_valid = true;
            *ts = Collided;
            return true;
        }
        path.cache_localspace_sphere(&path.get_walkable_pos(), path.walkable_scale);
        path.set_walkable_check_pos(path.localspace_sphere[0]);
        *ts = path.precipice_slide(scene.polygons(), info);
        *ts == Collided
    }

    /// Slides along the line where the last floor meets a plane too steep to walk on.
    #[retail(CTransition::cliff_slide, 0x0050_A6D0, 0x0050_B1A0, vectors)]
    pub fn cliff_slide(&mut self, contact_plane: Plane) -> TransitionState {
        let line = contact_plane
            .normal
            .cross(self.collision_info.last_known_contact_plane.normal);
        let mut normal = Wide::new(0.0, 0.0, 1.0).cross(line).store();
        if normal.normalize_check_small() {
            return Ok;
        }
        let path = &mut self.sphere_path;
        let movement = path.movement(path.global_curr_center[0], path.global_sphere[0].center);
        let across = movement.round_x().dot_zyx(normal);
        // Retail adds the crossing part when it is negative, which doubles it.
        if across <= 0.0 {
            path.add_offset_to_check_pos((normal * across).store());
        } else {
            path.add_offset_to_check_pos((normal * -across).store());
            normal = -normal;
        }
        self.collision_info.set_collision_normal(normal);
        Adjusted
    }
}
