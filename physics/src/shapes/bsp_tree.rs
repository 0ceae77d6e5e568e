//! `BSPTREE`: a solid's polygons against the mover, in the solid's own space.

use super::{Bsp, Polygon, Sphere};
use crate::annotation::{quirk, retail};
use crate::math::{Dot, F32, Plane, Store, Vec3, Wide};
use crate::scene::Scene;
use crate::shortcuts::Routes;
use crate::transition::TransitionState::{self, Adjusted, Collided, Ok};
use crate::transition::{
    CollisionInfo, InsertType, ObjectInfo, ObjectState, SpherePath, Transition, Z_FOR_LANDING,
};

const PLACEMENT_PUSHES: u32 = 20;
const BISECTIONS: u32 = 15;

#[derive(Clone, Debug)]
pub struct BspTree {
    pub root_node: Bsp,
    pub routes: Option<Box<Routes>>,
}

#[retail]
impl BspTree {
    pub fn new(root_node: Bsp) -> Self {
        Self {
            routes: Routes::of(&root_node),
            root_node,
        }
    }

    /// The sphere that bounds the tree.
    #[retail(BSPTREE::GetSphere, 0x0053_97E0, loading)]
    pub fn get_sphere(&self) -> Sphere {
        self.root_node.sphere()
    }

    /// Pushes a mover that is being placed out of the solid, one polygon at a time.
    #[retail(BSPTREE::placement_insert, 0x0053_9960, 0x0053_A6C0)]
    pub fn placement_insert(&self, transition: &mut Transition) -> TransitionState {
        let path = &mut transition.sphere_path;
        let [mut foot, mut head] = path.localspace_sphere;
        let mut radius = foot.radius;
        // A building's shell is solid where its rooms are.
        let solid_check = !(path.bldg_check && path.hits_interior_cell);
        let mut hit_poly = None;
        for attempt in 0..PLACEMENT_PUSHES {
            let mut center_solid = false;
            let mut is_stuck = |sphere: &Sphere| {
                self.root_node.sphere_intersects_solid_poly(
                    sphere,
                    radius,
                    &mut center_solid,
                    &mut hit_poly,
                    solid_check,
                )
            };
            let (struck, other) = if is_stuck(&foot) {
                (&mut foot, &mut head)
            } else if path.num_sphere > 1 && is_stuck(&head) {
                (&mut head, &mut foot)
            } else {
                if attempt == 0 {
                    return Ok;
                }
                let pushed = foot.center - path.localspace_sphere[0].center;
                let offset = if path.num_sphere > 1 {
                    path.localspace_pos.localtoglobalvec(pushed.store())
                } else {
                    path.localspace_pos.frame.global_xyz(pushed).store()
                };
                path.add_offset_to_check_pos(offset);
                return Adjusted;
            };
            quirk!(AcePlacementPolyKept => if let Some(poly) = hit_poly { poly.adjust_to_placement_poly(struck, other, radius, center_solid, solid_check); continue });
            if let Some(poly) = hit_poly.take() {
                poly.adjust_to_placement_poly(struck, other, radius, center_solid, solid_check);
                radius = foot.radius;
            } else {
                radius = (radius + radius).store();
            }
        }
        Collided
    }

    /// Moves a sphere back along its step to just short of the first polygon that it meets.
    #[retail(BSPTREE::adjust_to_plane, 0x0053_9BF0, 0x0053_A950, lost_comparison)]
    pub fn adjust_to_plane(
        &self,
        check_pos: &mut Sphere,
        curr_pos: Vec3,
        hit_poly: &Polygon,
    ) -> bool {
        let movement = (check_pos.center - curr_pos).store();
        let center_at = |time: f64| ((movement * time).round_xy() + curr_pos).store();
        let (mut clear, mut blocked) = (0.0, 1.0);
        let mut hit_poly = Some(hit_poly);
        let mut tries = 0;
        while let Some(poly) = hit_poly {
            let touch = poly.adjust_sphere_to_poly(*check_pos, curr_pos, movement);
            if touch == 1.0 {
                break;
            }
            check_pos.center = center_at(touch);
            if !self
                .root_node
                .sphere_intersects_poly(check_pos, &movement, &mut hit_poly)
            {
                clear = touch;
                break;
            }
            blocked = touch;
            tries += 1;
            if tries >= BISECTIONS {
                return false;
            }
        }
        while tries < BISECTIONS {
            let middle = (clear + blocked) * 0.5;
            check_pos.center = center_at(middle);
            if self
                .root_node
                .sphere_intersects_poly(check_pos, &movement, &mut hit_poly)
            {
                blocked = middle;
            } else {
                clear = middle;
            }
            if blocked - clear < 0.02 {
                break;
            }
            tries += 1;
        }
        check_pos.center = center_at(clear);
        true
    }

