//! `CSphere`: an obstacle's sphere against the mover's one or two.

use crate::annotation::{Fields, quirk, retail};
use crate::math::{Dot, EPSILON, F32, Plane, Position, Store, Vec3, Wide};
use crate::scene::Scene;
use crate::transition::TransitionState::{self, Adjusted, Collided, Ok};
use crate::transition::{
    CollisionInfo, InsertType, ObjectInfo, ObjectState, SpherePath, Transition, Z_FOR_LANDING,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: F32,
}

#[retail]
impl Sphere {
    /// Whether two bounding spheres overlap.
    #[retail(
        CSphere::intersects,
        0x0053_44A0,
        0x0053_51E0,
        lost_comparison,
        vectors
    )]
    #[inline]
    pub fn intersects(&self, s: &Sphere) -> bool {
        let radsum = s.radius + self.radius;
        (self.center - s.center).squared_zyx() - radsum * radsum < EPSILON
    }

    /// Whether two spheres whose centres are `disp` apart touch.
    #[retail(
        CSphere::collides_with_sphere,
        0x0053_69E0,
        0x0053_7720,
        lost_comparison,
        vectors
    )]
    #[inline]
    pub fn collides_with_sphere(disp: Vec3, radsum: F32) -> bool {
        disp.squared_xyz() <= radsum * radsum
    }

    /// The fraction of `movement` after which two spheres touch, or −1.
    #[retail(CSphere::find_time_of_collision, 0x0053_68F0, 0x0053_7630, vectors)]
    pub fn find_time_of_collision(movement: Vec3, disp: Vec3, radsum: F32) -> f64 {
        let speed_squared = movement.squared_xyz();
        let approach = -disp.dot_zyx(movement);
        let gap = disp.squared_xyz() - radsum * radsum;
        let discriminant = approach * approach - gap * speed_squared;
        if gap < EPSILON || speed_squared < EPSILON || discriminant < 0.0 {
            return -1.0;
        }
        let root = discriminant.sqrt();
        if approach - root < 0.0 {
            (root + approach) / speed_squared
        } else {
            (approach - root) / speed_squared
        }
    }

    /// The mover's second sphere and its offset from this one, if it has one and they touch.
    #[inline(always)]
    fn touches_head(&self, path: &SpherePath, radsum: F32) -> Option<(Sphere, Vec3)> {
        let head = path.global_head()?;
        let disp = head.center.legacy_minus(self.center);
        Sphere::collides_with_sphere(disp, radsum).then_some((head, disp))
    }

    /// Lifts a mover that has been dropped into this sphere back on to its top.
    #[retail(CSphere::step_sphere_down, 0x0053_6D20, 0x0053_7A60, vectors)]
    pub fn step_sphere_down(
        &self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        disp: &mut Vec3,
        radsum: F32,
    ) -> TransitionState {
        let squares = disp.per_axis(*disp).round_xy();
        if radsum * radsum < squares.z + squares.x + squares.y
            && self.touches_head(path, radsum).is_none()
        {
            return Ok;
        }
        let drop = path.step_down_amt * path.walk_interp;
        if drop.abs() < EPSILON {
            return Collided;
        }
        let drop = drop.store();
        let reach = radsum + EPSILON;
        let rest_z = (reach * reach.store() - (squares.x + squares.y)).sqrt();
        let fraction = (rest_z - disp.z) / drop;
        let walk_interp = (1.0 - fraction) * path.walk_interp;
        if walk_interp >= path.walk_interp || walk_interp < -0.1 {
            return Collided;
        }
        let lift = (drop * fraction).store();
        let normal = Wide::new(disp.x, disp.y, lift + disp.z) * (1.0 / reach.store());
        *disp = normal.store();
        if normal.z <= path.walkable_allowance {
            return Ok;
        }
        let contact_point = self.center.plus(Vec3::product(self.radius, *disp));
        // Retail marks the top of a sphere as water.
        collisions.set_contact_plane(Plane::new(*disp, contact_point), 1);
        collisions.contact_plane_cell_id = path.check_pos.objcell_id;
        path.walk_interp = walk_interp.store();
        path.add_sphere_offset_to_check_pos(Vec3::vertical(lift));
        Adjusted
    }

    /// Stops a mover at this sphere; one that clips perfectly is first backed out to the contact.
    #[retail(CSphere::collide_with_point, 0x0053_7230, 0x0053_7F70, vectors)]
    pub fn collide_with_point(
        &self,
        object: &ObjectInfo,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        check_pos: Sphere,
        radsum: F32,
        sphere_num: usize,
    ) -> TransitionState {
        let curr_center = path.global_curr_center[sphere_num];
        let mut old_disp = (curr_center - self.center).store();
        if !object.state.contains(ObjectState::PERFECT_CLIP) {
            if !old_disp.normalize_check_small() {
                collisions.set_collision_normal(old_disp);
            }
            return Collided;
        }
        let reach = (radsum + EPSILON).store();
        let movement = path.movement(curr_center, check_pos.center).store();
        let time = Sphere::find_time_of_collision(movement, old_disp, reach);
        if time < EPSILON || time > 1.0 {
            return Collided;
        }
        let back = (movement * time).round_yz() - movement;
        let contact_center = (back.round_z() + check_pos.center).round_x();
        let normal = (contact_center - self.center).round_xy() * (1.0 / reach);
        collisions.set_collision_normal(normal.store());
        path.add_sphere_offset_to_check_pos(back.store());
        Adjusted
    }

    /// Steps on to this sphere if it is low enough, and otherwise slides round it.
    #[retail(CSphere::step_sphere_up, 0x0053_7900, 0x0053_8640, vectors)]
    pub fn step_sphere_up(
        &self,
        scene: &Scene,
        transition: &mut Transition,
        disp: Vec3,
        radsum: F32,
    ) -> TransitionState {
        if transition.object_info.step_up_height < radsum + EPSILON - disp.z {
            let (path, collisions) = (&mut transition.sphere_path, &mut transition.collision_info);
            return self.slide_round(path, collisions, disp, 0);
        }
        let normal = (transition.sphere_path.global_curr_center[0] - self.center).store();
        if transition.step_up(scene, normal) {
            return Ok;
        }
        transition
            .sphere_path
            .step_up_slide(&mut transition.collision_info)
    }

    /// Arms the landing probe for an airborne mover that has met this sphere.
    #[retail(CSphere::land_on_sphere, 0x0053_79A0, 0x0053_86E0, vectors)]
    pub fn land_on_sphere(&self, path: &mut SpherePath) -> TransitionState {
        let mut normal = (path.global_curr_center[0] - self.center).store();
        if normal.normalize_check_small() {
            return Collided;
        }
        path.set_collide(normal);
        path.walkable_allowance = Z_FOR_LANDING;
        Adjusted
    }

    /// Tests the mover against this sphere, which is in its landblock, and picks the response.
    #[retail(CSphere::intersects_sphere, 0x0053_7A80, 0x0053_87C0, vectors)]
    #[inline(always)]
    pub fn intersects_sphere(
        &self,
        scene: &Scene,
        transition: &mut Transition,
        is_creature: bool,
    ) -> TransitionState {
        let Transition {
            object_info,
            sphere_path: path,
            collision_info: collisions,
            ..
        } = transition;
        let foot = path.global_sphere[0];
        let mut disp = (foot.center - self.center).store();
        let radsum = (self.radius + foot.radius - EPSILON).store();
        let touches_foot = Sphere::collides_with_sphere(disp, radsum);

        if path.obstruction_ethereal || path.insert_type == InsertType::Placement {
            let touches = touches_foot || self.touches_head(path, radsum).is_some();
            return if touches { Collided } else { Ok };
        }
        if path.step_down {
            if is_creature {
                return Ok;
            }
            return self.step_sphere_down(path, collisions, &mut disp, radsum);
        }
        if path.check_walkable {
            let touches = touches_foot || self.touches_head(path, radsum).is_some();
            return if touches { Collided } else { Ok };
        }
        if !path.collide {
            if object_info
                .state
                .intersects(ObjectState::CONTACT | ObjectState::ON_WALKABLE)
            {
                if touches_foot {
                    return self.step_sphere_up(scene, transition, disp, radsum);
                }
                if let Some((head, _)) = self.touches_head(path, radsum) {
                    return self.slide_off(path, collisions, head, 1);
                }
            } else if object_info.state.contains(ObjectState::PATH_CLIPPED) {
                if touches_foot {
                    return self.collide_with_point(object_info, path, collisions, foot, radsum, 0);
                }
            } else {
                if touches_foot {
                    return self.land_on_sphere(path);
                }
                if let Some((head, _)) = self.touches_head(path, radsum) {
                    return self.collide_with_point(object_info, path, collisions, head, radsum, 1);
                }
            }
            return Ok;
        }

        // The landing probe: back along the step until the foot rests on the sphere.
        quirk!(AceLoneSphereLands => let touches_foot = touches_foot || path.num_sphere == 1);
        if is_creature || !(touches_foot || self.touches_head(path, radsum).is_some()) {
            return Ok;
        }
        let block_offset = path.get_curr_pos_check_pos_block_offset();
        let back = path.global_curr_center[0]
            .legacy_minus(foot.center)
            .legacy_minus(block_offset);
        let reach = (radsum + EPSILON).store();
        let length_squared = back.squared_zyx();
        if length_squared.abs() < EPSILON {
            return Collided;
        }
        let approach = -back.dot_xyz(disp);
        let gap = disp.squared_xyz() - reach * reach;
        let mut root = (approach * approach - gap * length_squared).sqrt() + approach;
        if root > 1.0 {
            root = approach + approach - root;
        }
        let fraction = root / length_squared;
        let walk_interp = (1.0 - fraction) * path.walk_interp;
        quirk!(AceLandingNoRoot => if walk_interp.is_nan() { return Ok });
        if !(walk_interp < path.walk_interp && walk_interp >= -0.1) {
            return Collided;
        }
        let offset = (back * fraction).store();
        let mut normal = (offset + disp).store();
        normal.divide(reach);
        if !path.is_walkable_allowable(normal.z) {
            return Ok;
        }
        let contact_point = (foot.center - Vec3::product(foot.radius, normal)).store();
        collisions.set_contact_plane(Plane::new(normal, contact_point), 1);
        collisions.contact_plane_cell_id = path.check_pos.objcell_id;
        path.walk_interp = walk_interp.store();
        path.add_sphere_offset_to_check_pos(offset);
        Adjusted
    }

    /// Tests the mover against this sphere of an object at `p`.
    #[retail(CSphere::intersects_sphere, 0x0053_7FD0, 0x0053_8D10, vectors)]
    #[inline(never)]
    pub fn intersects_sphere_at(
        &self,
        scene: &Scene,
        p: &Position,
        scale: F32,
        transition: &mut Transition,
        is_creature: bool,
    ) -> TransitionState {
        let global_sphere = Sphere {
            center: transition
                .sphere_path
                .check_pos
                .localtoglobal(p, (self.center * scale).store()),
            radius: (scale * self.radius).store(),
        };
        global_sphere.intersects_sphere(scene, transition, is_creature)
    }
}
