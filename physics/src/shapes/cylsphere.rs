//! `CCylSphere`: an upright cylinder against the mover's spheres.

use super::Sphere;
use crate::annotation::{Fields, quirk, retail};
use crate::math::{Dot, EPSILON, F32, Plane, Position, Store, Vec3};
use crate::scene::Scene;
use crate::transition::TransitionState::{self, Adjusted, Collided, Ok};
use crate::transition::{
    CollisionInfo, InsertType, ObjectInfo, ObjectState, SpherePath, Transition, Z_FOR_LANDING,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct CylSphere {
    pub low_pt: Vec3,
    pub height: F32,
    pub radius: F32,
}

/// The fraction of `movement` after which a point `old_disp` from the axis meets the side.
#[retail(within = 0x0053_ACB0)]
fn time_to_side(movement: Vec3, old_disp: Vec3, reach_squared: f64) -> Option<f64> {
    let speed_squared = movement.squared_xy();
    let approach = -movement.dot_xy(old_disp);
    let discriminant =
        approach * approach - (old_disp.squared_xy() - reach_squared) * speed_squared;
    (discriminant >= 0.0).then(|| {
        let root = discriminant.sqrt();
        let nearer = if approach - root < 0.0 {
            root + approach
        } else {
            approach - root
        };
        nearer / speed_squared
    })
}

#[retail]
impl CylSphere {
    /// Whether a sphere `disp` from the foot of the axis touches.
    #[retail(CCylSphere::collides_with_sphere, 0x0053_A880, 0x0053_B5E0, vectors)]
    #[inline]
    pub fn collides_with_sphere(&self, check_pos: Sphere, disp: Vec3, radsum: F32) -> bool {
        let half_height = self.height * 0.5;
        radsum * radsum >= disp.squared_xy()
            && check_pos.radius - EPSILON + half_height >= (half_height - disp.z).abs()
    }

    /// The mover's second sphere and its offset from this one, if it has one and they touch.
    #[inline(always)]
    fn touches_head(&self, path: &SpherePath, radsum: F32) -> Option<(Sphere, Vec3)> {
        let head = path.global_head()?;
        let disp = head.center.legacy_minus(self.low_pt);
        self.collides_with_sphere(head, disp, radsum)
            .then_some((head, disp))
    }

    /// Lifts a mover that has been dropped into this cylinder back on to its top.
    #[retail(CCylSphere::step_sphere_down, 0x0053_A9B0, 0x0053_B710, vectors)]
    pub fn step_sphere_down(
        &self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        check_pos: Sphere,
        disp: Vec3,
        radsum: F32,
    ) -> TransitionState {
        if !self.collides_with_sphere(check_pos, disp, radsum)
            && self.touches_head(path, radsum).is_none()
        {
            return Ok;
        }
        let drop = path.step_down_amt * path.walk_interp;
        if !(drop.abs() >= EPSILON) {
            return Collided;
        }
        let lift = self.height + check_pos.radius - disp.z;
        let walk_interp = (1.0 - lift / drop) * path.walk_interp;
        if walk_interp >= path.walk_interp || walk_interp < -0.1 {
            return Collided;
        }
        let top = (lift.store() - check_pos.radius + check_pos.center.z).store();
        // Retail marks the top of a cylinder as water.
        collisions.set_contact_plane(
            Plane::new(
                Vec3::UP,
                Vec3 {
                    z: top,
                    ..check_pos.center
                },
            ),
            1,
        );
        let cell_id = path.check_pos.objcell_id;
        quirk!(AceCylinderCellId => let cell_id = collisions.contact_plane_cell_id);
        collisions.contact_plane_cell_id = cell_id;
        path.walk_interp = walk_interp.store();
        path.add_sphere_offset_to_check_pos(Vec3::vertical(lift.store()));
        Adjusted
    }

    /// Gives the normal of the side or cap that the mover came from, and whether that is certain.
    #[retail(CCylSphere::normal_of_collision, 0x0053_AB50, 0x0053_B8B0, vectors)]
    pub fn normal_of_collision(
        &self,
        path: &SpherePath,
        check_pos: Sphere,
        disp: Vec3,
        radsum: F32,
        sphere_num: usize,
        normal: &mut Vec3,
    ) -> bool {
        let old_disp = (path.global_curr_center[sphere_num] - self.low_pt).round_z();
        if radsum * radsum < old_disp.squared_xy() {
            *normal = old_disp.store().horizontal();
            let half_height = self.height * 0.5;
            return check_pos.radius - EPSILON + half_height >= (half_height - old_disp.z).abs()
                || (old_disp.z - disp.z).abs() <= EPSILON;
        }
        *normal = if disp.z - old_disp.z <= 0.0 {
            Vec3::UP
        } else {
            Vec3::vertical(-F32::ONE)
        };
        true
    }

    /// Stops a mover at this cylinder; one that clips perfectly is first backed out to the contact.
    #[retail(CCylSphere::collide_with_point, 0x0053_ACB0, 0x0053_BA10, vectors)]
    #[expect(clippy::too_many_arguments, reason = "retail's signature")]
    pub fn collide_with_point(
        &self,
        object: &ObjectInfo,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        check_pos: Sphere,
        disp: Vec3,
        radsum: F32,
        sphere_num: usize,
    ) -> TransitionState {
        let mut normal = Vec3::ZERO;
        let certain =
            self.normal_of_collision(path, check_pos, disp, radsum, sphere_num, &mut normal);
        if normal.normalize_check_small() {
            return Collided;
        }
        if !object.state.contains(ObjectState::PERFECT_CLIP) {
            collisions.set_collision_normal(normal);
            return Collided;
        }
        // Retail takes the first sphere's centre here, whichever sphere hit.
        let curr_center = path.global_curr_center[0];
        let movement = path.movement(curr_center, check_pos.center).store();
        let old_disp = (curr_center - self.low_pt).store();
        let reach = (radsum + EPSILON).store();
        let side_normal = |offset: Vec3| {
            let mut normal = curr_center.plus(offset).minus(self.low_pt).horizontal();
            normal.divide(reach);
            normal
        };

        let (mut time, mut offset);
        if certain && normal.z == 0.0 {
            match time_to_side(movement, old_disp, reach * reach) {
                Some(side_time) if movement.squared_xy() >= EPSILON => time = side_time,
                _ => return Collided,
            }
            offset = Vec3::product(time.store(), movement);
            normal = side_normal(offset);
        } else {
            if movement.z.abs() < EPSILON {
                return Collided;
            }
            let rising = movement.z > 0.0;
            time = if rising {
                -((old_disp.z + check_pos.radius) / movement.z)
            } else {
                (check_pos.radius + self.height - old_disp.z) / movement.z
            };
            if certain {
                offset = Vec3::product(time.store(), movement);
            } else {
                normal = if rising {
                    Vec3::vertical(-F32::ONE)
                } else {
                    Vec3::UP
                };
                offset = (movement * time).store();
                let reach_squared = (reach * reach).store();
                if (offset + old_disp).squared_xy() >= reach_squared {
                    if movement.squared_xy() < EPSILON {
                        return Collided;
                    }
                    if let Some(side_time) = time_to_side(movement, old_disp, reach_squared.wide())
                        && movement.squared_xy() > EPSILON
                    {
                        time = side_time;
                        offset = Vec3::product(time.store(), movement);
                    }
                    normal = side_normal(offset);
                }
            }
        }
        if !(0.0..=1.0).contains(&time) {
            return Collided;
        }
        collisions.set_collision_normal(normal);
        path.add_sphere_offset_to_check_pos(curr_center.plus(offset).minus(check_pos.center));
        Adjusted
    }

    /// Slides one of the mover's spheres off this cylinder.
    #[retail(CCylSphere::slide_sphere, 0x0053_B2A0, 0x0053_C000, vectors)]
    pub fn slide_sphere(
        &self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        check_pos: Sphere,
        disp: Vec3,
        radsum: F32,
        sphere_num: usize,
    ) -> TransitionState {
        let mut normal = Vec3::ZERO;
        self.normal_of_collision(path, check_pos, disp, radsum, sphere_num, &mut normal);
        if normal.normalize_check_small() {
            return Collided;
        }
        let curr_center = path.global_curr_center[sphere_num];
        check_pos.slide_sphere(path, collisions, &mut normal, curr_center)
    }

    /// Steps on to this cylinder if it is low enough, and otherwise slides round it.
    #[retail(CCylSphere::step_sphere_up, 0x0053_B310, 0x0053_C070, vectors)]
    pub fn step_sphere_up(
        &self,
        scene: &Scene,
        transition: &mut Transition,
        check_pos: Sphere,
        disp: Vec3,
        radsum: F32,
    ) -> TransitionState {
        let path = &mut transition.sphere_path;
        if transition.object_info.step_up_height < check_pos.radius + self.height - disp.z {
            return self.slide_sphere(
                path,
                &mut transition.collision_info,
                check_pos,
                disp,
                radsum,
                0,
            );
        }
        let mut normal = Vec3::ZERO;
        self.normal_of_collision(path, check_pos, disp, radsum, 0, &mut normal);
        if normal.normalize_check_small() {
            return Collided;
        }
        // The normal is global already; retail turns it by the obstacle's rotation all the same.
        let normal = path.localspace_pos.localtoglobalvec(normal);
        if transition.step_up(scene, normal) {
            return Ok;
        }
        transition
            .sphere_path
            .step_up_slide(&mut transition.collision_info)
    }

    /// Arms the landing probe for an airborne mover that has met this cylinder.
    #[retail(CCylSphere::land_on_cylinder, 0x0053_B3D0, 0x0053_C130, vectors)]
    pub fn land_on_cylinder(
        &self,
        path: &mut SpherePath,
        check_pos: Sphere,
        disp: Vec3,
        radsum: F32,
    ) -> TransitionState {
        let mut normal = Vec3::ZERO;
        self.normal_of_collision(path, check_pos, disp, radsum, 0, &mut normal);
        if normal.normalize_check_small() {
            return Collided;
        }
        path.set_collide(normal);
        path.walkable_allowance = Z_FOR_LANDING;
        Adjusted
    }

    /// Tests the mover against this cylinder, which is in its landblock, and picks the response.
    #[retail(CCylSphere::intersects_sphere, 0x0053_B440, 0x0053_C1A0, vectors)]
    #[inline(always)]
    pub fn intersects_sphere(&self, scene: &Scene, transition: &mut Transition) -> TransitionState {
        let Transition {
            object_info: object,
            sphere_path: path,
            collision_info: collisions,
            ..
        } = transition;
        let foot = path.global_sphere[0];
        let disp = (foot.center - self.low_pt).store();
        let radsum = (self.radius - EPSILON + foot.radius).store();
        let touches_foot = self.collides_with_sphere(foot, disp, radsum);

        if path.insert_type == InsertType::Placement || path.obstruction_ethereal {
            let touches = touches_foot || self.touches_head(path, radsum).is_some();
            return if touches { Collided } else { Ok };
        }
        if path.step_down {
            return self.step_sphere_down(path, collisions, foot, disp, radsum);
        }
        if path.check_walkable {
            let touches = touches_foot || self.touches_head(path, radsum).is_some();
            return if touches { Collided } else { Ok };
        }
        if !path.collide {
            if object
                .state
                .intersects(ObjectState::CONTACT | ObjectState::ON_WALKABLE)
            {
                if touches_foot {
                    return self.step_sphere_up(scene, transition, foot, disp, radsum);
                }
                if let Some((head, disp)) = self.touches_head(path, radsum) {
                    quirk!(AceCylinderHeadOffset => let disp = (foot.center - self.low_pt).store());
                    return self.slide_sphere(path, collisions, head, disp, radsum, 1);
                }
            } else if object.state.contains(ObjectState::PATH_CLIPPED) {
                if touches_foot {
                    return self
                        .collide_with_point(object, path, collisions, foot, disp, radsum, 0);
                }
            } else {
                if touches_foot {
                    return self.land_on_cylinder(path, foot, disp, radsum);
                }
                if let Some((head, disp)) = self.touches_head(path, radsum) {
                    return self
                        .collide_with_point(object, path, collisions, head, disp, radsum, 1);
                }
            }
            return Ok;
        }

        // The landing probe: back along the step until the foot rests on the top.
        if !(touches_foot || self.touches_head(path, radsum).is_some()) {
            return Ok;
        }
        let block_offset = path.get_curr_pos_check_pos_block_offset();
        let back = path.global_curr_center[0]
            .legacy_minus(foot.center)
            .legacy_minus(block_offset);
        if back.z.abs() < EPSILON {
            return Collided;
        }
        let fraction = (self.height + foot.radius - disp.z) / back.z;
        let offset = back.times(fraction.store());
        if radsum * radsum < (offset + disp).squared_xy() {
            return Ok;
        }
        let walk_interp = (1.0 - fraction) * path.walk_interp;
        if !(walk_interp < path.walk_interp && walk_interp >= -0.1) {
            return Collided;
        }
        let mut contact_point = foot.center.plus(offset);
        contact_point.z = (contact_point.z - foot.radius).store();
        collisions.set_contact_plane(Plane::new(Vec3::UP, contact_point), 1);
        collisions.contact_plane_cell_id = path.check_pos.objcell_id;
        path.walk_interp = walk_interp.store();
        path.add_sphere_offset_to_check_pos(offset);
        Adjusted
    }

    /// Tests the mover against this cylinder of an object at `p`. It stays upright.
    #[retail(CCylSphere::intersects_sphere, 0x0053_B8F0, 0x0053_C650, vectors)]
    #[inline(never)]
    pub fn intersects_sphere_at(
        &self,
        scene: &Scene,
        p: &Position,
        scale: F32,
        transition: &mut Transition,
    ) -> TransitionState {
        let path = &mut transition.sphere_path;
        path.cache_localspace_sphere(p, F32::ONE);
        let global_cylsphere = CylSphere {
            low_pt: path
                .check_pos
                .localtoglobal(p, (self.low_pt * scale).store()),
            height: (scale * self.height).store(),
            radius: (scale * self.radius).store(),
        };
        global_cylsphere.intersects_sphere(scene, transition)
    }
}