    /// Slides the mover along a face that its head has met.
    #[retail(BSPTREE::slide_sphere, 0x0053_9E50, 0x0053_ABB0)]
    pub fn slide_sphere(
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        collision_normal: Vec3,
    ) -> TransitionState {
        let mut normal = path
            .localspace_pos
            .frame
            .global_zxy(collision_normal)
            .store();
        let (foot, curr_center) = (path.global_sphere[0], path.global_curr_center[0]);
        foot.slide_sphere(path, collisions, &mut normal, curr_center)
    }

    /// The support test: `Collided` means that a walkable polygon is there.
    #[retail(BSPTREE::check_walkable, 0x0053_9ED0, 0x0053_AC30)]
    pub fn check_walkable(&self, path: &SpherePath, check_pos: &Sphere) -> TransitionState {
        if self
            .root_node
            .hits_walkable(path, check_pos, &path.localspace_z())
        {
            Collided
        } else {
            Ok
        }
    }

    /// Steps up past a face that the foot has met, or failing that slides along it.
    #[retail(BSPTREE::step_sphere_up, 0x0053_9F20, 0x0053_AC80)]
    pub fn step_sphere_up(
        scene: &Scene,
        transition: &mut Transition,
        collision_normal: Vec3,
    ) -> TransitionState {
        let normal = transition
            .sphere_path
            .localspace_pos
            .frame
            .global_zxy(collision_normal)
            .store();
        if transition.step_up(scene, normal) {
            return Ok;
        }
        transition
            .sphere_path
            .step_up_slide(&mut transition.collision_info)
    }

    /// Stops a mover at a polygon; one that clips perfectly is first backed out to the contact.
    #[retail(BSPTREE::collide_with_pt, 0x0053_A090, 0x0053_ADF0)]
    pub fn collide_with_pt(
        &self,
        object: &ObjectInfo,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        hit_poly: &Polygon,
        scale: F32,
    ) -> TransitionState {
        let normal = path.localspace_pos.localtoglobalvec(hit_poly.plane.normal);
        if !object.state.contains(ObjectState::PERFECT_CLIP) {
            collisions.set_collision_normal(normal);
            return Collided;
        }
        let check_pos = path.localspace_sphere[0];
        let mut valid_pos = check_pos;
        if !self.adjust_to_plane(&mut valid_pos, path.localspace_curr_center(0), hit_poly) {
            return Collided;
        }
        collisions.set_collision_normal(normal);
        let offset = path
            .localspace_pos
            .localtoglobalvec((valid_pos.center - check_pos.center).store());
        path.add_offset_to_check_pos((offset * scale).store());
        Adjusted
    }

    /// Lifts a mover that has been dropped into the solid back on to its highest walkable polygon.
    #[retail(BSPTREE::step_sphere_down, 0x0053_A210, 0x0053_AF70)]
    pub fn step_sphere_down(
        &self,
        path: &mut SpherePath,
        collisions: &mut CollisionInfo,
        check_pos: Sphere,
        scale: F32,
    ) -> TransitionState {
        let up = path.localspace_z();
        let drop = (up * -(path.step_down_amt * path.walk_interp)).round_xy();
        let inverse = 1.0 / scale;
        let movement = drop
            .per_axis(Wide::new(inverse, inverse, inverse).round_yz())
            .store();
        let (mut valid_pos, mut floor) = (check_pos, None);
        self.root_node
            .find_walkable(path, &mut valid_pos, &mut floor, &movement, &up);
        let Some(floor) = floor else {
            return Ok;
        };
        let lift = path
            .localspace_pos
            .frame
            .global_zyx(valid_pos.center - check_pos.center)
            .store();
        path.add_offset_to_check_pos((lift * scale).store());
        let mut plane = Plane::localtoglobal(&path.check_pos, &path.localspace_pos, &floor.plane);
        plane.d = (plane.d * scale).store();
        collisions.set_contact_plane(plane, 0);
        collisions.contact_plane_cell_id = path.check_pos.objcell_id;
        path.set_walkable(valid_pos, floor, scale);
        Adjusted
    }

