//! The three `CSphere::slide_sphere`: keeping the part of a step that runs along an obstacle.

use super::Sphere;
use crate::annotation::{quirk, retail};
use crate::math::{Dot, EPSILON, Store, Vec3, Wide};
use crate::transition::TransitionState::{self, Adjusted, Collided, Slid};
use crate::transition::{CollisionInfo, SpherePath};

#[retail]
impl Sphere {
    /// Slides the mover round this obstacle, which is too high to step on to.
    #[retail(
        CSphere::slide_sphere,
        0x0053_6F40,
        0x0053_7C80,
        lost_comparison,
        vectors
    )]
    pub fn slide_round(
        &self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        disp: Vec3,
        sphere_num: usize,
    ) -> TransitionState {
        let curr_center = path.global_curr_center[sphere_num];
        let mut normal = (curr_center - self.center).store();
        if normal.normalize_check_small() {
            return Collided;
        }
        collisions.set_collision_normal(normal);
        let ground = collisions.ground_normal();
        let crease = normal.cross(ground).store();
        let movement = path
            .movement(curr_center, path.global_sphere[sphere_num].center)
            .store();
        let crease_squared = crease.squared_zyx();
        let offset = if crease_squared >= EPSILON {
            let along = (crease * movement.dot_zyx(crease)).store();
            let slide = (along * (1.0 / crease_squared)).store();
            if slide.squared_zyx() < EPSILON {
                return Collided;
            }
            slide - movement
        } else {
            if ground.dot_zyx(disp) < 0.0 {
                return Collided;
            }
            -normal * movement.dot_zyx(normal).store()
        };
        path.add_sphere_offset_to_check_pos(offset.store());
        Slid
    }

    /// Slides this sphere of the mover along the crease between a surface and the ground.
    #[retail(CSphere::slide_sphere, 0x0053_7440, 0x0053_8180, vectors)]
    pub fn slide_sphere(
        self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        collision_normal: &mut Vec3,
        curr_pos: Vec3,
    ) -> TransitionState {
        let normal = *collision_normal;
        if normal == Vec3::ZERO {
            path.add_sphere_offset_to_check_pos(
                ((curr_pos - self.center).round_yz() * 0.5).store(),
            );
            return Adjusted;
        }
        collisions.set_collision_normal(normal);
        let movement = path.movement(curr_pos, self.center).store();
        let ground = collisions.ground_normal();
        let exact_crease = normal.cross(ground);
        let crease = exact_crease.round_xz();
        let crease_squared = exact_crease.round_x().dot_zyx(crease);
        if crease_squared >= EPSILON {
            let along = (crease * crease.dot_zyx(movement)).round_yz();
            let inverse = 1.0 / crease_squared.store();
            let slide = along
                .per_axis(Wide::new(inverse, inverse, inverse).round_yz())
                .round_yz();
            if slide.squared_zyx() < EPSILON {
                return Collided;
            }
            path.add_sphere_offset_to_check_pos((slide - movement).store());
            return Slid;
        }
        if normal.dot_zyx(ground) >= 0.0 {
            path.add_sphere_offset_to_check_pos(
                (-normal * movement.dot_zxy(normal).store()).store(),
            );
            return Slid;
        }
        // Pinched between opposed surfaces: the only way out is back.
        *collision_normal = -movement;
        if !collision_normal.normalize_check_small() {
            collisions.set_collision_normal(*collision_normal);
        }
        quirk!(AceSlideOpposedOk => return TransitionState::Ok);
        Collided
    }

    /// Slides one of the mover's spheres off this obstacle.
    #[retail(CSphere::slide_sphere, 0x0053_7A10, 0x0053_8750, vectors)]
    pub fn slide_off(
        &self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        check_pos: Sphere,
        sphere_number: usize,
    ) -> TransitionState {
        let curr_center = path.global_curr_center[sphere_number];
        let mut normal = (curr_center - self.center).store();
        if normal.normalize_check_small() {
            return Collided;
        }
        check_pos.slide_sphere(path, collisions, &mut normal, curr_center)
    }
}
