//! `CTransition`: stepping up and down, and testing for support.

use super::{ObjectState, Transition, TransitionState, Z_FOR_LANDING};
use crate::annotation::{quirk, retail};
use crate::math::{F32, Store, Vec3};
use crate::scene::Scene;

/// The step height of a mover that is not on walkable ground.
pub const SMALL_STEP: F32 = F32(0.04);

#[retail]
impl Transition {
    /// Tries to get on top of what the foot has met: a step down that does not drop first.
    #[retail(CTransition::step_up, 0x0050_B610, 0x0050_C0E0)]
    pub fn step_up(&mut self, scene: &Scene, collision_normal: Vec3) -> bool {
        self.collision_info.drop_contact_plane();
        self.sphere_path.step_up = true;
        self.sphere_path.step_up_normal = collision_normal;
        let (mut height, mut z_val) = (SMALL_STEP, Z_FOR_LANDING);
        if self.object_info.state.contains(ObjectState::ON_WALKABLE) {
            z_val = self.object_info.get_walkable_z().store();
            height = self.object_info.step_up_height;
        }
        self.sphere_path.walkable_allowance = z_val;
        self.sphere_path.save_check_pos();
        let stepped = !quirk!(HoltburgerNoStepUp) && self.step_down(scene, height, z_val);
        self.sphere_path.step_up = false;
        self.sphere_path.walkable = None;
        if !stepped {
            self.sphere_path.restore_check_pos();
        }
        stepped
    }

    /// Drops the mover, lets any floor push it back up, and checks that it can stand there.
    #[retail(CTransition::step_down, 0x0050_B2A0, 0x0050_BD70)]
    pub fn step_down(&mut self, scene: &Scene, step_down_ht: F32, z_val: F32) -> bool {
        let path = &mut self.sphere_path;
        path.neg_poly_hit = false;
        path.step_down = true;
        path.step_down_amt = step_down_ht;
        path.walk_interp = F32::ONE;
        if !path.step_up {
            path.cell_array_valid = false;
            path.check_pos.frame.origin.z = (path.check_pos.frame.origin.z - step_down_ht).store();
            path.cache_global_sphere(Some(Vec3::vertical(-step_down_ht)));
        }
        let ts = self.transitional_insert(scene, 5);
        self.sphere_path.step_down = false;
        ts == TransitionState::Ok
            && self.collision_info.contact_plane_valid
            && self.collision_info.contact_plane.normal.z >= z_val
            && (!self.object_info.state.contains(ObjectState::EDGE_SLIDE)
                || self.sphere_path.step_up
                || self.check_walkable(scene, z_val))
            && self.insert_as_placement(scene, 1) == TransitionState::Ok
    }

    /// Whether there is floor under the middle of the foot, here or a step lower.
    #[retail(CTransition::check_walkable, 0x0050_AFF0, 0x0050_BAC0)]
    pub fn check_walkable(&mut self, scene: &Scene, z_chk: F32) -> bool {
        let path = &mut self.sphere_path;
        if !self.object_info.state.contains(ObjectState::ON_WALKABLE)
            || path.check_walkables(scene.polygons())
        {
            return true;
        }
        let saved = (path.check_pos, path.check_cell);
        quirk!(AceCheckWalkableBackup => path.save_check_pos());
        path.walkable_allowance = z_chk;
        path.check_walkable = true;
        let radius = path.global_sphere[0].radius;
        let mut drop = self.object_info.step_down_height.wide();
        if path.num_sphere < 2 && drop > radius + radius {
            drop = radius * 0.5;
        }
        if drop > radius + radius {
            drop *= 0.5;
        }
        path.add_offset_to_check_pos(Vec3::vertical(-drop.store()));
        let ts = self.transitional_insert(scene, 1);
        self.sphere_path.check_walkable = false;
        self.sphere_path.set_check_pos(saved.0, saved.1);
        ts != TransitionState::Ok
    }
}