    /// Tests the mover against the solid and picks the response.
    #[retail(BSPTREE::find_collisions, 0x0053_A440, 0x0053_B1A0)]
    pub fn find_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
        scale: F32,
    ) -> TransitionState {
        let Transition {
            object_info,
            sphere_path: path,
            collision_info: collisions,
            ..
        } = transition;
        let root = &self.root_node;
        let [foot, head] = path.localspace_sphere;
        let has_head = path.num_sphere > 1;

        if path.insert_type == InsertType::Placement || path.obstruction_ethereal {
            // A building's shell is solid where its rooms are.
            let center_check = !(path.bldg_check && path.hits_interior_cell);
            if root.sphere_intersects_solid(&foot, center_check)
                || has_head && root.sphere_intersects_solid(&head, center_check)
            {
                return Collided;
            }
            return Ok;
        }
        if path.check_walkable {
            return self.check_walkable(path, &foot);
        }
        if path.step_down {
            return self.step_sphere_down(path, collisions, foot, scale);
        }
        let movement = (foot.center - path.localspace_curr_center(0)).store();
        let mut hit_poly = None;
        if path.collide {
            let (mut valid_pos, up) = (foot, path.localspace_z());
            root.find_walkable(path, &mut valid_pos, &mut hit_poly, &movement, &up);
            let Some(floor) = hit_poly else {
                return Ok;
            };
            let back = path
                .localspace_pos
                .localtoglobalvec((valid_pos.center - foot.center).store());
            path.add_offset_to_check_pos((back * scale).store());
            let mut plane =
                Plane::localtoglobal(&path.check_pos, &path.localspace_pos, &floor.plane);
            plane.d = (plane.d * scale).store();
            collisions.set_contact_plane(plane, 0);
            collisions.contact_plane_cell_id = path.check_pos.objcell_id;
            path.set_walkable(valid_pos, floor, scale);
            return Adjusted;
        }

        let foot_runs_in = root.sphere_intersects_poly(&foot, &movement, &mut hit_poly);
        if object_info.state.contains(ObjectState::CONTACT) {
            if foot_runs_in && let Some(poly) = hit_poly {
                quirk!(AcdreamBspSlidingNormal => slide_on_face(path, collisions, poly));
                return BspTree::step_sphere_up(scene, transition, poly.plane.normal);
            }
            if has_head {
                let mut head_poly = None;
                let head_runs_in = root.sphere_intersects_poly(&head, &movement, &mut head_poly);
                if let Some(poly) = head_poly {
                    if head_runs_in {
                        quirk!(AcdreamBspSlidingNormal => slide_on_face(path, collisions, poly));
                        return BspTree::slide_sphere(path, collisions, poly.plane.normal);
                    }
                    path.set_neg_poly_hit(
                        false,
                        path.localspace_pos.localtoglobalvec(poly.plane.normal),
                    );
                } else if let Some(poly) = hit_poly {
                    path.set_neg_poly_hit(
                        true,
                        path.localspace_pos.localtoglobalvec(poly.plane.normal),
                    );
                }
            }
        } else if object_info.state.contains(ObjectState::PATH_CLIPPED) {
            if let Some(poly) = hit_poly {
                return self.collide_with_pt(object_info, path, collisions, poly, scale);
            }
            quirk!(AceMissileHead => return stop_at_head(root, path, collisions, &movement));
        } else {
            if let Some(poly) = hit_poly {
                path.set_collide(path.localspace_pos.localtoglobalvec(poly.plane.normal));
                path.walkable_allowance = Z_FOR_LANDING;
                return Adjusted;
            }
            if has_head {
                root.sphere_intersects_poly(&head, &movement, &mut hit_poly);
                if let Some(poly) = hit_poly {
                    collisions.set_collision_normal(
                        path.localspace_pos.localtoglobalvec(poly.plane.normal),
                    );
                    return Collided;
                }
            }
        }
        Ok
    }
}
